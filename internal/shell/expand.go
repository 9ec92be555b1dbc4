package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// quoting is the context of a word's part.
type quoting uint8

const (
	bare     quoting = iota // an argument: expansions are split
	assigned                // a value: nothing is split
	doubleQuoted
	inDocument
)

// list expands arguments or the elements of an array.
func (e *evaluator) list(words []*syntax.Word) value {
	all := make(value, 0, 2*len(words))
	weight := 0
	for _, written := range words {
		alternatives := withBraces(written)
		if alternatives == nil {
			alternatives = []*syntax.Word{written}
		}
		for _, word := range alternatives {
			at := e.here(word)
			if !e.spend(at, 0) {
				return append(all, at.gap(), at.unknown(unknownOutput))
			}
			expanded := e.parts(word.Parts, bare)
			if weight += expanded.weight(); weight > maxWeight {
				return append(value{at.gap()}, e.bounded(at, append(all, expanded...))...)
			}
			if len(expanded) == 0 || expanded[0].kind != gapNode || expanded[0].script == nil {
				all = append(all, at.gap())
			}
			all = append(all, expanded...)
		}
	}
	return slices.Clip(all)
}

// maxCommas bounds the words that braces give.
const maxCommas = 10

// withBraces expands "a{b,c}", and returns nil for any other word. A sequence such as "{1..9}" stays one word.
func withBraces(word *syntax.Word) []*syntax.Word {
	commas := 0
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			if strings.Contains(literal.Value, "..") {
				return nil
			}
			commas += strings.Count(literal.Value, ",")
		}
	}
	if commas == 0 || commas > maxCommas {
		return nil
	}
	split := *word
	if !syntax.SplitBraces(&split) {
		return nil
	}
	all := []*syntax.Word{}
	for expanded, err := range expand.BracesSeq(&expand.Config{}, &split) {
		if err == nil && len(expanded.Parts) > 0 {
			all = append(all, expanded)
		}
	}
	return all
}

// scalar expands a word to one string.
func (e *evaluator) scalar(word *syntax.Word) value {
	if word == nil {
		return nil
	}
	return e.parts(word.Parts, assigned).joined()
}

func (e *evaluator) parts(parts []syntax.WordPart, context quoting) value {
	if len(parts) == 0 {
		return nil
	}
	at := e.here(parts[0])
	if !e.descend(at) {
		return value{at.unknown(unknownOutput)}
	}
	defer func() { e.depth-- }()
	var all value
	weight := 0
	for i, part := range parts {
		expanded := e.part(part, context, i == 0)
		if i == 0 {
			all = slices.Clip(expanded)
		} else {
			all = append(all, expanded...)
		}
		if weight += expanded.weight(); weight > maxWeight {
			break
		}
	}
	return e.bounded(at, all)
}

func (e *evaluator) part(part syntax.WordPart, context quoting, first bool) value {
	at := e.here(part)
	switch part := part.(type) {
	case *syntax.Lit:
		if rest, ok := strings.CutPrefix(part.Value, "~"); ok && first && context <= assigned && (rest == "" || rest[0] == '/' || rest[0] == ':') {
			return slices.Concat(e.variable(at, "HOME"), unescape(at, rest, context))
		}
		return unescape(at, part.Value, context)
	case *syntax.SglQuoted:
		at.offset++
		if part.Dollar {
			return value{at.literal(interpretEscapes(part.Value))}
		}
		return value{at.verbatim(part.Value)}
	case *syntax.DblQuoted:
		inside := e.parts(part.Parts, doubleQuoted)
		if len(part.Parts) == 1 && isListExpansion(part.Parts[0]) || slices.ContainsFunc(inside, func(n *node) bool { return n.kind == textNode }) {
			return inside
		}
		return append(slices.Clip(inside), emptyString)
	case *syntax.ParamExp:
		return splitIf(context == bare, e.orPasted(at, e.parameter(part, context)))
	case *syntax.CmdSubst:
		return splitIf(context == bare, e.orPasted(at, e.substitute(at, part.Stmts)))
	case *syntax.ProcSubst:
		return value{at.unknown("<(...)", e.capture(func() { e.statements(part.Stmts) }).producers()...)}
	case *syntax.ArithmExp:
		e.arithmetic(part)
	}
	return value{at.unknown(unknownOutput)}
}

