package gitdir

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func analyzeHook(ctx *analyzers.Context, hook *analyzers.File) {
	gitDir := path.Dir(hook.Dir())
	here := newSite(ctx, hook, gitDir, "git hook "+path.Base(hook.Path))
	if run := here.readHook(hook, here.phase()); run != nil && here.hooksAreElsewhere() {
		run.Inert = cmp.Or(run.Inert, "`core.hooksPath` names another directory")
	}
}

// hooksAreElsewhere looks into the configuration, which is reported on by itself.
func (s site) hooksAreElsewhere() bool {
	config, err := analyzers.ReadFile(s.ctx.Tree, path.Join(s.gitDir, "config"))
	if err != nil {
		return false
	}
	entries, end := parse(config.Text, &budget.Budget{})
	for _, each := range slices.Backward(entries) {
		if each.name() == hooksPathKey {
			// What was not read may move them back.
			return end == len(config.Text) && !strings.HasSuffix(path.Clean(each.value), ".git/hooks")
		}
	}
	return false
}

func (s site) hooksIn(dir string) []*analyzers.File {
	var hooks []*analyzers.File
	for _, name := range hookNames {
		if name = path.Join(dir, name); s.ctx.Exists(name) {
			if hook := s.ctx.Sources.Optional(name, hookFormat); hook != nil {
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

// readHook states that a hook runs, and reads it. What a well-known tool installs is its user's own choice.
func (s site) readHook(hook *analyzers.File, phase fact.Phase) *fact.AutoRun {
	tool, isStock := installerOf(hook.Text)
	if isStock && tool == "" {
		return nil
	}
	origin := fact.Origin{At: hook.Start(), Fix: remedy.ReviewOrDeleteHook}
	run := &fact.AutoRun{Origin: origin, Trigger: fmt.Sprintf("the git hook `%s`", path.Base(hook.Path)), Phase: phase}
	s.subject.Add(run)
	if isStock {
		run.Command, run.Phase, run.Fix = tool, fact.PhaseSession, remedy.RequireReviewOf.With(tool)
		return run
	}
	if isNotExecutable(hook.Mode) {
		run.Inert = "the file is not executable"
	}
	s.readScript(hook, phase)
	return run
}

// readScript runs the file as git does, so that its first line decides how it is read.
func (s site) readScript(hook *analyzers.File, phase fact.Phase) {
	program := shell.Word{Text: string(fact.HostPath(hook.Path, ".")), Origin: fact.StatedAt(hook.Start())}
	s.ctx.Exec(s.subject, analyzers.Invocation{Words: []shell.Word{program}, Setting: analyzers.Setting{Dir: s.workTree, Phase: phase}})
}

// isNotExecutable is false where modes say nothing: in a git revision, and on Windows, which reports 0666.
func isNotExecutable(mode fs.FileMode) bool {
	return mode.Perm() != 0 && mode.Perm() != 0o666 && mode.Perm()&0o111 == 0
}

// managedHookDirs are where husky and its kin point core.hooksPath, with the directory of the project's own scripts.
var managedHookDirs = map[string]string{".husky/_": "..", ".husky": ".", ".vite-hooks/_": ".."}

func (s site) readHooksPath(each setting, origin fact.Origin) {
	written := path.Clean(each.value)
	if each.value == "" || written == "/dev/null" || strings.EqualFold(written, "nul") || strings.HasSuffix(written, ".git/hooks") {
		return
	}
	run := &fact.AutoRun{Origin: origin, Trigger: "git's `" + each.written() + "` setting", Command: written + "/*", Phase: s.phase()}
	s.subject.Add(run)
	dir, inside := s.inTarget(written, s.workTree)
	var hooks []*analyzers.File
	if inside && s.gitDir != "" {
		hooks = s.hooksIn(dir)
	}
	own := slices.DeleteFunc(slices.Clone(hooks), func(hook *analyzers.File) bool {
		_, isStock := installerOf(hook.Text)
		return isStock
	})
	for managed, scripts := range managedHookDirs {
		// Only the user's own .git counts: a directory that came with the clone was set up by no tool.
		if strings.HasSuffix("/"+written, "/"+managed) && path.Base(s.gitDir) == ".git" && (scripts == "." || len(own) == 0) {
			run.Phase, run.Fix = fact.PhaseSession, remedy.RequireReviewOfHooks
			if inside {
				own = s.hooksIn(path.Join(dir, scripts))
			}
		}
	}
	if len(hooks) > 0 && len(own) == 0 {
		run.Phase = fact.PhaseSession
	}
	for _, hook := range own {
		s.readScript(hook, run.Phase)
	}
}
