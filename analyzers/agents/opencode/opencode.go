// Package opencode reads the configuration and flags of OpenCode, and lends its readers to a fork.
package opencode

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const title = "OpenCode"

var original = Fork{
	Product: agentconfig.Product{
		Agent: knowledge.OpenCode, Dirs: []string{".opencode"}, References: agentconfig.Curly,
		// The last two are how dotfiles repositories spell the first.
		UserPaths:    []string{".config/opencode", "config/opencode", "dot_config/opencode"},
		ManagedPaths: []string{"etc/opencode", "Library/Application Support/opencode", "ProgramData/opencode"},
	},
	Config: agentconfig.Settings{
		Name: "opencode-config", Paths: []string{"opencode.json", "opencode.jsonc", ".config/opencode/config.json"},
		Syntax: doc.JSONC, Schema: "opencode.ai/config.json",
	},
	FirstAgents: []string{"build"},
	Validate:    validate,
	ReadOwn: func(layer agentconfig.Layer, root *doc.Node) {
		layer.During(sharing, func() { ReadSharing(layer, root) })
	},
}

var program = original.CommandLine(agentconfig.CommandLine{
	Names: []string{"opencode"},
	Flags: map[string]agentconfig.Flag{"--share": {Read: func(layer agentconfig.Layer, option agentconfig.Option) {
		layer.During(sharing, func() { agentconfig.TurnsOff(fact.PrivateSessions).Read(layer, option) })
	}}},
})

func validate(layer agentconfig.Layer, root *doc.Node) (isDropped bool) {
	layer.NearMisses(root, Protective, "permissions")
	for _, misfit := range MisfitsOf(configForm, root) {
		layer.Subject.Add(misfit.Refusal(title))
	}
	for _, key := range laterPermissions(root) {
		layer.Rejected(key.Origin().WithFix(remedy.Rename.With("permission").By(key.Renamed("permission"))), flaw.RefusedKey.With(title, key.Key))
	}
	return false
}

// Protective are the keys whose loss goes unnoticed.
var Protective = agentconfig.Keys("permission.external_directory")

// ReadSharing reads the keys that publish every session.
func ReadSharing(layer agentconfig.Layer, root *doc.Node) {
	layer.Switches(root,
		agentconfig.Switch{Key: "share", Weak: "auto", Guard: fact.PrivateSessions, Fix: remedy.Set.With(`"share": "disabled"`)},
		agentconfig.Switch{Key: "autoshare", Weak: "true", Guard: fact.PrivateSessions, OnlyWeak: true})
}
