package instructions

import (
	"iter"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// GeminiCommand reads a custom command of Gemini CLI.
var GeminiCommand = analyzers.Format{
	Name:       "gemini-command",
	Paths:      []string{".gemini/commands/**/*.toml"},
	Candidates: []string{"commands/**/*.toml"},
	Sniff:      func(text string) bool { return strings.Contains("\n"+text, "\nprompt =") },
	Analyze:    func(ctx *analyzers.Context, file *analyzers.File) { analyzePromptCommand(ctx, file, knowledge.Gemini) },
}

// PromptCommands reads the commands of an agent that writes them as Gemini CLI does, or as Markdown with the same injections.
func PromptCommands(name fact.Format, agent fact.AgentName, glob string) analyzers.Format {
	return analyzers.Format{Name: name, Paths: []string{glob}, Analyze: func(ctx *analyzers.Context, file *analyzers.File) { analyzePromptCommand(ctx, file, agent) }}
}

func analyzePromptCommand(ctx *analyzers.Context, file *analyzers.File, agent fact.AgentName) {
	withSubject(ctx, file, kind{agent: agent}, func(layer agentconfig.Layer) {
		source := file.Source
		listSkill(ctx, file.Path, nil)
		if strings.HasSuffix(analyzers.Fold(file.Path), ".toml") {
			prompt := ctx.Parse(file, doc.TOML).Root().Get("prompt")
			if !prompt.Present() {
				stateInvisible(layer, file.Source)
				return
			}
			source = file.Embed(prompt.Text(), prompt.At)
		}
		text := newPage(source)
		stateHidden(layer, text)
		for offset, command := range injections(text.Text, "!{") {
			at := text.At(offset)
			if !layer.Ctx.Afford(at, 0) {
				break
			}
			origin := fact.Origin{At: at, Condition: "the command is invoked and the user confirms it"}
			layer.Runs().Script(inlineTrigger, origin, file.Embed(strings.ReplaceAll(command, "{{args}}", "${args}"), at))
		}
		for offset, written := range injections(text.Text, "@{") {
			origin := fact.StatedAt(text.At(offset)).WithFix(remedy.CopyImportedText)
			if !layer.AffordEntry(origin.At, written) {
				break
			}
			layer.Grants().Import(fact.HostPath(written, layer.Dir), origin)
		}
	})
}

// injections yields the text between an opener and the brace that balances it, with its offset.
func injections(prompt, opener string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for rest := prompt; ; {
			_, opened, found := strings.Cut(rest, opener)
			depth := 1
			end := strings.IndexFunc(opened, func(r rune) bool {
				switch r {
				case '{':
					depth++
				case '}':
					depth--
				}
				return depth == 0
			})
			if !found || end < 0 || !yield(len(prompt)-len(opened), opened[:end]) {
				return
			}
			rest = opened[end:]
		}
	}
}
