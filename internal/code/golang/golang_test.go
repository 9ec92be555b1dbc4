package golang_test

import (
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/code/golang"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax/syntaxtest"
)

const start = "package p\n"

func inFunction(body, want string) [2]string {
	return [2]string{start + "func f() {\n" + body + "\n}", "Assign(f Function([" + want + "]) Declares)"}
}

var trees = [][2]string{
	{start + `import ("os/exec"; "example.com/a/v2"; "example.com/b.v3"; c "d"; . "e")`, "Assign(exec Import(os/exec) Declares), Assign(a Import(example.com/a/v2) Declares), Assign(b Import(example.com/b.v3) Declares), Assign(c Import(d) Declares), Import(e)"},
	{start + "var a = []*T{{1, 2}, {B: 3}}\ntype T struct{ A, B int }", "Assign(a List([Object(T ['A' 1, 'B' 2]), Object(T ['B' 3])]) Declares), Assign(T Class() Declares)"},
	{start + "var a = map[string][]m.T{k: {{}}}", "Assign(a Object([k List([Object(m.T)])]) Declares)"},
	{start + "var (a string; b []int; c *T; d m.T)\nconst (e = iota; f)", "Assign(a '' Declares), Assign(b List() Declares), Assign(c Null() Declares), Assign(d Object(m.T) Declares), Assign(e iota Declares), Assign(f Other() Declares)"},
	{start + "func (r *T[K]) m(a *m.T, b ...string) (ok bool) { return }", "Assign(T.m Function([a m.T, b IsRest] [Assign(ok false Declares), Return(ok)] r) Declares)"},
	inFunction("defer g(`a\nb`, \"\\x41\\u00e9\\n\", &c, d...)", `Call(g ['a\nb', 'Aé\n', c, d IsSpread])`),
	inFunction("if v, ok := m[k]; v != nil { *a += 1 }", "Assign(List([v, ok]) List([Index(m k), Other()]) Declares), If(Not(Binary(== v Null())) [Assign(a Binary(+ a 1))])"),
	inFunction("for k, v := range m { continue }; for i := 0; a; i++ {}", "Loop(k v m [Jump()]), Assign(i 0 Declares), Loop(a [Assign(i Other())])"),
	inFunction("switch a { default: d; case 1, 2: b; break }", "If(Binary(|| Binary(== a 1) Binary(== a 2)) [b] [d])"),
	inFunction("switch { case a: b; fallthrough; case c: d }", "If(Binary(|| a c) [If(Other() [b]), d])"),
	inFunction("g(a[1:], a[:2:h()])", "Call(g [Slice(a 1), Slice(a Other([2, Call(h)]))])"),
	inFunction("select { case v := <-c: b }", "If(Other() [Assign(v Other([c]) Declares), b])"),
	{start + "var a = 1\nfunc f() { b c }", "Assign(a 1 Declares)!the code is not valid Go"},
}

func TestTrees(t *testing.T) { syntaxtest.Trees(t, golang.Parse, trees) }

func TestLimits(t *testing.T) {
	const value, body = start + "var a = ", start + "func f() {"
	syntaxtest.Allowance(t, golang.Parse, start, "var a = f(a)\n")
	syntaxtest.Floods(t, golang.Parse, [][3]string{
		{value, "(", ""}, {value, "!", "a"}, {value, "!!!!!!", "a"}, {value, "a+", "a"}, {value + "a", ".b", ""}, {value + "a", "()", ""},
		{body, "if a {} else ", "{}}"}, {body + "switch a {", "case 1: b;", "}}"},
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range trees {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, source string) { syntaxtest.Sound(t, golang.Parse, source) })
}
