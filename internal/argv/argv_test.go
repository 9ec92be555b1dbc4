package argv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var testFlags = Flags{NoValue: "--all,-a --allow", OneValue: "--env,-e -name", 2: "--bind", ManyValues: "--tools,--tool"}

func parse(grammar Grammar, line string) (Options, []shell.Word) {
	var words []shell.Word
	for field := range strings.SplitSeq(line, " ") {
		words = append(words, shell.Word{Text: field})
	}
	grammar.Flags = testFlags
	return grammar.Parse(words)
}

func TestParse(t *testing.T) {
	for _, each := range []struct {
		grammar    Grammar
		line, want string
	}{
		{Grammar{}, "-a --env=A=1 -e --all run -a", "[--all[] --env[A=1] --env[--all]] [run -a]"},
		{Grammar{}, "--bind a b --tool c d --al -ae", "[--bind[a b] --tools[c d] --al[] -ae[]] []"},
		{Grammar{}, "--bind a", "[--bind[a]] []"},
		{Grammar{Mixed: true}, "run -a - -- -e x", "[--all[]] [run - -e x]"},
		{Grammar{Clusters: true}, "-xae A -eB -name c", "[-x[] --all[] --env[A] --env[B] -name[c]] []"},
		{Grammar{Clusters: true, Closed: true}, "-ax  -a=false -e=B --new x --all --new image", "[--all[] ?-ax[] --all[false] --env[B] ?--new[] --all[] ?--new[]] [image]"},
		{Grammar{StandsForFlags: func(rest []shell.Word) bool { return len(rest) > 1 }}, "$A -a $B", "[?$A[] --all[]] [$B]"},
	} {
		options, operands := parse(each.grammar, each.line)
		var spelt []string
		for _, option := range options {
			if option.Unknown {
				option.Name = "?" + option.Name
			}
			spelt = append(spelt, fmt.Sprintf("%s%s", option.Name, shell.Texts(option.Values)))
		}
		if got := fmt.Sprint(spelt, shell.Texts(operands)); got != each.want {
			t.Errorf("%s:\n got %s\nwant %s", each.line, got, each.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-ae=x --bind a -- b", true, true)
	f.Add("-= --= -, - --tools", true, false)
	f.Fuzz(func(t *testing.T, line string, clusters, closed bool) {
		_, operands := parse(Grammar{Clusters: clusters, Closed: closed}, line)
		if rest := strings.Join(shell.Texts(operands), " "); !strings.HasSuffix(line, rest) {
			t.Errorf("the operands of %q are not its last words: %q", line, rest)
		}
	})
}
