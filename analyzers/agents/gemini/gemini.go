// Package gemini reads the settings, policies, trust list and flags of Gemini
// CLI. Its tables follow notes on the source of 0.56.
package gemini

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const checkedVersion = "Gemini CLI 0.56"

var (
	systemDirs = []string{"etc/gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli"}
	product    = agentconfig.Product{
		Agent: knowledge.Gemini, Dirs: []string{".gemini"}, ManagedPaths: systemDirs,
		UserPaths:  append(agentconfig.Under(systemDirs, "system-defaults.json"), ".gemini/trustedFolders.json"),
		References: agentconfig.WithDefaults | agentconfig.Unbraced, ProjectVariables: "GEMINI_PROJECT_DIR CLAUDE_PROJECT_DIR",
	}
	allDirs = slices.Concat(product.Dirs, systemDirs)
)

func formats() []analyzers.Format {
	policies := product.Format(agentconfig.Settings{
		Name: policyFormat, Paths: agentconfig.Under(allDirs, "policies/*.toml"), Syntax: doc.TOML, Read: readPolicyFile,
	})
	policies.Candidates, policies.Sniff = []string{"*.toml"}, looksLikePolicy
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "gemini-settings", Paths: agentconfig.Under(allDirs, "settings.json", "system-defaults.json"), Syntax: doc.JSONC, Read: readSettings,
			Schema: "google-gemini/gemini-cli",
			Telltales: `contextFileName selectedAuthType coreTools security.auth.selectedType security.folderTrust security.disableYoloMode
				general.defaultApprovalMode hooks.BeforeTool hooks.AfterAgent`,
		}),
		policies,
		{Name: "gemini-sandbox-profile", Paths: []string{".gemini/sandbox.bashrc"}, Analyze: analyzeShellProfile},
		product.Format(agentconfig.Settings{Name: "gemini-extension", Paths: []string{"gemini-extension.json"}, Syntax: doc.JSONC, Read: readExtension}),
		product.Format(agentconfig.Settings{Name: "gemini-trust", Paths: []string{".gemini/trustedFolders.json"}, Syntax: doc.JSONC, Read: readTrustList}),
	}
}

// analyzeShellProfile reads the script that the container sandbox sources as it starts.
func analyzeShellProfile(ctx *analyzers.Context, file *analyzers.File) {
	layer := product.Open(ctx, file)
	layer.Phase = fact.PhaseGuest
	layer.Runs().Script("`sandbox.bashrc`", fact.StatedAt(file.Start()), file.Source)
}

func readExtension(layer agentconfig.Layer, root *doc.Node) {
	layer.Variables["extensionPath"], layer.Variables["/"] = string(fact.HostPath(path.Dir(root.Position().Path), ".")), "/"
	servers.Read(layer, root.Get("mcpServers"))
}

func readTrustList(layer agentconfig.Layer, root *doc.Node) {
	for _, entry := range root.Members() {
		switch entry.Text() {
		case "TRUST_FOLDER":
			layer.Grants().Trust(layer.Path(entry.Key), entry.Origin())
		case "TRUST_PARENT":
			layer.Grants().Trust(layer.Path(entry.Key+"/.."), entry.Origin())
		}
	}
}

var (
	yolo = agentconfig.Switch{Key: "--approval-mode", Weak: "yolo", Guard: fact.Approvals, OnlyWeak: true, Fix: remedy.Use.With("--approval-mode default")}

	// program reads the flags of the gemini command into the subject that runs it.
	program = product.Program(agentconfig.CommandLine{
		Names: []string{"gemini"},
		Flags: map[string]agentconfig.Flag{
			"--prompt -p --prompt-interactive -i": {Arity: argv.OneValue},
			"--yolo -y":                           agentconfig.TurnsOff(fact.Approvals),
			"--approval-mode":                     agentconfig.Sets(yolo),
			"--skip-trust":                        agentconfig.OpensLoophole(hole.FolderAndServersTrustedUnasked),
			"--include-directories":               agentconfig.AddsDirectories(),
			"--allowed-tools": agentconfig.Lists(argv.ManyValues, func(layer agentconfig.Layer, rule string, origin fact.Origin) {
				readToolRule(layer, fact.Allow, rule, origin)
			}),
			"--policy --admin-policy": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
				followPolicies(layer, option.Node(""))
			}},
			"--sandbox -s": {Read: func(layer agentconfig.Layer, option agentconfig.Option) {
				if option.Node("").False() {
					layer.Guard(fact.AgentSandbox, false, option.WithFix(remedy.Use.With("--sandbox")))
				} else {
					readWholeSandbox(layer, nil, option.Origin)
				}
			}},
			"--no-sandbox": agentconfig.TurnsOff(fact.AgentSandbox),
		},
	})
)
