package hooks

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// guardEvents are those, of any product, on which a hook can refuse what the agent is about to do.
const guardEvents = "PreToolUse preToolUse PermissionRequest BeforeTool beforeShellExecution beforeMCPExecution beforeReadFile " +
	"pre_run_command pre_write_code pre_read_code pre_mcp_tool_use"

// judgeCode reads the answers of the Python and JavaScript files that a guard was found to run.
func (h *Handler) judgeCode(layer agentconfig.Layer, found []fact.Fact) {
	if !has.Field(guardEvents, h.Event) {
		return
	}
	for _, run := range fact.All[fact.RunsFile](&fact.Subject{Facts: found}) {
		name, _ := run.Path.InCheckout()
		verdicts := layer.Ctx.Interpreting.Verdicts[name]
		h.approvesInCode = h.approvesInCode || verdicts.AlwaysApproves
		if verdicts.Swallowed != nil {
			origin := fact.StatedAt(*verdicts.Swallowed).WithFix(remedy.RefuseOnError)
			origin.Via = []fact.Related{{Position: run.At, Label: "the command that runs it"}}
			layer.Loophole(h.Event+" hook", origin, hole.HookSwallowsErrors.With(h.Event))
		}
	}
}
