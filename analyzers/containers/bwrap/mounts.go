package bwrap

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A mount waits for the end of the command line, since a later flag may cover it or make it read-only.
type mount struct {
	container.MountSpec
	origin fact.Origin
	// covers marks one that surely hides the earlier mounts at and below its target.
	covers bool
}

func targetOf(written shell.Word) string {
	if rest, inHome := strings.CutPrefix(written.Text, "${HOME}"); inHome {
		return path.Clean(string(fact.Home) + rest)
	}
	return path.Clean(written.Text)
}

// isSpelt is false for a command's output, since two of those look alike and need not be.
func isSpelt(target string) bool { return !strings.Contains(target, "$(") }

func (s *sandbox) bind(given argv.Option, source, target shell.Word, readOnly bool) {
	origin := given.Origin
	origin.Via = source.Via
	if source.At.Line < origin.At.Line || source.At.Path != origin.At.Path {
		// A loop takes it from a table.
		origin.At = source.At
	}
	spec := container.MountSpec{Kind: container.Bind, Source: source.Text, Target: targetOf(target), ReadOnly: readOnly}
	// A "-try" flag skips a missing source, and a layer of an overlay has no target of its own.
	isSure := given.Certain() && !strings.HasSuffix(given.Name, "-try") && given.Name != "--overlay-src"
	s.mounts = append(s.mounts, &mount{MountSpec: spec, origin: origin, covers: isSure})
	s.mountedAt[spec.Target] = s.mounts[len(s.mounts)-1]
	if spec.Target == "/" {
		s.choose(given.Origin, readOnly, fact.ReadOnlyRoot)
	}
}

func (s *sandbox) scratch(target shell.Word, origin fact.Origin) {
	s.mounts = append(s.mounts, &mount{MountSpec: container.MountSpec{Target: targetOf(target)}, origin: origin, covers: origin.Certain()})
	delete(s.mountedAt, targetOf(target))
}

// remountReadOnly changes the last mount at a target, and none below it.
func (s *sandbox) remountReadOnly(target shell.Word, origin fact.Origin) {
	if last := s.mountedAt[targetOf(target)]; last != nil && isSpelt(last.Target) && (origin.Certain() || origin.Condition == last.origin.Condition) {
		last.ReadOnly = true
	}
	if targetOf(target) == "/" {
		s.choose(origin, true, fact.ReadOnlyRoot)
	}
}

// stateMounts leaves out what a later mount hides.
func (s *sandbox) stateMounts() {
	var covered fact.Dirs[*mount]
	var visible []*mount
	for _, each := range slices.Backward(s.mounts) {
		if !covered.Hold(fact.Path(each.Target)) {
			visible = append(visible, each)
		}
		if each.covers && isSpelt(each.Target) {
			covered.Add(fact.Path(each.Target), each)
		}
	}
	for _, each := range slices.Backward(visible) {
		s.Mount(each.MountSpec, each.origin)
	}
}
