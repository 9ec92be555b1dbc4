package compose

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxDefaultDepth guards the stack against defaults within defaults.
const maxDefaultDepth = 16

// sessionVariables are set wherever a user runs Compose, so their defaults never apply.
var sessionVariables = []string{"HOME", "PWD", "SSH_AUTH_SOCK"}

// An interpolator substitutes the variables of env files, never those of the
// auditor. Any other is judged by its default, or stays as "${NAME}".
type interpolator struct {
	entries map[string]dotenv.Entry
	// budget pays for each byte that is put in, since a value can double on every line.
	budget *budget.Budget
	used   []fact.Related
}

// define leaves secrets unknown, so that they reach no fact.
func (in *interpolator) define(entries []dotenv.Entry) {
	for _, entry := range entries {
		if !entry.Verbatim {
			entry.Value, _ = in.interpolate(entry.Value)
		}
		if delete(in.entries, entry.Name); !entry.Bare && !entry.IsSecret() {
			in.entries[entry.Name] = entry
		}
	}
}

// interpolate also returns where the variables that it used are defined.
func (in *interpolator) interpolate(text string) (string, []fact.Related) {
	in.used = nil
	return in.substitute(text, 0), in.used
}

func (in *interpolator) substitute(text string, depth int) string {
	var result strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		result.WriteString(before)
		if !found {
			return result.String()
		}
		ref, length := parseReference(rest)
		switch {
		case length > 0:
			result.WriteString(in.value(ref, depth))
		case strings.HasPrefix(rest, "{"):
			return result.String() + "$" + rest
		case strings.HasPrefix(rest, "$"):
			length = 1
			fallthrough
		default:
			result.WriteByte('$')
		}
		text = rest[length:]
	}
}

func (in *interpolator) value(ref reference, depth int) string {
	unknown := "${" + ref.name + "}"
	entry, isSet := in.entries[ref.name]
	if depth > maxDefaultDepth || isSet && !in.budget.Afford(entry.At, len(entry.Value)) {
		return unknown
	}
	isEmpty := isSet && entry.Value == "" && strings.HasPrefix(ref.operator, ":")
	switch operator := strings.TrimPrefix(ref.operator, ":"); {
	case operator == "+" && isEmpty:
		return ""
	case operator == "+":
		return in.substitute(ref.operand, depth+1)
	case isSet && !isEmpty:
		if len(in.used) < maxDefaultDepth {
			in.used = append(in.used, fact.Related{Position: entry.At, Label: "`" + ref.name + "` is set here"})
		}
		return entry.Value
	// The null device stands in for a mount that the user is expected to supply.
	case operator == "-" && ref.operand != "/dev/null" && !slices.Contains(sessionVariables, ref.name):
		return in.substitute(ref.operand, depth+1)
	}
	return unknown
}

// optIn returns the condition of a value that is empty, or a mount whose source is the null device, until the user sets a variable.
func (in *interpolator) optIn(text string) string {
	before, rest, _ := strings.Cut(text, "$")
	ref, length := parseReference(rest)
	isNull := before == "" && ref.operand == "/dev/null" && strings.HasSuffix(ref.operator, "-")
	isWhole := length == len(rest) && strings.Index(before, "=") == len(before)-1
	isEmpty := isWhole && strings.HasSuffix(ref.operator, "+")
	if _, isSet := in.entries[ref.name]; isSet || !isNull && !isEmpty || slices.Contains(sessionVariables, ref.name) {
		return ""
	}
	return fact.OptIn("`" + ref.name + "` is set")
}

// A reference is "$NAME", "${NAME}", or "${NAME" with an operator such as ":-" and its operand.
type reference struct {
	name, operator, operand string
}

// parseReference reads what follows a "$", and returns its length: 0 if it is no reference.
func parseReference(text string) (reference, int) {
	inner, isBraced := strings.CutPrefix(text, "{")
	rest := strings.TrimLeftFunc(inner, func(r rune) bool {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	})
	ref := reference{name: inner[:len(inner)-len(rest)]}
	if ref.name == "" || ref.name[0] <= '9' {
		return ref, 0
	}
	if !isBraced {
		return ref, len(ref.name)
	}
	for _, operator := range []string{":-", ":+", ":?", "-", "+", "?"} {
		if after, found := strings.CutPrefix(rest, operator); found {
			ref.operator, rest = operator, after
			break
		}
	}
	end := closingBrace(rest)
	if end < 0 || end > 0 && ref.operator == "" {
		return ref, 0
	}
	ref.operand = rest[:end]
	return ref, len(text) - len(rest) + end + 1
}

func closingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// soleReference returns the variable that a value consists of, whatever its default.
func soleReference(text string) (string, bool) {
	rest, found := strings.CutPrefix(text, "$")
	ref, length := parseReference(rest)
	return ref.name, found && length > 0 && length == len(rest) && !strings.HasSuffix(ref.operator, "+")
}
