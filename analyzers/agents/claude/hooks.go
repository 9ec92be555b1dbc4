package claude

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var hookDialect = hooks.Dialect{
	Events: `SessionStart Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion PreToolUse PermissionRequest PermissionDenied
		PostToolUse PostToolUseFailure PostToolBatch Notification MessageDisplay SubagentStart SubagentStop TaskCreated TaskCompleted
		Stop StopFailure TeammateIdle ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate WorktreeRemove PreCompact
		PostCompact Elicitation ElicitationResult SessionEnd PreModelSwitch PostModelSwitch Interrupt PreSkillShellCommand`,
	Foreign: map[string]string{"BeforeTool": "PreToolUse", "beforeShellExecution": "PreToolUse"},
}

var (
	// decidingEvents can allow or refuse a tool call.
	decidingEvents = strings.Fields("PreToolUse PermissionRequest")
	// toolEvents have matchers that see a tool's name.
	toolEvents = append(strings.Fields("PostToolUse PostToolUseFailure PermissionDenied"), decidingEvents...)
)

func isEvent(name string) bool { return name != "" && has.Field(hookDialect.Events, name) }

// Hooks states what a mapping of hooks runs, which of them never match, and which approve everything.
func Hooks(layer agentconfig.Layer, events *doc.Node) { readHooks(layer, events, false) }

// readHooks leaves a broken guard to the check of a settings file, where it costs more than itself.
func readHooks(layer agentconfig.Layer, events *doc.Node, guardsAreChecked bool) {
	checked, dialect := map[*doc.Node]bool{}, hookDialect
	dialect.Unloaded = skippedHooks(layer, events, guardsAreChecked)
	for _, handler := range dialect.Read(layer, events) {
		if !layer.Ctx.Afford(handler.Node.At, matcherSteps*min(len(handler.Matcher.Text()), maxMatcher)) {
			return
		}
		decides := slices.Contains(decidingEvents, handler.Event)
		if matcher := handler.Matcher; matcher != nil && !checked[matcher] && slices.Contains(toolEvents, handler.Event) {
			checked[matcher] = true
			if found := matcherDefect(matcher.Text()); found != nil {
				layer.Ineffective(matcher.Origin().WithFix(found.fix), found.why).Moot = !decides
			}
		}
		if decides && !handler.Node.Get("if").Present() && handler.AlwaysAllows(layer) && matchesTool(handler.Matcher.Text(), "Bash") {
			origin := handler.Node.OriginOf("command").WithFix(remedy.AllowByRuleNotHook)
			layer.Guard(fact.Approvals, false, origin).Detail = fmt.Sprintf("a %s hook that always answers allow", handler.Event)
		}
	}
}

// exactNames returns the names of a matcher that is a list, and false for a regular expression.
func exactNames(matcher string) ([]string, bool) {
	isPattern := strings.ContainsFunc(matcher, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_- ,|", r)
	})
	return strings.FieldsFunc(matcher, func(r rune) bool { return strings.ContainsRune(" ,|", r) }), !isPattern
}

const (
	// maxMatcher is the longest matcher that is tried. A longer one is taken to match.
	maxMatcher = 4 << 10
	// matcherSteps is what each of its bytes costs.
	matcherSteps = 32
)

func matchesTool(matcher, tool string) bool {
	// A counted repeat compiles to a program of any size.
	if len(matcher) > maxMatcher || strings.Contains(matcher, "{") {
		return true
	}
	if names, isList := exactNames(matcher); isList || matcher == "*" {
		return matcher == "" || matcher == "*" || slices.Contains(names, tool)
	}
	matched, err := regexp.MatchString(matcher, tool)
	return matched && err == nil
}

func matcherDefect(matcher string) *defect {
	if len(matcher) > maxMatcher {
		return nil
	}
	names, isList := exactNames(matcher)
	if !isList {
		tool, _, isRule := strings.Cut(matcher, "(")
		// Go cannot try a JavaScript lookahead.
		if isRule && slices.Contains(guardedTools, tool) && !strings.Contains(matcher, "(?") && !matchesTool(matcher, tool) {
			return &defect{
				why: flaw.MatcherIsRule.With(matcher),
				fix: remedy.MoveRuleOutOfMatcher.With(`"matcher": "`+tool+`"`, "if"),
			}
		}
		return nil
	}
	for _, name := range names {
		if strings.HasPrefix(name, "mcp__") && strings.Count(name, "__") == 1 {
			return &defect{why: flaw.MatcherNamesNoTool.With(matcher), fix: remedy.Write.With(name + "__.*")}
		}
		// A list may carry another product's name for a tool beside this one's.
		if meant, slipped := meantTool(name); slipped && !slices.Contains(names, meant) {
			return &defect{why: flaw.MatcherMisspelt.With(matcher, meant), fix: remedy.WriteInstead.With(meant, name)}
		}
	}
	return nil
}

// skippedHooks reports the hooks that the program passes over, and returns every part of them.
func skippedHooks(layer agentconfig.Layer, events *doc.Node, guardsAreChecked bool) map[*doc.Node]bool {
	skipped := map[*doc.Node]bool{}
	for _, event := range events.Members() {
		if !isEvent(event.Key) {
			continue
		}
		for _, slip := range hookSlips(event) {
			slip.part.Walk(func(part *doc.Node) { skipped[part] = true })
			if isGuard := has.Field(guardEvents, event.Key); !isGuard || !guardsAreChecked {
				layer.Ineffective(slip.Refusal("").Origin, flaw.HookNotLoaded.With(slip.Key, slip.Wants)).Moot = !isGuard
			}
		}
	}
	return skipped
}
