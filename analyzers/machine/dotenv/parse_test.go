package dotenv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

var parseCases = []struct {
	text, want string
	malformed  int
}{
	{"A=\nB=2", `1 A "", 2 B "2"`, 0},
	{"# note\n\n  export A = 1 # why\n", `3 A "1"`, 0},
	{"A= # unset\nB=x#y\nC: z", `1 A "", 2 B "x#y", 3 C "z"`, 0},
	{"A=\"one\ntwo\\n\\\"\" # why\nB='\\n#'", `1 A "one\ntwo\n\"", 3 B "\\n#"`, 0},
	{"A=\"open\nB=2", `1 A "\"open", 2 B "2"`, 0},
	{"PASSED\nsome prose here\nB=2", `1 PASSED "", 3 B "2"`, 2},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		entries, malformed := Parse(doc.NewSource(".env", c.text))
		var got []string
		for _, entry := range entries {
			got = append(got, fmt.Sprintf("%d %s %q", entry.At.Line, entry.Name, entry.Value))
		}
		if joined := strings.Join(got, ", "); joined != c.want || malformed.Line != c.malformed {
			t.Errorf("%q: got %s and line %d, want %s and line %d", c.text, joined, malformed.Line, c.want, c.malformed)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := doc.NewSource(".env", text)
		entries, _ := Parse(source)
		for _, entry := range entries {
			if !strings.Contains(source.Line(entry.At.Line), entry.Name) {
				t.Errorf("%s is not on line %d", entry.Name, entry.At.Line)
			}
		}
	})
}

func TestBareNamesPushOutNoValue(t *testing.T) {
	entries, _ := Parse(doc.NewSource(".env", strings.Repeat("A\n", 2*analyzers.MaxFacts)+strings.Repeat("B=1\n", 2*analyzers.MaxFacts)))
	if len(entries) != 2*(analyzers.MaxFacts+1) || entries[len(entries)-1].Name != "B" {
		t.Errorf("got %d entries", len(entries))
	}
}
