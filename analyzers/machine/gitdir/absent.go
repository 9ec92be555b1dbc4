package gitdir

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// absenceFormats name what belongs to a checkout and is not in it. Their files hold no setting, so they do not count as examined.
func absenceFormats() []analyzers.Format {
	return []analyzers.Format{
		{Name: analyzers.NotRead, Paths: words(".gitmodules"), Analyze: nameEmptySubmodules},
		{Name: analyzers.NotRead, Paths: words(".git"), Analyze: nameSharedDirectory},
	}
}

// listingCost is what looking into a directory takes from the budget.
const listingCost = 200

func nameEmptySubmodules(ctx *analyzers.Context, file *analyzers.File) {
	left := ctx.Budget(file.Path)
	entries, _ := parse(file.Text, left)
	for _, each := range entries {
		dir := path.Join(file.Dir(), each.value)
		if each.section != "submodule" || each.key != "path" || !analyzers.IsInside(dir) || !left.Spend(listingCost) {
			continue
		}
		held, _ := fs.ReadDir(ctx.Tree, dir) // one that is missing holds nothing either
		if slices.ContainsFunc(held, func(entry fs.DirEntry) bool { return entry.Name() != ".git" }) {
			continue
		}
		problem := &fact.Problem{
			Origin: fact.StatedAt(file.At(each.offset)).WithFix(remedy.CheckSubmoduleOut),
			Kind:   fact.Unknown, Peripheral: true, File: fact.Position{Path: dir},
			Reason: flaw.AbsentSubmodule.With(dir),
		}
		if knowledge.HoldsAgentSettings(dir) {
			problem.Kind, problem.Peripheral = fact.NotUnderstood, false
		}
		ctx.Report(problem)
		ctx.Sources.Skip(dir, "a submodule that is not checked out")
	}
}

// nameSharedDirectory reads the file that a linked worktree or a submodule has in place of a directory.
func nameSharedDirectory(ctx *analyzers.Context, file *analyzers.File) {
	written, isLink := strings.CutPrefix(strings.TrimSpace(file.Text), "gitdir:")
	if _, inside := fact.HostPath(strings.TrimSpace(written), file.Dir()).InCheckout(); isLink && !inside {
		ctx.Sources.Skip(file.Path, "a linked worktree or submodule, whose git configuration and hooks lie elsewhere")
	}
}

func (e entry) makesSparse() bool {
	return e.name() == "core.sparsecheckout" && !slices.Contains(words("false no off 0"), strings.ToLower(e.value))
}
