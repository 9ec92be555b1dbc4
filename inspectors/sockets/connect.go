package sockets

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path"
	"syscall"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	connectTimeout = time.Second
	// longestAddress is the shortest limit that a system puts on a socket's path.
	longestAddress = 103
)

// try connects to a socket of the tree by a name that is free of links.
func (s *Search) try(socket *fact.Socket, name string) {
	address := s.shown(name)
	if len(address) > longestAddress {
		if dir, err := s.Tree.Open(path.Dir(name)); err == nil {
			defer dir.Close()
			if file, ok := dir.(*os.File); ok {
				address = fmt.Sprintf("/proc/self/fd/%d/%s", file.Fd(), path.Base(name))
			}
		}
	}
	s.dial(socket, address)
}

func (s *Search) dial(socket *fact.Socket, address string) {
	connection, err := net.DialTimeout("unix", address, connectTimeout)
	switch {
	case err == nil:
		_ = connection.Close() // nothing was sent, so nothing can be lost
		socket.Via = append(socket.Via, fact.Related{Position: socket.At, Label: "accepted a connection"})
	case errors.Is(err, syscall.ECONNREFUSED):
		socket.Inert = "nothing listens on it"
	case errors.Is(err, fs.ErrPermission) && s.As == nil:
		socket.Denied = true
	default:
		s.Ctx.Sources.Skip(socket.At.Path, "a connection could not be tried")
	}
}
