package source

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
)

// directory is an OCI layout or an unpacked archive.
type directory struct{ *tree.Tree }

func (r reader) fromDirectory() (*Image, error) {
	files, err := tree.Open(r.Target, analyzers.Repository)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	return r.fromStore(directory{files})
}

func (d directory) open(name string) (io.ReadCloser, int64, error) {
	info, err := d.Stat(name)
	if err != nil {
		return nil, 0, err
	}
	file, err := d.Open(name)
	return file, info.Size(), err
}

func (directory) resolve(name string) string { return name }

// archive is a tar file, whose members can be read in any order and at once.
type archive struct{ members[*io.SectionReader] }

func (r reader) fromFile(info fs.FileInfo) (*Image, error) {
	file, err := os.Open(r.Target)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	if !info.Mode().IsRegular() {
		return r.fromStream(file, layer.UnknownSize)
	}
	head := make([]byte, 4)
	if size, _ := file.ReadAt(head, 0); layer.IsCompressed(head[:size]) {
		return r.fromStream(file, info.Size())
	}
	listed, err := listMembers(file, func(header *tar.Header, _ io.Reader) (*io.SectionReader, error) {
		start, err := file.Seek(0, io.SeekCurrent)
		return io.NewSectionReader(file, start, header.Size), err
	})
	if err != nil {
		return nil, err
	}
	return r.fromStore(archive{listed})
}

func (a archive) open(name string) (io.ReadCloser, int64, error) {
	member, err := a.find(name)
	if err != nil {
		return nil, 0, err
	}
	return io.NopCloser(io.NewSectionReader(member, 0, member.Size())), member.Size(), nil
}

const (
	maxMembers = 20_000
	maxLinks   = 8
)

// members are the files of an archive. `docker save` stores a repeated layer as a link.
type members[T any] struct {
	files map[string]T
	links map[string]string
}

// listMembers passes each file of an archive to take.
func listMembers[T any](stream io.Reader, take func(*tar.Header, io.Reader) (T, error)) (members[T], error) {
	listed := members[T]{files: map[string]T{}, links: map[string]string{}}
	entries := tar.NewReader(stream)
	for count := range maxMembers {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return listed, nil
		case count == 0 && (errors.Is(err, tar.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF)):
			return listed, errNoImage
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return listed, fmt.Errorf("the archive %w", damaged(err))
		}
		switch name := layer.CleanName(header.Name); header.Typeflag {
		case tar.TypeSymlink:
			listed.links[name] = layer.CleanName(path.Join(path.Dir(name), header.Linkname))
		case tar.TypeLink:
			listed.links[name] = layer.CleanName(header.Linkname)
		case tar.TypeReg:
			if listed.files[name], err = take(header, entries); err != nil {
				return listed, fmt.Errorf("the archive %w", damaged(err))
			}
		}
	}
	return listed, errNoImage
}

func (m members[T]) resolve(name string) string {
	for range maxLinks {
		if _, isFile := m.files[name]; isFile || m.links[name] == "" {
			break
		}
		name = m.links[name]
	}
	return name
}

func (m members[T]) find(name string) (T, error) {
	file, found := m.files[m.resolve(name)]
	if !found {
		return file, fs.ErrNotExist
	}
	return file, nil
}

// damaged completes a sentence about a part that could not be read.
func damaged(err error) error {
	switch {
	case errors.As(err, new(digestError)):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errors.New("is truncated")
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("is missing")
	case errors.Is(err, tar.ErrHeader):
		return errors.New("is damaged, or is not a gzip, zstd or plain tar")
	}
	return fmt.Errorf("cannot be read: %w", err)
}
