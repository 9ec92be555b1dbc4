package analyzers

import (
	"io/fs"
	"syscall"
)

// modeOf leaves out the permissions that Go makes up for a file on a Windows disk. Those in an image or a commit are real.
func modeOf(info fs.FileInfo) fs.FileMode {
	if _, isOnDisk := info.Sys().(*syscall.Win32FileAttributeData); isOnDisk {
		return info.Mode().Type()
	}
	return info.Mode()
}
