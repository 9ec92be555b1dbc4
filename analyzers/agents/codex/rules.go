package codex

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"sync"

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

// formatted finds the start of an f-string, which Codex's Starlark has and the parser's has not.
var formatted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\s\[(,=+])f(["'])`) })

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
	options := &syntax.FileOptions{TopLevelControl: true, GlobalReassign: true}
	parsed, err := options.Parse(file.Path, file.Text, 0)
	if err != nil {
		parsed, err = options.Parse(file.Path, formatted().ReplaceAllString(file.Text, "$1+$2"), 0)
	}
	if err != nil {
		refused, _ := errors.AsType[syntax.Error](err)
		rules.Subject.Add(&fact.Problem{
			Origin: rules.origin(refused.Pos), Kind: fact.Rejected, Peripheral: file.Sniffed, Reason: flaw.InvalidStarlark,
		})
		return
	}
	var found []commandRule
	stated := rules.Subject.Collect(func() {
		for _, statement := range parsed.Stmts {
			found = append(found, rules.readStatement(statement)...)
		}
	})
	// A refused file protects nothing, and what it allows comes back once it is corrected.
	if slices.ContainsFunc(stated, isRefusal) {
		found = slices.DeleteFunc(found, func(rule commandRule) bool { return rule.effect != fact.Allow })
	}
	stateRules(rules.Layer, found)
}

func isRefusal(stated fact.Fact) bool {
	problem, isProblem := stated.(*fact.Problem)
	return isProblem && problem.Kind == fact.Rejected
}

func (r rulesFile) readStatement(statement syntax.Stmt) (found []commandRule) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.AssignStmt:
			if name, isName := node.LHS.(*syntax.Ident); isName {
				r.names[name.Name] = nil
				if node.Op == syntax.EQ {
					r.names[name.Name] = node.RHS
				}
			}
		case *syntax.CallExpr:
			rule, isRule := r.readCall(node)
			if plain, isPlain := statement.(*syntax.ExprStmt); rule.effect != fact.Allow && (!isPlain || plain.X != node) {
				rule.origin.Condition = "the file's code reaches the rule"
			}
			if isRule {
				found = append(found, rule)
			}
		}
		return true
	})
	return found
}

func (r rulesFile) origin(at syntax.Position) fact.Origin {
	return fact.StatedAt(fact.Position{Path: r.source.Path, Line: int(at.Line), Column: int(at.Col)})
}

func (r rulesFile) readCall(call *syntax.CallExpr) (rule commandRule, isRule bool) {
	function, isName := call.Fn.(*syntax.Ident)
	if !isName || parameters[function.Name] == "" {
		return rule, false
	}
	origin, decision := r.origin(function.NamePos), "allow"
	if function.Name != prefixRule {
		if host := r.text(argument(call, "host", 0)); !r.refuses(origin, r.faultOfNetworkRule(call)) && host != "" {
			r.Grants().Host(host, origin, cmp.Or(decisions[r.text(argument(call, "decision", 2))], fact.Deny), agentconfig.HostSyntax{})
		}
		return rule, false
	}
	if given := argument(call, "decision", 1); given != nil {
		decision = r.text(given)
	}
	pattern := r.pattern(argument(call, "pattern", 0), origin.At)
	effect, known := decisions[decision]
	switch {
	case !r.Ctx.Afford(origin.At, 0), r.refuses(origin, r.faultOfPrefixRule(call, pattern, origin.At)):
	case pattern == nil || decision == "":
		r.Unknown(origin, flaw.ComputedRule)
	case !known:
		r.Rejected(origin.WithFix(remedy.UseOneOfThree.With("allow", "prompt", "forbidden")), flaw.UnknownDecision.With(decision))
	}
	return commandRule{pattern: pattern, effect: effect, origin: origin}, known && pattern != nil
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
func (r rulesFile) pattern(value syntax.Expr, at fact.Position) pattern {
	list, isList := r.resolve(value).(*syntax.ListExpr)
	if !isList {
		return nil
	}
	var pattern pattern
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
