package space

import (
	"strings"
	"testing"
)

func FuzzSearchFindsEveryDifference(f *testing.F) {
	f.Add("a/**/*.b", "a/*/*", "a/c.b")
	f.Fuzz(func(t *testing.T, wide, narrow, text string) {
		own, other := NewGlobs('/', strings.ToValidUTF8(wide, "")), NewGlobs('/', strings.ToValidUTF8(narrow, ""))
		witness, decided := Search(Box{own}, []Rule{{Box: Box{other}}}, func(matching []int) bool { return len(matching) == 0 }, NewBudget())
		if witness != nil && (!own.Has(witness[0]) || other.Has(witness[0])) {
			t.Errorf("%q is no witness", witness)
		}
		if text = strings.Join(segments(text, '/'), "/"); decided && witness == nil && own.Has(text) && !other.Has(text) {
			t.Errorf("%q is said to be within %q, but for %q", wide, narrow, text)
		}
	})
}
