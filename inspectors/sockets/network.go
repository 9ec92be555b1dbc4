package sockets

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// acceptsConnections is __SO_ACCEPTCON, and listening is TCP_LISTEN.
	acceptsConnections = 1 << 16
	listening          = 10
)

// InNetwork states the abstract sockets and TCP listeners of a process's network
// namespace, given its directory in /proc. It returns the paths that other sockets are bound to.
func (s *Search) InNetwork(procDir string) (bound []string) {
	proc, err := procfs.NewFS(procDir)
	if err != nil {
		s.Ctx.Sources.Unread(procDir, err, false)
		return nil
	}
	s.stateListeners(path.Join(procDir, "net", "tcp"), proc.NetTCP)   //nolint:staticcheck // netlink cannot see another process's namespace
	s.stateListeners(path.Join(procDir, "net", "tcp6"), proc.NetTCP6) //nolint:staticcheck // likewise
	table, err := proc.NetUNIX()
	at := path.Join(procDir, "net", "unix")
	if !s.examined(at, err) {
		return nil
	}
	for _, row := range table.Rows {
		if row.Flags&acceptsConnections == 0 {
			continue
		}
		if path.IsAbs(row.Path) {
			bound = append(bound, row.Path)
		} else if strings.HasPrefix(row.Path, "@") {
			s.stateAbstract(row.Path, fact.StatedAt(fact.Position{Path: at}))
		}
	}
	slices.Sort(bound)
	return bound
}

// examined records the outcome of reading a table. A kernel without IPv6 has none for it.
func (s *Search) examined(name string, err error) bool {
	if err == nil {
		s.Ctx.Sources.Examine(analyzers.NewFile(name, nil), "sockets")
	} else if !errors.Is(err, fs.ErrNotExist) || path.Base(name) != "tcp6" {
		s.Ctx.Sources.Unread(name, err, false)
	}
	return err == nil
}

func (s *Search) stateAbstract(name string, origin fact.Origin) {
	if _, isKnown := knowledge.SocketAt(fact.Path(name)); !isKnown {
		return
	}
	origin.Excerpt, origin.Fix = name, remedy.UseOwnNetworkNamespace
	socket := &fact.Socket{Origin: origin, Path: fact.Path(name)}
	// In another process's namespace the same name means another socket.
	if s.Connect && s.As == nil {
		s.dial(socket, name)
	}
	s.Host.Add(socket)
}

func (s *Search) stateListeners(name string, read func() (procfs.NetTCP, error)) {
	table, err := read()
	if !s.examined(name, err) {
		return
	}
	origin := fact.StatedAt(fact.Position{Path: name})
	for _, row := range table {
		if row.St != listening {
			continue
		}
		port := strconv.FormatUint(row.LocalPort, 10)
		s.Host.Add(&fact.Listener{Origin: origin, Address: row.LocalAddr.String(), Port: port})
		if _, isKnown := knowledge.SocketAt(fact.Path("tcp:" + port)); isKnown {
			s.Host.Add(&fact.Socket{Origin: origin.WithFix(remedy.StopEngineOnTCP), Path: fact.Path("tcp:" + port)})
		}
	}
}
