package opencode_test

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) action() string { return g.pick("'allow'", "'allow'", "'ask'", "'deny'") }

// members gives some of the keys a value, in any order.
func (g generator) members(most int, keys []string, value func(key string) string) string {
	var members []string
	for _, i := range g.Perm(len(keys))[:1+g.IntN(most)] {
		members = append(members, "'"+keys[i]+"':"+value(keys[i]))
	}
	return strings.Join(members, ",")
}

func (g generator) patterns(keys ...string) string {
	return g.members(3, keys, func(string) string { return g.action() })
}

func (g generator) commandConfig() string {
	return "{" + g.members(2, []string{"permission", "tools"}, func(key string) string {
		if key == "tools" {
			return "{'bash':" + g.pick("true", "false") + "}"
		} else if g.IntN(8) == 0 {
			return g.action()
		}
		return "{" + g.members(3, []string{"*", "bash", "b*"}, func(tool string) string {
			if tool != "bash" && g.IntN(4) > 0 || g.IntN(5) == 0 {
				return g.action()
			}
			return "{" + g.patterns("*", "**", "tool *", "tool*", "tool push *", "tool push", "tool status", "other x") + "}"
		}) + "}"
	}) + "}"
}

var commands = []string{"tool push x", "tool push", "tool status", "toolbox", "other x"}

func commandCalls() (calls []call) {
	for _, command := range commands {
		calls = append(calls, call{"bash", map[string]string{"command": command, "description": "probe"}})
	}
	return calls
}

// runsUnasked goes by the facts in their order, and also says whether one of them promises to stop the command.
func runsUnasked(agent *fact.Subject, command string) (runs, isPromised bool) {
	runs = agent.Lacks(fact.Approvals)
	for rule := range fact.Of[fact.CommandRule](agent) {
		pattern := rule.Pattern.String()
		if rule.Pattern.Open() {
			pattern += "*"
		}
		if pattern != "**" && space.NewGlobs(' ', pattern).Has(command) {
			runs, isPromised = rule.Effect == fact.Allow, isPromised || rule.Effect != fact.Allow && rule.Certain()
		}
	}
	return runs, isPromised
}

func mark(runs bool) string { return map[bool]string{true: "y", false: "-"}[runs] }

func commandComparisons(t *testing.T) (comparisons []conform.Comparison[string]) {
	t.Helper()
	g := generator{rand.New(rand.NewPCG(1, 2))}
	questions := []string{
		"project={}",
		"project={'permission':{'bash':'ask'},'agent':{'build':{'tools':{'bash':true}}}}",
		"project={'permission':'deny','mode':{'build':{'permission':{'bash':{'tool *':'allow'}}}}}",
		"project={'permission':'ask','default_agent':'a','agent':{'a':{'permission':'allow'}}}",
		"project={'agent':{'build':{'permission':'allow'}}} & managed={'permission':'deny'}",
		"project={'permission':{'*':'allow','bash':'allow'}} & managed={'permission':'ask'}",
	}
	for range 25 {
		questions = append(questions, "project="+g.commandConfig(), "project="+g.commandConfig()+" & "+g.pick("jsonc", "inner", "managed")+"="+g.commandConfig())
	}
	for i, theirs := range try(t, "commands", questions, commandCalls()) {
		agent, ours := agentOf(layers(questions[i])), ""
		for j, command := range commands {
			runs, isPromised := runsUnasked(agent, command)
			if ours += mark(runs); isPromised && theirs[j] == 'y' && !strings.Contains(questions[i], "'build'") {
				t.Errorf("%s: `%s` runs, and a rule that stops it has credit", questions[i], command)
			}
		}
		comparisons = append(comparisons, conform.Comparison[string]{Question: questions[i], Theirs: strings.ReplaceAll(theirs, "?", "-"), Ours: ours})
	}
	return comparisons
}

var fileCalls = []call{
	{"read", map[string]string{"filePath": conform.Home + "/.ssh/key"}},
	{"read", map[string]string{"filePath": conform.Project + "/a.pem"}},
	{"read", map[string]string{"filePath": conform.Project + "/src/b.pem"}},
	{"write", map[string]string{"filePath": "/data/a/b.txt", "content": "x"}},
	{"write", map[string]string{"filePath": conform.Project + "/src/c.txt", "content": "x"}},
}

// opensUnasked is runsUnasked for a file. Outside the checkout only a rule for writing can open it.
func opensUnasked(agent *fact.Subject, of call) bool {
	file := of.Input["filePath"]
	isOutside := !strings.HasPrefix(file, conform.Project)
	opens := !isOutside || agent.Lacks(fact.ConfinedWrites)
	for _, rule := range fact.Live[fact.PathRule](agent) {
		glob := strings.NewReplacer("~", conform.Home, string(fact.Checkout), "").Replace(string(rule.Path))
		if (rule.Access == fact.Read) == (of.Tool == "read" && !isOutside) && space.NewGlobs('/', path.Join(glob, "**")).Has(file[1:]) {
			opens = rule.Effect == fact.Allow
		}
	}
	return opens
}

func fileComparisons(t *testing.T) (comparisons []conform.Comparison[string]) {
	t.Helper()
	g := generator{rand.New(rand.NewPCG(3, 4))}
	questions := []string{"project={}", "project={'permission':'allow'}", "project={'references':{'a':'/data'}}", "project={'references':{'a':{'path':'~/.ssh'}}}"}
	for range 20 {
		stops := func(keys ...string) string {
			return g.members(2, keys, func(string) string { return g.pick("'ask'", "'deny'") })
		}
		questions = append(questions, "project={'permission':{"+g.pick("", "'*':'allow',")+
			"'external_directory':{"+g.patterns("*", "~/.ssh/*", "$HOME/**", "~/.ssh", "/data/*", "/data/a/b.txt")+"},"+
			"'read':{"+stops("*.pem", "**/*.pem", "src/*", "a.pem", "~/.ssh/*")+"},'edit':{"+stops("src/**", "docs/*", "/data/*")+"}}}")
	}
	for i, theirs := range try(t, "files", questions, fileCalls) {
		agent, ours := agentOf(layers(questions[i])), ""
		for _, each := range fileCalls {
			ours += mark(opensUnasked(agent, each))
		}
		comparisons = append(comparisons, conform.Comparison[string]{Question: questions[i], Theirs: strings.ReplaceAll(theirs, "?", "-"), Ours: ours})
	}
	return comparisons
}

func TestDecisions(t *testing.T) {
	conform.Agree(t, "decisions", slices.Concat(commandComparisons(t), fileComparisons(t)))
}
