package tree

import (
	"io"
	"io/fs"

	"golang.org/x/sys/unix"
)

// OpenListed opens what a walk has listed as a regular file in two calls, where Open takes eight. It
// follows no link, so nothing else can have come in its place but what a writer of the tree can make.
func (t *Tree) OpenListed(name string) (io.ReadCloser, int64, error) {
	if fd, err := t.fast.openat(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, unix.RESOLVE_NO_SYMLINKS); err == nil {
		var stat unix.Stat_t
		if unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG {
			return descriptor(fd), stat.Size, nil
		}
		_ = unix.Close(fd) // it is not read
	}
	return nil, 0, fs.ErrInvalid
}

// A descriptor is an open file without the upkeep of an os.File.
type descriptor int

func (d descriptor) Read(buffer []byte) (int, error) {
	for {
		switch count, err := unix.Read(int(d), buffer); {
		case err == unix.EINTR: //nolint:errorlint // the call returns the number itself
		case err != nil:
			return 0, err
		case count == 0:
			return 0, io.EOF
		default:
			return count, nil
		}
	}
}

func (d descriptor) Close() error { return unix.Close(int(d)) }
