package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// copilotSetup is the name of both the file and the job that prepare the machine of Copilot's cloud agent.
const copilotSetup = "copilot-setup-steps"

func (j *job) preparesCopilot() bool {
	return j.node.Key == copilotSetup && strings.HasPrefix(path.Base(j.node.At.Path), copilotSetup+".")
}

// readCopilotSetup states that the agent goes on to work where the job's steps ran.
func (j *job) readCopilotSetup() {
	problem := &fact.Problem{
		Origin: fact.StatedAt(j.node.Position()), Kind: fact.NotUnderstood, Peripheral: true,
		Reason: flaw.UnreadCopilotSettings,
	}
	problem.Fix = remedy.ReviewCopilotSettings
	if runner := j.node.Get("runs-on"); slices.Contains(runner.Texts(), "self-hosted") {
		problem.Origin, problem.Peripheral = runner.Origin().WithFix(remedy.ReviewRunner), false
		problem.Reason = flaw.CopilotOnOwnRunner
	}
	j.subject.Add(&fact.AgentUse{Origin: fact.StatedAt(j.node.Position()), Agent: knowledge.Copilot}, problem)
}
