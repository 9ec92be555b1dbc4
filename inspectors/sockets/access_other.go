//go:build !unix

package sockets

import "io/fs"

// accessible takes every socket for reachable where there are no Unix permissions to say otherwise.
func accessible(string, permission) bool { return true }

func ownerOf(fs.FileInfo) (user, group uint32) { return 0, 0 }

func idOf(name string, _ fs.FileInfo) fileID { return fileID{name: name} }
