package environment

import (
	"maps"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

func variablesIn(text string) map[string]string {
	host, values := &fact.Subject{}, map[string]string{}
	Inspect(analyzers.NewContext(&analyzers.Target{}, nil), host, analyzers.NewFile("env", []byte(text)))
	for variable := range fact.Of[fact.Variable](host) {
		values[variable.Name] = variable.Value
	}
	return values
}

func TestEveryFormKeepsOnlyTheValuesThatRulesNeed(t *testing.T) {
	key := strings.Replace(secrettest.Token(secrettest.PrivateKey, ""), "\n-", "\nAbc123==\n-", 1)
	for _, form := range []string{"N=V\n", "N=V\x00", "export N='V'\n", "declare -x N=\"V\"\n", "typeset -gx N=$'V'\r\n"} {
		var text strings.Builder
		for _, pair := range [][2]string{{"EDITOR", "vi"}, {"KEY", key}, {"DISPLAY", ":0"}} {
			text.WriteString(strings.NewReplacer("N", pair[0], "V", pair[1]).Replace(form))
		}
		got := variablesIn(text.String())
		// Plain env shows only the first line of a value as the variable's own.
		if got["KEY"] == fact.Mask {
			got["KEY"] = ""
		}
		if want := map[string]string{"EDITOR": "", "KEY": "", "DISPLAY": ":0"}; !maps.Equal(got, want) {
			t.Errorf("%q: got %v", form, got)
		}
	}
}

func TestATokenPastTheLimitOnVariablesIsStillFound(t *testing.T) {
	for _, end := range []string{"\n", "\x00"} {
		ctx := analyzers.NewContext(&analyzers.Target{}, nil)
		host := ctx.Declare(fact.Subject{Kind: fact.KindHost})
		Inspect(ctx, host, analyzers.NewFile("env", []byte(strings.Repeat("A=b"+end, 2*analyzers.MaxFacts)+"B="+secrettest.Token(secrettest.GitHub, "")+end)))
		if problem := fact.First[fact.Problem](ctx.FileSubject("env")); problem == nil || problem.Kind != fact.TooLarge || fact.First[fact.Secret](host) == nil {
			t.Errorf("%q: got %+v and %+v", end, problem, fact.First[fact.Secret](host))
		}
	}
}

func FuzzInspect(f *testing.F) {
	f.Add("declare -x A=$'b'\nexport -\nC=\"d\n")
	f.Add("A=b\x00=\x00")
	f.Fuzz(func(t *testing.T, text string) {
		if _, unnamed := variablesIn(text)[""]; unnamed {
			t.Error("a variable has no name")
		}
	})
}
