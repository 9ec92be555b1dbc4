package codex

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// config is one table of settings: a file, a profile, or the overrides of a command line.
type config struct {
	agentconfig.Layer
	root *doc.Node
	// outer is the table that this one overrides, or nil.
	outer *doc.Node
	// isRole marks the settings of a subagent.
	isRole bool
}

func (c config) get(key agentconfig.Key) *doc.Node { return c.Get(c.root, key) }

func (c config) origin(key agentconfig.Key) fact.Origin { return c.OriginOf(c.root, key) }

// effective returns a setting of this table, or else of the one that it overrides.
func (c config) effective(key agentconfig.Key) *doc.Node {
	return cmp.Or(c.get(key), c.Get(c.outer, key))
}

// tableSteps is what reading a table costs, however little it holds.
const tableSteps = 500

// tables yields the members of a mapping while the budget lasts. Each has its keys looked up in the rest of the file.
func (c config) tables(mapping *doc.Node) iter.Seq[*doc.Node] {
	return func(yield func(*doc.Node) bool) {
		steps := tableSteps
		for _, searched := range []*doc.Node{c.root, c.outer} {
			searched.Walk(func(*doc.Node) { steps++ })
		}
		for _, table := range mapping.Members() {
			if !c.Ctx.Afford(table.Position(), steps) || !yield(table) {
				return
			}
		}
	}
}

// path resolves a path, which starts beside the file when it is relative.
func (c config) path(written string) fact.Path {
	if dir := path.Dir(c.root.Position().Path); strings.EqualFold(path.Ext(c.root.Position().Path), ".toml") && !path.IsAbs(dir) {
		return fact.HostPath(written, dir)
	}
	return c.Path(written)
}

func readConfig(layer agentconfig.Layer, root *doc.Node) {
	c := config{Layer: layer, root: root}
	if c.validate() {
		c.read()
	} else {
		c.Weaknesses(c.read)
	}
	c.readOldProfiles()
	c.readSubagents()
}

// readProfile reads a file that applies only to the sessions or subagents that name it.
func readProfile(layer agentconfig.Layer, root *doc.Node) {
	c := config{Layer: layer, root: root, isRole: strings.EqualFold(path.Base(path.Dir(root.Position().Path)), "agents")}
	c.validate()
	c.When(fmt.Sprintf("a session or subagent uses `%s`", path.Base(root.Position().Path)), c.read)
}

func (c config) read() {
	idle := ""
	if c.isRole {
		idle = "a subagent keeps the sandbox of its parent"
		if mode := c.get(keyMode); mode.Text() == readOnly {
			c.Ineffective(mode.Origin().WithFix(remedy.RunInOwnSession.With("--sandbox read-only")), flaw.SubagentKeepsSandbox)
		}
	}
	c.Inert(idle, func() {
		c.readSandbox()
		c.readApprovals()
	})
	c.readVariables()
	c.readServers()
	c.readUserKeys()
	c.Switches(c.root, switches...)
	readHooks(c.Layer, c.get("hooks"))
	if c.Subject.Scope.FromRepository() {
		c.Switches(c.root, hookSwitches...)
		for _, key := range agentconfig.Keys("model_instructions_file experimental_compact_prompt_file") {
			c.Grants().Import(c.path(c.get(key).Text()), c.get(key).Origin())
		}
		c.readPlugins()
	}
}

var switches = []agentconfig.Switch{
	{Key: "web_search", Weak: "live", Opens: hole.LiveWebSearch, Fix: remedy.Set.With(`web_search = "cached"`)},
	{Key: "features.web_search_request", Weak: "true", Opens: hole.LiveWebSearch, Fix: remedy.Remove.With("web_search_request")},
	modelReviews("user"),
}

func modelReviews(byDefault string) agentconfig.Switch {
	return agentconfig.Switch{
		Key: "approvals_reviewer", Weak: "auto_review guardian_subagent", Default: byDefault, OnlyWeak: byDefault == "", Guard: fact.HumanApprovals,
		Fix: remedy.Set.With(`approvals_reviewer = "user"`),
	}
}

var hookSwitches = []agentconfig.Switch{
	agentconfig.HooksOff("features.hooks", "false", remedy.RemoveFrom.With("hooks", "[features]")),
	agentconfig.HooksOff("features.codex_hooks", "false", remedy.RemoveFrom.With("codex_hooks", "[features]")),
}

func (c config) readOldProfiles() {
	profiles, chosen := c.get("profiles"), c.get("profile")
	for profile := range c.tables(profiles) {
		read := config{Layer: c.Layer, root: profile, outer: c.root}.read
		c.During(before(profilesRetired), func() {
			if profile.Key == chosen.Text() {
				c.Weaknesses(read)
			} else {
				c.When(fmt.Sprintf("a session uses the profile `%s`", agentconfig.ShortName(profile.Key)), read)
			}
		})
		c.During(since(profilesRetired), func() { c.Ignored("Codex "+profilesRetiredIn+" and later do not read `[profiles]`", read) })
	}
	origin, mode := chosen.Origin().WithFix(remedy.MoveProfileToTop), profiles.Get(chosen.Text(), string(keyMode)).Text()
	c.During(since(profilesRetired), func() {
		if chosen.Is(doc.String) && !c.Subject.Scope.FromRepository() {
			c.Rejected(origin, flaw.RefusedKey.With(title, "profile"))
		} else if mode != "" && mode != fullAccess && mode != c.get(keyMode).Text() {
			c.Ineffective(origin, flaw.RetiredProfileKey.With(profilesRetiredIn, chosen.Text()))
		}
	})
}

func (c config) readSubagents() {
	seen := map[fact.Path]bool{}
	for agent := range c.tables(c.get("agents")) {
		named := agent.Get("config_file")
		place := c.path(named.Text())
		if place == "" || seen[place] {
			continue
		}
		seen[place] = true
		if file := c.Files().Follow(place, "codex-profile", named.Origin()); file != nil {
			root, _ := c.Ctx.ParseSettings(c.Subject, file, doc.TOML)
			c.When(fmt.Sprintf("the subagent `%s` runs", agentconfig.ShortName(agent.Key)), config{Layer: c.Layer, root: root, outer: c.root, isRole: true}.read)
		}
	}
}
