//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, isKnown := like.Sys().(*syscall.Stat_t); isKnown {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}
