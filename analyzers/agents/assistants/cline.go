package assistants

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Roo Code began as a fork of Cline, and kept the shape of its server list.
// Roo's entries follow its documentation of May 2025; Cline's are not confirmed by its maker.
var (
	cline = agentconfig.Product{
		Agent: knowledge.Cline, Dirs: []string{".clinerules"}, UserPaths: []string{"cline_mcp_settings.json"}, References: agentconfig.Editor,
		InEditor: "Cline's auto-approval",
	}
	roo = agentconfig.Product{
		Agent: knowledge.Roo, Dirs: []string{".roo"}, UserPaths: []string{"mcp_settings.json"}, References: agentconfig.Editor,
		InEditor: "Roo Code's auto-approval",
	}

	approvingServers = mcp.Dialect{Disabled: "disabled", Approved: "alwaysAllow autoApprove"}
)

func clineFormats() []analyzers.Format {
	events := strings.Fields("TaskStart TaskResume TaskCancel TaskComplete PreToolUse PostToolUse UserPromptSubmit PreCompact")
	return []analyzers.Format{
		cline.Format(agentconfig.Settings{Name: "cline-mcp", Paths: []string{"cline_mcp_settings.json"}, Syntax: doc.JSONC, Read: approvingServers.ReadFile}),
		{Name: "cline-hook", Paths: agentconfig.Under([]string{".clinerules/hooks"}, events...), Analyze: analyzeClineHook},
		roo.Format(agentconfig.Settings{
			Name: "roo-mcp", Paths: []string{".roo/mcp.json", "rooveterinaryinc.roo-cline/settings/mcp_settings.json"}, Syntax: doc.JSONC, Read: approvingServers.ReadFile,
		}),
	}
}

// analyzeClineHook reads an executable that is named for its event.
func analyzeClineHook(ctx *analyzers.Context, file *analyzers.File) {
	event := path.Base(file.Path)
	origin := fact.StatedAt(file.Start())
	cline.Open(ctx, file).RunWords(event+" hook", origin, []shell.Word{{Text: "./.clinerules/hooks/" + event, Origin: origin}})
}

func clineProgram() analyzers.Program {
	return cline.Program(agentconfig.CommandLine{
		Names: []string{"cline"}, Flags: map[string]agentconfig.Flag{"--yolo -y": agentconfig.TurnsOff(fact.Approvals)},
	})
}
