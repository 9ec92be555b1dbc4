package dockerfile

import (
	"errors"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// stepsPerByte is what parsing costs. Comments are free.
const stepsPerByte = 4

// A parsedFile holds the instructions that could be read.
type parsedFile struct {
	source *doc.Source
	// code is the source without its comments, whose words must not be taken for a command's.
	code         *doc.Source
	escape       rune
	instructions []*parser.Node
}

// parse returns what can be read, and the first reason for which the build would fail.
func parse(ctx *analyzers.Context, source *doc.Source) (parsedFile, *fact.Problem) {
	parsed := parsedFile{source: source, code: withoutComments(source), escape: '\\'}
	refuse := func(line int, why fact.Remark) *fact.Problem {
		problem := &fact.Problem{Origin: fact.StatedAt(source.AtLine(line, 1)), Kind: fact.Unreadable}
		problem.Reason, problem.Peripheral = why, strings.TrimSpace(parsed.code.Text) == ""
		if isTemplate(source) {
			problem.Reason, problem.Peripheral = flaw.DockerfileTemplate, true
		}
		return problem
	}
	if !ctx.Afford(source.Start(), stepsPerByte*len(parsed.code.Text)) {
		return parsed, nil
	}
	result, err := parser.Parse(strings.NewReader(source.Text))
	if err != nil {
		return parsed, refuse(explain(err))
	}
	parsed.escape = result.EscapeToken
	var problem *fact.Problem
	hasStage := false
	for _, node := range result.AST.Children {
		node.Value = strings.ToLower(node.Value)
		hasStage = hasStage || node.Value == command.From
		if _, known := command.Commands[node.Value]; known && node.Next != nil {
			parsed.instructions = append(parsed.instructions, node)
		} else if problem == nil && (!known || node.Value == command.From) {
			problem = refuse(node.StartLine, flaw.NoInstructionOnLine)
		}
	}
	if problem == nil && !hasStage {
		problem = refuse(1, flaw.NoFrom)
		problem.Peripheral = true
	}
	return parsed, problem
}

// explain never passes on the parser's own words, which may quote a secret.
func explain(err error) (line int, why fact.Remark) {
	if located, ok := errors.AsType[*parser.LocationError](err); ok && len(located.Locations) > 0 && len(located.Locations[0]) > 0 {
		line = located.Locations[0][0].Start.Line
	}
	for _, known := range []struct {
		sign string
		why  fact.Remark
	}{
		{"no instructions", flaw.NoInstructions},
		{"unterminated heredoc", flaw.UnclosedHereDocument},
		{"greater than max", flaw.DockerfileLineTooLong},
		{"name=value", flaw.UnpairedEnv},
	} {
		if strings.Contains(err.Error(), known.sign) {
			return line, known.why
		}
	}
	return line, flaw.MalformedInstruction
}

func isTemplated(text string) bool { return has.Any(text, "{{", "{%", "<%", "%%") }

func isTemplate(source *doc.Source) bool {
	return isTemplated(source.Text) || has.AnySuffix(source.Path, ".in", ".j2", ".tpl", ".tmpl", ".template")
}

func withoutComments(source *doc.Source) *doc.Source {
	if source.Start().Line != 1 {
		return source // Embedded text keeps the positions of its own file.
	}
	var code strings.Builder
	for line := range strings.Lines(source.Text) {
		if strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
			line = "\n"
		}
		code.WriteString(line)
	}
	return doc.NewSource(source.Path, code.String())
}

// at is where an instruction starts.
func (f parsedFile) at(node *parser.Node) fact.Position { return f.source.AtLine(node.StartLine, 1) }

// places returns the position of each of an instruction's arguments, which may stand on lines of their own.
func (f parsedFile) places(node *parser.Node, arguments []string) []fact.Position {
	embedded := f.code.Embed(strings.Join(arguments, " "), f.afterKeyword(node))
	positions := make([]fact.Position, len(arguments))
	offset := 0
	for i, argument := range arguments {
		positions[i] = embedded.At(offset)
		offset += len(argument) + 1
	}
	return positions
}

func (f parsedFile) afterKeyword(node *parser.Node) fact.Position {
	line := f.source.Line(node.StartLine)
	return f.source.AtLine(node.StartLine, len(line)-len(strings.TrimLeft(line, " \t"))+len(node.Value)+1)
}

func arguments(node *parser.Node) []string {
	var values []string
	for next := node.Next; next != nil; next = next.Next {
		values = append(values, next.Value)
	}
	return values
}

func flag(node *parser.Node, name string) (string, bool) {
	for _, written := range node.Flags {
		if value, found := strings.CutPrefix(written, "--"+name+"="); found {
			return value, true
		}
	}
	return "", false
}
