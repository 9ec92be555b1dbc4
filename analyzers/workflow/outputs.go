package workflow

import (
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
	return regexp.MustCompile(`(?:([\w-]+)(?:=|['"], *)|\breturn +)['"]?([^\n;]*)`)
})

// setsAlways reports whether a step gives an output a value for an outsider too, as an action does.
func setsAlways(step *doc.Node, output string) bool {
	code := strings.ToLower(step.Get("run").Text() + step.Get("with", "script").Text())
	if code == "" {
		return true
	}
	return slices.ContainsFunc(written().FindAllStringSubmatch(code, -1), func(parts []string) bool {
		name, value := parts[1], parts[2]
		isComputed := !strings.HasPrefix(value, "true") && has.Any(code, "false", "===", ".includes(") && (step.Get("run") == nil || strings.HasPrefix(value, "$"))
		return (name == output || name == "" && output == "result") && (strings.HasPrefix(value, "false") || isComputed)
	})
}

// jobSetsAlways follows a job's output to the step that gives it. A comparison is always "true" or "false".
func jobSetsAlways(job *doc.Node, output string) bool {
	outputs := job.Get("outputs").Members()
	i := slices.IndexFunc(outputs, func(each *doc.Node) bool { return strings.EqualFold(each.Key, output) })
	if i < 0 {
		return false
	}
	given := condition(outputs[i])
	if given.kind != reference {
		return has.Field("== != ! contains", given.text)
	}
	return slices.ContainsFunc(job.Get("steps").Items(), func(step *doc.Node) bool {
		name, isOwn := strings.CutPrefix(given.text, resultsOf(step)+"outputs.")
		return isOwn && setsAlways(step, name)
	})
}

// resultsOf is how a condition names a step's results: "steps.check.".
func resultsOf(step *doc.Node) string { return "steps." + strings.ToLower(step.Get("id").Text()) + "." }
