package claude

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var ruleLists = []struct {
	key    string
	effect fact.Effect
}{{"allow", fact.Allow}, {"ask", fact.Ask}, {"deny", fact.Deny}}

// One step compares comparedPerStep bytes of two rules, and each pair counts as pairBytes more.
const comparedPerStep, pairBytes = 16, 4

// blockers are the deny and ask rules in force, which beat an allow rule of any scope.
type blockers struct {
	rules []rule
	bytes int
}

// covering returns the first blocker that covers a rule, or nil.
func (r ruleReader) covering(other rule, at fact.Position) *rule {
	rules := r.blockers.rules
	if !r.Ctx.Afford(at, (r.blockers.bytes+len(rules)*(pairBytes+len(other.tool)+len(other.specifier)))/comparedPerStep) {
		return nil
	}
	if i := slices.IndexFunc(rules, func(blocker rule) bool { return blocker.covers(other) }); i >= 0 {
		return &rules[i]
	}
	return nil
}

func (k stack) blockers() (found blockers) {
	for _, file := range slices.Backward(k.all) {
		for _, key := range agentconfig.Keys("permissions.deny permissions.ask") {
			if file.rejected || k.ignored(file, key) != "" {
				continue
			}
			for _, item := range file.get(key).Items() {
				if parsed, ok := parseRule(item.Text()); ok && !parsed.isDead {
					found.rules = append(found.rules, parsed)
					found.bytes += len(parsed.written)
				}
			}
		}
	}
	return found
}

func (k stack) readPermissions(file *settings, blockers blockers) {
	for _, list := range ruleLists {
		reader := ruleReader{Layer: file.Layer, effect: list.effect, base: file.base(), blockers: blockers, feedsSandbox: k.isOn(keySandbox)}
		reader.writesAnywhere = !k.isOn("permissions.blockWritesOutsideWorkingDirectories")
		k.with(file, agentconfig.Key("permissions."+list.key), func(rules *doc.Node) {
			for _, item := range rules.OneOrMany() {
				if !file.AffordEntry(item.At, item.Text()) {
					return
				}
				reader.read(entry{text: item.Text(), origin: item.Origin()})
			}
			if list.effect == fact.Deny {
				stateNoEdits(file.Layer, rules.Texts(), rules.Origin())
			}
		})
	}
	k.with(file, "permissions.additionalDirectories", func(dirs *doc.Node) {
		for _, dir := range dirs.OneOrMany() {
			origin := dir.Origin().WithFix(remedy.RemoveOrNarrowEntryOf.With("additionalDirectories"))
			file.Grants().Path(file.Path(dir.Text()), origin, fact.Allow, fact.Write)
		}
	})
}

// stateNoEdits takes a list of deny rules that removes both of the tools that write any file.
func stateNoEdits(layer agentconfig.Layer, denied []string, origin fact.Origin) {
	if slices.Contains(denied, "Edit") && slices.Contains(denied, "Write") {
		layer.Subject.Add(&fact.NoEdits{Origin: origin})
	}
}

// AllowTools states the rules that a string or list of allowed tools approves, as in a skill's front matter.
func AllowTools(layer agentconfig.Layer, tools *doc.Node) {
	reader := ruleReader{Layer: layer, effect: fact.Allow, base: layer.Project()}
	for _, item := range tools.OneOrMany() {
		reader.readAll(item.Text(), item.At, false)
	}
}

// A ruleReader states the rules of one list.
type ruleReader struct {
	agentconfig.Layer
	effect fact.Effect
	// base is where a path with one leading slash starts.
	base     fact.Path
	blockers blockers
	// feedsSandbox marks a list whose domains are opened to sandboxed commands too.
	feedsSandbox bool
	// writesAnywhere marks a list in which a tool that edits, named without a path, is worth a word.
	writesAnywhere bool
}

// readAll reads the rules of one text. In one that is put together at run time, a variable is no rule.
func (r ruleReader) readAll(text string, at fact.Position, unresolved bool) {
	for each := range splitRules(r.Ctx.Sources.Text(text, at)) {
		if !r.AffordEntry(each.origin.At, each.text) {
			return
		}
		if !unresolved || !strings.HasPrefix(each.text, "$") {
			r.read(each)
		}
	}
}

func (r ruleReader) read(written entry) {
	parsed, ok := parseRule(written.text)
	origin := written.origin
	if r.effect != fact.Allow {
		if r.checkProtection(parsed, ok, origin) {
			r.state(parsed, origin)
		}
		return
	}
	if !ok || parsed.isDead {
		return
	}
	if blocker := r.covering(parsed, origin.At); blocker != nil {
		origin.Inert = fmt.Sprintf("the rule `%s` comes first", blocker.written)
	}
	r.state(parsed, origin)
}

func (r ruleReader) state(parsed rule, origin fact.Origin) {
	if tool, closes := wholeTools[parsed.tool]; closes && parsed.specifier == "" && r.effect == fact.Deny {
		r.Subject.Add(&fact.ToolPath{Origin: origin, Tool: tool, Enforcer: fact.ByDisabling})
	}
	switch access, isFileTool := fileTools[parsed.tool]; {
	case isFileTool:
		r.stateFiles(parsed, access, origin)
	case parsed.runsCommands():
		r.stateCommands(parsed, origin)
	case parsed.tool == "WebFetch":
		r.stateFetch(parsed, origin)
	default:
		r.stateServerTools(parsed, origin)
	}
}
