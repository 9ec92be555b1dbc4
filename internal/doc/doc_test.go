package doc

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func mustParse(t *testing.T, text string, syntax Syntax) *Document {
	t.Helper()
	document, err := Parse(NewSource("f", text), syntax)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestEveryDialectGivesTheSameTreeWithPositions(t *testing.T) {
	for syntax, text := range map[Syntax]string{
		JSON:  "{\"a\": {\n\"on\": true, \"list\": [\n\"x\",\n7]}}",
		JSONC: "{\"a\": { // note\n\"on\": true, \"list\": [\n\"x\",\n7,]}} // end",
		YAML:  "a:\n  {on: true, list: [\n  x,\n  7]}",
		TOML:  "a.b = 1\na.list = [\n'x',\n7]\na.on = true",
	} {
		root := mustParse(t, text, syntax).Root()
		items := root.Get("a", "list").Items()
		got := fmt.Sprintln(root.Get("a", "on").True(), root.Get("a", "list").Position().Line,
			items[0].Text(), items[0].At.Line, items[1].Kind, items[1].At.Line)
		if want := "true 2 x 3 number 4\n"; got != want {
			t.Errorf("%s: got %q, want %q", syntax, got, want)
		}
	}
}

func TestErrorsNameTheCauseAndLine(t *testing.T) {
	for _, test := range []struct {
		syntax   Syntax
		text     string
		line     int
		reason   string
		tooLarge bool
	}{
		{JSON, "{\n\"a\": [1,\n]}", 2, "trailing comma", false},
		{JSON, "{\n// why\n}", 2, "no comment", false},
		{JSON, "// only\n", 1, "no comment", false},
		{JSON, "{\"a\": [", 1, "ends before", false},
		{JSONC, "{\n\"a\": hunter2}", 2, "invalid literal", false},
		{JSON, "{\x00}", 1, "NUL", false},
		{YAML, "a:\n\tb: 1", 2, "tab", false},
		{YAML, "a: 1\nb: [\nc: {", 3, "did not find", false},
		{TOML, "a = 1\nb = \"open\n", 2, "string", false},
		{YAML, "```yaml\na: 1\n```", 1, "code fence", false},
		{YAML, "a:\u00A01\nb: 2", 2, "no-break space", false},
		{TOML, "a = 1\na = 2\n", 2, "already", false},
		{JSON, strings.Repeat("[", 1<<20), 1, "levels deep", true},
		{YAML, strings.Repeat("[", 1<<20), 1, "levels deep", true},
		{YAML, "a: &a [*a]", 1, "levels deep", true},
		{TOML, "a = " + strings.Repeat("[", 4<<20), 1, "levels deep", true},
		{TOML, strings.Repeat("a.", 300) + "a = 1", 1, "levels deep", true},
		{YAML, aliasBomb(), 1, "aliases", true},
	} {
		_, err := Parse(NewSource("f", test.text), test.syntax)
		got, ok := errors.AsType[*Error](err)
		if !ok || got.At.Line != test.line || !strings.Contains(got.Reason, test.reason) ||
			got.TooLarge != test.tooLarge || strings.Contains(got.Reason, "hunter2") {
			t.Errorf("%s %.30q: got %v, want %q on line %d", test.syntax, test.text, err, test.reason, test.line)
		}
	}
}

func aliasBomb() string {
	bomb := "{a0: &a0 [x]"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf(", a%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d ,", i-1), 9))
	}
	return bomb + "}"
}

func TestEmptyFilesHaveNoRoot(t *testing.T) {
	for syntax, text := range map[Syntax]string{JSON: " \n", JSONC: "// nothing", YAML: "# nothing\n---\n", TOML: "# nothing"} {
		if root := mustParse(t, text, syntax).Root(); root != nil {
			t.Errorf("%s: got %v", syntax, root)
		}
	}
}

func TestOwnKeyBeatsMergeKey(t *testing.T) {
	service := mustParse(t, "x: &x {user: a, ro: true}\ns:\n  user: b\n  <<: *x\n  gone: !reset null", YAML).Root().Get("s")
	if service.Get("user").Text() != "b" || !service.Get("ro").True() || len(service.Members()) != 3 {
		t.Errorf("got %v", service.Members())
	}
	if gone := service.Get("gone"); gone.Tag != "!reset" {
		t.Errorf("got %+v", gone)
	}
}

func TestLastDuplicateWinsAndIsRecorded(t *testing.T) {
	for syntax, text := range map[Syntax]string{JSON: "{\"a\": 1,\n\"a\": 2}", YAML: "a: 1\na: 2"} {
		document := mustParse(t, text, syntax)
		if document.Root().Get("a").Text() != "2" || len(document.Duplicates) != 1 || document.Duplicates[0].Lost.KeyAt.Line != 1 {
			t.Errorf("%s: got %+v", syntax, document)
		}
	}
}

func TestTOMLArraysOfTables(t *testing.T) {
	rules := mustParse(t, "[[rule]]\na = 1\n[[rule]]\n[rule.sub]\nb = {c = 2}", TOML).Root().Get("rule").Items()
	if len(rules) != 2 || rules[1].At.Line != 3 || rules[1].Get("sub", "b", "c").Text() != "2" {
		t.Errorf("got %+v", rules)
	}
}

func TestDecodeGivesTheSameTextHoweverSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("é\r\nb\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{"é\nb\n", "\ufeffé\r\nb\r\n", "é\rb\r", utf16} {
		if got := Decode([]byte(saved)); got != "é\nb\n" {
			t.Errorf("%q: got %q", saved, got)
		}
	}
}

func TestEmbeddedTextKeepsItsLines(t *testing.T) {
	source := NewSource("f", "run: >-\n  docker run\n  \"--privileged\"\n  image\n")
	document, err := Parse(source, YAML)
	if err != nil {
		t.Fatal(err)
	}
	script := document.Root().Get("run")
	embedded := source.Embed(script.Text(), script.At)
	for word, line := range map[string]int{"docker": 2, `"--privileged`: 3, "image": 4} {
		if got := embedded.At(strings.Index(embedded.Text, word)); got.Line != line {
			t.Errorf("%s: got line %d, want %d", word, got.Line, line)
		}
	}
}

func TestNearMiss(t *testing.T) {
	known := []string{"dns", "deny", "read-only", "allowedDomains"}
	for written, want := range map[string]string{
		"dsn": "dns", "dney": "deny", "readonly": "read-only", "allowed_domain": "allowedDomains", "dns": "", "env": "",
	} {
		if got, _ := NearMiss(written, known); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, "x"]} // c`, "a: &a {b: 1}\nc: {<<: *a}", "[[a.b]]\nc = [{d = 1}]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, syntax := range []Syntax{JSON, JSONC, YAML, TOML} {
			source := NewSource("f", text)
			document, _ := Parse(source, syntax)
			document.Root().Walk(func(node *Node) {
				if at := source.Embed(node.Text(), node.At).Start(); node.At.Line < 1 || at.Line < 1 {
					t.Errorf("%s: a value has no line", syntax)
				}
				if at := node.Position(); at.EndLine > 0 && source.offset(at.EndLine, at.EndColumn) <= source.offset(at.Line, at.Column) {
					t.Errorf("%s: %+v ends before it starts", syntax, at)
				}
			})
		}
	})
}
