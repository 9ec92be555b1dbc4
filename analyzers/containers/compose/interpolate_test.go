package compose

import (
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/template"

	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
)

var (
	definedVariables = map[string]string{"SET": "value", "EMPTY": ""}
	decidedTexts     = []string{
		"$SET/${SET}", "$$SET", "a$", "$1", "${UNSET:-a}", "${UNSET-a}", "${EMPTY:-a}", "${EMPTY-a}", "${SET:-a}", "${SET:+a}",
		"${EMPTY:+a}", "${EMPTY+a}", "${SET:?why}", "${UNSET:-${EMPTY:-${SET}}}/b", "${UNSET:-{a}}", "${UNSET:-a:b}:${SET}",
	}
)

func interpolated(text string) string {
	in := &interpolator{budget: &budget.Budget{}, entries: map[string]dotenv.Entry{}}
	for name, value := range definedVariables {
		in.define([]dotenv.Entry{{Name: name, Value: value}})
	}
	result, _ := in.interpolate(text)
	return result
}

func TestInterpolationAgreesWithComposeGo(t *testing.T) {
	for _, text := range decidedTexts {
		want, err := template.Substitute(text, func(name string) (string, bool) {
			value, isSet := definedVariables[name]
			return value, isSet
		})
		if got := interpolated(text); err != nil || got != want {
			t.Errorf("%s: got %q, want %q (%v)", text, got, want, err)
		}
	}
}

func TestUnknownVariablesKeepTheirNames(t *testing.T) {
	t.Setenv("UNSET", "the auditor's")
	for text, want := range map[string]string{
		"$UNSET/a": "${UNSET}/a", "${UNSET:?why}": "${UNSET}", "${HOME:-/root}": "${HOME}", "${UNSET:-/dev/null}": "${UNSET}", "${UNSET:+a}": "a",
	} {
		if got := interpolated(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzInterpolate(f *testing.F) {
	for _, text := range decidedTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		interpolated(text)
		if got := interpolated(strings.ReplaceAll(text, "$", "$$")); got != text {
			t.Errorf("escaping %q gives %q", text, got)
		}
	})
}
