// Package knowledge holds tables of what is known about the world outside a
// target: agents, paths, hosts, variables and commands.
package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// The agents that shared readers have to tell apart.
const (
	ClaudeCode fact.AgentName = "claude"
	Codex      fact.AgentName = "codex"
	Gemini     fact.AgentName = "gemini"
	Copilot    fact.AgentName = "copilot"
	OpenCode   fact.AgentName = "opencode"
	Kilo       fact.AgentName = "kilo"
	Qwen       fact.AgentName = "qwen"
	Kiro       fact.AgentName = "kiro"
	Aider      fact.AgentName = "aider"
	Droid      fact.AgentName = "droid"
	// AnyAgent owns files that many agents read, such as AGENTS.md.
	AnyAgent fact.AgentName = "any"
)

var (
	// Agents lists the known agents.
	Agents []Agent
	// AgentSigns holds the signs of them all.
	AgentSigns Signs
	// byProgram is asked about nearly every name and string of a program.
	byProgram = map[string]fact.AgentName{}
	// programNames lists those of agents and sandboxes, between spaces.
	programNames = Sandboxes
)

// Introduce makes an agent known to every table. It is for the start of the program, before any is read.
func Introduce(agent Agent) {
	Agents = append(Agents, agent)
	for _, program := range agent.Programs {
		byProgram[program], programNames = cmp.Or(byProgram[program], agent.Name), programNames+" "+program
	}
	AgentSigns.add(agent.Signs)
	agentEnvironment.add(agent.Environment)
	for _, store := range agent.Stores {
		store.Purpose = fact.ModelInference
		CredentialStores = append(CredentialStores, store)
	}
	if policyPaths = append(policyPaths, agent.ManagedDirs...); agent.UserSettings != "" {
		policyPaths = append(policyPaths, agent.UserSettings)
	}
}

// OfAgents joins one list of every agent.
func OfAgents[T any](list func(Agent) []T) (all []T) {
	for _, agent := range Agents {
		all = append(all, list(agent)...)
	}
	return all
}

// UserSettings returns the files in a home that decide what an agent's sandbox allows.
func UserSettings() (files []fact.Path) {
	for _, agent := range Agents {
		if agent.UserSettings != "" {
			files = append(files, fact.Home+"/"+fact.Path(agent.UserSettings))
		}
	}
	return files
}

// AgentTitle returns an agent's product name.
func AgentTitle(name fact.AgentName) string {
	if i := slices.IndexFunc(Agents, func(agent Agent) bool { return agent.Name == name }); i >= 0 {
		return Agents[i].Title
	}
	return string(name)
}

// AgentOfProgram returns the agent that an executable's base name shows.
func AgentOfProgram(program string) (fact.AgentName, bool) {
	name, found := byProgram[program]
	return name, found
}

// AgentOfPackage returns the agent that a package, named without its version, installs.
func AgentOfPackage(name string) (fact.AgentName, bool) {
	return AgentWhere(func(agent Agent) bool { return slices.Contains(agent.Packages, name) })
}

// AgentOfVariable returns the agent that reads a variable.
func AgentOfVariable(name string) (fact.AgentName, bool) {
	if !has.AnyPrefix(name, agentEnvironment.Prefixes...) {
		return "", false
	}
	return AgentWhere(func(agent Agent) bool { return has.AnyPrefix(name, agent.Environment.Prefixes...) })
}

// AgentOfName returns the agent that a workload's or image's name shows. The bare word "agent" shows none.
func AgentOfName(name string) (fact.AgentName, bool) {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	joined := "-" + strings.Join(parts, "-") + "-"
	return AgentWhere(func(agent Agent) bool {
		return slices.ContainsFunc(agent.Marks, func(mark string) bool { return strings.Contains(joined, "-"+mark+"-") })
	})
}

// AgentWhere returns the first agent of which something holds.
func AgentWhere(shows func(Agent) bool) (fact.AgentName, bool) {
	if i := slices.IndexFunc(Agents, shows); i >= 0 {
		return Agents[i].Name, true
	}
	return "", false
}

// HoldsAgentSettings reports whether a directory is, or lies in, one where an agent looks for settings.
func HoldsAgentSettings(dir string) bool {
	isAbove := func(settings string) bool { return strings.Contains("/"+strings.ToLower(dir)+"/", "/"+settings+"/") }
	_, holds := AgentWhere(func(agent Agent) bool {
		return slices.ContainsFunc(agent.Homes, isAbove) || slices.ContainsFunc(agent.ProjectDirs, isAbove)
	})
	return holds
}

// ProgramOf returns the usual name of an agent's executable, or "".
func ProgramOf(name fact.AgentName) string {
	for _, agent := range Agents {
		if agent.Name == name && len(agent.Programs) > 0 {
			return agent.Programs[0]
		}
	}
	return ""
}
