package gitdir

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A setting is an entry with the file that holds it.
type setting struct {
	entry
	file *analyzers.File
	// from is the origin of the include that brought the file in.
	from fact.Origin
}

func (s setting) origin() fact.Origin {
	return fact.Origin{At: s.file.At(s.offset), Via: s.from.Via, Condition: s.from.Condition}
}

// written is the key with its own letter case.
func (s setting) written() string {
	return strings.TrimSuffix(s.name(), s.key) + s.file.Text[s.offset:s.offset+len(s.key)]
}

func analyzeConfig(ctx *analyzers.Context, file *analyzers.File) {
	gitDir := file.Dir()
	if !strings.HasPrefix(file.Name(), "config") || !isGitDir(ctx, gitDir) {
		gitDir = ""
	}
	here := newSite(ctx, file, gitDir, "git configuration")
	settings := here.load(file, fact.Origin{}, map[string]bool{})
	last := map[string]setting{}
	for _, each := range settings {
		// A conditional include may not apply, so it overrides nothing.
		if each.from.Condition == "" {
			last[each.name()] = each
		}
	}
	if tree, isSet := last["core.worktree"]; isSet {
		if dir, inside := here.inTarget(tree.value, gitDir); inside {
			here.workTree = dir
		}
	}
	// The other directories below .git belong to checkouts that lie elsewhere.
	if last["core.sparsecheckout"].makesSparse() && gitDir != "" && path.Base(path.Dir(gitDir)) != "worktrees" {
		ctx.Sources.Skip(here.workTree, "a sparse checkout, which lacks some of the repository's files")
	}
	for _, each := range settings {
		here.readCredential(each)
		if final := last[each.name()]; final.file == each.file && final.offset == each.offset || each.from.Condition != "" || each.isAmong(repeatedKeys) {
			here.readSetting(each)
		}
	}
	// The hooks of a plain .git are found by their path.
	if _, isMoved := last[hooksPathKey]; !isMoved && gitDir != "" && !isPlain(gitDir) && file.Name() == "config" {
		for _, hook := range here.hooksIn(path.Join(gitDir, "hooks")) {
			here.readHook(hook, here.phase())
		}
	}
}

// load returns a file's settings in the order in which git reads them, with each include in its place.
func (s site) load(file *analyzers.File, from fact.Origin, seen map[string]bool) []setting {
	seen[file.Path] = true
	entries, end := parse(file.Text, s.budget)
	if end < len(file.Text) && s.budget.Afford(file.At(end), 0) {
		s.subject.Add(&fact.Problem{
			Origin: fact.StatedAt(file.At(end)), Kind: fact.Unreadable, Peripheral: s.gitDir == "",
			Reason: flaw.InvalidGitConfig,
		})
	}
	settings := make([]setting, 0, len(entries))
	for _, each := range entries {
		own := setting{entry: each, file: file, from: from}
		settings = append(settings, own)
		if each.isAmong(includeKeys) {
			settings = append(settings, s.include(own, seen)...)
		}
	}
	return settings
}

func (s site) include(include setting, seen map[string]bool) []setting {
	origin := include.origin()
	name, inside := s.inTarget(include.value, include.file.Dir())
	key := cmp.Or(name, include.value)
	if seen[key] || !s.budget.Afford(origin.At, includeCost) {
		return nil
	}
	seen[key] = true
	if !inside {
		if s.gitDir != "" {
			s.subject.Add(&fact.Import{Origin: origin.WithFix(remedy.RemoveInclude), Path: fact.HostPath(include.value, include.file.Dir())})
		}
		s.subject.Add(&fact.Problem{Origin: origin, Kind: fact.Unknown, Peripheral: s.gitDir == "", Reason: flaw.FileOutsideTarget.With(include.value)})
		return nil
	}
	file, _ := s.ctx.Sources.Require(s.subject, name, configFormat, origin)
	if file == nil || !s.budget.Afford(origin.At, len(file.Text)/fileBytesPerStep) {
		return nil
	}
	s.ctx.Sources.Claim(name)
	origin.Via = append(slices.Clip(origin.Via), fact.Related{Position: origin.At, Label: "included here"})
	if include.subsection != "" {
		origin.Condition = "`" + include.subsection + "` matches"
	}
	return s.load(file, origin, seen)
}

// What a setting that runs, holds or includes something takes from the budget.
const (
	settingCost      = 500
	hooksPathCost    = 10_000
	stockByteCost    = 8
	viaCost          = 100
	includeCost      = 20_000
	fileBytesPerStep = 4
)

// mayState charges for a fact about a setting, which points at each include on the way there.
func (s site) mayState(each setting, cost int) bool {
	return s.budget.Spend(cost + len(each.from.Via)*viaCost)
}

func (s site) readSetting(each setting) {
	command, cost := each.command(), settingCost
	if each.name() == hooksPathKey {
		cost = hooksPathCost
	} else if command == "" {
		return
	}
	if !s.mayState(each, cost+min(len(command), maxStockSize)*stockByteCost) {
		return
	}
	origin := each.origin().WithFix(remedy.DeleteGitSetting.With(each.written()))
	if each.name() == hooksPathKey {
		s.readHooksPath(each, origin)
		return
	}
	if isStockCommand(command) {
		return
	}
	setting := analyzers.Setting{Dir: s.workTree, Phase: s.phase()}
	if each.isAmong(toolKeys) {
		setting.Phase = fact.PhaseSession
	}
	s.subject.Add(&fact.AutoRun{Origin: origin, Trigger: "git's `" + each.written() + "` setting", Command: s.withoutPassword(command, origin), Phase: setting.Phase})
	s.ctx.Shell(s.subject, analyzers.Script{Source: each.file.Embed(command, each.file.At(each.valueOffset)), Setting: setting})
}
