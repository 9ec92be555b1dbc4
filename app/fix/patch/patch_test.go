package patch_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
)

// Each text marks a span with « and ». An empty want is a refusal.
var removals = []struct{ name, text, want string }{
	{"a.json", `{"a": 1, «"b": 2»}`, `{"a": 1}`},
	{"a.json", "[\n  1, // one\n  «2»\n]", "[\n  1 // one\n]"},
	{"a.json", "{\"a\": [\n  «1»\n]}", `{"a": []}`},
	{"a.json", `{"args": ["run", «"image"»]}`, ""},
	{"a.yaml", "a:\n  - «b: 1»\n    c: 2\n", "a:\n  - c: 2\n"},
	{"a.yaml", "a: # why\n  - «b»\nc: 1", "a: [] # why\nc: 1"},
	{"a.yaml", "a: 1\n«b:»", "a: 1"},
	{"a.yaml", "run: |\n  a «--yolo» b\n", "run: |\n  a b\n"},
	{"a.toml", "[t]\nx.«y = 1»\nz = 2\n", "[t]\nz = 2\n"},
	{"a.toml", "t = { «y = 1», z = 2 }\n", "t = { z = 2 }\n"},
	{"a.md", "---\na: [b, «c»]\n---\nText.\n", "---\na: [b]\n---\nText.\n"},
	{"a.toml", "t = [«1», 2]\n", "t = [2]\n"},
	{"a.sh", "a \\\n  -v «b» \\\n  c\n", "a \\\n  c\n"},
	{"a.sh", "x=$(a -e «B» c)\n", "x=$(a c)\n"},
	{"a.sh", "cp -r «a» b\n", ""},
	{"a.sh", "a «--unknown» value\n", ""},
	{"Dockerfile", "FROM a\nENV «A=1»\nENV B=2\n", "FROM a\nENV B=2\n"},
	{"a.py", "f(a, «b=True»)\n", "f(a)\n"},
	{"a.py", "a.append(«'--yolo'»)\n", ""},
	{"a.py", "a = ('b', «'--yolo'»)\n", ""},
	{"a.js", "f({«a: 1», b})\n", "f({b})\n"},
}

func TestRemove(t *testing.T) {
	for _, each := range removals {
		span := patch.Span{Start: strings.Index(each.text, "«"), End: strings.Index(each.text, "»") - len("«")}
		file, err := patch.Open(each.name, []byte(strings.NewReplacer("«", "", "»", "").Replace(each.text)))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if edits := file.Place(span).Remove(); edits != nil {
			edited, _ := file.Apply(edits)
			got = edited.Text
		}
		if got != each.want {
			t.Errorf("%q: got %q, want %q", each.text, got, each.want)
		}
	}
}

// FuzzEdit demands that no place in any file panics, that an edit keeps the encoding, and that JSON stays JSON after a removal.
func FuzzEdit(f *testing.F) {
	for _, each := range removals {
		f.Add(each.name, []byte(strings.NewReplacer("«", "", "»", "", "\n", "\r\n").Replace(each.text)), uint(strings.Index(each.text, "«")), uint(3))
	}
	f.Fuzz(func(t *testing.T, name string, saved []byte, start, length uint) {
		file, err := patch.Open(name, saved)
		if err != nil || file.Text == "" {
			return
		}
		if !bytes.Equal(file.Saved(), saved) {
			t.Fatal("an untouched file changed")
		}
		start %= uint(len(file.Text))
		place := file.Place(patch.Span{Start: int(start), End: int(start + length%(uint(len(file.Text))-start+1))})
		if place == nil {
			return
		}
		listed, _ := place.RemoveListed(func(string) bool { return true })
		removal := place.Remove()
		for i, edits := range [][]patch.Edit{
			removal, listed, place.SetValue("v"), place.Set([]string{"a", "b"}, "1"), place.ReplaceOption([]string{"-a", "b"}), place.ReplaceMember("a", "{}"),
		} {
			edited, err := file.Apply(edits)
			if err != nil {
				continue
			}
			if len(edits) == 0 && !bytes.Equal(edited.Saved(), saved) {
				t.Error("no edit changed the file")
			}
			if i == 0 && name == "a.json" && !strings.ContainsAny(file.Text, `\#`) && file.Loads() && !edited.Loads() {
				t.Errorf("%q became %q", file.Text, edited.Text)
			}
		}
	})
}
