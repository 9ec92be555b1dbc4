package doc

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func textAt(source *Source, at fact.Position) string {
	return source.Text[source.offset(at.Line, at.Column):source.offset(at.EndLine, at.EndColumn)]
}

func TestSpansAndKeyPaths(t *testing.T) {
	for _, test := range []struct {
		syntax Syntax
		text   string
		// want gives, by key path, the text at the node's position.
		want map[string]string
	}{
		{JSONC, "{\"a\": [1, \"é\\\"\" /* ] */], \"b\": {\n\"c\": null}}", map[string]string{"a": `"a": [1, "é\"" /* ] */]`, "a.1": `"é\""`, "b": `"b"`, "b.c": `"c": null`}},
		{YAML, "é: [ü, 'it''s', \"q\\\"\"] # ]\nb: {c: }\n", map[string]string{"é": `é: [ü, 'it''s', "q\""]`, "é.0": "ü", "é.1": "'it''s'", "é.2": `"q\""`, "b": "b: {c: }"}},
		{YAML, "a:\n  - |\n    one\n    two\n  - b: 1\n    c: long\n      text\n", map[string]string{"a": "a", "a.0": "|\n    one\n    two", "a.1": "b: 1\n    c: long\n      text", "a.1.b": "b: 1", "a.1.c": "c"}},
		{YAML, "a: &x !t word\nb: [*x, []]\n", map[string]string{"a": "a: &x !t word", "b": "b: [*x, []]", "b.1": "[]"}},
		{TOML, "a = [1, 'x']\n[t.u]\nk = { v = true }\n", map[string]string{"a": "a = [1, 'x']", "a.1": "'x'", "t.u": "u", "t.u.k": "k = { v = true }", "t.u.k.v": "v = true"}},
	} {
		source := NewSource("f", test.text)
		document, err := Parse(source, test.syntax)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		document.Root().Walk(func(node *Node) {
			got[strings.Join(node.Position().Key.Steps(), ".")] = textAt(source, node.Position())
		})
		for key, want := range test.want {
			if got[key] != want {
				t.Errorf("%q: %s spans %q, want %q", test.text, key, got[key], want)
			}
		}
	}
}

func TestSpanOfEmbeddedText(t *testing.T) {
	file := NewSource("f", "run: >\n  docker run\n  --privileged image\n")
	script := file.Embed("docker run --privileged image", fact.Position{Line: 1, Column: 6})
	if got := textAt(file, script.Span(len("docker "), len("docker run --privileged"))); got != "run\n  --privileged" {
		t.Errorf("got %q", got)
	}
}

func TestPlainTextEndsWithItsLineOrWord(t *testing.T) {
	file := NewSource("f", "  acl a dstdomain .example.com b \n")
	for column, want := range map[int]string{3: "acl a dstdomain .example.com b", 19: ".example.com"} {
		if got := textAt(file, file.WithEnd(file.AtLine(1, column))); got != want {
			t.Errorf("column %d: got %q, want %q", column, got, want)
		}
	}
}
