package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An AgentCommand is an executable that starts a coding agent.
type AgentCommand struct {
	// Names are those of the executable, and of the packages that npx or uvx run in its place.
	Names []string
	// Starts are first arguments that put it to work. A name that other products share needs one.
	Starts   []string
	IsShared bool
	// IsUnread says that no analyzer reads its flags.
	IsUnread bool
}

// otherCommands start the agents that have no descriptor, or whose flags are not read.
var otherCommands = []AgentCommand{
	// Docker Sandboxes runs nothing but agents.
	{Names: words("sbx"), IsShared: true, Starts: words("run create")},

	{Names: words("claude-code-acp claude-agent-acp codex-acp @zed-industries/claude-code-acp @zed-industries/codex-acp"), IsUnread: true},
	{Names: words("openhands.core.main"), IsUnread: true},
	{Names: words("auggie @augmentcode/auggie"), IsUnread: true},
	{Names: words("sweagent mini-swe-agent trae-cli"), IsUnread: true, Starts: words("run run-batch")},
	{Names: words("codebuddy qodercli iflow junie plandex gptme codebuff"), IsUnread: true, Starts: words("tell")},
	{Names: words("q qchat"), IsUnread: true, IsShared: true, Starts: words("chat")},
	{Names: words("kimi"), IsUnread: true, IsShared: true, Starts: words("--yolo --print --prompt -p")},
	{Names: words("vibe"), IsUnread: true, IsShared: true, Starts: words("--prompt -p --auto-approve")},
	{Names: words("rovodev"), IsUnread: true, IsShared: true, Starts: words("run serve")},
}

// AgentCommands returns every agent's command under each of its names.
func AgentCommands() map[string]AgentCommand {
	commands := map[string]AgentCommand{}
	for _, agent := range Agents {
		names := slices.Concat(agent.Programs, agent.Packages)
		for _, name := range names {
			commands[name] = AgentCommand{Names: names, Starts: agent.Starts}
		}
		for _, name := range agent.SharedPrograms {
			if len(agent.Starts) > 0 {
				commands[name] = AgentCommand{Names: agent.SharedPrograms, Starts: agent.Starts, IsShared: true}
			}
		}
	}
	for _, command := range otherCommands {
		for _, name := range command.Names {
			commands[name] = command
		}
	}
	return commands
}

// UnreadAgentSettings are globs for the end of a path, of settings that no analyzer reads.
var UnreadAgentSettings = words(`.kilocode/config.json .kilocode/cli/config.json
		amazonq/mcp.json amazonq/default.json amazonq/cli-agents/*.json .amazonq/mcp.json .amazonq/default.json .amazonq/cli-agents/*.json .amazonq/agents/*.json
		.augment/settings.json .augment/settings.local.json .openhands/config.toml .openhands/settings.json
		.openhands/setup.sh .junie/mcp/mcp.json .junie/allowlist.json .trae/mcp.json trae_config.yaml
		.vibe/config.toml .kimi/config.toml .iflow/settings.json .codebuddy/settings.json .qoder/settings.json .rovodev/config.yml .devin/config.json
		sbxenv.yaml sbxenv.yml .sbxenv.yaml .sbxenv.yml`)

var placeNames = words("agent sandbox worker runner box dev devcontainer cli yolo container docker")

// NamesAgentProduct reports whether the name of an image, a chart or an action is an agent's, and not merely a model's.
func NamesAgentProduct(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	joined := "-" + strings.Join(parts, "-") + "-"
	return strings.EqualFold(name, "claude") ||
		slices.ContainsFunc(AgentSigns.Names, func(product string) bool { return strings.Contains(joined, "-"+product+"-") }) ||
		slices.Contains(parts, "claude") && slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(placeNames, part) })
}

// IsMakersOtherImage reports whether an image shows an agent only by the account that publishes it, and is called something else itself.
func IsMakersOtherImage(reference string) bool {
	parts := strings.Split(reference, "/")
	if len(parts) != 3 {
		return false
	}
	name := parts[2][:strings.IndexAny(parts[2]+":", ":@")]
	_, isMakers := AgentOfName(parts[1])
	_, isNamed := AgentOfName(parts[2])
	isPlace := slices.ContainsFunc(strings.Split(name, "-"), func(part string) bool { return slices.Contains(placeNames, part) })
	return isMakers && !strings.Contains(parts[1], "-") && !isNamed && !isPlace && !strings.HasSuffix(name, "runtime")
}

// IsDependency reports whether a file of a repository lies among another project's.
func IsDependency(name string) bool {
	return has.Any("/"+name, "/vendor/", "/node_modules/", "/.venv/", "/.yarn/", "/.terraform/")
}

// IsTest reports whether a file is named or placed as a test or its data is.
func IsTest(name string) bool {
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	return firstOf(name, testDirs) != "" || has.Any("/"+name, "/spec/", "/__mocks__/") || stem == "tests" || has.AnyPrefix(stem, "test_", "conftest") ||
		has.AnySuffix(stem, "_test", "_tests", ".test", ".tftest", ".spec", ".stories", "_spec", "Test", "Tests") || path.Ext(base) == ".bats"
}

// IsUnreadAgentSettings reports whether a path is that of an agent's settings which no analyzer reads.
func IsUnreadAgentSettings(name string) bool {
	dir, base := path.Split("/" + strings.ToLower(name))
	return slices.ContainsFunc(UnreadAgentSettings, func(glob string) bool {
		if above, extension, isGlob := strings.Cut(glob, "*"); isGlob {
			return strings.HasSuffix(base, extension) && strings.HasSuffix(dir, "/"+above)
		}
		return strings.HasSuffix(base, path.Base(glob)) && strings.HasSuffix(dir+base, "/"+glob)
	})
}
