package agentconfig

import (
	"iter"
	"maps"
	"path"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// References is a set of syntaxes by which a value names something outside its file.
type References uint8

// The syntaxes. A plain "${NAME}" is taken for a reference in every product.
const (
	WithDefaults References = 1 << iota // ${NAME:-default}
	Unbraced                            // $NAME
	Editor                              // ${env:NAME}, ${workspaceFolder}, ${userHome}
	Curly                               // {env:NAME}
)

// Expand fills in the product's own variables and stated defaults, and spells
// every other outer variable "${NAME}". A prompt such as "${input:id}" stays.
func (l Layer) Expand(written string) string { return l.expand(written, true) }

// Respell is Expand without the defaults, so that each outer variable stays in sight.
func (l Layer) Respell(written string) string { return l.expand(written, false) }

func (l Layer) expand(written string, useDefaults bool) string {
	var expanded strings.Builder
	done := 0
	for start, reference := range referencesIn(written) {
		name, fallback, ok := l.References.parse(reference)
		// A path that was resolved already keeps its anchor.
		if !ok || reference == string(fact.Checkout) {
			continue
		}
		expanded.WriteString(written[done:start])
		done = start + len(reference)
		if value, defined := l.defined(name); defined {
			expanded.WriteString(value)
		} else if useDefaults && fallback != "" {
			expanded.WriteString(fallback)
		} else {
			expanded.WriteString("${" + name + "}")
		}
	}
	return expanded.String() + written[done:]
}

// referencesIn yields each "${...}", "$NAME" and "{env:NAME}" of a text, with its offset.
func referencesIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); {
			length := referenceLength(text[start:])
			if length > 0 && !yield(start, text[start:start+length]) {
				return
			}
			start += max(length, 1)
		}
	}
}

// referenceLength is zero unless the text starts with a reference.
func referenceLength(text string) int {
	if inner, isBraced := strings.CutPrefix(text, "${"); isBraced {
		if end := strings.IndexAny(inner, "{}"); end >= 0 && inner[end] == '}' {
			return len("${}") + end
		}
	} else if inner, isCurly := strings.CutPrefix(text, "{env:"); isCurly {
		if name := leadingName(inner); name != "" && strings.HasPrefix(inner[len(name):], "}") {
			return len("{env:}") + len(name)
		}
	} else if inner, isBare := strings.CutPrefix(text, "$"); isBare {
		if name := leadingName(inner); name != "" && !unicode.IsDigit(rune(name[0])) {
			return len("$") + len(name)
		}
	}
	return 0
}

func leadingName(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	})
	return text[:len(text)-len(rest)]
}

func (r References) parse(reference string) (name, fallback string, ok bool) {
	if name, isCurly := strings.CutPrefix(reference, "{env:"); isCurly {
		return strings.TrimSuffix(name, "}"), "", r&Curly != 0
	}
	inner, isBraced := strings.CutPrefix(reference, "${")
	if !isBraced {
		return reference[1:], "", r&Unbraced != 0
	}
	inner = strings.TrimSuffix(inner, "}")
	if r&Editor != 0 {
		inner = strings.TrimPrefix(inner, "env:")
	}
	if r&WithDefaults != 0 {
		inner, fallback, _ = strings.Cut(inner, ":-")
	}
	return inner, fallback, true
}

func (l Layer) defined(name string) (string, bool) {
	if value, defined := l.Variables[name]; defined || l.References&Editor == 0 {
		return value, defined
	}
	switch name {
	case "workspaceFolder", "workspaceRoot", "cwd":
		return string(l.Project()), true
	case "userHome":
		return "${HOME}", true
	case "pathSeparator", "/":
		return "/", true
	}
	return "", false
}

// referenced yields the outer variables that a scalar names, while the budget lasts.
func (v Values) referenced(value *doc.Node) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, reference := range referencesIn(v.layer.Respell(value.Text())) {
			name, isBraced := strings.CutPrefix(strings.TrimSuffix(reference, "}"), "${")
			if isBraced && name != "" && name == leadingName(name) && (!v.layer.AffordEntry(value.At, name) || !yield(name)) {
				return
			}
		}
	}
}

// Project is the layer's directory as a host path.
func (l Layer) Project() fact.Path { return fact.HostPath(".", l.Dir) }

// Path resolves a path as written in the layer.
func (l Layer) Path(written string) fact.Path { return fact.HostPath(l.Expand(written), l.Dir) }

// In returns the layer as it is for a command with a working directory of its own.
func (l Layer) In(cwd string) Layer {
	if inside, ok := l.Path(cwd).InCheckout(); ok && inside != path.Clean(l.Dir) {
		variables := map[string]string{}
		for _, name := range []string{"workspaceFolder", "workspaceRoot"} {
			if value, defined := l.defined(name); defined {
				variables[name] = value
			}
		}
		maps.Copy(variables, l.Variables)
		l.Dir, l.Variables = inside, variables
	}
	return l
}
