// Package agentconfig reads what the settings of all agents have in common:
// switches, commands, variables, host and path lists, and command-line flags.
// A product's analyzer supplies the tables.
package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Layer is one source of an agent's configuration, with the subject that its facts go to. It reads
// keys and switches itself, and has a part for each other job: Grants, Runs, Values, Files and Defaults.
type Layer struct {
	Ctx     *analyzers.Context
	Subject *fact.Subject
	// Dir is where commands run and relative paths start, relative to the target's root.
	Dir string
	// Phase is when its commands run. The default is fact.PhaseSession.
	Phase fact.Phase
	// References are the ways in which its values name outer variables.
	References References
	// Variables are those that the product defines, such as CLAUDE_PROJECT_DIR.
	Variables map[string]string
	// FlatKeys marks settings whose keys hold dots, as VS Code's do.
	FlatKeys bool
}

// A Key names a setting, with dots between its levels: "sandbox.network.allowedDomains".
type Key string

// Levels returns the nested keys.
func (k Key) Levels() []string { return strings.Split(string(k), ".") }

// Keys splits a table of keys at white space.
func Keys(table string) []Key {
	var keys []Key
	for key := range strings.FieldsSeq(table) {
		keys = append(keys, Key(key))
	}
	return keys
}

func (l Layer) levels(key Key) []string {
	if l.FlatKeys {
		return []string{string(key)}
	}
	return key.Levels()
}

// Get returns a setting, or nil.
func (l Layer) Get(root *doc.Node, key Key) *doc.Node { return root.Get(l.levels(key)...) }

// OriginOf is the origin of a setting: stated, or defaulted on the nearest enclosing key.
func (l Layer) OriginOf(root *doc.Node, key Key) fact.Origin {
	if root == nil {
		return fact.DefaultedAt(l.Subject.At)
	}
	return root.OriginOf(l.levels(key)...)
}

// Ineffective reports a protection that does nothing. The caller may amend the problem.
func (l Layer) Ineffective(origin fact.Origin, reason fact.Remark) *fact.Problem {
	problem := &fact.Problem{Origin: origin, Kind: fact.Ineffective, Reason: reason}
	l.Subject.Add(problem)
	return problem
}

// Inert runs read and, unless the reason is empty, marks what it adds as having no effect.
func (l Layer) Inert(reason string, read func()) {
	for _, added := range l.Subject.Collect(read) {
		// A secret is exposed whether or not its setting takes effect.
		if _, isSecret := added.(*fact.Secret); !isSecret && added.Source().Inert == "" {
			added.Source().Inert = reason
		}
	}
}

// From runs read and gives what it adds the scope and condition of the flag that brought it in.
func (l Layer) From(flag fact.Origin, read func()) {
	outer := l.Subject.Scope
	l.Subject.Scope = fact.ScopeFlag
	added := l.Subject.Collect(read)
	l.Subject.Scope = outer
	for _, each := range added {
		if each.Source().Condition == "" {
			each.Source().Condition = flag.Condition
		}
	}
}
