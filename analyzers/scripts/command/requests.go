package command

import (
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// markRequests marks as opt-in what code weakens only for a field, such as `options.autoApprove`, that nothing in the target turns on.
func (r reader) markRequests(found []fact.Fact) {
	isRequest := map[string]bool{}
	for _, each := range found {
		guard, isGuard := each.(*fact.Safeguard)
		_, isMount := each.(*fact.Mount)
		if condition := each.Source().Condition; (isMount || isGuard && !guard.On) && !r.onHost() {
			field, isField := testedField(condition)
			isRequest[condition] = isField && r.ctx.IsOffUnlessAsked(field)
		}
	}
	for _, each := range found {
		if origin := each.Source(); isRequest[origin.Condition] {
			origin.Condition = fact.OptIn(origin.Condition)
		}
	}
}

// testedField returns the field of a condition that tests nothing else.
func testedField(condition string) (string, bool) {
	test, _, _ := strings.Cut(strings.TrimPrefix(condition, "`"), "`")
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.?", r)
	}
	dot := strings.LastIndexByte(test, '.')
	return test[dot+1:], dot > 0 && !strings.ContainsFunc(test, isOther) && condition == shell.Worded(test, true)
}
