package command

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// MentionsAgent reports cheaply whether a text has the name of an agent's program or package at the end of a word, or a flag that only it has.
func MentionsAgent(text string) bool {
	mentions := func(name string) bool { return MentionsWord(text, name) }
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return slices.ContainsFunc(agent.Programs, mentions) || slices.ContainsFunc(agent.Packages, mentions)
	}) || mentionsSharedName(text) || has.Any(text, knowledge.AgentSigns.Flags...) || mentionsRealAgent(text)
}

func mentionsSharedName(text string) bool {
	for program, agent := range sharedNames() {
		if program == string(agent) && MentionsWord(text, program) || program != string(agent) && mentionsWithFlag(text, program) {
			return true
		}
	}
	return false
}

// mentionsWithFlag is for a name as common as "agent": it counts only as a whole word with a flag after it.
func mentionsWithFlag(text, name string) bool {
	if !strings.Contains(text, name+" ") {
		return false
	}
	for line := range strings.Lines(text) {
		before, after, _ := strings.Cut(line, name+" ")
		if (strings.Contains(" "+after, " -") || strings.HasSuffix(after, "\\\n")) && !strings.HasSuffix(before, "-") && MentionsWord(line, name) {
			return true
		}
	}
	return false
}

// MentionsWord reports whether a text has a name where a command may stand, and not as part of a longer name or a directory.
func MentionsWord(text, name string) bool {
	for start := 0; ; {
		found := strings.Index(text[start:], name)
		if found < 0 {
			return false
		}
		found += start
		start = found + len(name)
		begins := found == 0 || strings.IndexByte(" \t\n\"'`(=/;&|-@", text[found-1]) >= 0
		if begins && (start == len(text) || strings.IndexByte(" \t\n\"'`)}@;\\", text[start]) >= 0) {
			return true
		}
	}
}

// MentionsLauncher reports cheaply whether a text may start a container.
func MentionsLauncher(text string) bool {
	return MentionsWord(text, "bwrap") || mentionsSandbox(text) || (MentionsWord(text, "run") || MentionsWord(text, "create")) &&
		has.Any(text, "docker", "podman", "nerdctl", "DOCKER", "PODMAN", "ENGINE", "CONTAINER_", "RUNTIME", "--rm", "--privileged")
}

// MentionsAgentFiles reports cheaply whether a text may write an agent's settings, or copy its home.
func MentionsAgentFiles(text string) bool {
	return has.Any(text, "cp ", "rsync ", "tar ") && mentionsAgentHome(text) || MentionsSettings(text)
}

func mentionsAgentHome(text string) bool {
	for _, home := range []string{"~/", "HOME/", "HOME}/", `HOME"/`} {
		for _, rest, found := strings.Cut(text, home); found; _, rest, found = strings.Cut(rest, home) {
			if _, isAgents := knowledge.AgentWhere(func(agent knowledge.Agent) bool { return has.AnyPrefix(rest, agent.Homes...) }); isAgents {
				return true
			}
		}
	}
	return false
}

// MentionsSettings reports cheaply whether a text may write an agent's settings.
func MentionsSettings(text string) bool {
	return has.Any(text, ">", "tee ") && (has.Any(text, knowledge.AgentSigns.Settings...) || has.Any(text, knowledge.AgentSigns.Keys...))
}