// orPasted gives back its producers to an unknown that came in as text, as in `eval "a; $(b)"`.
func (e *evaluator) orPasted(at spot, v value) value {
	if output := e.script.outputAt(at.offset); output != nil && len(v) == 1 && v[0].text == output.text {
		return value{at.unknown(output.text, output.producers...)}
	}
	return v
}

// emptyString makes a word of quotes that may hold nothing.
var emptyString = &node{}

func splitIf(unquoted bool, v value) value {
	if !unquoted {
		return v
	}
	return v.amend(func(n *node) { n.split = true })
}

func (s spot) verbatim(text string) *node {
	made := s.literal(text)
	made.verbatim, made.end = true, s.offset+len(text)
	return made
}

// unescape removes the backslashes that quote a character.
func unescape(at spot, text string, context quoting) value {
	var pieces value
	start := 0
	for i := 0; i < len(text)-1; i++ {
		if text[i] != '\\' {
			continue
		}
		next := text[i+1]
		if context <= assigned || strings.IndexByte("$`\\\n", next) >= 0 || next == '"' && context == doubleQuoted {
			pieces = append(pieces, spot{script: at.script, offset: at.offset + start}.verbatim(text[start:i]))
			if start = i + 1; next == '\n' {
				start++
			}
		}
		i++
	}
	return append(pieces, spot{script: at.script, offset: at.offset + start}.verbatim(text[start:]))
}

// interpretEscapes decodes "\n" and its kin, as $'...' and echo -e do.
func interpretEscapes(text string) string {
	// Without a configuration of its own, the package would share one between goroutines.
	if decoded, _, err := expand.Format(&expand.Config{}, text, nil); err == nil {
		return decoded
	}
	return text
}

// withEscapes decodes a value without choices line by line, so that each line keeps its position.
func (v value) withEscapes() value {
	var decoded value
	for _, n := range v {
		if !strings.Contains(n.text, `\`) {
			decoded = append(decoded, n)
			continue
		}
		start := 0
		for line := range strings.SplitAfterSeq(n.text, `\n`) {
			piece := *n.slice(start, start+len(line))
			piece.text = interpretEscapes(line)
			decoded, start = append(decoded, &piece), start+len(line)
		}
	}
	return decoded
}

// substitute returns what commands print, without the final newline.
func (e *evaluator) substitute(at spot, statements []*syntax.Stmt) value {
	return e.bounded(at, withoutEndOfWalk(trimNewline(e.capture(func() { e.statements(statements) }))))
}

// withoutEndOfWalk drops the "/" that a function prints when it has walked or trimmed a path to nothing, since the path is what it is for.
func withoutEndOfWalk(printed value) value {
	isComputed := func(each arm) bool {
		return !fact.IsOptIn(each.when) && each.value.contains(func(n *node) bool { return n.certainty != exact })
	}
	if len(printed) != 1 || printed[0].kind != choiceNode || !slices.ContainsFunc(printed[0].arms, isComputed) {
		return printed
	}
	return printed[0].withoutRoot()
}

func (c *choice) withoutRoot() value {
	isRoot := func(each arm) bool {
		return each.value.isExact() && each.value.text() == "/" && !fact.IsOptIn(each.when) && has.Any(each.when, ` /`, ` "/`, ` '/`, "-z ")
	}
	// The arms keep their places, by which the choices of one fork go together.
	arms := slices.Clone(c.arms)
	for i, each := range arms {
		if len(each.value) == 1 && each.value[0].kind == choiceNode {
			arms[i].value = each.value[0].withoutRoot()
		} else if isRoot(each) {
			arms[i].value = nil
		}
	}
	return value{newChoice(c.fork, arms)}
}

func trimNewline(v value) value {
	if len(v) == 0 {
		return v
	}
	rest, last := slices.Clip(v[:len(v)-1]), v[len(v)-1]
	if last.kind == choiceNode {
		arms := slices.Clone(last.arms)
		for i := range arms {
			arms[i].value = trimNewline(arms[i].value)
		}
		return append(rest, newChoice(last.fork, arms))
	}
	if length := len(strings.TrimRight(last.text, "\n")); length > 0 {
		return append(rest, last.slice(0, length))
	}
	return trimNewline(rest)
}
