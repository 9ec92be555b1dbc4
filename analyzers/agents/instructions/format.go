// Package instructions reads the text that steers an agent: memory files,
// rules, skills, commands and subagents. It states what they approve, run,
// import and hide, and makes no guesses about visible prose.
package instructions

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/claude"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const formatName fact.Format = "instructions"

// Format reads every agent's instruction files.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: formatName, Paths: globsOf(kinds()), Candidates: globsOf(pluginKinds), Sniff: hasAgentFrontMatter, Analyze: analyze,
	}
}

// hasAgentFrontMatter tells a command or subagent from a page of documentation in a directory of the same name.
func hasAgentFrontMatter(text string) bool {
	front := text[:frontMatterEnd(text)]
	for _, key := range []string{"allowed-tools", "argument-hint", "permissionMode", "mcpServers", "tools", "hooks"} {
		if strings.Contains(front, "\n"+key+":") {
			return strings.Contains(front, "\ndescription:") || strings.Contains(key, "-")
		}
	}
	return false
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	its, known := kindIn(kinds(), file.Path)
	if !known {
		its, _ = kindIn(pluginKinds, file.Path)
	}
	read(ctx, file, its)
}

// ReadPluginFile reads a command or subagent of a plugin, unless it is read by itself.
func ReadPluginFile(ctx *analyzers.Context, name string, isCommand bool) {
	if len(ctx.Sources.Recognise(name)) > 0 {
		return
	}
	its := kind{agent: knowledge.ClaudeCode, Instructions: knowledge.Instructions{Role: knowledge.Subagent}}
	if isCommand {
		its.Role = knowledge.Skill
	}
	if file := ctx.Sources.Optional(name, formatName); file != nil {
		read(ctx, file, its)
	}
}

// ReadMemoryFile reads a file that settings name as an agent's memory, unless it is read by itself.
func ReadMemoryFile(ctx *analyzers.Context, name string, agent fact.AgentName) {
	if len(ctx.Sources.Recognise(name)) > 0 || ctx.IsDir(name) {
		return
	}
	if file := ctx.Sources.Optional(name, formatName); file != nil && ctx.Afford(file.Start(), len(file.Text)) {
		read(ctx, file, kind{agent: cmp.Or(agent, knowledge.AnyAgent), Instructions: knowledge.Instructions{Role: knowledge.Memory}})
	}
}

func read(ctx *analyzers.Context, file *analyzers.File, its kind) {
	withSubject(ctx, file, its, func(layer agentconfig.Layer) {
		text := newPage(file.Source)
		stateHidden(layer, text)
		listAgent(ctx, file, its)
		if its.Role != knowledge.Memory {
			stateSampleSecrets(ctx, text)
		}
		if its.FrontMatter != "" {
			ctx.EmbedNode(its.FrontMatter, layer.Subject, text.frontMatter(layer.Subject, structuredKeys...))
		}
		switch its.Role {
		case knowledge.Skill:
			readSkill(layer, text)
			followImports(layer, text, layer.Dir)
		case knowledge.Subagent:
			readSubagent(layer, text, its.agent)
		case knowledge.Memory:
			followImports(layer, text, file.Dir())
		case knowledge.Modes:
			readModes(layer, file)
		case knowledge.Prose:
		}
	})
}

// listAgent counts instructions as a sign of the one agent that reads them. The pages of a skill would add nothing.
func listAgent(ctx *analyzers.Context, file *analyzers.File, its kind) {
	if its.agent != knowledge.AnyAgent && (its.Role == knowledge.Memory || its.Role == knowledge.Prose && !strings.Contains(file.Path, "/skills/")) {
		ctx.List(fact.Component{Origin: fact.StatedAt(file.Whole()), Kind: fact.AgentComponent, Name: string(its.agent)})
	}
}

// withSubject declares an agent only if the file has something to say about one, which most have not.
func withSubject(ctx *analyzers.Context, file *analyzers.File, its kind, read func(agentconfig.Layer)) {
	project := projectOf(file.Path)
	dir, scope := project, ctx.ScopeOf(project)
	if its.Role == knowledge.Subagent {
		dir = file.Path // its mode and servers are its own, not the project's
	}
	if ctx.Place == analyzers.Filesystem && project == "." {
		scope = ctx.ScopeOf(file.Dir())
	}
	draft := ctx.Aside().Agent(its.agent, dir, scope, file.Whole())
	if its.Role == knowledge.Subagent {
		draft.Label += " subagent " + strings.TrimSuffix(path.Base(file.Path), ".md")
	}
	layer := claude.Layer(ctx, draft, project)
	layer.Variables["CLAUDE_SKILL_DIR"] = string(fact.HostPath(".", file.Dir()))
	if root, found := pluginRoot(ctx, file.Dir(), its.Role); found {
		layer.Variables["CLAUDE_PLUGIN_ROOT"] = string(fact.HostPath(".", root))
	}
	read(layer)
	if len(draft.Facts) > 0 {
		ctx.Declare(*draft)
	}
}

// maxPluginDepth is how far below its plugin's root a file is looked for.
const maxPluginDepth = 4

func pluginRoot(ctx *analyzers.Context, dir string, of knowledge.InstructionRole) (string, bool) {
	for depth := 0; depth < maxPluginDepth && (of == knowledge.Skill || of == knowledge.Subagent); depth++ {
		if ctx.IsDir(path.Join(dir, ".claude-plugin")) {
			return dir, true
		}
		dir = path.Dir(dir)
	}
	return "", false
}
