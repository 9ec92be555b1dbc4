package verify

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A start says how the launcher is run.
type start struct {
	// dir is its current directory. Empty means the operator's.
	dir      string
	launcher []string
	// seenAt is where the guest finds the workspace. Empty means in its own current directory.
	seenAt string
}

// locate finds out how a launcher that is not told of the workspace comes to share it. One that shows
// the probe from the operator's directory stays there. Any other is started in the workspace.
func (s *stage) locate(ctx context.Context, statedPath string) {
	if slices.ContainsFunc(s.Launcher, func(word string) bool { return strings.Contains(word, "{workspace}") }) {
		return
	}
	use := func(way start) { s.launchDir, s.Launcher, s.GuestWorkspace = way.dir, way.launcher, way.seenAt }
	usual, anchored := start{"", s.Launcher, s.GuestWorkspace}, withAbsoluteFiles(s.Launcher)
	ways := []start{usual, {s.workspace, anchored, s.GuestWorkspace}}
	if statedPath == "" {
		ways = append(ways, start{s.workspace, anchored, ""})
	}
	for _, way := range ways {
		use(way)
		began := time.Now()
		report, hasRun := s.try(ctx, new(verdict), inside, nil)
		if way.seenAt == "" {
			way.seenAt = report.Workspace
		}
		if hasRun && way.seenAt != "" {
			use(way)
			return
		}
		if time.Since(began) >= s.Timeout {
			break
		}
	}
	use(usual)
}

// withAbsoluteFiles keeps the words that name a file, such as the script itself, true in another directory.
func withAbsoluteFiles(launcher []string) []string {
	words := slices.Clone(launcher)
	for i, word := range words {
		isOnPath := i == 0 && filepath.Base(word) == word
		if info, err := os.Stat(word); err != nil || !info.Mode().IsRegular() || isOnPath {
			continue
		}
		if whole, err := filepath.Abs(word); err == nil {
			words[i] = whole
		}
	}
	return words
}
