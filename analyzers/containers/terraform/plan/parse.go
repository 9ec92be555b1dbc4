package plan

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Format is the name under which a module's files are listed as examined.
const Format fact.Format = "terraform"

// A Reader parses each file once, however many modules use it.
type Reader struct {
	ctx       *analyzers.Context
	files     map[string]*analyzers.File
	bodies    map[string]*hclsyntax.Body
	templates map[string]hclsyntax.Expression
}

// NewReader returns a reader of the modules of a target.
func NewReader(ctx *analyzers.Context) *Reader {
	return &Reader{ctx: ctx, files: map[string]*analyzers.File{}, bodies: map[string]*hclsyntax.Body{}, templates: map[string]hclsyntax.Expression{}}
}

func (r *Reader) open(name string) *analyzers.File {
	file := r.ctx.Sources.Optional(name, Format)
	if file != nil {
		r.files[file.Path] = file
	}
	return file
}

func (r *Reader) at(span hcl.Range) fact.Position {
	return r.files[span.Filename].Span(span.Start.Byte, span.End.Byte)
}

// body returns nil for a file that was refused, which has then been reported.
func (r *Reader) body(file *analyzers.File) *hclsyntax.Body {
	if _, isParsed := r.bodies[file.Path]; !isParsed {
		r.bodies[file.Path] = nil
		// A here-document ends with a line break.
		if text := []byte(file.Text + "\n"); r.admits(file, text, hclsyntax.LexConfig) {
			if parsed, errors := hclsyntax.ParseConfig(text, file.Path, hcl.InitialPos); r.isValid(errors) {
				r.bodies[file.Path], _ = parsed.Body.(*hclsyntax.Body)
			}
		}
	}
	return r.bodies[file.Path]
}

func (r *Reader) template(file *analyzers.File) hclsyntax.Expression {
	if _, isParsed := r.templates[file.Path]; !isParsed {
		r.templates[file.Path] = nil
		if text := []byte(file.Text); r.admits(file, text, hclsyntax.LexTemplate) {
			if parsed, errors := hclsyntax.ParseTemplate(text, file.Path, hcl.InitialPos); r.isValid(errors) {
				r.templates[file.Path] = parsed
			}
		}
	}
	return r.templates[file.Path]
}

// isValid reports the first error by its summary, which quotes no value.
func (r *Reader) isValid(errors hcl.Diagnostics) bool {
	if errors.HasErrors() {
		reason := flaw.InvalidSyntax.With("HCL", strings.ToLower(errors[0].Summary))
		r.ctx.Report(&fact.Problem{Origin: fact.StatedAt(r.at(*errors[0].Subject)), Kind: fact.Unreadable, Reason: reason, Peripheral: true})
	}
	return !errors.HasErrors()
}

const (
	tokenSteps = 14
	// bytesPerCopy is how much the parser copies in a step, when it joins the lines of a text or reads a number.
	bytesPerCopy = 1024
)

// admits pays for parsing a text, and refuses one that would overflow the parser's stack.
func (r *Reader) admits(file *analyzers.File, text []byte, lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)) bool {
	marks := 0
	for _, c := range text {
		if c != ' ' && c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') {
			marks++
		}
	}
	if !r.ctx.Afford(file.Start(), 2*len(text)+tokenSteps*marks) {
		return false
	}
	tokens, _ := lex(text, file.Path, hcl.InitialPos) // Parsing meets the same errors.
	var depth nesting
	literal := 0
	for i, token := range tokens {
		steps := 0
		switch token.Type {
		case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
			if literal += len(token.Bytes); literal > len(token.Bytes) {
				steps = (literal + depth.tokensSince(i)) / bytesPerCopy
			}
		case hclsyntax.TokenNumberLit:
			steps = len(token.Bytes) * (len(token.Bytes) / bytesPerCopy)
		default:
			literal = 0
		}
		if depth.meet(tokens, i) > doc.MaxDepth {
			reason := flaw.NotRead.With("it nests more than " + strconv.Itoa(doc.MaxDepth) + " levels deep")
			r.ctx.Report(&fact.Problem{Origin: fact.StatedAt(r.at(token.Range)), Kind: fact.TooLarge, Reason: reason})
			return false
		}
		if steps > 0 && !r.ctx.Afford(file.Start(), steps) {
			return false
		}
	}
	return true
}

// A nesting follows how deep the parser goes: into brackets, template directives, and chains of operators that nest to the right.
type nesting struct {
	open       []bracket
	operators  int
	directives int
}

type bracket struct {
	closer hclsyntax.TokenType
	// start is its token, and operators those that were pending outside it.
	start, operators int
}

func closerOf(opener hclsyntax.TokenType) hclsyntax.TokenType {
	switch opener {
	case hclsyntax.TokenOBrace:
		return hclsyntax.TokenCBrace
	case hclsyntax.TokenOBrack:
		return hclsyntax.TokenCBrack
	case hclsyntax.TokenOParen:
		return hclsyntax.TokenCParen
	case hclsyntax.TokenOQuote:
		return hclsyntax.TokenCQuote
	case hclsyntax.TokenOHeredoc:
		return hclsyntax.TokenCHeredoc
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		return hclsyntax.TokenTemplateSeqEnd
	default:
		return hclsyntax.TokenNil
	}
}

func (n *nesting) innermost() bracket {
	if len(n.open) == 0 {
		return bracket{}
	}
	return n.open[len(n.open)-1]
}

// tokensSince weighs the tokens of the text so far, each of which the parser moves when it joins two lines.
func (n *nesting) tokensSince(i int) int { return bytesPerStep * (i - n.innermost().start) }

// meet takes in a token, and returns the depth there.
func (n *nesting) meet(tokens hclsyntax.Tokens, i int) int {
	switch kind := tokens[i].Type; {
	case closerOf(kind) != hclsyntax.TokenNil:
		n.open = append(n.open, bracket{closer: closerOf(kind), start: i, operators: n.operators})
	case kind == n.innermost().closer:
		n.operators, n.open = n.innermost().operators, n.open[:len(n.open)-1]
		if kind == hclsyntax.TokenCBrack && tokens[i-1].Type == hclsyntax.TokenStar {
			n.operators++
		}
	case kind == hclsyntax.TokenComma, kind == hclsyntax.TokenEqual:
		n.operators = n.innermost().operators
	case kind == hclsyntax.TokenBang, kind == hclsyntax.TokenMinus, kind == hclsyntax.TokenQuestion:
		n.operators++
	case kind == hclsyntax.TokenIdent && len(n.open) > 0 && tokens[n.innermost().start].Type == hclsyntax.TokenTemplateControl:
		n.direct(string(tokens[i].Bytes), tokens[i-1].Type == hclsyntax.TokenTemplateControl)
	}
	return len(n.open) + n.operators + n.directives
}

func (n *nesting) direct(word string, isFirst bool) {
	if word == "if" || word == "for" {
		n.directives++
	} else if isFirst && (word == "endif" || word == "endfor") {
		n.directives = max(n.directives-1, 0)
	}
}
