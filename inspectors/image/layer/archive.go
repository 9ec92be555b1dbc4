package layer

import (
	"bufio"
	"io"
)

// UnknownSize stands for the size of a pipe.
const UnknownSize = -1

// An Archive is a stream that holds layers, and may itself be compressed. It is
// held to the limits of a layer, and its layers to the bytes that it stores for them.
type Archive struct {
	io.Closer
	plain, stored counter
	size          int64
}

// OpenArchive starts to decompress a stream of a size.
func OpenArchive(stored io.Reader, size int64) (*Archive, error) {
	archive := &Archive{stored: counter{source: stored}, size: size}
	plain, err := decompress(bufio.NewReaderSize(&archive.stored, storedBlockSize))
	if err != nil {
		return nil, err
	}
	archive.Closer, archive.plain.source = plain, plain
	return archive, nil
}

func (a *Archive) Read(into []byte) (int, error) {
	if err := checkSize(a.plain.count.Load(), a.stored.count.Load()); err != nil {
		return 0, err
	}
	return a.plain.Read(into)
}

// Admit returns a LimitError if the next member declares more than the archive may hold.
func (a *Archive) Admit(size int64) error {
	return checkSize(a.plain.count.Load()+min(size, maxBytes+1), a.size)
}

// ScanMember is Scan for the member that an archive has just reached.
func (s *Scanner) ScanMember(archive *Archive, member io.Reader, size int64) (*Contents, error) {
	start := archive.stored.count.Load()
	return s.scan(member, size, func() int64 { return archive.stored.count.Load() - start })
}
