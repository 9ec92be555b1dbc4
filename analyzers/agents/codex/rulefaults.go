package codex

import (
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var parameters = map[string]string{
	prefixRule: "pattern decision match not_match justification canonical_matching", "network_rule": "host protocol decision justification",
}

// refuses reports the argument, if any, for which Codex refuses the whole file.
func (r rulesFile) refuses(origin fact.Origin, argument string) bool {
	if argument != "" {
		r.Rejected(origin, flaw.RefusedRuleArgument.With(argument))
	}
	return argument != ""
}

// faultOfNames returns an argument that the function lacks, or one of its first few that the call lacks.
func faultOfNames(call *syntax.CallExpr, function string, required int) string {
	for _, given := range call.Args {
		switch given := given.(type) {
		case *syntax.UnaryExpr: // *args may hold any of them
			required = 0
		case *syntax.BinaryExpr:
			if name, isName := given.X.(*syntax.Ident); isName && given.Op == syntax.EQ && !has.Field(parameters[function], name.Name) {
				return name.Name
			}
		}
	}
	for position, name := range strings.Fields(parameters[function])[:required] {
		if argument(call, name, position) == nil {
			return name
		}
	}
	return ""
}

func (r rulesFile) faultOfNetworkRule(call *syntax.CallExpr) string {
	protocol, decision := r.text(argument(call, "protocol", 1)), r.text(argument(call, "decision", 2))
	switch {
	case strings.ContainsAny(r.text(argument(call, "host", 0)), "*/"):
		return "host"
	case protocol != "" && !has.Field("http https https_connect http-connect socks5_tcp socks5_udp", protocol):
		return "protocol"
	case decision != "" && decision != "deny" && decisions[decision] == "":
		return "decision"
	}
	return faultOfNames(call, "network_rule", 3)
}

func (r rulesFile) faultOfPrefixRule(call *syntax.CallExpr, words pattern, at fact.Position) string {
	const matchAt, notMatchAt, justificationAt = 2, 3, 4
	justification, isLiteral := argument(call, "justification", justificationAt).(*syntax.Literal)
	switch {
	case r.isNoList(argument(call, "pattern", 0)) || slices.ContainsFunc(words, func(alternatives []string) bool { return alternatives == nil }):
		return "pattern"
	case isLiteral && strings.TrimSpace(r.text(justification)) == "":
		return "justification"
	case words != nil && slices.ContainsFunc(r.examples(argument(call, "match", matchAt), words, at), func(example []string) bool { return !words.matches(example) }):
		return "match"
	case words != nil && slices.ContainsFunc(r.examples(argument(call, "not_match", notMatchAt), words, at), words.matches):
		return "not_match"
	}
	return faultOfNames(call, prefixRule, 1)
}

// isNoList reports whether a value is plainly not a list with items.
func (r rulesFile) isNoList(value syntax.Expr) bool {
	switch value := r.resolve(value).(type) {
	case *syntax.Literal, *syntax.TupleExpr:
		return true
	case *syntax.ParenExpr:
		_, isTuple := value.X.(*syntax.TupleExpr)
		return isTuple
	case *syntax.ListExpr:
		return len(value.List) == 0
	}
	return false
}

// examples returns the words of each example that is written out plainly. Codex tests the rule on them when it loads.
func (r rulesFile) examples(value syntax.Expr, tested pattern, at fact.Position) (examples [][]string) {
	list, isList := r.resolve(value).(*syntax.ListExpr)
	if !isList {
		return nil
	}
	steps := len(slices.Concat(tested...))
	for _, item := range list.List {
		line := r.text(item)
		if !r.Ctx.Afford(at, steps+len(line)) {
			return nil
		}
		words := strings.Fields(line)
		for _, alternatives := range r.pattern(item, at) {
			words = append(words, strings.Join(alternatives, ""))
		}
		// A program's path also matches by its last part.
		if len(words) > 0 && !strings.ContainsAny(line, `"'\#`) && !strings.ContainsAny(words[0], `/\`) {
			examples = append(examples, words)
		}
	}
	return examples
}
