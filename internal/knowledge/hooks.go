package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// obeyedEntries are the entries of an agent's home from which it takes hooks, servers or permissions.
var obeyedEntries = words(`settings settings*.json config.toml *config.json config.yaml opencode.json* mcp*.json permission*
	hooks hooks.json plugin plugins extensions skills agents commands rules policies *.sh`)

// ObeyedOnHost returns the title of the agent that, run on the host, takes commands from a host path or from files in it.
func ObeyedOnHost(p fact.Path) (string, bool) {
	inHome, isInHome := InHome(p)
	name, isObeyed := AgentWhere(func(agent Agent) bool {
		mover := agent.Environment.Mover
		if rest, isMoved := strings.CutPrefix(string(p)+"/", "${"+mover.Variable+"}/"); isMoved {
			return agent.obeys(path.Join(mover.Home, rest))
		}
		return isInHome && agent.obeys(inHome)
	})
	return AgentTitle(name), isObeyed
}

func (a Agent) obeys(inHome string) bool {
	return a.Name != AnyAgent && slices.Contains(a.HomeFiles, inHome) || slices.ContainsFunc(a.Homes, func(home string) bool {
		rest, isBelow := strings.CutPrefix(inHome+"/", home+"/")
		entry, _, _ := strings.Cut(rest, "/")
		// Data directories hold logins and sessions, and no settings.
		return isBelow && !strings.HasPrefix(home, ".local/") && (entry == "" || matchesAny(obeyedEntries, entry))
	})
}
