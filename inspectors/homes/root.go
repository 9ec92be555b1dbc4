package homes

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/logins"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/transcripts"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	// searchDepth is how far below the root, or below a CI work directory in a home, an agent's home is looked for.
	searchDepth = 7
	// homeDepth reaches a moved directory such as ~/.config/claude.
	homeDepth = 2
)

var (
	systemDirs = append(words(`proc sys dev bin sbin lib lib32 lib64 boot nix snap System Applications Library usr/bin usr/sbin usr/lib usr/lib64
		usr/share usr/include usr/libexec usr/src var/cache var/lib/dpkg var/lib/docker var/lib/containers var/lib/containerd
		Windows ProgramData Recovery $Recycle.Bin`), "Program Files", "Program Files (x86)", "System Volume Information")
	bulkDirs = words("node_modules site-packages .git .cache .npm .cargo .rustup .venv")
	workDirs = words("work _work actions-runner builds workspace tmp")
)

// Root lists a tree that is a disk or an extracted guest: its managed settings, its users' homes, and the agent homes left elsewhere.
func (l Lister) Root() *analyzers.Target {
	search := rootSearch{
		listing: l.start(), machine: analyzers.Target{Place: analyzers.Filesystem},
		state: statePaths(), settings: settingsPaths(), moved: slices.Concat(logins.MovedPaths(), transcripts.MovedPaths()),
	}
	search.match(".", below(managedDirs(), inManagedDir))
	search.visit(".", searchDepth)
	target := search.target(analyzers.Filesystem)
	target.Skipped = []fact.Skipped{{Path: ".", Reason: "its system directories, its users' projects, and what lies more than seven levels down"}}
	target.Observe = func(ctx *analyzers.Context) {
		search.reportFailures(ctx)
		l.listInstalled(ctx, append(search.homes, ".")...)
	}
	return target
}

type rootSearch struct {
	*listing
	machine                analyzers.Target
	state, settings, moved []string
	// homes are the users' that were met.
	homes []string
}

func (s *rootSearch) visit(dir string, depth int) {
	entries := s.readDir(dir)
	isUsers := s.machine.IsHome(dir)
	// Settings with no state beside them are a project's, which scan audits.
	if hasState := s.match(dir, startingIn(entries, s.state)); hasState || isUsers {
		s.match(dir, startingIn(entries, s.settings))
	}
	if s.match(dir, startingIn(entries, s.moved)) {
		s.match(dir, words("settings.json config.toml .claude.json"))
	}
	if isUsers {
		depth, s.homes = homeDepth, append(s.homes, dir)
	}
	for _, entry := range entries {
		name, left := path.Join(dir, entry.Name()), depth-1
		if isUsers && slices.Contains(workDirs, entry.Name()) {
			left = searchDepth
		}
		if entry.IsDir() && left >= 0 && !slices.Contains(systemDirs, name) && !slices.Contains(bulkDirs, entry.Name()) {
			s.visit(name, left)
		}
	}
}

// startingIn keeps the globs whose first segment a directory has, which spares most directories any further look.
func startingIn(entries []fs.DirEntry, globs []string) []string {
	var kept []string
	for _, glob := range globs {
		first, _, _ := strings.Cut(glob, "/")
		if _, found := slices.BinarySearchFunc(entries, first, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) }); found {
			kept = append(kept, glob)
		}
	}
	return kept
}
