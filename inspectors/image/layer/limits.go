package layer

import (
	"archive/tar"
	"strings"
	"sync/atomic"
)

// A LimitError is a clause saying which limit an image or a layer has passed.
type LimitError string

func (e LimitError) Error() string { return string(e) }

const (
	errBytes     LimitError = "it unpacks to more than 64 GiB"
	errExpansion LimitError = "it unpacks to over 1 GiB more than 100 times its stored size"
	errName      LimitError = "it has a path longer than 4,096 bytes"
)

const (
	maxBytes = 64 << 30
	// Programs and text shrink less than maxRatio-fold. Runs of zeros shrink far
	// more, and real images do hold some, so maxSurplus bytes are allowed on top.
	maxRatio   = 100
	maxSurplus = 1 << 30
	// entrySize is fewer bytes than a compressed header takes in a real layer.
	entrySize = 16
	// maxName is Linux's PATH_MAX. A name counts as one more entry for each nameWeight bytes.
	maxName    = 4096
	nameWeight = 256
)

// A quantity is something that reading an image uses up. A surplus is the part
// that the bytes stored do not account for, and so costs a bomb's maker nothing.
type quantity int

const (
	unpackedBytes quantity = iota
	surplusBytes
	surplusText
	allEntries
	surplusEntries
	listedEntries
	listedSecrets
	quantities
)

var limits = [quantities]struct {
	most int64
	err  LimitError
}{
	unpackedBytes:  {maxBytes, errBytes},
	surplusBytes:   {maxSurplus, errExpansion},
	surplusText:    {64 << 20, "its text is over 64 MiB more than 100 times its stored size"},
	allEntries:     {5_000_000, "it has more than 5 million entries"},
	surplusEntries: {100_000, "it has over 100,000 entries more than one for each 16 bytes stored"},
	listedEntries:  {500_000, "it has more than 500,000 directories, links and files that may hold settings"},
	listedSecrets:  {50_000, "it holds more than 50,000 values that look like secrets"},
}

// checkSize refuses a declared size before anything is unpacked.
func checkSize(unpacked, stored int64) error {
	switch {
	case unpacked > maxBytes:
		return errBytes
	case stored != UnknownSize && (unpacked-maxSurplus)/maxRatio > stored:
		return errExpansion
	}
	return nil
}

// usage is what all layers have taken together.
type usage [quantities]atomic.Int64

func (u *usage) check() error {
	for each, limit := range limits {
		if u[each].Load() > limit.most {
			return limit.err
		}
	}
	return nil
}

// Exceeded returns a LimitError if the layers have passed a limit together. Which
// of them met it is then a matter of timing, so none should be reported on.
func (s *Scanner) Exceeded() error { return s.total.check() }

// A meter holds one layer to the limits.
type meter struct {
	stream *unpacked
	total  *usage
	// size is that of the layer as stored, and stored returns how much of that has been read.
	size   int64
	stored func() int64
	// declared is the sum of the headers' sizes, which a sparse file makes more than was read.
	read, declared, searched int64
	entries, listed, secrets int64
	lastName                 string
	// charged is the most that the layer has used of each quantity.
	charged [quantities]int64
}

func (m *meter) Read(into []byte) (int, error) {
	size, err := m.stream.Read(into)
	if m.read += int64(size); err != nil {
		return size, err
	}
	return size, m.charge()
}

// admit counts an entry before its content is read.
func (m *meter) admit(name string, header *tar.Header) error {
	if len(name) > maxName || len(header.Linkname) > maxName {
		return errName
	}
	size := min(max(header.Size, 0), maxBytes+1)
	if err := checkSize(m.declared+size, m.size); err != nil {
		return err
	}
	m.declared += size
	m.entries += int64(1 + impliedDirs(m.lastName, name) + (len(name)+len(header.Linkname))/nameWeight)
	m.lastName = name
	return m.charge()
}

// impliedDirs counts the directories that a name makes beyond those of the entry before it.
func impliedDirs(previous, name string) int {
	shared := 0
	for shared < min(len(previous), len(name)) && previous[shared] == name[shared] {
		shared++
	}
	return strings.Count(strings.TrimPrefix(name[shared:], "/"), "/")
}

func (m *meter) charge() error {
	stored := m.stored()
	for each, used := range [quantities]int64{
		unpackedBytes:  max(m.read, m.declared),
		surplusBytes:   m.read - stored*maxRatio,
		surplusText:    m.searched - stored*maxRatio,
		allEntries:     m.entries,
		surplusEntries: m.entries - stored/entrySize,
		listedEntries:  m.listed,
		listedSecrets:  m.secrets,
	} {
		if used > m.charged[each] {
			m.total[each].Add(used - m.charged[each])
			m.charged[each] = used
		}
	}
	return m.total.check()
}
