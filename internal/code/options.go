package code

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// noteOption remembers the default of a command-line option, as argparse, Click and Commander declare it.
func (e *evaluator) noteOption(method string, given invocation) {
	if !has.Field("add_argument option", method) {
		return
	}
	usual := given.keyword(e, "default")
	action, _ := e.constant(given.keyword(e, "action"))
	if usual == nil && e.family == JavaScript {
		usual = given.at(2)
	}
	first, _ := e.constant(given.first())
	switch {
	case usual != nil:
	case strings.HasPrefix(action, "store_"), given.keyword(e, "is_flag") != nil:
		usual = boolean(given.Span, action == "store_false")
	case e.family == JavaScript && !strings.ContainsAny(first, "<["):
		usual = boolean(given.Span, false)
	default:
		usual = null(given.Span)
	}
	for _, argument := range append(itemsOf(cmp.Or(given.keyword(e, "dest"), given.first())), given.arguments.items...) {
		spelling, _ := e.constant(argument.value)
		if _, long, isLong := strings.Cut(spelling, "--"); isLong {
			spelling, _, _ = strings.Cut(long, " ")
		}
		e.optionDefaults[optionKey(spelling)] = usual
	}
}

// goFlag returns the value of an option that package flag or pflag declares, or nil for any other call.
func (e *evaluator) goFlag(method string, given invocation) value {
	kind, _, _ := strings.Cut(strings.TrimSuffix(method, "P"), "Var")
	count := len(given.arguments.items)
	if e.family != Go || !has.Field("Bool String", kind) || count < 3 {
		return nil
	}
	name, _ := e.constant(given.first())
	if strings.Contains(method, "Var") {
		name, _ = e.constant(given.at(1))
	}
	return usually(given.Span, name, given.at(count-2))
}

// optionKey is the same for an option and for the variable that holds it.
func optionKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
