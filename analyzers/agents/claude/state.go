package claude

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/logins"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// State reads the login, servers, approvals and trusted folders that the program records for a user.
var State = analyzers.Format{Name: "claude-state", Paths: []string{".claude.json"}, Analyze: analyzeState}

func analyzeState(ctx *analyzers.Context, file *analyzers.File) {
	dir := file.Path
	if ctx.IsHome(file.Dir()) {
		dir = file.Dir()
	}
	layer := Layer(ctx, ctx.Agent(knowledge.ClaudeCode, dir, fact.ScopeUser, file.Whole()), ".")
	root := ctx.Parse(file, doc.JSON).Root()
	if ctx.IsHome(file.Dir()) {
		logins.AmongSettings(ctx, file, "Claude Code login", root.Get("primaryApiKey").Text())
	}
	mcp.Claude.Read(layer, root.Get("mcpServers"))
	for _, project := range root.Get("projects").Members() {
		mcp.Claude.Read(layer, project.Get("mcpServers"))
		layer.Inert("Claude Code "+current+" does not take rules from this file", func() { AllowTools(layer, project.Get("allowedTools")) })
		if trusted := project.Get("hasTrustDialogAccepted"); trusted.True() && agentconfig.HoldsEveryProject(layer.Path(project.Key)) {
			layer.Loophole("hasTrustDialogAccepted", trusted.Origin().WithFix(remedy.TrustEachProject), hole.TrustedParentFolder.With(project.Key))
		}
	}
}
