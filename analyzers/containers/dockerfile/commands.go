package dockerfile

import (
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func (b *builder) runner(s *stage, phase fact.Phase) container.Runner {
	runner := b.workload(s).Runner(b.ctx, phase)
	runner.Variables = s.values
	return runner
}

// start reads what runs when a container starts from the stage.
func (b *builder) start(s *stage) {
	if isExecForm(s.entrypoint) && isExecForm(s.cmd) {
		b.runner(s, fact.PhaseGuest).Start(b.words(s.entrypoint), b.words(s.cmd))
	} else {
		b.run(s, s.entrypoint, fact.PhaseGuest)
		b.run(s, s.cmd, fact.PhaseGuest)
	}
	b.run(s, s.health, fact.PhaseGuest)
}

func isExecForm(node *parser.Node) bool { return node != nil && node.Attributes["json"] }

// commandWords returns the words of an instruction in either form, split only at spaces.
func commandWords(node *parser.Node) []string {
	if isExecForm(node) {
		return arguments(node)
	}
	return strings.Fields(strings.Join(arguments(node), " "))
}

func (b *builder) words(node *parser.Node) []shell.Word {
	texts := arguments(node)
	words := make([]shell.Word, len(texts))
	for i, at := range b.places(node, texts) {
		words[i] = shell.Word{Text: texts[i], Origin: fact.StatedAt(at)}
	}
	return words
}

func (b *builder) run(s *stage, node *parser.Node, phase fact.Phase) {
	// Each command goes through the variables and facts of its stage.
	if node == nil || node.Next == nil || !b.ctx.Afford(b.at(node), len(s.values)+len(s.found.Facts)) {
		return
	}
	runner := b.runner(s, phase)
	if isExecForm(node) {
		runner.Exec(b.words(node))
		return
	}
	text, within, at := node.Next.Value, b.code, b.afterKeyword(node)
	if len(node.Heredocs) > 0 {
		within = b.source
		if len(strings.Fields(text)) == 1 && strings.HasPrefix(text, "<<") {
			text, at = node.Heredocs[0].Content, b.bodyAt(node, 0)
		} else {
			text = withBodies(text, node.Heredocs)
		}
	}
	if s.foreignShell || b.escape == '`' || hasForeignShebang(text) {
		reason := flaw.CommandNotPOSIX
		s.found.Add(&fact.Problem{Origin: fact.StatedAt(b.at(node)), Kind: fact.Unknown, Reason: reason, Peripheral: true})
		return
	}
	runner.Shell(text, at, within.Embed)
}

// withBodies puts a command and its here-documents together again, as its shell receives them.
func withBodies(line string, heredocs []parser.Heredoc) string {
	parts := []string{line, "\n"}
	for _, heredoc := range heredocs {
		parts = append(parts, heredoc.Content, heredoc.Name, "\n")
	}
	return strings.Join(parts, "")
}

// bodyAt is where one of an instruction's here-documents starts.
func (f parsedFile) bodyAt(node *parser.Node, index int) fact.Position {
	line := node.EndLine + 1
	for _, heredoc := range node.Heredocs[index:] {
		line -= strings.Count(heredoc.Content, "\n") + 1
	}
	return f.source.AtLine(line, 1)
}

func hasForeignShebang(script string) bool {
	first, _, _ := strings.Cut(script, "\n")
	return strings.HasPrefix(first, "#!") && (!strings.Contains(first, "sh") || strings.Contains(first, "pwsh"))
}
