package codex

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const (
	prefixRule = "prefix_rule"
	// stepsPerByte is what parsing costs. It bounds the depth of the syntax tree too, which is walked by recursion.
	stepsPerByte = 7
)

var decisions = map[string]fact.Effect{"allow": fact.Allow, "prompt": fact.Ask, "forbidden": fact.Deny}

// rulesFile is Starlark, of which only literals and the names bound to them are worked out.
type rulesFile struct {
	agentconfig.Layer
	source *doc.Source
	names  map[string]syntax.Expr
}

func analyzeRules(ctx *analyzers.Context, file *analyzers.File) {
	rules := rulesFile{Layer: product.Open(ctx, file), source: file.Source, names: map[string]syntax.Expr{}}
	if !ctx.Afford(file.Whole(), stepsPerByte*len(file.Text)) {
		return
	}
	parsed, err := (&syntax.FileOptions{TopLevelControl: true, GlobalReassign: true}).Parse(file.Path, file.Text, 0)
	if err != nil {
		refused, _ := errors.AsType[syntax.Error](err)
		rules.Subject.Add(&fact.Problem{
			Origin: rules.origin(refused.Pos), Kind: fact.Rejected, Peripheral: file.Sniffed, Reason: flaw.InvalidStarlark,
		})
		return
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.AssignStmt:
			if name, isName := node.LHS.(*syntax.Ident); isName {
				rules.names[name.Name] = nil
				if node.Op == syntax.EQ {
					rules.names[name.Name] = node.RHS
				}
			}
		case *syntax.CallExpr:
			rules.readCall(node)
		}
		return true
	})
}

func (r rulesFile) origin(at syntax.Position) fact.Origin {
	return fact.StatedAt(fact.Position{Path: r.source.Path, Line: int(at.Line), Column: int(at.Col)})
}

func (r rulesFile) readCall(call *syntax.CallExpr) {
	function, isName := call.Fn.(*syntax.Ident)
	if !isName || function.Name != prefixRule && function.Name != "network_rule" {
		return
	}
	origin, decision := r.origin(function.NamePos), "allow"
	if function.Name != prefixRule {
		if host := r.text(argument(call, "host", 0)); host != "" {
			r.Grants().Host(host, origin, cmp.Or(decisions[r.text(argument(call, "decision", 2))], fact.Deny), agentconfig.HostSyntax{})
		}
		return
	}
	if given := argument(call, "decision", 1); given != nil {
		decision = r.text(given)
	}
	pattern := r.pattern(argument(call, "pattern", 0), origin.At)
	switch effect, known := decisions[decision]; {
	case !r.Ctx.Afford(origin.At, 0):
	case pattern == nil || decision == "":
		r.Unknown(origin, flaw.ComputedRule)
	case !known:
		r.Rejected(origin.WithFix(remedy.UseOneOfThree.With("allow", "prompt", "forbidden")), flaw.UnknownDecision.With(decision))
	default:
		stateRule(r.Layer, pattern, effect, origin)
	}
}

// argument returns an argument by name or by position, or nil.
func argument(call *syntax.CallExpr, name string, position int) syntax.Expr {
	for i, given := range call.Args {
		if named, isNamed := given.(*syntax.BinaryExpr); isNamed && named.Op == syntax.EQ {
			if key, isName := named.X.(*syntax.Ident); isName && key.Name == name {
				return named.Y
			}
		} else if i == position {
			return given
		}
	}
	return nil
}

func (r rulesFile) resolve(value syntax.Expr) syntax.Expr {
	if name, isName := value.(*syntax.Ident); isName {
		return r.names[name.Name]
	}
	return value
}

// text is empty for anything but a string.
func (r rulesFile) text(value syntax.Expr) string {
	if literal, isLiteral := r.resolve(value).(*syntax.Literal); isLiteral {
		text, _ := literal.Value.(string)
		return text
	}
	return ""
}

// pattern returns the alternatives for each word, or nil if one is not literal.
func (r rulesFile) pattern(value syntax.Expr, at fact.Position) [][]string {
	list, isList := r.resolve(value).(*syntax.ListExpr)
	if !isList {
		return nil
	}
	var pattern [][]string
	for _, element := range list.List {
		alternatives := []syntax.Expr{element}
		if several, isList := r.resolve(element).(*syntax.ListExpr); isList {
			alternatives = several.List
		}
		if !r.Ctx.Afford(at, 1+len(alternatives)) {
			return nil
		}
		var words []string
		for _, alternative := range alternatives {
			if words = append(words, r.text(alternative)); r.text(alternative) == "" {
				return nil
			}
		}
		pattern = append(pattern, words)
	}
	return pattern
}

// stateRule states each prefix that a pattern spells. An allowed command also leaves the sandbox.
func stateRule(layer agentconfig.Layer, pattern [][]string, effect fact.Effect, origin fact.Origin) {
	prefixes := []fact.CommandPattern{nil}
	for _, alternatives := range pattern {
		var longer []fact.CommandPattern
		for _, prefix := range prefixes {
			for _, word := range alternatives {
				if !layer.AffordEntry(origin.At, prefix.String()+word) {
					return
				}
				longer = append(longer, append(slices.Clone(prefix), word))
			}
		}
		prefixes = longer
	}
	for _, prefix := range prefixes {
		open, written := append(slices.Clone(prefix), "*"), prefix.String()
		switch {
		case len(prefix) == 0:
		case slices.Contains(prefix, "*") || strings.Contains(prefix[0], " ") && !strings.Contains(prefix[0], "/"):
			layer.Ineffective(origin.WithFix(remedy.SplitPatternWords),
				flaw.NotLiteralWords.With(written)).Moot = effect == fact.Allow
		case effect == fact.Allow:
			origin.Fix = remedy.AskOrSandboxCommand.With(`decision = "prompt"`)
			layer.Grants().Command(fact.Allow, open, written, origin)
			layer.Grants().Command(fact.Unsandboxed, open, written, origin)
		default:
			layer.Grants().Command(effect, open, written, origin)
		}
	}
}
