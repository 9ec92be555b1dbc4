package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// streams says where commands read and write.
type streams struct {
	input         value
	reads, writes []Word
	// captured is set while output goes to a substitution or a pipe.
	captured bool
	// diverted is set while it goes to a file.
	diverted bool
	appends  bool
}

// weight is what each command takes over from the streams around it.
func (s streams) weight() int {
	total := 2 * s.input.weight()
	for _, files := range [][]Word{s.reads, s.writes} {
		for i := range files {
			total += len(files[i].Text) * pathWeight
		}
	}
	return total
}

// capture evaluates a subshell and returns what it prints.
func (e *evaluator) capture(evaluate func()) value {
	outer := e.streams
	e.streams.captured, e.streams.writes = true, nil
	ended := e.isolated("", func() {
		e.state.set(outputName, nil)
		evaluate()
	})
	e.streams = outer
	return ended.value(outputName)
}

func (e *evaluator) print(at spot, text value) {
	if e.streams.captured {
		e.state.set(outputName, e.bounded(at, slices.Concat(e.state.value(outputName), text)))
	}
}

func (e *evaluator) pipe(pair *syntax.BinaryCmd) verdict {
	outer := e.streams
	e.streams.input, e.streams.reads = e.capture(func() { e.statement(pair.X) }), nil
	var result verdict
	fed := len(e.commands)
	e.subshell(func() { result = e.statement(pair.Y) })
	if fed > 0 && fed < len(e.commands) && e.commands[fed-1].isCaptured && e.commands[fed].isPrintingTee() {
		e.commands[fed-1].Printed = true
	}
	e.streams = outer
	return result
}

func (c *Command) isPrintingTee() bool {
	return c.Printed && len(c.Lines) > 0 && c.Lines[0][0].Text == "tee"
}

// redirected evaluates a statement with its redirections in force.
func (e *evaluator) redirected(statement *syntax.Stmt, evaluate func()) {
	outer := e.streams
	for _, redirection := range statement.Redirs {
		e.redirect(redirection)
	}
	if statement.Cmd == nil && len(statement.Redirs) > 0 {
		// "$(< file)" reads as cat does.
		at := e.here(statement)
		e.execute(at, value{at.gap(), at.literal("cat")}, nil)
	}
	evaluate()
	e.streams = outer
}

func (e *evaluator) redirect(redirection *syntax.Redirect) {
	at := e.here(redirection)
	switch redirection.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		e.streams.input = e.document(redirection)
	case syntax.WordHdoc:
		e.streams.input = e.scalar(redirection.Word)
	case syntax.RdrIn, syntax.RdrInOut:
		file := e.scalar(redirection.Word)
		e.streams.reads, e.streams.input = e.wordsFor(at, file), value{at.unknown(unknownOutput, file.producers()...)}
	default:
		file := e.scalar(redirection.Word)
		if redirection.N != nil && redirection.N.Value != "1" {
			return
		}
		e.streams.captured, e.streams.diverted, e.streams.writes = false, redirection.Op != syntax.DplOut, nil
		e.streams.appends = redirection.Op == syntax.AppOut || redirection.Op == syntax.AppAll
		if redirection.Op != syntax.DplOut && file.text() != "/dev/null" || has.AnyPrefix(file.text(), "/dev/tcp/", "/dev/udp/") {
			e.streams.writes = e.wordsFor(at, file)
		}
	}
}

func (e *evaluator) document(redirection *syntax.Redirect) value {
	if redirection.Hdoc == nil {
		return nil
	}
	if delimiter := redirection.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return value{e.here(redirection.Hdoc).verbatim(redirection.Hdoc.Lit())}
	}
	return e.parts(redirection.Hdoc.Parts, inDocument).joined()
}
