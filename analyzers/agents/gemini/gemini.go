// Package gemini reads the settings, policies, extensions, trust list and flags of Gemini CLI. conform/gemini
// holds it to the program. What it exports, Qwen Code has kept from it.
package gemini

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const title = "Gemini CLI"

var (
	systemDirs = []string{"etc/gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli"}
	product    = agentconfig.Product{
		Agent: knowledge.Gemini, Dirs: []string{".gemini"}, ManagedPaths: systemDirs,
		UserPaths:  append(agentconfig.Under(systemDirs, "system-defaults.json"), ".gemini/trustedFolders.json"),
		References: agentconfig.WithDefaults | agentconfig.Unbraced, ProjectVariables: "GEMINI_PROJECT_DIR GEMINI_CWD CLAUDE_PROJECT_DIR",
	}
	allDirs = slices.Concat(product.Dirs, systemDirs)
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "gemini-settings", Paths: agentconfig.Under(allDirs, "settings.json", "system-defaults.json"),
			Syntax: doc.JSONC, NoTrailingCommas: true, Read: readSettings,
			Schema: "google-gemini/gemini-cli",
			Telltales: `contextFileName selectedAuthType coreTools security.auth.selectedType security.folderTrust security.disableYoloMode
				general.defaultApprovalMode hooks.BeforeTool hooks.AfterAgent`,
		}),
		{
			Name: policyFormat, Paths: agentconfig.Under(allDirs, "policies/*.toml"), Candidates: []string{"*.toml"}, Cues: []string{"[[rule]]"}, Sniff: looksLikePolicy, Analyze: analyzePolicy,
		},
		ShellProfile(product, "gemini-sandbox-profile"),
		product.Format(agentconfig.Settings{Name: "gemini-extension", Paths: []string{manifestName}, Syntax: doc.JSON, Read: readExtension}),
		TrustList(product, "gemini-trust"),
	}
}

// ShellProfile is the script that the container sandbox sources as it starts.
func ShellProfile(of agentconfig.Product, name fact.Format) analyzers.Format {
	return analyzers.Format{Name: name, Paths: agentconfig.Under(of.Dirs, "sandbox.bashrc"), Analyze: func(ctx *analyzers.Context, file *analyzers.File) {
		layer := of.Open(ctx, file)
		layer.Phase = fact.PhaseGuest
		layer.Runs().Script("`sandbox.bashrc`", fact.StatedAt(file.Start()), file.Source)
	}}
}

const manifestName = "gemini-extension.json"

// ReadExtensionServers reads the servers of a manifest, whose `trust` is stripped.
func ReadExtensionServers(layer agentconfig.Layer, root *doc.Node) {
	layer.Variables["extensionPath"] = string(fact.HostPath(path.Dir(root.Position().Path), "."))
	layer.Variables["/"], layer.Variables["pathSeparator"] = "/", "/"
	layer.Runs().Manifest(root)
	untrusted := Servers
	untrusted.Trust = ""
	untrusted.Read(layer, root.Get("mcpServers"))
}

func readExtension(layer agentconfig.Layer, root *doc.Node) {
	ReadExtensionServers(layer, root)
	for _, entry := range root.Get("excludeTools").Items() {
		reportCall(layer, entry, fact.Deny)
	}
}

// TrustList is the user's list of trusted folders.
func TrustList(of agentconfig.Product, name fact.Format) analyzers.Format {
	read := func(layer agentconfig.Layer, root *doc.Node) {
		for _, entry := range root.Members() {
			switch entry.Text() {
			case "TRUST_FOLDER":
				layer.Grants().Trust(layer.Path(entry.Key), entry.Origin())
			case "TRUST_PARENT":
				layer.Grants().Trust(layer.Path(entry.Key+"/.."), entry.Origin())
			}
		}
	}
	return of.Format(agentconfig.Settings{Name: name, Paths: agentconfig.Under(of.Dirs, "trustedFolders.json"), Syntax: doc.JSONC, NoTrailingCommas: true, Read: read})
}
