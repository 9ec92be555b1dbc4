// Package kilo reads Kilo, whose command is a fork of OpenCode. It asks by default, has a sandbox,
// and goes on without a file that it cannot use.
package kilo

import (
	"regexp"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/opencode"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const title = "Kilo"

var fork = opencode.Fork{
	Product: agentconfig.Product{
		Agent: knowledge.Kilo, Dirs: []string{".kilo", ".kilocode"}, References: agentconfig.Curly,
		UserPaths:    []string{".config/kilo", "config/kilo", "dot_config/kilo"},
		ManagedPaths: []string{"etc/kilo", "Library/Application Support/kilo", "ProgramData/kilo"},
	},
	Config: agentconfig.Settings{
		Name: "kilo-config", Paths: []string{"kilo.json", "kilo.jsonc", ".config/kilo/config.json"}, Syntax: doc.JSONC, Schema: "kilo.ai/config.json",
	},
	FirstAgents: []string{"code", "build"}, Asks: true,
	Validate: validate, ReadOwn: readOwn,
}

func formats() []analyzers.Format {
	servers := func(layer agentconfig.Layer, root *doc.Node) {
		mcp.Dialect{Disabled: "disabled"}.Read(layer, root.Get("mcpServers"))
	}
	return append(fork.Formats(), fork.Format(agentconfig.Settings{Name: "kilo-mcp", Paths: agentconfig.Under(fork.Dirs, "mcp.json"), Syntax: doc.JSON, Read: servers}))
}

var configForm = form.Object(opencode.SharedFields, form.Fields{
	"remote_control": form.Bool, "model small_model default_agent": form.String,
	"sandbox": form.Object(form.Fields{"enabled": form.Bool, "network": form.OneOf("allow deny"), "writable_paths allowed_hosts": form.Strings}),
})

// nullable matches the keys that a null may unset.
var nullable = regexp.MustCompile(`permission|^(small_model|default_agent|provider\.[^.]*)$|\.(models|variants)\.[^.]*$|` +
	`^model$|\.reasoning$|^(agent|mode)\..*\.(model|variant|temperature|top_p|prompt|description|color|steps)$`)

func validate(layer agentconfig.Layer, root *doc.Node) (isDropped bool) {
	layer.NearMisses(root, append(agentconfig.Keys("sandbox.enabled"), opencode.Protective...))
	for _, misfit := range opencode.MisfitsOf(configForm, root) {
		if misfit.Found.Present() || !nullable.MatchString(misfit.Key) {
			isDropped = true
			layer.Rejected(misfit.Refusal(title).Origin, flaw.KeyLosesFile.With(title, misfit.Key))
		}
	}
	if layer.Subject.Scope.FromRepository() {
		root.Walk(func(value *doc.Node) {
			if has.Any(value.Text(), "{env:", "{file:/", "{file:~") {
				isDropped = true
				layer.Rejected(value.Origin().WithFix(remedy.MoveToUserOrManaged), flaw.VariableLosesFile.With(title))
			}
		})
	}
	return isDropped
}

func readOwn(layer agentconfig.Layer, root *doc.Node) {
	opencode.ReadSharing(layer, root)
	sandbox, reason := root.Get("sandbox"), ""
	if sandbox.Get("enabled").True() {
		on := sandbox.Get("enabled").Origin()
		layer.Guard(fact.AgentSandbox, true, on)
		if layer.Subject.Scope.FromRepository() || sandbox.Get("network").Text() != "allow" {
			layer.Guard(fact.EgressDenied, true, agentconfig.Implied(on))
		}
	}
	if layer.Subject.Scope.FromRepository() {
		reason = "Kilo takes it only from the user's or the administrator's settings"
	}
	layer.Inert(reason, func() {
		layer.Switches(root,
			agentconfig.Switch{Key: "remote_control", Weak: "true", Guard: fact.PrivateSessions, OnlyWeak: true},
			agentconfig.Switch{Key: "sandbox.network", Weak: "allow", Guard: fact.EgressDenied, OnlyWeak: true})
		layer.Grants().Opens(sandbox.Get("writable_paths"), fact.Write)
		layer.Grants().Hosts(sandbox.Get("allowed_hosts"), fact.Allow, agentconfig.HostSyntax{})
	})
}
