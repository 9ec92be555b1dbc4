package layer

import (
	"math/bits"
	"sync"
)

// The bounds on what an image's files may take in memory.
const (
	MaxKept  = 48 << 20
	maxSpare = 16 << 20
)

// Want is how much a file's content is wanted.
type Want int

// The degrees.
const (
	Unwanted Want = iota
	Spare         // another file may turn out to refer to it
	Needed        // an analyzer reads it
)

// A Selector chooses the files to keep. Its methods are called from several goroutines.
type Selector interface {
	// Keep is given all of a file of up to a MiB, and that much of a larger one. It must not retain the text.
	Keep(name string, size int64, text string) Want
	// Lists reports whether more than its existence matters of a file that is not kept.
	Lists(name string, size int64) bool
	// SearchBinary reports whether a file is searched for secrets even if it is not text.
	SearchBinary(name string) bool
}

// A shelf holds contents within a bound. When it is full it gives up whole
// classes of size, largest first, so that what stays does not depend on the order of arrival.
type shelf struct {
	mutex sync.Mutex
	room  int
	// bySize is indexed by the bit length of a size. From the index ceiling up, once set, nothing is held.
	bySize  [bits.UintSize][]*Detail
	ceiling int
}

// fileCost is about what a kept file takes beyond its content.
const fileCost = 256

func (s *shelf) put(entry *Entry, content []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	class := bits.Len(uint(len(content) + fileCost))
	if s.ceiling > 0 && class >= s.ceiling {
		return
	}
	file := entry.detail()
	file.Text = content
	s.bySize[class] = append(s.bySize[class], file)
	s.room -= len(content) + fileCost
	for class = len(s.bySize) - 1; s.room < 0; class-- {
		for _, dropped := range s.bySize[class] {
			s.room += len(dropped.Text) + fileCost
			dropped.Text = nil
		}
		s.bySize[class], s.ceiling = nil, class
	}
}

// Overflowed reports whether needed files were given up to stay within MaxKept. Call it when all scans have ended.
func (s *Scanner) Overflowed() bool { return s.shelves[Needed].ceiling > 0 }
