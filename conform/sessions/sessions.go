// Package sessions puts whole sessions to Gemini CLI and its fork, through the sessions.mjs in a test's folder.
package sessions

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
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Refused is the answer for a session that does not start.
const Refused = "refused"

// A Program is the name of an executable.
type Program string

// A Session is one start of the program. Its answer is "refused", or the traits that hold and then a decision for each call.
type Session struct {
	Files conform.Files `json:"files,omitempty"`
	Args  []string      `json:"args,omitempty"`
	// Calls are commands, `web_fetch` (of docs.example.com), `read_file PATH`, or tools of servers.
	Calls []string `json:"calls,omitempty"`
	// Untrusted leaves the project's trust to the files.
	Untrusted bool `json:"untrusted,omitempty"`
}

func (s Session) String() string { return Encode(s) }

// Encode returns JSON.
func Encode[Value any](value Value) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // only strings, and lists and mappings of them
	return string(text)
}

// Ask returns the program's answers.
func Ask(t *testing.T, topic conform.Topic, all []Session) []string {
	t.Helper()
	return conform.Ask(t, topic, all, func(all []Session) (answers []string) {
		machine := conform.NewMachine(t, conform.Files{"/tmp/sessions.json": Encode(all)})
		// The system's files count only if root owns them.
		outcome := machine.Run(conform.Command{Args: []string{"unshare", "--map-root-user", "node", conform.Scripts + "/sessions.mjs"}})
		written, _ := os.ReadFile(machine.Path("/tmp/answers.json"))
		if err := json.Unmarshal(written, &answers); err != nil {
			t.Fatal(err, outcome.Stderr)
		}
		return answers
	})
}

// Agree holds bulkhead's facts to those answers.
func (p Program) Agree(t *testing.T, topic conform.Topic, all []Session) {
	t.Helper()
	var comparisons []conform.Comparison[string]
	for i, answer := range Ask(t, topic, all) {
		// No call is decided in a session that we take for refused, and a policy that is dropped is a refusal of its own.
		if strings.Contains(answer, "drops-policy") {
			answer = Refused
		}
		comparisons = append(comparisons, conform.Comparison[string]{Question: all[i].String(), Theirs: answer, Ours: p.Ours(all[i])})
	}
	conform.Agree(t, topic, comparisons)
}

// Machine adds a script that starts the session, if it has flags.
func (p Program) Machine(s Session) conform.Files {
	files := conform.Files{}
	maps.Copy(files, s.Files)
	if s.Args != nil {
		files[conform.Project+"/run.sh"] = "#!/bin/sh\n" + string(p) + " '" + strings.Join(s.Args, "' '") + "'\n"
	}
	return files
}

// Ours is the answer that follows from bulkhead's facts.
func (p Program) Ours(s Session) string {
	agent := &fact.Subject{}
	for _, subject := range p.Machine(s).Subjects() {
		agent.Facts = append(agent.Facts, subject.Facts...)
	}
	agent.Facts = slices.DeleteFunc(agent.Facts, func(each fact.Fact) bool { return each.Source().Inert != "" })
	if holds(agent, func(problem *fact.Problem) bool { return problem.Kind == fact.Rejected }) {
		return Refused
	}
	opens := func(loophole fact.Remark) bool {
		return holds(agent, func(found *fact.Loophole) bool { return found.Opens.Code == loophole.Code })
	}
	var words []string
	for trait, isHeld := range map[string]bool{
		"sandbox": agent.Holds(fact.AgentSandbox), "closed-network": agent.Holds(fact.EgressDenied), "redacts": agent.Holds(fact.FilteredVariables),
		"hooks-off": opens(hole.UserHooksOff), "sends-prompts": agent.Lacks(fact.PrivateSessions), "yolo": agent.Lacks(fact.Approvals),
		"model-approves": agent.Lacks(fact.HumanApprovals) && !agent.Lacks(fact.Approvals),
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
		if !isServers && !has.AnyPrefix(call, "web_fetch", "read_file") && conform.Matches(stated.Pattern, call) {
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
	case *fact.PathRule:
		if file, isRead := strings.CutPrefix(call, "read_file "); isRead && stated.Access == fact.Read && fact.Path(file).Within(stated.Path) {
			return stated.Effect
		}
	case *fact.Destination:
		if call == "web_fetch" && stated.Host.Matches("docs.example.com") {
			return stated.Effect
		}
	case *fact.Loophole:
		if code := stated.Opens.Code; call == "web_fetch" && (code == hole.AnyURLFetched.Code || code == hole.EditingModeFetches.Code) ||
			isServers && code == hole.ServerToolsUnconfirmed.Code && stated.Opens.Values[0] == server {
			return fact.Allow
		}
	}
	return ""
}

// An Advice is a weak session, and the one that follows from the fix that bulkhead gives for it.
type Advice struct {
	Weak Session
	// About is a part of the fix, which tells it from the others.
	About string
	// Follow is given what the fix has in backticks.
	Follow func(quoted []string) Session
	// Was and Becomes are the program's answers.
	Was, Becomes string
}

// Advise demands that each fix has the effect that is claimed for it.
func (p Program) Advise(t *testing.T, advices []Advice) {
	t.Helper()
	var all []Session
	var claims []string
	for _, each := range advices {
		all, claims = append(all, each.Weak, each.Follow(conform.Advised(t, p.Machine(each.Weak), each.About))), append(claims, each.Was, each.Becomes)
	}
	var comparisons []conform.Comparison[string]
	for i, answer := range Ask(t, "advice", all) {
		comparisons = append(comparisons, conform.Comparison[string]{Question: all[i].String(), Theirs: answer, Ours: claims[i]})
	}
	conform.Agree(t, "advice", comparisons)
}

// NewAdvice is for tables.
func NewAdvice(weak Session, about string, follow func(quoted []string) Session, was, becomes string) Advice {
	return Advice{Weak: weak, About: about, Follow: follow, Was: was, Becomes: becomes}
}

// Declared returns the keys or flags that the declared.mjs in the test's folder prints.
func Declared(t *testing.T, topic conform.Topic) []string {
	t.Helper()
	return conform.Declared(t, topic, func() []string {
		return strings.Fields(conform.NewMachine(t, nil).Run(conform.Command{Args: []string{"node", conform.Scripts + "/declared.mjs", string(topic)}}).Stdout)
	})
}
