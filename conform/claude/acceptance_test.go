package claude_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// A fate is what becomes of a value. It is one letter, since there are thousands.
type fate string

const (
	fileDropped fate = "F"
	keyDropped  fate = "d"
	kept        fate = "k"
)

// probes are given to every key, the first managedProbes of them in managed settings too. An answer has a letter for each.
var probes = []string{`true`, `"true"`, `"word"`, `null`, `["word"]`, `{"a": 1}`, absent, `0`, `1.5`, `[{}]`}

const managedProbes = 6

// undeclared are keys that the program checks and its types leave out.
var undeclared = strings.Fields(`awaySummaryEnabled breakReminder breakReminder.intervalMinutes clawdFileProgressEnabled disableLocalMcpServers
	doneMeansMerged keepAwakeWhileWorking modelCatalogPublicKey modelCatalogUrl permissions.blockFileToolReadsOutsideWorkingDirectories
	quietHours quietHours.start remoteTools remoteTools.allowWithoutSandbox responseComparisonEnabled sandbox.windows.backend
	sessionTitleUpdatesEnabled skipWorkflowUsageWarning totalTokensReminder totalTokensReminderAfterUserTurn totalTokensReminderBudget`)

const (
	guard = `[{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]`
	group = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}`
)

// misplaced are right values in wrong places, and slips that people make.
var misplaced = []string{
	"PreToolUse=" + guard, "PreToolUse=[]", "Stop=" + guard, "permissions.PreToolUse=" + guard, "permissions.hooks.PreToolUse=" + guard,
	"permissions.hooks.Stop=" + guard, "hook.PreToolUse=" + guard, "hook.Stop=" + guard, "sandbox.hooks=" + guard, "guards=" + guard,
	"mcpServers.PreToolUse=" + guard, "hooks=" + guard, "hooks=" + group, "hooks.hooks.PreToolUse=" + guard, "hooks.hooks.Stop=" + guard,
	"hooks.preToolUse=" + guard, "hooks.BeforeTool=" + group, "hooks.PreToolUse=" + group, "hooks.Stop=" + group, "hooks.Stop[].PreToolUse=" + guard,
	"hooks.PermissionRequest=" + group, "hooks.PreSkillShellCommand=" + group, "hooks.Interrupt=" + guard,
	`hooks.PreToolUse=[{"type": "command", "command": "true"}]`, `hooks.Stop=[{"type": "command", "command": "true"}]`,
	`deny=["Bash"]`, `defaultMode="plan"`, `permissions.sandbox={"enabled": true}`, `sandbox.allowedDomains=["example.com"]`,
	`permissions.defaultMode="manual"`, `permissions.defaultMode="delegate"`, `permissions.defaultMode="BypassPermissions"`,
	`permissions.disableBypassPermissionsMode=false`, `disableAutoMode=false`, `cleanupPeriodDays=-1`, `effortLevel="max"`,
	`sandbox.network.allowMachLookup=["*.example"]`, `sandbox.network.allowLocalPorts=[70000]`, `sandbox.network.deny=["https://example.com"]`,
	`sandbox.network.deny=["example.com/path"]`, `sandbox.filesystem.deny[].mode="read"`, `sandbox.credentials.envVars[].name="AWS_*"`,
	`sandbox.credentials.files=[{"path": "~/.aws", "mode": "deny", "extract": 1}]`, `sandbox.credentials.files=["~/.aws"]`,
	`strictKnownMarketplaces=[{"source": "github", "repo": "acme/plugins"}]`, `strictKnownMarketplaces=[{"source": "github"}]`,
	`additionalMarketplaces={"a": {"source": {"source": "local"}}}`,
}

const canary = `{"permissions": {"ask": ["Bash(canary)"]}}`

// A slip is one value in one file.
type slip struct{ path, key, value string }

// files puts a rule beside the value, which shows whether the file was loaded. A slip in that rule's own list has another.
func (s slip) files(value string) conform.Files {
	beside := canary
	if s.key == "permissions" {
		beside = `{"sandbox": {"enabled": true, "network": {"deniedDomains": ["canary"]}}}`
	} else if strings.HasPrefix(s.key, "permissions.ask") {
		beside = strings.Replace(canary, "ask", "deny", 1)
	}
	return conform.Files{s.path: merged(beside, settingsWith(s.key, value))}
}

// slipsOf expands "key" to its probes and "key=value" to the one value. Each goes into a project's and then the managed settings.
func slipsOf(question string) (slips []slip) {
	key, value, isSingle := strings.Cut(question, "=")
	if isSingle {
		return []slip{{projectFile, key, value}, {managedFile, key, value}}
	}
	for _, value := range probes {
		slips = append(slips, slip{projectFile, key, value})
	}
	for _, value := range probes[:managedProbes] {
		slips = append(slips, slip{managedFile, key, value})
	}
	return slips
}

func TestAcceptance(t *testing.T) {
	t.Parallel()
	keys, choices := declared(t)
	questions := slices.Concat(keys, undeclared, misplaced)
	for _, choice := range choices {
		key, word, _ := strings.Cut(choice, "=")
		questions = append(questions, key+"="+encode(word))
	}
	for _, question := range slices.Clone(questions) {
		if rest, isHook := strings.CutPrefix(question, "hooks.*"); isHook {
			questions = append(questions, "hooks.PreToolUse"+rest)
		}
	}
	answers := conform.Ask(t, "acceptance", questions, func(questions []string) []string { return fates(t, questions) })
	var comparisons []conform.Comparison[fate]
	for i, question := range questions {
		plain := map[string][]string{}
		for j, each := range slipsOf(question) {
			if plain[each.path] == nil {
				plain[each.path] = meanings(inForce(each.files(absent)))
			}
			theirs := fate(answers[i][j : j+1])
			comparisons = append(comparisons, conform.Comparison[fate]{
				Question: fmt.Sprintf("%s %s=%s", strings.Split(each.path, "/")[1], each.key, each.value),
				Theirs:   theirs, Ours: each.ourFate(plain[each.path], theirs),
			})
		}
	}
	conform.Agree(t, "acceptance", comparisons)
}

func fates(t *testing.T, questions []string) []string {
	t.Helper()
	var files []conform.Files
	for _, question := range questions {
		for _, each := range slipsOf(question) {
			files = append(files, each.files(each.value), each.files(absent))
		}
	}
	var distinct []conform.Files
	index := map[string]int{}
	for _, each := range files {
		if _, isKnown := index[encode(each)]; !isKnown {
			index[encode(each)], distinct = len(distinct), append(distinct, each)
		}
	}
	effective := resolve(t, distinct)
	answers := make([]string, len(questions))
	for i, question := range questions {
		for _, each := range slipsOf(question) {
			with, without := effective[index[encode(each.files(each.value))]], effective[index[encode(each.files(absent))]]
			switch {
			case !strings.Contains(encode(with), "canary"):
				answers[i] += string(fileDropped)
			case each.value != absent && isWithin(with, without):
				answers[i] += string(keyDropped)
			default:
				answers[i] += string(kept)
			}
		}
	}
	return answers
}

// isWithin reports whether a value says nothing that another does not.
func isWithin(value, other any) bool {
	switch value := value.(type) {
	case object:
		others, _ := other.(object)
		for key, member := range value {
			if !isWithin(member, others[key]) {
				return false
			}
		}
		return true
	case []any:
		others, _ := other.([]any)
		return !slices.ContainsFunc(value, func(item any) bool {
			return !slices.ContainsFunc(append(others, nil), func(each any) bool { return isWithin(item, each) })
		})
	}
	return value == nil || reflect.DeepEqual(value, other)
}

func meanings(facts []fact.Fact) []string {
	all := []string{}
	for _, each := range facts {
		if _, isProblem := each.(*fact.Problem); !isProblem && each.Source().State != fact.Defaulted {
			all = append(all, fact.Meaning(each))
		}
	}
	return all
}

// ourFate goes by what bulkhead credits and says. Where it takes nothing from a value, and says nothing
// of it, then it is right whether the program keeps that value or drops it.
func (s slip) ourFate(plain []string, theirs fate) fate {
	facts := inForce(s.files(s.value))
	stated := meanings(facts)
	switch {
	case !strings.Contains(strings.Join(stated, " "), "canary"):
		return fileDropped
	case s.value != absent && slices.ContainsFunc(stated, func(meaning string) bool { return !slices.Contains(plain, meaning) }):
		return kept
	case s.value != absent && holds(facts, func(problem *fact.Problem) bool { return problem.Reason.Code == flaw.HookNotLoaded.Code }):
		return keyDropped
	case theirs == keyDropped:
		return keyDropped
	}
	return kept
}
