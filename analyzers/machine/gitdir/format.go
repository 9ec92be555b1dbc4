// Package gitdir reads what makes git run a command: its configuration and its
// hooks, in .git, in a git directory under any other name, and in a home.
package gitdir

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	configFormat fact.Format = "git-config"
	hookFormat   fact.Format = "git-hook"
)

// Formats returns the readers of git's configuration and of its hooks. The
// configuration is recognised by content, since every clone has one and most say nothing.
func Formats() []analyzers.Format {
	var hooks []string
	for _, name := range hookNames {
		hooks = append(hooks, ".git/hooks/"+name)
	}
	return append([]analyzers.Format{
		{Name: configFormat, Candidates: words("config config.worktree .gitconfig gitconfig"), Sniff: saysSomething, Analyze: analyzeConfig},
		{Name: hookFormat, Paths: hooks, Analyze: analyzeHook},
	}, absenceFormats()...)
}

func saysSomething(text string) bool {
	if start := strings.TrimSpace(text); start != "" && !strings.ContainsAny(start[:1], "[#;") {
		return false
	}
	var left budget.Budget
	entries, end := parse(text, &left)
	isPadded := mayBeCutShort(text) && !strings.Contains(text[end:], "\n")
	return isPadded || left.Exhausted() || slices.ContainsFunc(entries, func(e entry) bool {
		// A directory that is bare, or names its work tree, is no plain .git and may have hooks of its own.
		isUnusual := e.name() == "core.worktree" || e.name() == "core.bare" && e.value != "false"
		return isUnusual || e.makesSparse() || e.command() != "" || e.name() == hooksPathKey || e.isAmong(includeKeys) || e.holdsCredential()
	})
}

// mayBeCutShort reports whether a text is as long as what recognition reads, so that padding hides nothing.
func mayBeCutShort(text string) bool {
	const head, whole = 2 << 10, 512 << 10
	return len(text) >= whole || len(text) >= head && !strings.ContainsAny(text[:1], "[#")
}

// A site is a place where git finds commands.
type site struct {
	ctx     *analyzers.Context
	subject *fact.Subject
	budget  *budget.Budget
	// gitDir is empty for a user's own configuration.
	gitDir string
	// workTree is where commands start.
	workTree string
}

func newSite(ctx *analyzers.Context, file *analyzers.File, gitDir, label string) site {
	scope, workTree := fact.ScopeProject, gitDir
	if strings.Contains(analyzers.Fold("/"+gitDir+"/"), "/.git/") {
		workTree = analyzers.Owner(gitDir, ".git")
	} else if gitDir == "" {
		scope, workTree = fact.ScopeUser, "."
	}
	subject := ctx.Declare(fact.Subject{Kind: fact.KindFile, Name: path.Base(file.Path), Label: label, At: file.Whole(), Dir: workTree, Scope: scope})
	return site{ctx: ctx, subject: subject, budget: ctx.Budget(file.Path), gitDir: gitDir, workTree: workTree}
}

// phase is when the site's commands run, unless a well-known tool put them there.
func (s site) phase() fact.Phase {
	if s.gitDir == "" {
		return fact.PhaseSession
	}
	return fact.PhaseGit
}

func isPlain(gitDir string) bool { return strings.EqualFold(path.Base(gitDir), ".git") }

// isGitDir applies git's own test. A linked work tree keeps its objects and refs elsewhere.
func isGitDir(ctx *analyzers.Context, dir string) bool {
	holds := func(name string) bool { return ctx.Exists(path.Join(dir, name)) }
	return isPlain(dir) || holds("HEAD") && (holds("objects") && holds("refs") || holds("commondir") || strings.Contains(analyzers.Fold("/"+dir), "/.git/"))
}

// inTarget returns the file of the target that a path in git's configuration names.
func (s site) inTarget(written, dir string) (string, bool) {
	if rest, inHome := strings.CutPrefix(written, "~/"); inHome && s.ctx.Place == analyzers.Home {
		return path.Clean(rest), true
	}
	if path.IsAbs(written) && s.ctx.Place == analyzers.Filesystem {
		return path.Clean(written[1:]), true
	}
	return fact.HostPath(written, dir).InCheckout()
}
