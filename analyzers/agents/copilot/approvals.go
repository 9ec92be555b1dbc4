package copilot

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var approvalKeys = []string{`"tool_approvals"`, `"allowed_directories"`}

func holdsSavedApprovals(text string) bool {
	return has.Any(text, approvalKeys...) && agentconfig.Glance(text).Get("locations").Is(doc.Map)
}

// readSavedApprovals reads the locations of permissions-config.json.
func readSavedApprovals(layer agentconfig.Layer, locations *doc.Node) {
	for _, location := range locations.Members() {
		layer.Grants().Opens(location.Get("allowed_directories"), fact.Write)
		for _, approval := range location.Get("tool_approvals").Items() {
			readApproval(layer, approval)
		}
	}
}

func readApproval(layer agentconfig.Layer, approval *doc.Node) {
	switch kind := approval.Get("kind").Text(); kind {
	case "commands":
		for _, command := range approval.Get("commandIdentifiers").Items() {
			readShellRule(layer, fact.Allow, command.Text(), command.Text(), command.Origin())
		}
	case "mcp":
		layer.Grants().Tool(fact.Allow, approval.Get("serverName").Text(), approval.Get("toolName").Text(), approval.Origin())
	case "extension-management", "extension-permission-access":
		layer.Loophole(kind, approval.Origin().WithFix(remedy.RemoveApproval),
			hole.ExtensionsManagedUnasked)
	case "extension-env-access":
		for _, name := range approval.Get("environmentVariables").Items() {
			layer.Values().Inherit(name.Text(), name.Origin().WithFix(remedy.RemoveApproval), "extension "+agentconfig.ShortName(approval.Get("extensionName").Text()))
		}
	case "read", "write", "memory", "mcp-sampling", "custom-tool", "workflow":
		// None of these reaches past the allowed directories.
	default:
		layer.Subject.Add(&fact.Problem{
			Origin: approval.Origin(), Kind: fact.NotUnderstood, Reason: flaw.UnknownApprovalKind.With(kind),
		})
	}
}
