package chart

import (
	"errors"
	"math"
	"reflect"
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// What work costs, in the steps of a budget.
const (
	bytesPerStep = 16
	nodeSteps    = 4
	callSteps    = 10
	setUpSteps   = 5000
)

var errSpent = errors.New("it takes too much work")

// spend panics when the budget has run out. text/template makes an error of that, and Render catches the rest.
func (r *renderer) spend(steps int) {
	if !r.budget.Afford(r.root.Texts[0].Whole(), min(steps, budget.Steps+1)) {
		panic(errSpent)
	}
}

// descend stops at data that nests without end, as a mapping does that holds itself.
func (r *renderer) descend(depth int) {
	if depth > doc.MaxDepth {
		r.spend(budget.Steps)
	}
}

// times multiplies without overflow.
func times(a, b int) int { return int(min(math.Abs(float64(a)*float64(b)), math.MaxInt32)) }

// weigh pays for going through a value, and returns about the bytes that it takes as indented text.
func (r *renderer) weigh(value reflect.Value, depth int) (size int) {
	r.descend(depth)
	r.spend(1)
	switch size = bytesPerStep + depth; value.Kind() {
	case reflect.Interface:
		return r.weigh(value.Elem(), depth)
	case reflect.String:
		r.spend(value.Len() / bytesPerStep)
		size += value.Len() + depth*strings.Count(value.String(), "\n")
	case reflect.Slice:
		for i := range value.Len() {
			size += r.weigh(value.Index(i), depth+1)
		}
	case reflect.Map:
		for members := value.MapRange(); members.Next(); {
			size += r.weigh(members.Key(), depth+1) + r.weigh(members.Value(), depth+1)
		}
	default:
	}
	return size
}

// length is the cost of copying a value without what it holds.
func length(value reflect.Value) int {
	switch value.Kind() {
	case reflect.Interface:
		return length(value.Elem())
	case reflect.String:
		return value.Len() / bytesPerStep
	case reflect.Slice, reflect.Map:
		return value.Len()
	default:
		return 0
	}
}

// shallow functions never look into what a list or a mapping holds, and so may be given all of `$`.
const shallow = ` include tpl required default empty coalesce ternary all any list tuple dict get set unset hasKey pluck dig pick omit keys values
 kindIs kindOf typeIs typeIsLike typeOf append push prepend concat first last rest initial reverse compact slice chunk
 mustAppend mustPush mustPrepend merge mustMerge mergeOverwrite mustMergeOverwrite `

// charged wraps a function so that it pays for its arguments, and for what it makes of them, before it runs.
func (r *renderer) charged(name string, function reflect.Value) any {
	isShallow := has.Any(shallow, " "+name+" ", " "+name+"\n")
	return reflect.MakeFunc(function.Type(), func(given []reflect.Value) []reflect.Value {
		arguments := given
		if last := len(given) - 1; function.Type().IsVariadic() {
			arguments = given[:last:last]
			for i := range given[last].Len() {
				arguments = append(arguments, given[last].Index(i))
			}
		}
		size := 0
		for i, argument := range arguments {
			// dict prints its keys.
			if r.spend(length(argument)); !isShallow || name == "dict" && i%2 == 0 {
				size += r.weigh(argument, 0)
			}
		}
		r.spend(callSteps + growth(name, arguments, size))
		if function.Type().IsVariadic() {
			return function.CallSlice(given)
		}
		return function.Call(given)
	}).Interface()
}

// growth is the cost of the functions that can do far more than go through their arguments, which take size bytes.
func growth(name string, arguments []reflect.Value, size int) int {
	number := func(i int) int { return int(arguments[i].Int()) }
	text := func(i int) string { return arguments[i].String() }
	switch name {
	case "repeat":
		return times(number(0), len(text(1))) / bytesPerStep
	case "indent", "nindent":
		return times(number(0), 1+strings.Count(text(1), "\n")) / bytesPerStep
	case "replace":
		return times(strings.Count(text(2), text(0)), 1+len(text(1))/bytesPerStep)
	case "split", "splitList", "splitn":
		return strings.Count(text(len(arguments)-1), text(0)) * nodeSteps
	case "until", "untilStep", "seq":
		return rangeSteps(arguments)
	case "join":
		return times(length(arguments[1]), len(text(0))) / bytesPerStep
	case "wrapWith":
		return times(len(text(1)), len(text(2)))
	case "trimAll", "trimall":
		return times(len(text(0)), len(text(1))) / bytesPerStep
	case "uniq", "mustUniq", "without", "mustWithout":
		return times(length(arguments[0]), size) / bytesPerStep / nodeSteps
	case "printf":
		return formatSteps(text(0), size)
	case "mulf", "divf", "addf", "subf":
		return times(size, size)
	case "semver", "semverCompare":
		return size * nodeSteps
	}
	switch {
	case has.AnyPrefix(name, "regex", "mustRegex") && len(arguments) > 1:
		return regexpSteps(name, text(0), text(1), text(len(arguments)-1))
	case has.Any(name, "Yaml", "Toml", "Json"):
		return size / 2
	}
	return 0
}

// rangeSteps is the length of a range of numbers. Sprig counts past the end of an integer, and on for ever.
func rangeSteps(arguments []reflect.Value) int {
	least, most := 0, 0
	for i, argument := range arguments {
		number := int(argument.Int())
		if times(number, 1) == math.MaxInt32 {
			return math.MaxInt32
		}
		if i == 0 && len(arguments) > 1 {
			least, most = number, number
		}
		least, most = min(least, number), max(most, number)
	}
	return times(most-least, nodeSteps)
}

// formatSteps allows for a verb that repeats an argument, or pads every value in it.
func formatSteps(format string, size int) (steps int) {
	for _, verb := range strings.Split(format, "%")[1:] {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "+-# .*[]0123456789"))]
		width := 0
		for digits := range strings.FieldsFuncSeq(flags, func(c rune) bool { return c < '0' || c > '9' }) {
			number, _ := strconv.Atoi(digits) // past the range it is the largest
			width = max(width, times(number, 1))
		}
		if strings.Contains(flags, "*") {
			width = 1e6 // the widest that fmt takes
		}
		if steps++; flags != "" {
			steps += times(1+width/bytesPerStep, size/bytesPerStep)
		}
	}
	return steps
}

func regexpSteps(name, pattern, text, replacement string) int {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return len(pattern)
	}
	steps := times(statesOf(parsed), nodeSteps+len(text)/bytesPerStep) + len(pattern)*nodeSteps
	if strings.Contains(name, "Replace") {
		steps += times(1+len(text), len(replacement)) / bytesPerStep
	}
	// Each of many short matches may first try a long one.
	if has.Any(name, "All", "Split") && strings.ContainsAny(pattern, "|?") && strings.ContainsAny(pattern, "*+{") {
		steps += times(len(text), len(text)) / bytesPerStep / nodeSteps
	}
	return steps
}

func statesOf(expression *syntax.Regexp) int {
	states := 1 + len(expression.Rune)
	for _, sub := range expression.Sub {
		states += statesOf(sub)
	}
	return times(states, max(1, expression.Min, expression.Max))
}
