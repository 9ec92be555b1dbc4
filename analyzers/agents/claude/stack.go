package claude

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// settings is one file, or one text that a flag or workflow passes.
type settings struct {
	agentconfig.Layer
	root *doc.Node
	// rank orders the files of one directory, weakest first.
	rank int
	// rejected settings are read for what they would open, and protect nothing.
	rejected  bool
	byContent bool
}

func (s *settings) get(key agentconfig.Key) *doc.Node { return s.Get(s.root, key) }

func (s *settings) scope() fact.Scope { return s.Subject.Scope }

// base is where the file's own paths start.
func (s *settings) base() fact.Path {
	if s.scope() == fact.ScopeUser {
		return "~/.claude"
	}
	return s.Project()
}

// A stack is the settings that one session merges, weakest first.
type stack struct {
	all []*settings
	// own are the files to state facts about. The rest are the fleet's, which have a stack of their own.
	own []*settings
	// complete marks a stack in which an absent key takes its default, rather than another source's value.
	complete bool
	// isEnabledBelow marks the fleet's stack where a user or a project turns the sandbox on.
	isEnabledBelow bool
	// deciders remembers the file that decides each key, since every file asks about all the others.
	deciders map[agentconfig.Key]*settings
}

// decide returns the value of a scalar that takes effect, with its file.
func (k stack) decide(key agentconfig.Key) (*doc.Node, *settings) {
	if _, known := k.deciders[key]; !known {
		k.deciders[key] = k.strongest(key)
	}
	if file := k.deciders[key]; file != nil {
		return file.get(key), file
	}
	return nil, nil
}

func (k stack) strongest(key agentconfig.Key) *settings {
	for _, file := range slices.Backward(k.all) {
		if file.get(key).Present() && file.ignoredByScope(key) == "" && !k.isPinned(file, key) {
			return file
		}
	}
	return nil
}

func (k stack) isOn(key agentconfig.Key) bool {
	value, _ := k.decide(key)
	return value.True()
}

// ignored says why a key of a file has no effect, or returns "".
func (k stack) ignored(file *settings, key agentconfig.Key) string {
	if reason := cmp.Or(file.ignoredByScope(key), k.lockedOut(file, key)); reason != "" {
		return reason
	}
	written := file.get(key)
	if value, decider := k.decide(key); value != nil && !decider.rejected && written.Present() && value.Text() != written.Text() {
		return fmt.Sprintf("the %s settings override it", decider.scope())
	}
	return ""
}

// with reads a key if the file has it, and marks what comes of it when it has no effect.
func (k stack) with(file *settings, key agentconfig.Key, read func(*doc.Node)) {
	if value := file.get(key); value.Present() {
		file.Inert(k.ignored(file, key), func() { read(value) })
	}
}

// switches is with for a table of switches.
func (k stack) switches(file *settings, table ...agentconfig.Switch) {
	for _, each := range table {
		k.with(file, each.Key, func(*doc.Node) { file.Switches(file.root, each) })
	}
}

// readWith keeps a rejected file from cancelling what the others open, or from filling in what they leave out.
func (k stack) readWith(fleet []*settings) {
	var loaded, rejected []*settings
	for _, file := range k.own {
		if file.validate(); file.rejected {
			rejected = append(rejected, file)
		} else {
			loaded = append(loaded, file)
		}
	}
	fleet = slices.DeleteFunc(slices.Clone(fleet), func(file *settings) bool { return file.rejected })
	for i, files := range [][]*settings{loaded, rejected} {
		if len(files) > 0 {
			part := stack{own: files, all: slices.Concat(files, fleet), isEnabledBelow: k.isEnabledBelow}
			part.complete = k.complete && (i == 0 || len(loaded) == 0)
			part.read()
		}
	}
}

func (k stack) read() {
	k.deciders = map[agentconfig.Key]*settings{}
	blockers := k.blockers()
	for _, file := range k.own {
		stated := file.Subject.Collect(func() {
			file.Dated(knowledge.ClaudeCode, arrivals, func() {
				k.readPermissions(file, blockers)
				k.readMode(file)
				k.readSandbox(file)
				k.readCommands(file)
				k.readEnv(file)
				k.readTrust(file)
			})
		})
		file.voidIfRejected(stated)
	}
	last := k.own[len(k.own)-1]
	if last.root != nil || len(k.own) > 1 {
		k.stateDefaults()
	}
}

// voidIfRejected takes the credit from the protections of a file that the program will not load.
func (s *settings) voidIfRejected(stated []fact.Fact) {
	for _, each := range stated {
		if s.rejected && fact.ProtectionOf(each) != fact.NoProtection {
			each.Source().Inert = "Claude Code rejects the file"
		}
	}
}
