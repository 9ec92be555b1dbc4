package analyzers

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// MaxFileSize is the limit on a configuration file.
const MaxFileSize = 8 << 20

// ErrTooLarge is the error for a file past MaxFileSize.
var ErrTooLarge = fmt.Errorf("it is larger than %d MiB", MaxFileSize>>20)

// Supply says why a file that the auditor named is in the audit.
type Supply string

// A file that was simply found in the target has no supply.
const (
	SuppliedManaged     Supply = "managed"     // --managed: the fleet's agent settings, merged into every project's
	SuppliedPolicy      Supply = "policy"      // --policy
	SuppliedWithin      Supply = "within"      // --within
	SuppliedConstraints Supply = "constraints" // --constraints
	SuppliedValues      Supply = "values"      // --values: for every Helm chart
)

// File is a decoded file: no byte order mark, UTF-8, lines ending in LF.
type File struct {
	*doc.Source
	// Mode is zero where the target keeps none.
	Mode fs.FileMode
	// Sniffed marks a file recognised by content alone.
	Sniffed bool
	// SpeltOtherwise marks a file that its program finds only on a disk that ignores case.
	SpeltOtherwise bool
	Supply         Supply
	// Beside returns the policies in the directory of a file that the auditor supplied from outside the target.
	Beside func() []*File
}

// NewFile decodes a file's bytes.
func NewFile(name string, saved []byte) *File {
	return &File{Source: doc.NewSource(name, doc.Decode(saved))}
}

// Dir is the directory at which the file's relative paths start.
func (f *File) Dir() string { return dirOf(f.Path) }

// Name is the last part of the file's path, as Fold gives it.
func (f *File) Name() string { return Fold(path.Base(f.Path)) }

// Whole is the position of the file as a whole.
func (f *File) Whole() fact.Position { return fact.Position{Path: f.Path} }

// ReadFile reads a file of a tree, up to MaxFileSize.
func ReadFile(tree fs.FS, name string) (*File, error) {
	opened, err := tree.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a directory")
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	saved, err := readUpTo(opened, nil, int(info.Size()))
	if err != nil {
		return nil, err
	}
	file := NewFile(name, saved)
	file.Mode = modeOf(info)
	return file, nil
}

// ReadAll reads a stream whose size is not known, up to MaxFileSize.
func ReadAll(stream io.Reader) ([]byte, error) {
	saved, err := io.ReadAll(io.LimitReader(stream, MaxFileSize+1))
	if len(saved) > MaxFileSize {
		return nil, ErrTooLarge
	}
	return saved, err
}

// readUpTo reads on until there are size bytes or the file ends.
func readUpTo(file io.Reader, read []byte, size int) ([]byte, error) {
	all := slices.Grow(read, size-len(read))
	count, err := io.ReadFull(file, all[len(read):size])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return all[:len(read)+count], err
}

// ReadProblem says why a file could not be read.
func ReadProblem(name string, err error) *fact.Problem {
	problem := &fact.Problem{Origin: fact.StatedAt(fact.Position{Path: name}), Kind: fact.Unreadable}
	if errors.Is(err, ErrTooLarge) {
		problem.Kind = fact.TooLarge
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	problem.Reason = flaw.NotRead.With(err.Error())
	return problem
}
