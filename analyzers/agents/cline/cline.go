package cline

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Checked against Cline's command line 3.0 and the source of its extension 4.1.
var (
	product = agentconfig.Product{
		Agent: agentName, Dirs: []string{".clinerules", ".cline"}, References: agentconfig.Editor,
		UserPaths: []string{"cline_mcp_settings.json", ".cline/data", "Documents/Cline"},
		InEditor:  "Cline's auto-approval",
	}
	// servers takes the newer shape too, in which the transport is a mapping.
	servers = mcp.Dialect{
		Command: "transport.command command", Args: "transport.args args", Env: "transport.env env", URL: "transport.url url",
		Headers: "transport.headers headers", Disabled: "disabled", Approved: "alwaysAllow autoApprove",
	}
	commandLine = agentconfig.Switch{
		Key: "toolAutoApprove", Weak: "true", Default: "true", Guard: fact.Approvals, Fix: remedy.Set.With(`"toolAutoApprove": false`),
	}
	// Despite its name, the key is the extension's one switch for every command.
	extension = agentconfig.Switch{
		Key: "autoApprovalSettings.actions.executeSafeCommands", Weak: "true", Guard: fact.Approvals, OnlyWeak: true,
		Fix: remedy.Set.With(`"executeSafeCommands": false`),
	}
)

func formats() []analyzers.Format {
	const events = "{TaskStart,TaskResume,TaskCancel,TaskComplete,TaskError,PreToolUse,PostToolUse,UserPromptSubmit,PreCompact,SessionShutdown}"
	inFiles := product
	inFiles.InEditor = ""
	return []analyzers.Format{
		product.Format(agentconfig.Settings{Name: "cline-mcp", Paths: []string{"cline_mcp_settings.json"}, Syntax: doc.JSONC, Read: servers.ReadFile}),
		inFiles.Format(agentconfig.Settings{
			Name: "cline-settings", Paths: []string{".cline/data/settings/global-settings.json"}, Syntax: doc.JSON, Read: switchedBy(commandLine),
		}),
		inFiles.Format(agentconfig.Settings{Name: "cline-state", Paths: []string{".cline/data/globalState.json"}, Syntax: doc.JSON, Read: switchedBy(extension)}),
		{
			Name: "cline-hook", Analyze: analyzeHook,
			Paths: agentconfig.Under([]string{".clinerules/hooks", ".cline/hooks", "Documents/Cline/Hooks"}, events, events+".{sh,bash,zsh,js,mjs,cjs,ts,mts,cts,py,ps1}"),
		},
		product.Modules("cline-plugin", ".cline/plugins", "Documents/Cline/Plugins"),
	}
}

func switchedBy(approvals agentconfig.Switch) func(agentconfig.Layer, *doc.Node) {
	return func(layer agentconfig.Layer, root *doc.Node) {
		layer.Defaults().NoSandbox(layer.Subject.At, nil)
		layer.Switches(root, approvals)
	}
}

// analyzeHook reads a script that is named for its event.
func analyzeHook(ctx *analyzers.Context, file *analyzers.File) {
	layer, origin := product.Open(ctx, file), fact.StatedAt(file.Start())
	event, _, _ := strings.Cut(path.Base(file.Path), ".")
	layer.Runs().Program(event+" hook", origin, []shell.Word{{Text: "./" + strings.TrimPrefix(file.Path, layer.Dir+"/"), Origin: origin}})
}

// chores are the arguments with which no task starts.
var chores = strings.Fields("auth config plugin skill mcp doctor history hook update version --update --version -V --help -h")

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Names: []string{"cline"},
		NeverAsks: func(given []string) bool {
			return !slices.ContainsFunc(given, func(name string) bool { return name == "--auto-approve" || slices.Contains(chores, name) })
		},
		Flags: map[string]agentconfig.Flag{
			// To leave the flag out is no remedy, since the default approves everything too.
			"--yolo -y": {Read: func(layer agentconfig.Layer, option agentconfig.Option) {
				layer.Guard(fact.Approvals, false, option.WithFix(remedy.RemoveFlagAndUse.With("--auto-approve false")))
			}},
			"--auto-approve": agentconfig.Sets(agentconfig.Switch{
				Key: "--auto-approve", Weak: "true", Guard: fact.Approvals, OnlyWeak: true, Fix: remedy.Use.With("--auto-approve false"),
			}),
			"--key -k": agentconfig.TakesSecret(),
		},
	})
}
