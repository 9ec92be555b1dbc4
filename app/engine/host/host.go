// Package host joins the sources of a machine or a running guest into one audit.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const procDir = "/proc"

// Sources say what to audit. With none named, it is what a process started here would inherit.
type Sources struct {
	// Env and Mounts are files, of which "-" is Stdin.
	Env, Mounts    string
	Sockets, Homes []string
	Root           string
	PID            int

	Connect  bool
	Launcher string
	Stdin    io.Reader
	// Progress gets a bar while transcripts are read, if it is a terminal.
	Progress io.Writer
}

// AreNamed reports whether the audit is limited to named sources.
func (s Sources) AreNamed() bool {
	return s.Env != "" || s.Mounts != "" || len(s.Sockets)+len(s.Homes) > 0 || s.Root != "" || s.PID != 0
}

// An observation adds what one source shows to the host's subject.
type observation func(*analyzers.Context, *fact.Subject)

// An audit holds the sources once they are open. All are opened before any is read, so that a wrong name fails at once.
type audit struct {
	Sources
	// first is where findings about the host as a whole stand.
	first        string
	observations []observation
	targets      []func() *analyzers.Target
	trees        []*tree.Tree
	// homeDirs and rootDir are absolute, with "/".
	homeDirs []string
	rootDir  string
	// denied are the paths below a home that a policy keeps from agents.
	denied []string
}

// Read turns the sources into facts. It respells the policies' denials that lie in an audited home.
func Read(sources Sources, policies []*fact.Subject) (fact.Set, error) {
	a := &audit{Sources: sources}
	defer a.close()
	if err := a.open(); err != nil {
		return fact.Set{}, err
	}
	a.noteDenied(policies)
	launcher, err := readLauncher(sources.Launcher)
	if err != nil {
		return fact.Set{}, fmt.Errorf("--launcher: %w", err)
	}
	var host *fact.Subject
	found := engine.Analyze(engine.Observed(func(ctx *analyzers.Context) {
		host = ctx.Declare(fact.Subject{Kind: fact.KindHost, Name: "host", Label: a.label(), Role: fact.Guest, At: fact.Position{Path: a.first}})
		for _, observe := range a.observations {
			observe(ctx, host)
		}
		joinMountedSockets(host, a.processRoot())
	}))
	if !slices.Contains(found.Subjects, host) {
		return fact.Set{}, errors.New("an inspector failed, so the host was not audited; report this as a bug in bulkhead")
	}
	for i, list := range a.targets {
		found.Merge(apart(a.analyze(list()), i))
	}
	gather(&found, host)
	if launcher != nil {
		launcher.narrow(&found, host, a)
	}
	return found, nil
}

func (a *audit) label() string {
	if a.PID != 0 {
		return fmt.Sprintf("process %d", a.PID)
	}
	return "host"
}

func (a *audit) processRoot() string {
	if a.PID == 0 {
		return ""
	}
	return fmt.Sprintf("%s/%d/root", procDir, a.PID)
}

func (a *audit) close() {
	for _, opened := range a.trees {
		_ = opened.Close() // it was only read
	}
}

func (a *audit) observe(at string, observe observation) {
	a.first = cmp.Or(a.first, at)
	a.observations = append(a.observations, observe)
}

func (a *audit) skip(source, reason string) {
	a.observe("", func(ctx *analyzers.Context, _ *fact.Subject) { ctx.Sources.Skip(source, reason) })
}
