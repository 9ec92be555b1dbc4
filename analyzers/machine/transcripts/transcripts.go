// Package transcripts searches what agents and shells record for secrets, and
// measures what they have left behind. Files of any size are streamed.
package transcripts

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Format reads all of a target's records together, so that a secret is one fact however many files repeat it.
func Format() analyzers.Format {
	patterns := patternsOf(knowledge.OwnHome, knowledge.EditorDir, knowledge.MovedHome)
	return analyzers.Format{
		Name: "transcript", Paths: globsOf(patterns), Streamed: true,
		AnalyzeGroup: func(ctx *analyzers.Context, files []*analyzers.File) { analyze(ctx, patterns, files) },
	}
}

var compressed = []string{".zst", ".gz", ".xz", ".zip"}

func analyze(ctx *analyzers.Context, patterns []pattern, files []*analyzers.File) {
	var records []record
	var names []string
	for _, file := range files {
		found, known := locate(patterns, file.Path)
		if known {
			records = append(records, found)
		}
		if slices.Contains(compressed, path.Ext(file.Path)) {
			origin := fact.StatedAt(file.Whole()).WithFix(remedy.DeleteOrUnpack)
			ctx.Report(&fact.Problem{Origin: origin, Kind: fact.Unknown, Reason: flaw.CompressedTranscript})
		} else if !known || found.Hold != knowledge.Worktrees {
			names = append(names, file.Path)
		}
	}
	learned := search(ctx.Tree, names)
	for _, each := range slices.Concat(learned.secrets, learned.problems) {
		ctx.FileSubject(each.Source().At.Path).Add(each)
	}
	stateLeftovers(ctx, records, learned.infos)
}
