package instructions

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/claude"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const inlineTrigger = "inline shell command"

// otherHooks takes the command keys of VS Code and Copilot, and any event.
var otherHooks = hooks.Dialect{Commands: "command bash powershell windows linux osx"}

func readSkill(layer agentconfig.Layer, text *page) {
	front := text.frontMatter(layer.Subject, "allowed-tools", "allowedTools", "hooks", "mcpServers")
	listSkill(layer.Ctx, text.Path, front)
	if tools := front.Get("allowedTools"); tools != nil && strings.Contains("/"+text.Path, "/.qwen/") {
		layer.When("the skill is in use", func() {
			layer.Ctx.EmbedNode("qwen-settings", layer.Subject, &doc.Node{Kind: doc.Map, At: tools.KeyAt, Children: []*doc.Node{tools}})
		})
	}
	for _, approval := range layer.Subject.Collect(func() { claude.AllowTools(layer, front.Get("allowed-tools")) }) {
		approval.Source().Condition = "the skill or command is in use"
		approval.Source().Fix = remedy.ListExactGrants.With("allowed-tools")
	}
	claude.Hooks(layer, front.Get("hooks"))
	mcp.Claude.Read(layer, front.Get("mcpServers"))
	readInlineShell(layer, text)
}

// listSkill names a skill as it names itself, or else by its directory, and a command as it is called.
func listSkill(ctx *analyzers.Context, file string, front *doc.Node) {
	name := "/" + strings.TrimSuffix(path.Base(file), path.Ext(file))
	if strings.EqualFold(name, "/skill") {
		name = cmp.Or(front.Get("name").Text(), path.Base(path.Dir(file)))
	}
	version := cmp.Or(front.Get("version").Text(), front.Get("metadata", "version").Text())
	ctx.List(fact.Component{Origin: fact.StatedAt(fact.Position{Path: file}), Kind: fact.SkillComponent, Name: strings.TrimSuffix(name, ".prompt"), Version: version})
}

func readInlineShell(layer agentconfig.Layer, text *page) {
	for offset, command := range text.inlineCommands() {
		at := text.At(offset)
		if !layer.Ctx.Afford(at, 0) {
			return
		}
		if strings.TrimSpace(command) != "" {
			layer.Runs().Script(inlineTrigger, fact.StatedAt(at), text.Embed(command, at))
		}
	}
}

// inlineCommands yields what runs as the text is loaded, with its offset. The
// agent does not parse Markdown to find it, so a command inside a code block runs too.
func (p *page) inlineCommands() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, block := range p.fences {
			if block.info == "!" && !yield(block.start, p.Text[block.start:block.end]) {
				return
			}
		}
		for offset := p.body; ; {
			mark := strings.Index(p.Text[offset:], "!`")
			if mark < 0 {
				return
			}
			mark += offset
			offset = mark + len("!`")
			if length := strings.IndexByte(p.Text[offset:], '`'); length > 0 && startsWord(p.Text, mark) {
				if !yield(offset, p.Text[offset:offset+length]) {
					return
				}
				offset += length + 1
			}
		}
	}
}

func startsWord(text string, offset int) bool {
	return offset == 0 || strings.IndexByte(" \t\n", text[offset-1]) >= 0
}

func readSubagent(layer agentconfig.Layer, text *page, agent fact.AgentName) {
	front := text.frontMatter(layer.Subject, slices.Concat(structuredKeys, []string{"permissionMode", "approvalMode"})...)
	switch agent {
	case knowledge.ClaudeCode:
		reason := ""
		if _, inPlugin := layer.Variables["CLAUDE_PLUGIN_ROOT"]; inPlugin && !strings.Contains("/"+text.Path, "/.claude/") {
			reason = "Claude Code 2.1.240 ignores it in a plugin's subagent"
		}
		layer.Inert(reason, func() { claude.Subagent(layer, front) })
	case knowledge.OpenCode, knowledge.Kilo:
		layer.Ctx.EmbedNode(fact.Format(agent+"-config"), layer.Subject, front)
	case knowledge.Qwen:
		if mode := front.Get("approvalMode"); !mode.Present() {
			claude.Mode(layer, front.Get("permissionMode").Text(), front.Get("permissionMode").Origin().WithFix(remedy.AskAsParent.With("permissionMode")))
		} else if mode.Text() == "yolo" {
			layer.Guard(fact.Approvals, false, mode.Origin().WithFix(remedy.AskAsParent.With(mode.Key)))
		}
		fallthrough
	default:
		layer.References |= agentconfig.Editor | agentconfig.Unbraced
		otherHooks.Read(layer, front.Get("hooks"))
		for _, key := range []string{"mcpServers", "mcp-servers", "mcp_servers"} {
			mcp.Dialect{URL: "url httpUrl http_url", Trust: "trust"}.Read(layer, front.Get(key))
		}
	}
}
