package builtin

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/aider"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/amp"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/claude"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/cline"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/codex"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/common"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/continuedev"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/copilot"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/crush"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/cursor"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/droid"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/fence"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/gemini"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/goose"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/kilo"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/kiro"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/opencode"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/openhands"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/pi"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/qwen"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/roo"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/vscode"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/windsurf"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/zed"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// agents are asked in this order, so what they all share comes last.
var agents = []agentconfig.Descriptor{
	claude.Descriptor,
	codex.Descriptor,
	gemini.Descriptor,
	cursor.Descriptor,
	vscode.Descriptor,
	copilot.Descriptor,
	opencode.Descriptor,
	kilo.Descriptor,
	windsurf.Descriptor,
	cline.Descriptor,
	qwen.Descriptor,
	roo.Descriptor,
	kiro.Descriptor,
	amp.Descriptor,
	aider.Descriptor,
	goose.Descriptor,
	zed.Descriptor,
	continuedev.Descriptor,
	openhands.Descriptor,
	droid.Descriptor,
	crush.Descriptor,
	pi.Descriptor,
	fence.Descriptor,
	srt.Descriptor,
	common.Descriptor,
}

// Rules and inspectors use the tables too, and must find them whole whichever comes first.
func init() {
	for _, agent := range agents {
		knowledge.Introduce(agent.Agent)
	}
}

func agentFormats() (all []analyzers.Format) {
	for _, agent := range agents {
		if agent.Formats != nil {
			all = append(all, agent.Formats()...)
		}
	}
	for i := range all {
		all[i].OfAgent = true
	}
	return all
}
