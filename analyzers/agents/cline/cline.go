package cline

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Nothing here is confirmed by its maker.
var product = agentconfig.Product{
	Agent: agentName, Dirs: []string{".clinerules"}, UserPaths: []string{"cline_mcp_settings.json"}, References: agentconfig.Editor,
	InEditor: "Cline's auto-approval",
}

func formats() []analyzers.Format {
	events := strings.Fields("TaskStart TaskResume TaskCancel TaskComplete PreToolUse PostToolUse UserPromptSubmit PreCompact")
	return []analyzers.Format{
		product.Format(agentconfig.Settings{Name: "cline-mcp", Paths: []string{"cline_mcp_settings.json"}, Syntax: doc.JSONC, Read: mcp.Approving.ReadFile}),
		{Name: "cline-hook", Paths: agentconfig.Under([]string{".clinerules/hooks"}, events...), Analyze: analyzeHook},
	}
}

// analyzeHook reads an executable that is named for its event.
func analyzeHook(ctx *analyzers.Context, file *analyzers.File) {
	event := path.Base(file.Path)
	origin := fact.StatedAt(file.Start())
	product.Open(ctx, file).Runs().Program(event+" hook", origin, []shell.Word{{Text: "./.clinerules/hooks/" + event, Origin: origin}})
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Names: []string{"cline"}, Flags: map[string]agentconfig.Flag{"--yolo -y": agentconfig.TurnsOff(fact.Approvals)},
	})
}
