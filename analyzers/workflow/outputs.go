package workflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// asks reports whether a condition depends on a reference with a prefix. An output is text, so
// testing it for truth asks nothing where isAlwaysSet says that it is "false" for an outsider.
func (e *expression) asks(prefix string, isAlwaysSet func(name string) bool) bool {
	switch {
	case e.kind == reference:
		name, isNamed := strings.CutPrefix(e.text, prefix)
		return isNamed && !isAlwaysSet(strings.TrimPrefix(name, "outputs."))
	case e.text == "&&" || e.text == "||":
		return slices.ContainsFunc(e.operands, func(operand *expression) bool { return operand.asks(prefix, isAlwaysSet) })
	case e.text == "!=" && len(e.operands) == 2 && e.operands[1].kind == reference && e.operands[1].text == "false":
		// Text is compared with a boolean as a number, which "false" is not.
		return e.operands[0].asks(prefix, isAlwaysSet)
	}
	return slices.ContainsFunc(e.references(), func(name string) bool { return strings.HasPrefix(name, prefix) })
}

// written matches an output's name and the start of its value, in a shell or in github-script.
var written = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:([\w-]+)(?:=|['"], *)|\breturn +)['"]?([^\s;]*)`)
})

// alwaysSetBy says to which outputs a step gives a value for an outsider too. An action does to all.
func alwaysSetBy(step *doc.Node) func(output string) bool {
	code := strings.ToLower(step.Get("run").Text() + step.Get("with", "script").Text())
	always, hasBooleans := map[string]bool{}, has.Any(code, "false", "===", ".includes(")
	for _, parts := range written().FindAllStringSubmatch(code, -1) {
		name, value := cmp.Or(parts[1], "result"), parts[2]
		isComputed := hasBooleans && !strings.HasPrefix(value, "true") && (step.Get("run") == nil || strings.HasPrefix(value, "$"))
		always[name] = always[name] || isComputed || strings.HasPrefix(value, "false")
	}
	return func(output string) bool { return code == "" || always[output] }
}

// alwaysSetIn follows each output of a job to the lookup that gives it. A comparison is always "true" or "false".
func alwaysSetIn(job *doc.Node, lookups []result) map[string]bool {
	always := map[string]bool{}
	for _, output := range job.Get("outputs").Members() {
		given := condition(output)
		always[strings.ToLower(output.Key)] = has.Field("== != ! contains", given.text) || slices.ContainsFunc(lookups, func(each result) bool {
			name, isOwn := strings.CutPrefix(given.text, each.prefix+"outputs.")
			return isOwn && each.isAlwaysSet(name)
		})
	}
	return always
}

// resultsOf is how a condition names a step's results: "steps.check.".
func resultsOf(step *doc.Node) string { return "steps." + strings.ToLower(step.Get("id").Text()) + "." }
