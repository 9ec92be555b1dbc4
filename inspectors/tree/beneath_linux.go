package tree

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// beneath has the kernel confine a whole path in one call. os.Root takes a call
// for each segment, and one more for each entry of a directory, which makes a
// walk several times slower. Whatever fails here is tried again through os.Root.
type beneath struct{ dir *os.File }

func newBeneath(root *os.Root) beneath {
	dir, _ := root.Open(".") // without it every open falls back
	return beneath{dir: dir}
}

func (b beneath) close() {
	if b.dir != nil {
		_ = b.dir.Close() // nothing was written
	}
}

func (b beneath) openat(name string, flags, resolve uint64) (int, error) {
	if b.dir == nil {
		return 0, fs.ErrInvalid
	}
	return unix.Openat2(int(b.dir.Fd()), name, &unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: resolve | unix.RESOLVE_BENEATH | unix.RESOLVE_NO_MAGICLINKS})
}

// lacks reports whether there is certainly nothing at a path, as is true of most neighbours that are looked for.
func (b beneath) lacks(name string) bool {
	handle, err := b.openat(name, unix.O_PATH, 0)
	if err == nil {
		_ = unix.Close(handle) // it opened nothing
	}
	return errors.Is(err, unix.ENOENT)
}

// openDir opens a directory. shown is the path by which its entries are described.
func (b beneath) openDir(name, shown string) *os.File {
	if fd, err := b.openat(name, unix.O_RDONLY|unix.O_DIRECTORY, 0); err == nil {
		return os.NewFile(uintptr(fd), shown)
	}
	return nil
}

// openRegular looks at a file through a handle that opens nothing, before it opens it.
func (b beneath) openRegular(name string) fs.File {
	handle, err := b.openat(name, unix.O_PATH, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(handle)
	if !isRegular(handle) {
		return nil
	}
	fd, err := b.openat(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	if err != nil {
		return nil
	}
	file := os.NewFile(uintptr(fd), name)
	if !isRegular(fd) {
		_ = file.Close() // it was swapped since the look, and is not read
		return nil
	}
	return file
}

func isRegular(fd int) bool {
	var stat unix.Stat_t
	return unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG
}
