package has

import "testing"

func TestEachLooksWhereItsNameSays(t *testing.T) {
	const text = "run-agent.sh"
	for _, each := range []struct {
		parts                    []string
		anywhere, prefix, suffix bool
	}{
		{parts: nil},
		{parts: []string{"Run", ".py"}},
		{parts: []string{".py", "agent"}, anywhere: true},
		{parts: []string{".py", "run"}, anywhere: true, prefix: true},
		{parts: []string{".py", ".sh"}, anywhere: true, suffix: true},
	} {
		got := [...]bool{Any(text, each.parts...), AnyPrefix(text, each.parts...), AnySuffix(text, each.parts...)}
		if want := [...]bool{each.anywhere, each.prefix, each.suffix}; got != want {
			t.Errorf("%q: got %v, want %v", each.parts, got, want)
		}
	}
}
