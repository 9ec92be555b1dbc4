package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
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
		Origin: fact.StatedAt(j.node.Position()), Kind: fact.NotUnderstood, Minor: true,
		Reason: "Copilot's cloud agent works on this job's machine. Its firewall and secrets are in the repository's settings, which were not read.",
	}
	problem.Fix = "Review the firewall and the `copilot` environment in the repository's settings."
	if runner := j.node.Get("runs-on"); slices.Contains(runner.Texts(), "self-hosted") {
		problem.Origin, problem.Minor = runner.Origin().WithFix("Review what the runner can reach, and use it for one job only."), false
		problem.Reason = "Copilot's cloud agent works on a self-hosted runner, of whose network and credentials nothing is known."
	}
	j.subject.Add(&fact.AgentUse{Origin: fact.StatedAt(j.node.Position()), Agent: knowledge.Copilot}, problem)
}
