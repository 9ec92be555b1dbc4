package copilot_test

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// canary is a setting that shows whether the rest of a file was kept.
const canary = `"hooks": {"sessionEnd": [{"bash": "true"}]}`

// A settingsFile holds the value of each top-level key of a sample.
type settingsFile map[string]json.RawMessage

// withSlip returns the one top-level key that a slip changes, and two that show whether the file was kept.
func (f settingsFile) withSlip(slip string) string {
	part := settingsFile{}
	for _, key := range []string{"hooks", "model", slip[:strings.IndexAny(slip, ".=")]} {
		if f[key] != nil {
			part[key] = f[key]
		}
	}
	text, _ := json.Marshal(part)
	return string(conform.Sample(text).With(conform.Slip(slip)))
}

// likelySlips are the mistakes that people make, beyond a wrong type.
var likelySlips = []string{
	`user sandbox.userPolicy.network.allowedHosts.0="https://example.com"`, `user sandbox.userPolicy.network.allowedHosts.0="example.com:443"`,
	`user sandbox.userPolicy.network.blockedHosts.0="10.0.0.0/8"`, `user sandbox.userPolicy.network.blockedHosts.0="*"`,
	`user sandbox.userPolicy.network.allowedHosts.0="*"`, `user sandbox.userPolicy.network.allowedHosts.0="a.*.example.com"`,
	`user sandbox.userPolicy.network.allowedHosts.0="::1"`, `user sandbox.credentials.envVars.TOKEN.injectHosts.0="*"`,
	`user allowed_urls=7`, `user default_permission_mode="yolo"`, `user sandbox.enabled="true"`, `user defaultPermissionMode="Manual"`,
	`managed permissions.deny.0="WebFetch(example.com)"`, `managed permissions.deny.0="url(example.com)"`, `managed permissions.deny.0="Shell()"`,
	`managed permissions.deny.0="Shell(rm"`, `managed permissions.deny.0="shell(rm)"`, `managed permissions.deny.0="Mcp(docs)"`,
	`repository sandbox=7`, `repository beep="on"`, `repository denied_urls=7`, `hooks version=2`,
}

func TestAcceptance(t *testing.T) {
	files, questions := map[string]settingsFile{}, slices.Clone(likelySlips)
	for _, place := range []string{"user", "repository", "managed", "hooks"} {
		sample, file := conform.ReadSample(t, place), settingsFile{}
		if err := json.Unmarshal([]byte(sample), &file); err != nil {
			t.Fatal(err)
		}
		files[place] = file
		for _, slip := range sample.Slips() {
			// A hook file is asked about whole, and its single hooks below.
			if place != "hooks" || !strings.Contains(string(slip), ".0.") && !strings.HasPrefix(string(slip), "hooks=") {
				questions = append(questions, place+" "+string(slip))
			}
		}
	}
	// Without its hooks nothing would show that a repository's file was kept.
	questions = slices.DeleteFunc(questions, func(question string) bool {
		return strings.HasPrefix(question, "repository hooks=")
	})
	machine := func(question string) conform.Files {
		place, slip, _ := strings.Cut(question, " ")
		return conform.Files{places[place]: files[place].withSlip(slip)}
	}
	conform.Agree(t, "acceptance", slices.Concat(compareLoading(t, "acceptance", questions, machine, isKept), compareSyntax(t), compareHooks(t)))
}

func compareLoading(t *testing.T, topic conform.Topic, questions []string, machine func(string) conform.Files, ours func(conform.Files) bool) []conform.Comparison[bool] {
	t.Helper()
	answers := conform.Ask(t, topic, questions, func(questions []string) []bool {
		var machines []conform.Files
		for _, question := range questions {
			machines = append(machines, machine(question))
		}
		return drive[bool](t, "loads", machines)
	})
	var comparisons []conform.Comparison[bool]
	for i, question := range questions {
		comparisons = append(comparisons, conform.Comparison[bool]{Question: question, Theirs: answers[i], Ours: ours(machine(question))})
	}
	return comparisons
}

func isKept(files conform.Files) bool {
	drops := []fact.Code{flaw.DroppedForKey.Code, flaw.DroppedForValue.Code, flaw.NotPlainJSON.Code}
	return !slices.ContainsFunc(inForce[fact.Problem](files.Subjects()), func(problem *fact.Problem) bool {
		return problem.Kind == fact.Rejected || slices.Contains(drops, problem.Reason.Code)
	})
}

func compareSyntax(t *testing.T) []conform.Comparison[bool] {
	t.Helper()
	var questions []string
	for _, name := range []string{userFile, repositoryFile, managedFile, hookFile, conform.Project + "/.github/mcp.json", conform.Home + "/.copilot/mcp-config.json"} {
		body := canary
		if strings.Contains(path.Base(name), "mcp") {
			body = `"mcpServers": {"a": {"command": "true", "args": []}}`
		}
		for _, layout := range []string{"{BODY}", "/* note */ {BODY}", "{BODY,}"} {
			questions = append(questions, name+" "+strings.Replace(layout, "BODY", body, 1))
		}
	}
	return compareLoading(t, "syntax", questions, func(question string) conform.Files {
		name, text, _ := strings.Cut(question, " ")
		return conform.Files{name: text}
	}, isKept)
}

// compareHooks asks whether one hook, with an event and a matcher, is loaded.
func compareHooks(t *testing.T) []conform.Comparison[bool] {
	t.Helper()
	var questions []string
	for event := range strings.FieldsSeq(`sessionStart sessionEnd userPromptSubmitted userPromptSubmit preToolUse preMcpToolCall permissionRequest postToolUse
		postToolUseFailure preCompact agentStop stop subagentStart subagentStop errorOccurred notification`) {
		for _, spelling := range []string{event, strings.ToUpper(event[:1]) + event[1:]} {
			questions = append(questions, `"`+spelling+`": [{"bash": "true"}]`)
		}
	}
	for event := range strings.FieldsSeq("preToolUse PreToolUse permissionRequest PermissionRequest sessionStart") {
		for _, matcher := range []string{"*", ".*", "bash", ""} {
			questions = append(questions, `"`+event+`": [{"bash": "true", "matcher": "`+matcher+`"}]`)
		}
	}
	return compareLoading(t, "hooks", questions, func(question string) conform.Files {
		return conform.Files{hookFile: `{"hooks": {` + question + `}}`}
	}, func(files conform.Files) bool {
		return !slices.ContainsFunc(inForce[fact.Problem](files.Subjects()), func(problem *fact.Problem) bool { return problem.Kind == fact.Ineffective })
	})
}
