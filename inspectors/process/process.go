// Package process reads from /proc what confines a running process, and what it has inherited.
package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/environment"
	"github.com/bulkhead-lint/bulkhead/inspectors/mounts"
	"github.com/bulkhead-lint/bulkhead/inspectors/sockets"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Process is a directory of /proc.
type Process struct {
	// proc is where /proc is mounted, and dir the process's directory in it.
	proc, dir string
}

const self = "self"

// Self returns the auditing process.
func Self(proc string) Process { return Process{proc: proc, dir: path.Join(proc, self)} }

// Find returns the process with an id.
func Find(proc string, pid int) (Process, error) {
	found := Process{proc: proc, dir: path.Join(proc, strconv.Itoa(pid))}
	if _, err := os.Stat(found.dir); errors.Is(err, fs.ErrNotExist) {
		return found, fmt.Errorf("there is no process %d", pid)
	}
	return found, nil
}

// Dir is the process's directory.
func (p Process) Dir() string { return p.dir }

func (p Process) isSelf() bool { return path.Base(p.dir) == self }

// An inspection is one look at a process, which may end at any moment.
type inspection struct {
	Process
	ctx  *analyzers.Context
	host *fact.Subject
	view mounts.View
	// root is the process's own "/", or nil if it cannot be opened.
	root *tree.Tree
}

// Inspect states the process's confinement, environment, mounts and sockets.
// socketDirs are searched beyond the usual ones, and connect is as for sockets.Search.
func (p Process) Inspect(ctx *analyzers.Context, host *fact.Subject, socketDirs []string, connect bool) {
	i := inspection{Process: p, ctx: ctx, host: host}
	if file := i.read("environ"); file != nil {
		environment.Inspect(ctx, host, file)
	}
	if file := i.read("mountinfo"); file != nil {
		workDir, _ := os.Readlink(i.path("cwd")) // without it the checkout is known by its name
		i.view = mounts.Inspect(ctx, host, file, workDir)
	}
	var err error
	if i.root, err = i.openRoot(); err != nil {
		ctx.Sources.Unread(i.path("root"), err, false)
	} else {
		defer i.root.Close()
	}
	status := i.readStatus()
	i.stateIdentity(status)
	if i.view.Sandbox != mounts.BareHost && i.view.Sandbox != mounts.VirtualMachine {
		i.stateCapabilities(status)
		i.stateFilters(status)
		i.stateNamespaces()
		i.stateNetwork()
		i.stateLimits()
	}
	search := sockets.Search{Ctx: ctx, Host: host, Tree: i.root, Connect: connect}
	if !p.isSelf() {
		search.As = status.user()
	}
	if bound := search.InNetwork(p.dir); i.root != nil {
		search.At(slices.Concat(sockets.UsualDirs, socketDirs, bound, i.view.Targets))
	}
}

func (i *inspection) openRoot() (*tree.Tree, error) {
	if i.isSelf() {
		return tree.Open("/", analyzers.Filesystem)
	}
	return tree.OpenProcessRoot(i.path("root"))
}

func (p Process) path(name string) string { return path.Join(p.dir, name) }

func (p Process) origin(name string) fact.Origin {
	return fact.StatedAt(fact.Position{Path: p.path(name)})
}

func (i *inspection) guard(name fact.GuardName, on bool, origin fact.Origin) {
	i.host.Add(&fact.Safeguard{Origin: origin, Name: name, On: on})
}
