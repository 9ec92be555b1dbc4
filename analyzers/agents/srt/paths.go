package srt

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// amendPath holds a rule to what the program makes of its path when it reads a file of its own.
func amendPath(layer agentconfig.Layer, written string, rule *fact.PathRule) {
	top, _, _ := strings.Cut(strings.TrimPrefix(written, "/"), "/")
	switch {
	case strings.HasPrefix(written, "$"):
		Unexpanded(layer, title, written, rule)
	case rule.Effect == fact.Deny && rule.Access == fact.Read && written[0] == '/' && strings.ContainsAny(top, "*?[") && written != "/**":
		layer.Ineffective(rule.WithFix(remedy.StartPatternAtDirectory), flaw.SkippedReadWildcard.With(written))
		rule.Condition = onMacOS
	}
}

// Unexpanded voids a rule whose path starts with a variable, for a program that takes that for a name.
func Unexpanded(layer agentconfig.Layer, program, written string, rule *fact.PathRule) {
	if rule.Effect == fact.Deny {
		fix := remedy.WritePathOut
		if rule.Path.Within(fact.Home) {
			fix = remedy.WriteTildeForHome
		}
		layer.Ineffective(rule.WithFix(fix), flaw.PathWithVariable.With(program, written))
	}
	rule.Inert = program + " expands no variable in a path"
}

// settlePaths voids the rules that others undo: a denial of writes beats any grant, and one of reads loses a tie.
func settlePaths(layer agentconfig.Layer, files *doc.Node) {
	rules := fact.Live[fact.PathRule](layer.Subject)
	var unwritable fact.Dirs[bool]
	reopened := map[fact.Path]bool{}
	for _, rule := range rules {
		if place := knowledge.WithoutGlob(rule.Path); rule.Effect == fact.Allow {
			reopened[place] = true
		} else if rule.Access == fact.Write && rule.Certain() {
			unwritable.Add(place, true)
		}
	}
	for _, rule := range rules {
		switch place := knowledge.WithoutGlob(rule.Path); {
		case rule.Effect == fact.Deny && files.Get("disabled").True():
			rule.Inert = "`filesystem.disabled` is set"
		case rule.Effect == fact.Allow && rule.Access == fact.Write && unwritable.Hold(place) && !files.Get("disabled").True():
			rule.Access = fact.Read
		case rule.Effect == fact.Deny && rule.Access == fact.Read && reopened[fact.Path(strings.TrimSuffix(string(rule.Path), "/**"))]:
			rule.Inert = "the same path is allowed"
		}
	}
}

// readOpenWrites states a `default` that makes every path writable, and reports whether there is one.
func readOpenWrites(layer agentconfig.Layer, root *doc.Node) bool {
	chosen := cmp.Or(root.Get("filesystem", "default"), root.Get("default"))
	if chosen.Text() != "allow" || root.Get("filesystem", "disabled").Present() {
		return false
	}
	layer.Grants().Path(fact.Root, chosen.Origin().WithFix(remedy.SetUnder.With(`"default": "deny"`, "filesystem")), fact.Allow, fact.Write)
	return true
}

// StateWritableSettings states each entry of allowWrite that takes in the settings of a wrapped agent, or the
// sandbox's own, unless denyWrite takes it out again.
func StateWritableSettings(layer agentconfig.Layer, own fact.Path) {
	covering := func(effect fact.Effect, file fact.Path) *fact.PathRule {
		for _, rule := range fact.Live[fact.PathRule](layer.Subject) {
			if rule.Effect == effect && rule.Access == fact.Write && file.Within(knowledge.WithoutGlob(rule.Path)) {
				return rule
			}
		}
		return nil
	}
	for _, file := range append([]fact.Path{own}, knowledge.UserSettings()...) {
		if allowed := covering(fact.Allow, file); allowed != nil && covering(fact.Deny, file) == nil {
			layer.Loophole(string(allowed.Path), allowed.WithFix(remedy.AddTo.With(string(file), "filesystem.denyWrite")), hole.WritableNextStart.With(string(file)))
		}
	}
}
