package makefile

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func read(text string) *Makefile {
	ctx := analyzers.NewContext(&analyzers.Target{Tree: fstest.MapFS{}}, nil)
	return Read(ctx, analyzers.NewFile("Makefile", []byte(text)), ctx.Budget("Makefile"))
}

var recipes = map[string][]string{
	"A = x\nA += y\nall: b\n\t@p $(A) $$z\nb: ; q\nc: ; r": {"p x y $z", "q"},
	"A := $(shell a) ${shell\tb} $(shells c)":              {"a", "b"},
	"ifeq\t($(shell a),)\nendif\nall: $(shell b)":          {"a", "b"},
	"export define f\np $1\nendef\nall: ; $(call f,x)":     {"p x"},
}

func TestRecipes(t *testing.T) {
	for text, want := range recipes {
		if got := shell.Texts(read(text).Recipes(nil)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range recipes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, recipe := range read(text).AllRecipes() {
			if recipe.At.Line == 0 {
				t.Errorf("%q has no line", recipe.Text)
			}
		}
	})
}
