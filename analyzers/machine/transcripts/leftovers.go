package transcripts

import (
	"io/fs"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// maxMeasured bounds the walk of one directory. A larger one is stated without its size.
const maxMeasured = 200_000

// stateLeftovers states each area that holds records, and each agent home around them.
func stateLeftovers(ctx *analyzers.Context, records []record, infos map[string]fs.FileInfo) {
	areas, homes := map[string]*fact.Leftover{}, map[string]bool{}
	for _, each := range records {
		if each.Hold == knowledge.Notes {
			continue
		}
		if areas[each.area] == nil {
			areas[each.area] = leftover(ctx, each.area, knowledge.AgentTitle(each.agent)+" "+string(each.Hold))
			if each.Hold == knowledge.Worktrees {
				measure(ctx, areas[each.area])
			}
		}
		// Worktrees show no home: Claude Code keeps them in a project's own directory.
		if each.Hold == knowledge.Worktrees {
			continue
		}
		if info := infos[each.name]; info != nil {
			count(ctx, areas[each.area], info)
		}
		if each.homeDir != "" && !homes[each.homeDir] {
			homes[each.homeDir] = true
			LeftHome(ctx, each.agent, each.homeDir)
		}
	}
}

// LeftHome states that a directory is an agent's whole home, unless it is the audited user's own.
func LeftHome(ctx *analyzers.Context, agent fact.AgentName, dir string) {
	if ctx.Place != analyzers.Home && dir != "." {
		measure(ctx, leftover(ctx, dir, "a whole "+knowledge.AgentTitle(agent)+" home"))
	}
}

func leftover(ctx *analyzers.Context, name, what string) *fact.Leftover {
	left := &fact.Leftover{Origin: fact.StatedAt(fact.Position{Path: name}), What: what}
	ctx.FileSubject(name).Add(left)
	return left
}

func measure(ctx *analyzers.Context, left *fact.Leftover) {
	visited := 0
	// What cannot be listed is reported by the walk that looks for files to read.
	_ = fs.WalkDir(ctx.Tree, left.At.Path, func(_ string, entry fs.DirEntry, _ error) error {
		if visited++; visited > maxMeasured {
			left.Files, left.Bytes = 0, 0
			return fs.SkipAll
		}
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				count(ctx, left, info)
			}
		}
		return nil
	})
}

func count(ctx *analyzers.Context, left *fact.Leftover, info fs.FileInfo) {
	left.Files++
	left.Bytes += info.Size()
	// A checkout's dates are those of the clone, and a reproducible image's are zero.
	if ctx.Place != analyzers.Repository && info.ModTime().Unix() > 0 {
		left.Modified = max(left.Modified, info.ModTime().UTC().Format(time.DateOnly))
	}
}
