package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	bypassFlag = "--dangerously-bypass-approvals-and-sandbox"
	reviewFlag = "--approve-for-me"
	fullAuto   = "--full-auto"
)

var commandLine = product.Program(agentconfig.CommandLine{
	Names: []string{"codex"},
	Flags: map[string]agentconfig.Flag{
		bypassFlag + " --yolo":                  {},
		reviewFlag + " --not-so-yolo":           {},
		fullAuto:                                {Read: reportFullAuto},
		"--sandbox -s":                          {Arity: argv.OneValue},
		"--ask-for-approval -a":                 {Arity: argv.OneValue},
		"--config -c":                           {Arity: argv.OneValue},
		"--enable":                              {Arity: argv.OneValue},
		"--disable":                             {Arity: argv.OneValue},
		"--cd -C":                               {Arity: argv.OneValue},
		"--listen":                              {Arity: argv.OneValue, Read: readListener},
		"--dangerously-auto-approve-everything": agentconfig.TurnsOff(fact.Approvals, fact.AgentSandbox),
		"--add-dir":                             agentconfig.AddsDirectories(),
		"--dangerously-bypass-hook-trust":       agentconfig.OpensLoophole(hole.HooksRunUnreviewed),
		"--trust":                               agentconfig.OpensLoophole(hole.FolderAndServersTrustedUnasked),
		"--ignore-rules":                        agentconfig.OpensLoophole(hole.CommandRulesSkipped),
		"--ignore-user-config":                  agentconfig.OpensLoophole(hole.UserSettingsSkipped),
	},
	Read: readOverrides,
})

func reportFullAuto(layer agentconfig.Layer, option agentconfig.Option) {
	layer.During(since(fullAutoRetired), func() {
		layer.Ineffective(option.WithFix(useSandbox), flaw.RetiredFlag.With(title, fullAuto)).Moot = true
	})
}

func readListener(layer agentconfig.Layer, option agentconfig.Option) {
	if address, err := url.Parse(option.Value()); err == nil && address.Scheme == "ws" {
		layer.Subject.Add(&fact.Listener{Origin: option.WithFix(remedy.ListenOn.With("127.0.0.1")), Address: address.Hostname(), Port: address.Port()})
	}
}

// readOverrides reads the flags as the table of settings that they stand for.
func readOverrides(layer agentconfig.Layer, options []agentconfig.Option) {
	table := overrides{members: map[*doc.Node]map[string]*doc.Node{}, root: &doc.Node{Kind: doc.Map}}
	// Each flag overrides those before it in this list, wherever it stands.
	for _, name := range []string{"--config", "--enable", "--disable", "--search", fullAuto, reviewFlag, "--sandbox", "--ask-for-approval", bypassFlag, "--cd"} {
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
		if table.preset != nil && added.Source().At.Start() == table.preset.At.Start() {
			added.Source().Fix = useSandbox
		}
	}
}

type overrides struct {
	root *doc.Node
	// members indexes each table that an override has reached into.
	members map[*doc.Node]map[string]*doc.Node
	// preset is the flag that stands for several settings.
	preset *agentconfig.Option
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
	case "--enable", "--disable":
		if option.Value() != "" {
			o.set(agentconfig.Key("features."+option.Value()), &doc.Node{Kind: doc.Bool, At: option.At, Value: strconv.FormatBool(option.Name == "--enable")})
		}
	case "--search":
		set("web_search", "live")
	case fullAuto:
		set(keyMode, workspaceWrite)
	case reviewFlag:
		o.preset = &option
		set(keyMode, workspaceWrite)
		set(keyApproval, onRequest)
		set("approvals_reviewer", "auto_review")
	case "--sandbox":
		o.displaceProfile(layer, option.Value())
		set(keyMode, option.Value())
	case "--ask-for-approval":
		set(keyApproval, option.Value())
	case bypassFlag:
		o.preset = &option
		o.displaceProfile(layer, fullAccess)
		set(keyMode, fullAccess)
		set(keyApproval, neverAsk)
	case "--cd":
		isConfined := o.root.Get(string(keyMode)).Text() == readOnly || o.root.Get(string(keyProfile)).Text() == ":"+readOnly
		if dir := layer.Path(option.Value()); option.Value() != "" && agentconfig.HoldsEveryProject(dir) && !isConfined {
			layer.Grants().Path(dir, option.WithFix(remedy.NarrowDirectories), fact.Allow, fact.Write)
		}
	}
}

// displaceProfile is for the flags that beat a permission profile, as `sandbox_mode` does not.
func (o *overrides) displaceProfile(layer agentconfig.Layer, mode string) {
	profile := o.root.Get(string(keyProfile))
	if profile == nil || mode == "" {
		return
	}
	if profile.Text() != fullProfile {
		layer.Ineffective(profile.Origin().WithFix(remedy.Remove.With("--sandbox")), flaw.DisplacedProfile.With(profile.Text()))
	}
	o.root.Children = slices.DeleteFunc(o.root.Children, func(member *doc.Node) bool { return member == profile })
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
