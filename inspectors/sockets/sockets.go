// Package sockets finds the well-known sockets within a user's reach. It connects to none unless asked.
package sockets

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// usualDepth reaches /run/user/UID/gnupg/d.HASH/S.gpg-agent.
	usualDepth = 5
	// maxDepth and maxEntries bound the walk of a hostile directory.
	maxDepth   = 200
	maxEntries = 1_000_000
)

// UsualDirs are where programs put their sockets, from the root of a machine.
var UsualDirs = []string{"/run", "/var/run", "/tmp", "/var/tmp", "/var/lib/kubelet/device-plugins", "/var/lib/incus", "/var/snap/lxd/common/lxd"}

// HomeDirs are the same within a home.
var HomeDirs = strings.Fields(`.ssh .gnupg .docker/run .docker/desktop .colima .orbstack/run .rd .1password
	.git-credential-cache .cache/git/credential .local/share/containers/podman/machine`)

// A Search looks for sockets in one tree.
type Search struct {
	Ctx  *analyzers.Context
	Host *fact.Subject
	Tree *tree.Tree
	// As is whose reach counts. Nil is the user who runs the audit.
	As *User
	// Connect opens and closes each socket that is found, sending nothing.
	Connect bool

	place analyzers.Place
	// visited holds how many levels were searched from each directory.
	visited map[string]int
	found   map[fileID]bool
	entries int
}

// Everywhere searches the whole tree, and nothing outside it.
func (s *Search) Everywhere() {
	s.start(analyzers.Repository)
	s.Ctx.Sources.Examine(analyzers.NewFile(s.shown("."), nil), "sockets")
	s.walk(".", maxDepth)
}

// At searches a machine's root at the given absolute paths, and a few levels below those that are directories.
func (s *Search) At(places []string) {
	s.start(analyzers.Filesystem)
	for _, place := range places {
		name, err := tree.Follow(s.Tree, s.place, strings.TrimPrefix(place, "/"))
		if err != nil || name == "." {
			continue
		}
		if info, err := s.Tree.Lstat(name); err == nil && info.IsDir() {
			s.Ctx.Sources.Examine(analyzers.NewFile(s.shown(name), nil), "sockets")
			s.walk(name, usualDepth)
		} else {
			s.visit(strings.TrimPrefix(place, "/"))
		}
	}
}

func (s *Search) start(place analyzers.Place) {
	s.place, s.visited, s.found = place, map[string]int{}, map[fileID]bool{}
}

func (s *Search) shown(name string) string { return path.Join(filepath.ToSlash(s.Tree.Dir()), name) }

func (s *Search) walk(dir string, depth int) {
	if depth == 0 && s.place != analyzers.Filesystem {
		s.stop(dir, flaw.SocketSearchTooDeep)
	}
	if depth <= s.visited[dir] || s.entries > maxEntries {
		return
	}
	s.visited[dir] = depth
	entries, err := fs.ReadDir(s.Tree, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// Nothing is within reach below a directory that cannot be entered, and a machine's /run has many.
		s.Ctx.Sources.Unread(s.shown(dir), err, s.As == nil && s.place == analyzers.Filesystem || !s.may(enter, dir))
	}
	if s.entries += len(entries); s.entries > maxEntries {
		s.stop(dir, flaw.SocketSearchTooLong)
	}
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); entry.IsDir() {
			s.walk(name, depth-1)
		} else if entry.Type()&(fs.ModeSocket|fs.ModeSymlink) != 0 {
			s.visit(name)
		}
	}
}

func (s *Search) stop(dir string, reason fact.Remark) {
	origin := fact.StatedAt(fact.Position{Path: s.shown(dir)}).WithFix(remedy.NarrowSocketSearch)
	// On a machine, /proc names the sockets that are bound in what is left.
	s.Host.Add(&fact.Problem{Origin: origin, Kind: fact.TooLarge, Reason: reason, Peripheral: s.place == analyzers.Filesystem})
}

// A fileID is the same for every name of one file.
type fileID struct {
	device, inode uint64
	// name stands in where the system gives no numbers.
	name string
}

// visit states a socket once, under the first well-known name that leads to it.
func (s *Search) visit(name string) {
	known, isKnown := s.wellKnown(name)
	if !isKnown {
		return
	}
	resolved, err := tree.Follow(s.Tree, s.place, name)
	if errors.Is(err, tree.ErrOutside) {
		s.Ctx.Sources.Skip(s.shown(name), "a link that leaves the directory")
	}
	if err != nil {
		return
	}
	info, err := s.Tree.Lstat(resolved)
	if err != nil || info.Mode()&fs.ModeSocket == 0 || s.found[idOf(resolved, info)] {
		return
	}
	s.found[idOf(resolved, info)] = true
	origin := fact.StatedAt(fact.Position{Path: s.shown(name)}).WithFix(remedy.StartWithoutSocket)
	socket := &fact.Socket{Origin: origin, Path: known, Denied: !s.may(write, resolved)}
	if s.Connect && !socket.Denied {
		s.try(socket, resolved)
	}
	s.Host.Add(socket)
}

// wellKnown returns the path by which a socket is known. A copy of /run or /tmp may stand anywhere.
func (s *Search) wellKnown(name string) (fact.Path, bool) {
	full := "/" + name
	if s.place != analyzers.Filesystem {
		full = s.shown(name)
	}
	candidates := []string{full}
	for _, dir := range []string{"/tmp/", "/run/"} {
		if start := strings.LastIndex(full, dir); start > 0 {
			candidates = slices.Insert(candidates, 0, full[start:])
		}
	}
	for _, candidate := range candidates {
		if _, isKnown := knowledge.SocketAt(fact.Path(candidate)); isKnown {
			return fact.Path(candidate), true
		}
	}
	return "", false
}
