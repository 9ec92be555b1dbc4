package code

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A script is the files that spans point into, with the allowance for working on them.
type script struct {
	// files start with the one that is evaluated. Each has a range of offsets of its own.
	files      []file
	budget     *budget.Budget
	isCutShort bool
}

const (
	// maxDepth keeps evaluation, and the walks of a value, within the stack.
	maxDepth = 2000
	// bytesPerStep is how much text is copied or searched for a step.
	bytesPerStep = 8
)

type file struct {
	source *doc.Source
	placer *shell.Script
}

// fileRange is more than the size of any file that is read.
const fileRange = 1 << 24

// tokenCost is what parsing one token takes from the budget.
const tokenCost = 3

func (s *script) parse(language Language, source *doc.Source) ([]syntax.Node, *syntax.Error) {
	offset := len(s.files) * fileRange
	s.files = append(s.files, file{source, shell.NewScript(source)})
	statements, failure := language.parse(source.Text, func(tokens int) bool { return s.afford(tokens * tokenCost) })
	if offset > 0 {
		syntax.Walk(statements, func(node syntax.Node) bool {
			node.(interface{ Rebase(int) }).Rebase(offset)
			return true
		})
	}
	return statements, failure
}

func (s *script) fileAt(span syntax.Span) file { return s.files[span.Start/fileRange] }

// isForeign reports whether a span lies in a file that is only imported.
func isForeign(span syntax.Span) bool { return span.Start >= fileRange }

// stretch returns a span as the shell's words take it.
func (s *script) stretch(span syntax.Span) shell.Stretch {
	start := span.Start % fileRange
	return shell.Stretch{Script: s.fileAt(span).placer, Start: start, End: start + span.End - span.Start}
}

func (s *script) afford(steps int) bool { return s.budget.Spend(steps) && !s.budget.Exhausted() }

func (s *script) text(span syntax.Span) string {
	at, text := s.stretch(span), s.fileAt(span).source.Text
	end := min(max(at.End, 0), len(text))
	return text[min(at.Start, end):end]
}

// Position places a span in the file.
func (p *Program) Position(span syntax.Span) fact.Position {
	at := p.script.stretch(span)
	return p.script.fileAt(span).source.Span(at.Start, at.End)
}

// Path is the file's.
func (p *Program) Path() string { return p.script.files[0].source.Path }

// Text is the file's.
func (p *Program) Text() string { return p.script.files[0].source.Text }

// AnyText reports whether something holds of the file's text, or of one that it took values from.
func (p *Program) AnyText(holds func(text string) bool) bool {
	return slices.ContainsFunc(p.script.files, func(each file) bool { return holds(each.source.Text) })
}

// IsWhole reports whether nothing was left out for being nested too deeply or called too often.
func (p *Program) IsWhole() bool { return !p.script.isCutShort }

// Word makes a command's word of a value. commandOf, if set, gives the command that a call stands for, so that output can be traced.
func (p *Program) Word(data *Data, commandOf func(*Call) *shell.Command) shell.Word {
	parts := make([]shell.Piece, 0, len(data.Pieces))
	for _, piece := range data.spelt() {
		part := shell.Piece{Text: piece.Text, Stretch: p.script.stretch(piece.Span), Condition: piece.When.String(), IsUnknown: piece.stands != nil}
		if piece.stands != nil && commandOf != nil {
			for call := range p.sources(piece.stands) {
				if command := commandOf(call); command != nil {
					part.Producers = append(part.Producers, command)
				}
			}
		}
		parts = append(parts, part)
	}
	word := p.script.stretch(data.Span).Word(parts)
	if word.Condition == "" {
		word.Condition = data.When.String()
	}
	return word
}
