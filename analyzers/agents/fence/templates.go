package fence

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A template is what one of the built-in sets of settings opens, and the files that it hides. Its other denials earn no credit.
type template struct {
	base                              string
	opensLoopback, hidesHome          bool
	hosts, writable, readable, hidden string
}

// templates are those of 0.1.66. A wildcard stands for the two hosts of Go's modules.
var templates = map[string]template{
	"code": {
		opensLoopback: true,
		hosts: `*.amazonaws.com *.ampcode.com *.anthropic.com *.cursor.sh *.factory.ai *.githubcopilot.com *.npmjs.org ampcode.com api.cohere.ai
			api.github.com api.githubcopilot.com api.minimax.io api.minimaxi.com api.mistral.ai api.morphllm.com api.openai.com api.opencode.ai
			api.together.xyz api.workos.com catwalk.charm.sh codeload.github.com crates.io data.charm.land files.pythonhosted.org formulae.brew.sh
			generativelanguage.googleapis.com github.com gitlab.com index.crates.io models.dev objects.githubusercontent.com opencode.ai openrouter.ai
			*.golang.org pypi.org raw.githubusercontent.com registry.yarnpkg.com release-assets.githubusercontent.com
			static.crates.io`,
		writable: `. /tmp ~/.amp ~/.bun ~/.cache ~/.cargo/.package-cache ~/.cargo/git ~/.cargo/registry ~/.claude ~/.claude* ~/.codex ~/.config ~/.copilot
			~/.cursor ~/.factory ~/.gemini ~/.kiro ~/.local/share ~/.local/state ~/.npm/_cacache ~/.npm/_npx ~/.opencode ~/.pi ~/.zcompdump*`,
		hidden: `~/.aws ~/.cargo/credentials ~/.cargo/credentials.toml ~/.config/gcloud ~/.docker ~/.git-credentials ~/.gnupg ~/.kube ~/.netrc ~/.pypirc
			~/.ssh/*.pem ~/.ssh/config ~/.ssh/id_*`,
	},
	"code-relaxed": {
		base:  "code",
		hosts: `*`,
	},
	"code-strict": {
		base:      "code",
		hidesHome: true,
		readable: `. ~/.amp ~/.cache ~/.claude ~/.claude.json ~/.codex ~/.config ~/.cursor ~/.factory ~/.gemini ~/.kiro ~/.local/share/amp
			~/.local/share/kiro-cli ~/.opencode ~/Library/Preferences`,
	},
	"disable-telemetry": {
		opensLoopback: true,
		hosts:         `*`,
		writable: `. /tmp ~/.bun ~/.cache ~/.cargo/.package-cache ~/.cargo/git ~/.cargo/registry ~/.claude ~/.claude* ~/.codex ~/.config ~/.local/share
			~/.npm/_cacache ~/.opencode ~/.zcompdump*`,
	},
	"git-readonly": {
		writable: `.`,
	},
	"hermes": {
		base: "code",
		hosts: `*.dingtalk.com *.dingtalkapps.com *.discord.com *.duckduckgo.com *.fal.ai *.matrix.org *.slack.com api.cerebras.ai api.deepgram.com
			api.deepseek.com api.elevenlabs.io api.exa.ai api.firecrawl.dev api.fireworks.ai api.groq.com api.honcho.dev api.huggingface.co api.mem0.ai
			api.replicate.com api.serper.dev api.supermemory.ai api.tavily.com api.telegram.org api.x.ai discord.com discordapp.com fal.run
			graph.facebook.com graph.whatsapp.com matrix.org open.feishu.cn open.larksuite.com qyapi.weixin.qq.com slack.com`,
		writable: `~/.hermes ~/hermes-workspace`,
	},
	"local-dev-server": {
		opensLoopback: true,
		writable:      `. /tmp`,
	},
}

// readTemplate states a template's settings as the vendor's defaults, and reports whether it is known.
func (s *settings) readTemplate(name string, chosen fact.Origin) bool {
	known, isKnown := templates[strings.TrimSuffix(name, ".json")]
	if !isKnown {
		s.Unknown(chosen, flaw.UnknownTemplate.With(name))
		return false
	}
	if known.base != "" {
		s.readTemplate(known.base, chosen)
	}
	origin := chosen.WithFix(remedy.ListInsteadOfTemplate.With(name))
	if known.hosts == "*" {
		s.openEgress(origin)
		known.hosts = ""
	}
	origin.State = fact.Defaulted
	for host := range strings.FieldsSeq(known.hosts) {
		s.Grants().Host(host, origin, fact.Allow, agentconfig.HostSyntax{})
	}
	for i, paths := range []string{known.writable, known.readable, known.hidden} {
		for written := range strings.FieldsSeq(paths) {
			s.Grants().Path(s.Path(written), origin, pathLists[i].effect, pathLists[i].access)
		}
	}
	if s.hidesHome = s.hidesHome || known.hidesHome; known.opensLoopback {
		s.loopback = &fact.Safeguard{Origin: origin, Name: fact.NoLoopback}
	}
	return true
}
