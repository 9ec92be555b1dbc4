//go:build unix

package sockets

import (
	"errors"
	"io/fs"
	"syscall"
)

func accessible(name string, wanted permission) bool {
	return !errors.Is(syscall.Access(name, uint32(wanted)), fs.ErrPermission)
}

func ownerOf(info fs.FileInfo) (user, group uint32) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Uid, stat.Gid
	}
	return 0, 0
}

func idOf(name string, info fs.FileInfo) fileID {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return fileID{device: uint64(stat.Dev), inode: stat.Ino} //nolint:unconvert // macOS has another type
	}
	return fileID{name: name}
}
