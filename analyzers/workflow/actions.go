package workflow

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// An agentAction is a published action with the agent that it runs.
type agentAction struct {
	agentconfig.Action
	agent fact.AgentName
}

// agentActions holds the actions by each of their names.
type agentActions map[string]*agentAction

func actionsOf(agents []agentconfig.Descriptor) agentActions {
	actions := agentActions{}
	for _, agent := range agents {
		for _, action := range agent.Actions {
			for _, name := range action.Names {
				actions[name] = &agentAction{Action: action, agent: agent.Name}
			}
		}
	}
	return actions
}

// named returns the action that a `uses` names, whatever its case and ref, or nil.
func (a agentActions) named(uses string) *agentAction {
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(uses)), "@")
	if owner, name, _ := strings.Cut(strings.TrimPrefix(name, "https://github.com/"), "/"); owner != "." {
		return a[name]
	}
	return nil
}
