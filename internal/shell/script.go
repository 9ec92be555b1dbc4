package shell

import (
	"errors"
	"io"
	"regexp"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// A Script is shell text that knows where it was written. It is not safe for concurrent use.
type Script struct {
	// File is the path in the checkout of a script that is a whole file. It gives $0 its value.
	File string

	text string
	// The text is placed by its source, or else by the pieces that start at each offset, or else at one origin.
	source *doc.Source
	pieces value
	starts []int
	origin *fact.Origin

	// statements and failure are what parsing gave, once isParsed is set.
	isParsed   bool
	statements []*syntax.Stmt
	failure    error
	// matchers are its patterns, which a loop or a function meets again.
	matchers map[anchoredGlob]*regexp.Regexp
}

// NewScript returns the script in a source.
func NewScript(source *doc.Source) *Script { return &Script{text: source.Text, source: source} }

// Script returns the word as the script that `sh -c` would run, with each part
// on the line that added it. A word that no script made is placed by embed.
func (w Word) Script(embed func(text string, at fact.Position) *doc.Source) *Script {
	if len(w.pieces) == 0 || w.pieces.text() != w.Text {
		return NewScript(embed(w.Text, w.At))
	}
	return scriptOf(w.pieces)
}

func scriptOf(pieces value) *Script {
	starts := make([]int, len(pieces))
	for i := 1; i < len(pieces); i++ {
		starts[i] = starts[i-1] + len(pieces[i-1].text)
	}
	return &Script{text: pieces.text(), pieces: pieces, starts: starts}
}

// fixedScript places all text at one origin.
func fixedScript(origin fact.Origin) *Script { return &Script{origin: &origin} }

func (s *Script) pieceAt(offset int) int { return max(sort.SearchInts(s.starts, offset+1)-1, 0) }

// conditionAt returns the condition under which the text at an offset is present.
func (s *Script) conditionAt(offset int) string {
	switch {
	case s.origin != nil:
		return s.origin.Condition
	case len(s.pieces) > 0:
		return s.pieces[s.pieceAt(offset)].when
	}
	return ""
}

// outputAt returns the output of other commands that was pasted into the text at an offset, or nil.
func (s *Script) outputAt(offset int) *node {
	if i := s.pieceAt(offset); len(s.pieces) > 0 && s.starts[i] == offset && len(s.pieces[i].producers) > 0 {
		return s.pieces[i]
	}
	return nil
}

func (s *Script) location() string { return string(fact.HostPath(s.File, ".")) }

// A spot is a place in a script. Values that the environment gives have none.
type spot struct {
	script *Script
	// end is zero where it is not known.
	offset, end int
}

// through stretches a spot to the end of a word that it is a part of.
func (s spot) through(word spot) spot {
	if s.script == word.script && word.offset <= s.offset && s.offset < word.end {
		s.end = word.end
	}
	return s
}

func (s spot) position() fact.Position {
	switch script := s.script; {
	case script == nil:
	case script.source != nil:
		return script.source.Span(s.offset, s.end)
	case script.origin != nil:
		return script.origin.At
	case len(script.pieces) > 0:
		for i, piece := range slices.Backward(script.pieces[:script.pieceAt(s.offset)+1]) {
			if piece.script != nil {
				return piece.spotOf(s.offset-script.starts[i], s.end-script.starts[i]).position()
			}
		}
	}
	return fact.Position{}
}

// parse reads a script as Bash, or else as Zsh. Of one that is neither it
// keeps the statements before the error, which a shell would have run by then.
func (e *evaluator) parse(script *Script) []*syntax.Stmt {
	start := spot{script: script}
	if len(script.text) > maxScriptSize {
		e.exceed(start, flaw.ScriptTooLarge.With(strconv.Itoa(maxScriptSize>>20)))
		return nil
	}
	if !e.spend(start, scriptCost) || !script.isParsed && !e.spend(start, len(script.text)/2) {
		return nil
	}
	if !script.isParsed {
		script.isParsed = true
		if script.statements, script.failure = parseAs(syntax.LangBash, script.text); script.failure != nil {
			if asZsh, err := parseAs(syntax.LangZsh, script.text); err == nil {
				script.statements, script.failure = asZsh, nil
			} else if mended := withPlainKeys(script.text); mended != script.text {
				script.statements, script.failure = parseAs(syntax.LangBash, mended)
			}
		}
	}
	if errors.Is(script.failure, errTooDeep) {
		e.exceed(start, flaw.ScriptTooDeep)
	} else if script.failure != nil {
		e.problems = append(e.problems, syntaxProblem(start, script.failure))
	}
	return script.statements
}

func parseAs(dialect syntax.LangVariant, text string) (statements []*syntax.Stmt, failure error) {
	parser := syntax.NewParser(syntax.Variant(dialect))
	for statement, err := range parser.StmtsSeq(&shallowReader{Reader: strings.NewReader(text)}) {
		if failure == nil && err != nil {
			failure = err
		} else if failure == nil {
			if statements = append(statements, statement); len(statements) > budget.Steps/statementCost {
				// Evaluation runs out of steps, and says so, before it comes to any more.
				break
			}
		}
	}
	return statements, failure
}

// grammarWords are what the parser's messages quote of the language, and not of the script.
var grammarWords = []string{
	"then", "elif", "else", "done", "case", "esac", "while", "until", "select", "function", "time", "coproc", "foo(", "foo()", "for foo", "for foo [in words]",
	"if <cond>", "elif <cond>", "while <cond>", "until <cond>", "case x",
}

func syntaxProblem(at spot, err error) *fact.Problem {
	reason := "it uses syntax of another shell"
	if refused, ok := errors.AsType[syntax.ParseError](err); ok {
		at.offset, reason = int(refused.Pos.Offset()), doc.WithoutSource(refused.Text, grammarWords...)
	} else if foreign, ok := errors.AsType[syntax.LangError](err); ok {
		at.offset = int(foreign.Pos.Offset())
	}
	return &fact.Problem{
		Origin: fact.StatedAt(at.position()), Kind: fact.Unreadable,
		Reason: flaw.InvalidShell.With(reason),
	}
}

var errTooDeep = errors.New("nested too deeply")

const (
	// maxParserFrames is far more than a script of maxDepth levels needs.
	maxParserFrames = 8000
	// framesCountedEvery is in bytes. So few cannot overflow the stack, and counting is slow.
	framesCountedEvery = 8 << 10
)

// A shallowReader stops a recursive parser, which has no limit of its own, before it overflows the stack.
type shallowReader struct {
	io.Reader
	uncounted int
}

func (r *shallowReader) Read(buffer []byte) (int, error) {
	if r.uncounted += len(buffer); r.uncounted > framesCountedEvery {
		if r.uncounted = 0; runtime.Callers(maxParserFrames, make([]uintptr, 1)) > 0 {
			return 0, errTooDeep
		}
	}
	return r.Reader.Read(buffer)
}
