// Package gemini_test holds bulkhead to Gemini CLI.
package gemini_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/gemini"
	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
)

const (
	projectSettings = conform.Project + "/.gemini/settings.json"
	userSettings    = conform.Home + "/.gemini/settings.json"
	systemSettings  = "/etc/gemini-cli/settings.json"
	userPolicy      = conform.Home + "/.gemini/policies/a.toml"
	refused         = "refused"
)

// A session is one start of the program. Its answer is "refused", or the traits that hold and then a decision for each call.
type session struct {
	Files conform.Files `json:"files,omitempty"`
	Args  []string      `json:"args,omitempty"`
	// Calls are commands, `web_fetch`, or tools of servers.
	Calls []string `json:"calls,omitempty"`
	// Untrusted leaves the project's trust to the files.
	Untrusted bool `json:"untrusted,omitempty"`
}

func (s session) String() string { return encode(s) }

func encode[Value any](value Value) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // only strings, and lists and mappings of them
	return string(text)
}

func ask(t *testing.T, topic conform.Topic, sessions []session) []string {
	t.Helper()
	return conform.Ask(t, topic, sessions, func(sessions []session) (answers []string) {
		machine := conform.NewMachine(t, conform.Files{"/tmp/sessions.json": encode(sessions)})
		// The system's files count only if root owns them.
		outcome := machine.Run(conform.Command{Args: []string{"unshare", "--map-root-user", "node", conform.Scripts + "/sessions.mjs"}})
		written, _ := os.ReadFile(machine.Path("/tmp/answers.json"))
		if err := json.Unmarshal(written, &answers); err != nil {
			t.Fatal(err, outcome.Stderr)
		}
		return answers
	})
}

func agree(t *testing.T, topic conform.Topic, sessions []session) {
	t.Helper()
	var comparisons []conform.Comparison[string]
	for i, answer := range ask(t, topic, sessions) {
		// No call is decided in a session that we take for refused, and a policy that is dropped is a refusal of its own.
		if strings.Contains(answer, "drops-policy") {
			answer = refused
		}
		comparisons = append(comparisons, conform.Comparison[string]{Question: sessions[i].String(), Theirs: answer, Ours: sessions[i].ours()})
	}
	conform.Agree(t, topic, comparisons)
}

// machine adds a script that starts the session, if it has flags.
func (s session) machine() conform.Files {
	files := conform.Files{}
	maps.Copy(files, s.Files)
	if s.Args != nil {
		files[conform.Project+"/run.sh"] = "#!/bin/sh\ngemini '" + strings.Join(s.Args, "' '") + "'\n"
	}
	return files
}

// ours is the answer that follows from bulkhead's facts.
func (s session) ours() string {
	agent := &fact.Subject{}
	for _, subject := range s.machine().Subjects() {
		agent.Facts = append(agent.Facts, subject.Facts...)
	}
	agent.Facts = slices.DeleteFunc(agent.Facts, func(each fact.Fact) bool { return each.Source().Inert != "" })
	if holds(agent, func(problem *fact.Problem) bool { return problem.Kind == fact.Rejected }) {
		return refused
	}
	opens := func(loophole fact.Remark) bool {
		return holds(agent, func(found *fact.Loophole) bool { return found.Opens.Code == loophole.Code })
	}
	var words []string
	for trait, isHeld := range map[string]bool{
		"sandbox": agent.Holds(fact.AgentSandbox), "closed-network": agent.Holds(fact.EgressDenied), "redacts": agent.Holds(fact.FilteredVariables),
		"hooks-off": opens(hole.UserHooksOff), "sends-prompts": agent.Lacks(fact.PrivateSessions), "yolo": agent.Lacks(fact.Approvals),
		"trusts-unasked": s.Untrusted && (opens(hole.EveryRepositoryTrusted) || opens(hole.TrustsAllBelow) || opens(hole.FolderAndServersTrustedUnasked)),
		"more-folders":   holds(agent, func(rule *fact.PathRule) bool { return rule.Path == "/srv/data" }),
		"hook": holds(agent, func(run *fact.AutoRun) bool { return strings.HasSuffix(run.Trigger, " hook") }) &&
			!holds(agent, func(problem *fact.Problem) bool { return problem.Reason.Code == flaw.HookDiscarded.Code }),
	} {
		if isHeld {
			words = append(words, trait)
		}
	}
	slices.Sort(words)
	for _, call := range s.Calls {
		words = append(words, string(decide(agent, call)))
	}
	return strings.Join(words, " ")
}

func holds[Fact any](agent *fact.Subject, test func(Fact) bool) bool {
	return slices.ContainsFunc(agent.Facts, func(each fact.Fact) bool {
		typed, isOfType := each.(Fact)
		return isOfType && test(typed)
	})
}

// decide weighs the rules that match as the rest of bulkhead does: a refusal beats a question, and that an approval. One that yields comes last.
func decide(agent *fact.Subject, call string) fact.Effect {
	for _, condition := range []string{"", gemini.Yielding} {
		order := []fact.Effect{fact.Deny, fact.Ask, fact.Allow}
		if condition != "" {
			slices.Reverse(order)
		}
		for _, effect := range order {
			if holds(agent, func(each fact.Fact) bool {
				return each.Source().Condition == condition && effectOn(call, each) == effect
			}) {
				return effect
			}
		}
	}
	if agent.Lacks(fact.Approvals) {
		return fact.Allow
	}
	return fact.Ask
}

func effectOn(call string, stated fact.Fact) fact.Effect {
	qualified, isServers := strings.CutPrefix(call, "mcp_")
	server, tool, _ := strings.Cut(qualified, "_")
	switch stated := stated.(type) {
	case *fact.CommandRule:
		if !isServers && call != "web_fetch" && conform.Matches(stated.Pattern, call) {
			return stated.Effect
		}
	case *fact.ToolRule:
		if isServers && (stated.Server == "*" || stated.Server == server) && (stated.Tool == "*" || stated.Tool == tool) {
			return stated.Effect
		}
	case *fact.ToolPath:
		if call == "web_fetch" && stated.Tool == fact.ToolWeb && stated.Enforcer == fact.ByDisabling {
			return fact.Deny
		}
	case *fact.Loophole:
		if code := stated.Opens.Code; call == "web_fetch" && (code == hole.AnyURLFetched.Code || code == hole.EditingModeFetches.Code) ||
			isServers && code == hole.ServerToolsUnconfirmed.Code && stated.Opens.Values[0] == server {
			return fact.Allow
		}
	}
	return ""
}
