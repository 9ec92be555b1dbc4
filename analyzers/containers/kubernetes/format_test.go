package kubernetes

import "testing"

var sniffed = map[string]bool{
	"apiVersion: v1\nkind: Pod\nmetadata: {name: a":                                 true,
	"# note\n---\n  apiVersion: v1\n  kind: 'Pod' # indented\n":                     true,
	"apiVersion: v1\nkind: Service\n---\napiVersion: apps/v1\nkind: Deployment\n":   true,
	"---\n{\n  apiVersion: \"v1\",\n  kind: \"Pod\",\n}\n":                          true,
	`{"metadata":{"kind":"x"},"apiVersion":"v1","kind":"Pod"}`:                      true,
	`{"apiVersion":"v1","items":[{"kind":"Pod"`:                                     true,
	"apiVersion: example.com/v1\nkind: Runner\nspec:\n  containers: []\n":           true,
	"apiVersion: v1\nkind: Service\n":                                               false,
	"apiVersion: v1\nkind: CustomResourceDefinition\nspec:\n  containers: {}\n":     false,
	"apiVersion: v1\nkind: Kustomization\npatches:\n- target:\n    kind: Pod\n":     false,
	`{"swagger":"2.0","definitions":{"a":{"apiVersion":"v1","kind":"Deployment"}}}`: false,
}

func TestSniff(t *testing.T) {
	for text, want := range sniffed {
		if got := sniff(text); got != want {
			t.Errorf("sniff(%q) = %v", text, got)
		}
	}
}

func FuzzSniffIgnoresALeadingComment(f *testing.F) {
	for text := range sniffed {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if sniff(text) != sniff("#\n"+text) {
			t.Errorf("a comment changes the answer for %q", text)
		}
	})
}
