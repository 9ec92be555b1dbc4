// Package qwen reads the settings, extensions and flags of Qwen Code, a fork of Gemini CLI with
// rules in the manner of Claude Code. conform/qwen holds it to the program.
package qwen

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/gemini"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/instructions"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const title = "Qwen Code"

var (
	systemDirs = []string{"etc/qwen-code", "Library/Application Support/QwenCode", "ProgramData/qwen-code"}
	product    = agentconfig.Product{
		Agent: knowledge.Qwen, Dirs: []string{".qwen"}, ManagedPaths: systemDirs,
		UserPaths:  append(agentconfig.Under(systemDirs, "system-defaults.json"), ".qwen/trustedFolders.json"),
		References: agentconfig.Unbraced, ProjectVariables: "QWEN_PROJECT_DIR GEMINI_PROJECT_DIR CLAUDE_PROJECT_DIR",
	}
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "qwen-settings", Paths: agentconfig.Under(slices.Concat(product.Dirs, systemDirs), "settings.json", "system-defaults.json"),
			Syntax: doc.JSONC, NoTrailingCommas: true, Read: readSettings,
		}),
		product.Format(agentconfig.Settings{Name: "qwen-extension", Paths: []string{"qwen-extension.json"}, Syntax: doc.JSON, Read: func(layer agentconfig.Layer, root *doc.Node) {
			gemini.ReadExtensionServers(layer, root)
			hookDialect.Read(layer, root.Get("hooks"))
		}}),
		instructions.PromptCommands("qwen-command", knowledge.Qwen, ".qwen/commands/**/*.{md,toml}"),
		gemini.ShellProfile(product, "qwen-sandbox-profile"),
		gemini.TrustList(product, "qwen-trust"),
	}
}

// setting is a flag that stands for one key.
func setting(key string, read func(agentconfig.Layer, *doc.Node)) agentconfig.Flag {
	return agentconfig.Flag{Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) { read(layer, option.Node(key)) }}
}

func endpoint(use fact.EndpointUse) agentconfig.Flag {
	return setting("", func(layer agentconfig.Layer, value *doc.Node) { layer.Values().Endpoint(value, use) })
}

func rules(effect fact.Effect) agentconfig.Flag {
	return agentconfig.Lists(argv.ManyValues, func(layer agentconfig.Layer, rule string, origin fact.Origin) { readRule(layer, effect, rule, origin) })
}

var program = product.Program(agentconfig.CommandLine{
	Names: []string{"qwen", "qwen-code"},
	Flags: map[string]agentconfig.Flag{
		"--prompt -p --prompt-interactive -i --model -m --system-prompt --append-system-prompt --output-format -o --json-schema": {Arity: argv.OneValue},

		"--yolo -y":                                            agentconfig.TurnsOff(fact.Approvals),
		"--approval-mode --approvalMode":                       setting("--approval-mode", readMode),
		"--allowed-tools --allowedTools":                       rules(fact.Allow),
		"--exclude-tools --excludeTools":                       rules(fact.Deny),
		"--include-directories --add-dir --includeDirectories": agentconfig.AddsDirectories(),
		"--sandbox -s":                                         gemini.SandboxFlag(),
		"--no-sandbox":                                         agentconfig.TurnsOff(fact.AgentSandbox),
		"--sandbox-image":                                      setting("", readImage),
		"--insecure":                                           agentconfig.TurnsOff(fact.VerifiedTLS),
		"--bare --safe-mode":                                   agentconfig.OpensLoophole(hole.SettingsSkipped),
		"--input-file":                                         agentconfig.OpensLoophole(hole.UnlistedChannel),
		"--proxy":                                              endpoint(fact.ForProxy),
		"--openai-base-url":                                    endpoint(fact.ForModel),
		"--telemetry-otlp-endpoint":                            endpoint(fact.ForTelemetry),
		"--openai-api-key":                                     agentconfig.TakesSecret(),
		"--mcp-config":                                         setting("", readServerFlag),
	},
})

// readServerFlag reads servers that are given as JSON, or in a file.
func readServerFlag(layer agentconfig.Layer, value *doc.Node) {
	file := &analyzers.File{Source: layer.Ctx.Sources.Text(value.Text(), value.At)}
	if !strings.HasPrefix(strings.TrimSpace(value.Text()), "{") {
		file = layer.Files().Follow(layer.Path(value.Text()), mcp.FormatName, value.Origin())
	}
	if file != nil {
		root, _ := layer.Ctx.ParseSettings(layer.Subject, file, doc.JSONC)
		gemini.Servers.ReadFile(layer, root)
	}
}
