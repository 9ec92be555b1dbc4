package code

import (
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A script is the text that spans point into, with the allowance for working on it.
type script struct {
	source     *doc.Source
	placer     *shell.Script
	budget     *budget.Budget
	isCutShort bool
}

const (
	// maxDepth keeps evaluation, and the walks of a value, within the stack.
	maxDepth = 2000
	// bytesPerStep is how much text is copied or searched for a step.
	bytesPerStep = 8
)

func newScript(source *doc.Source, allowance *budget.Budget) *script {
	return &script{source: source, placer: shell.NewScript(source), budget: allowance}
}

func (s *script) afford(steps int) bool { return s.budget.Spend(steps) && !s.budget.Exhausted() }

func (s *script) text(span syntax.Span) string {
	end := min(max(span.End, 0), len(s.source.Text))
	return s.source.Text[min(max(span.Start, 0), end):end]
}

// Position places a span in the file.
func (p *Program) Position(span syntax.Span) fact.Position {
	return p.script.source.Span(span.Start, span.End)
}

// Path is the file's.
func (p *Program) Path() string { return p.script.source.Path }

// IsWhole reports whether nothing was left out for being nested too deeply or called too often.
func (p *Program) IsWhole() bool { return !p.script.isCutShort }

// Word makes a command's word of a value. commandOf, if set, gives the command that a call stands for, so that output can be traced.
func (p *Program) Word(data *Data, commandOf func(*Call) *shell.Command) shell.Word {
	parts := make([]shell.Piece, 0, len(data.Pieces))
	for _, piece := range data.spelt() {
		part := shell.Piece{Text: piece.Text, Start: piece.Start, End: piece.End, Condition: piece.When.String(), IsUnknown: piece.stands != nil}
		if piece.stands != nil && commandOf != nil {
			for call := range p.sources(piece.stands) {
				if command := commandOf(call); command != nil {
					part.Producers = append(part.Producers, command)
				}
			}
		}
		parts = append(parts, part)
	}
	word := p.script.placer.Word(data.Start, data.End, parts)
	if word.Condition == "" {
		word.Condition = data.When.String()
	}
	return word
}
