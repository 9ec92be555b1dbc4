package python_test

import (
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/code/python"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax/syntaxtest"
)

var trees = [][2]string{
	{"import a.b, c.d as e", "Assign(a Import(a) Declares), Assign(e Import(c.d) Declares)"},
	{"from ..a import (b as c,)\nfrom d import *", "Assign(c Import(..a).b Declares), Import(d)"},
	{"await run(['a', *b], x=-1, **c)", "Call(run [List(['a', b IsSpread]), 'x' -1, c IsSpread])"},
	{`'a\x41\101\q' r'\'' f"{b!r:>{w}}{{{c["d"]=}"`, `'aAA\\q\\'‹b›{c[\"d\"]=‹Index(c 'd')›'`},
	{"'''a\nb\\\nc'''", `'a\nbc'`},
	{"a = b = c; a += 1; f().a += 1", "Assign(a Assign(b c Declares) Declares), Assign(a Binary(+ a 1) Declares), Assign(Call(f).a Binary(+ Other() 1) Declares)"},
	{"a not in b or c is not None", "Binary(|| Not(Binary(in a b)) Not(Binary(== c Null())))"},
	{"{k: v for k, v in a if (n := k)}", "Comprehension(k v [Loop(List([k, v]) a), If(Assign(n k Declares))])"},
	{"a[1:], a[::2], a[1:2, 3]", "List([Slice(a 1), Slice(a Other([2])), Index(a List([Other([1, 2]), 3]))])"},
	{"@d\nasync def f[T](a: Optional[m.T], /, *b, c=1, **e) -> T:\n\tglobal g\n\tg = 1", "Assign(f Function([a m.T, b IsRest, c 1, e IsKeywords] [Assign(g 1)] [d]) Declares)"},
	{"class A(B, metaclass=M):\n  x: int\n\f\n  type Y = int", "Assign(A Class([B, Other([M])] [Assign(x Null() Declares)]) Declares)"},
	{"with (a as b, c): d\nwith (a).b as c: \\\n d", "Assign(b a Declares), c, d, Assign(c a.b Declares), d"},
	{"if a:\n  if b: c\nelif d: e\nelse: f", "If(a [If(b [c])] [If(d [e] [f])])"},
	{"try: a\nexcept* E as e: raise\nelse: b\nfinally: del c.d", "Try([a, b] [E e [Throw()]] [Delete(c.d)])"},
	{"while a: break\nelse: assert b", "Loop(a [Jump(IsBreak)]), If(Other() [If(Not(b) [Throw()])])"},
	{"match a:\n case 1 | 2: b\n case {'k': c} if c: d\n case _: e", "If(Binary(|| Binary(== a 1) Binary(== a 2)) [b] [Assign(c Index(a 'k') Declares), If(Binary(&& Other() c) [d] [e])])"},
	{"match f():\n case 1: b", "Assign((subject) Call(f) Declares), If(Binary(== (subject) 1) [b])"},
	{"match(a); type(b); ｅｖａｌ", "Call(match [a]), Call(type [b]), eval"},
	{"a\nprint 'b'", "a!expected the end of the line"},
	{"a\n  b", "a!the indent matches no block"},
	{"f() = 1", "!this cannot be assigned to"},
}

func TestTrees(t *testing.T) { syntaxtest.Trees(t, python.Parse, trees) }

func TestLimits(t *testing.T) {
	syntaxtest.Allowance(t, python.Parse, "", "f(a)\n")
	syntaxtest.Floods(t, python.Parse, [][3]string{
		{"", "(", ""}, {"", "not ", "a"}, {"", "-", "a"}, {"", "a+", "a"}, {"a", ".b", ""}, {"a", "()", ""}, {"", "a=", "a"},
		{"", "lambda a=", ""}, {"", "f'{", ""}, {"f'", "{a:", ""}, {"if a: b\n", "elif a: b\n", ""}, {"", "a**", "a"},
		{"match a:\n", " case 1: b\n", ""}, {"match a:\n case ", "1|", "1: b"}, {"", "[a for a in ", ""},
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range trees {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, source string) { syntaxtest.Sound(t, python.Parse, source) })
}
