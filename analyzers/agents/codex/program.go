package codex

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const bypassFlag = "--dangerously-bypass-approvals-and-sandbox"

// program reads the flags of the codex command into the subject that runs it.
var program = product.Program(agentconfig.CommandLine{
	Names: []string{"codex"},
	Flags: map[string]agentconfig.Flag{
		bypassFlag + " --yolo":                  {},
		"--sandbox -s":                          {Arity: argv.OneValue},
		"--ask-for-approval -a":                 {Arity: argv.OneValue},
		"--config -c":                           {Arity: argv.OneValue},
		"--enable":                              {Arity: argv.OneValue},
		"--dangerously-auto-approve-everything": agentconfig.TurnsOff(fact.Approvals, fact.AgentSandbox),
		"--add-dir":                             agentconfig.AddsDirectories(),
		"--dangerously-bypass-hook-trust":       agentconfig.OpensLoophole(hole.HooksRunUnreviewed),
	},
	Read: readOverrides,
})

// readOverrides reads the flags as the table of settings that they stand for.
func readOverrides(layer agentconfig.Layer, options []agentconfig.Option) {
	table := overrides{members: map[*doc.Node]map[string]*doc.Node{}, root: &doc.Node{Kind: doc.Map}}
	// Each flag overrides those before it in this list, wherever it stands.
	for _, name := range []string{"--config", "--enable", "--search", "--full-auto", "--sandbox", "--ask-for-approval", bypassFlag} {
		for _, option := range options {
			if option.Name == name {
				table.add(layer, option)
			}
		}
	}
	if len(table.root.Children) == 0 {
		return
	}
	for _, added := range layer.Subject.Collect(func() { readConfig(layer, table.root) }) {
		if table.bypass != nil && added.Source().At.Start() == table.bypass.At.Start() {
			added.Source().Fix = remedy.RemoveFlagAndUse.With("--sandbox workspace-write")
		}
	}
}

type overrides struct {
	root *doc.Node
	// members indexes each table that an override has reached into.
	members map[*doc.Node]map[string]*doc.Node
	bypass  *agentconfig.Option
}

func (o *overrides) add(layer agentconfig.Layer, option agentconfig.Option) {
	set := func(key agentconfig.Key, value string) {
		o.set(key, &doc.Node{Kind: doc.String, At: option.At, Value: value})
	}
	switch option.Name {
	case "--config":
		if key, value, assigned := strings.Cut(option.Value(), "="); assigned {
			o.set(agentconfig.Key(strings.TrimSpace(key)), parseValue(layer, value, option.Values[0].At))
		}
	case "--enable":
		set(agentconfig.Key("features."+option.Value()), "true")
	case "--search":
		set("web_search", "live")
	case "--full-auto":
		set(keyMode, workspaceWrite)
	case "--sandbox":
		set(keyMode, option.Value())
	case "--ask-for-approval":
		set(keyApproval, option.Value())
	case bypassFlag:
		o.bypass = &option
		set(keyMode, fullAccess)
		set(keyApproval, neverAsk)
	}
}

func (o *overrides) set(key agentconfig.Key, value *doc.Node) {
	levels := key.Levels()
	if len(levels) > doc.MaxDepth || value.Is(doc.String) && value.Value == "" {
		return
	}
	node := o.root
	node.At = cmp.Or(node.At, value.At)
	for _, level := range levels {
		node = o.member(node, strings.Trim(level, `"`), value.At)
	}
	node.Kind, node.At, node.Value, node.Children = value.Kind, value.At, value.Value, value.Children
	delete(o.members, node)
}

// member returns a member of a table, and makes it if need be. Any other value becomes a table.
func (o *overrides) member(table *doc.Node, key string, at fact.Position) *doc.Node {
	if o.members[table] == nil {
		o.members[table] = map[string]*doc.Node{}
		table.Kind, table.Value, table.Children = doc.Map, "", table.Members()
		for _, member := range table.Children {
			o.members[table][member.Key] = member
		}
	}
	if o.members[table][key] == nil {
		o.members[table][key] = &doc.Node{Kind: doc.Map, At: at, Key: key}
		table.Children = append(table.Children, o.members[table][key])
	}
	return o.members[table][key]
}

// parseValue reads an override's value as TOML, or else as a string. One that is set at run time may be of any type, so it is left out.
func parseValue(layer agentconfig.Layer, written string, at fact.Position) *doc.Node {
	if document, err := doc.Parse(doc.NewSource("", "value = "+written), doc.TOML); err == nil {
		value := document.Root().Get("value")
		value.Walk(func(node *doc.Node) { node.At, node.KeyAt = at, fact.Position{} })
		return value
	}
	if strings.Contains(written, "$") {
		layer.Unknown(fact.StatedAt(at), flaw.ComputedOverride)
		written = ""
	}
	return &doc.Node{Kind: doc.String, At: at, Value: strings.Trim(written, `"' `)}
}
