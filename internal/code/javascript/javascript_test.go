package javascript_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/code/javascript"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax/syntaxtest"
)

// common holds for each dialect.
var common = [][2]string{
	{"#!/usr/bin/env node\nimport a, {b as c, default as d} from 'm' with {type: 'json'}", "Assign(a Import(m) Declares), Assign(c Import(m).b Declares), Assign(d Import(m) Declares)"},
	{"export const {a = 1, b: [, c], ...d} = require('m'), e = await import('n')", "Assign(Object(['a' Assign(a 1), 'b' List([undefined, c]), d IsSpread]) Import(m) Declares), Assign(e Import(n) Declares)"},
	{"export * as a from 'm'; export {b}; export default {c, d() {}, get e() {}}", "Object(['c' c, 'd' Function(), 'e' Other([Function()])])"},
	{"'\\x41\\u{42}\\103\\ud83d\\ude00\\q\\\n'; $`a\n${`b${c}`}\\u`", `'ABC😀q', Call($ ['a\n‹'b‹c›'›\\u'] IsTagged)`},
	{"a?.b?.[c]?.(...d); new e.f; (0, g.h)(); \\u0069", "Call(Index(a.b c) [d IsSpread]), Call(e.f), Call(g.h), i"},
	{"a = b / c; /[/']/g.test(d)\ne\n++f\nwhile (g-->010);", "Assign(a Binary(/ b c)), Call(Other().test [d]), e, Assign(f Other()), Loop(Other([Assign(g Other()), 010]))"},
	{"a ??= b !== void 0; delete c.d", "Assign(a Binary(?? a Not(Binary(== b Null())))), Delete(c.d)"},
	{"async (a, b = 1, ...c) => d => e; async(f)", "Function([a, b 1, c IsRest] [Return(Function([d] [Return(e)]))]), Call(async [f])"},
	{"a ? (b) : c => d", "Conditional(a b Function([c] [Return(d)]))"},
	{"@d class A extends B { static x = 1; #y; async *m() {} get; [k]() {} }", "Assign(A Class([B] [Assign(x 1 Declares), Assign(#y Null() Declares), Assign(m Function() Declares), Assign(get Null() Declares), Assign(Index(this k) Function() Declares)] [d]) Declares)"},
	{"l: for (let i = 0; a; b) c; for (const k in a); for await (v of a) continue l", "Assign(i 0 Declares), Loop(a [c, b]), Loop(k a), Loop(v a [Jump()])"},
	{"do a; while (b) try { c } catch { throw d } finally { return\ne }", "Loop([a, If(Not(b) [Jump(IsBreak)])]), Try([c] [[Throw(d)]] [Return(), e])"},
	{"switch (a) { default: d; break; case 1: case 2: { if (x) break; b; break } }", "If(Binary(|| Binary(== a 1) Binary(== a 2)) [If(x [b])] [d])"},
	{"switch (a) { case 1: b; case 2: c; break l }", "If(Binary(|| Binary(== a 1) Binary(== a 2)) [If(Binary(== a 1) [b]), c, Jump(IsBreak)])"},
	{"a; b c", "a!expected ;"},
	{"a; 'b\n'", "a!a string is not closed"},
}

var typed = [][2]string{
	{"import type A from 'm'; import {type B, c} from 'm'; import d = require('n')", "Assign(c Import(m).c Declares), Assign(d Import(n) Declares)"},
	{"type A<T> = T extends (infer U extends B)[] ? {-readonly [K in keyof U as `x${K}`]?: U} : new () => [a?: 1]\ninterface C extends D<E<F>> { (a): void; get b(): 1 }", ""},
	{"declare const a: 1; declare module 'm' { export function f(): void }\nnamespace N.M { export const enum E { A = 'a' } }", "Assign(E Object(['A' 'a']) Declares)"},
	{"function f(a): a is B; function f<T>(this: T, a?: m.T<1> | null) {}", "Assign(f Function([a m.T]) Declares)"},
	{"f<A<B>>(a! as const satisfies C); g(a < b, c > d); a < b >> c", "Call(f [a]), Call(g [Other([a, b]), Other([c, d])]), Other([a, Other([b, c])])"},
	{"abstract class A<T> extends B<T> implements C { [k: string]: 1; abstract m(): void; constructor(private readonly a: T) {} }", "Assign(A Class([B] [Assign(constructor Function([a T] [Assign(this.a a)]) Declares)]) Declares)"},
	{"a ? (b): c => d : <T,>(e: T) => e", "Conditional(a Function([b] [Return(d)]) Function([e T] [Return(e)]))"},
	{"class A { b?= 1; c: abstract new () => D }", "Assign(A Class([Assign(b 1 Declares), Assign(c Null() Declares)]) Declares)"},
	{"let a: B<C>= 1; type\nd", "Assign(a 1 Declares), type, d"},
}

var elements = [][2]string{
	{`x ? (y) : <a.b c-d="\" {...e} f=<g/>>it's # {h(<></>)}{/* i */}</a.b>`, "Conditional(x y Other([e, Call(h [Other()])]))"},
	{"<a></b>", "!an element is closed by another name"},
}

func TestTrees(t *testing.T) {
	syntaxtest.Trees(t, javascript.Parse, slices.Concat(common, elements, [][2]string{{"a<b>(c)", "Other([Other([a, b]), c])"}}))
	syntaxtest.Trees(t, javascript.ParseTypeScript, slices.Concat(common, typed, [][2]string{{"<T>(a); <T>(a) => b", "a, Function([a] [Return(b)])"}}))
	syntaxtest.Trees(t, javascript.ParseTSX, slices.Concat(common, typed, elements))
}

func TestLimits(t *testing.T) {
	syntaxtest.Allowance(t, javascript.Parse, "", "f(a)\n")
	syntaxtest.Floods(t, javascript.ParseTSX, [][3]string{
		{"", "(", ""}, {"", "{", ""}, {"", "!", "a"}, {"", "a+", "a"}, {"a", ".b", ""}, {"a", "()", ""}, {"", "a=", "a"}, {"", "a=>", "a"},
		{"", "`${", ""}, {"", "<a>", ""}, {"", "<a b=", ""}, {"", "new ", "a"}, {"", "a**", "a"}, {"let ", "[", ""}, {"let a:", "A<", ""},
		{"", "if (a) b; else ", "c"}, {"switch (a) {", "case 1: b; break;", "}"}, {"", "@", ""}, {"", "class extends ", ""}, {"", "a:", ""},
		{"", "function f(a=", ""}, {"", "declare ", "a"},
	})
}

func TestGuessesTakeNoExponentialTime(t *testing.T) {
	const depth = 60
	for _, nest := range [][2]string{{"(a = ", ")"}, {"async (a = ", ")"}, {"a ? (b) : c => ", ""}, {"a ? (b) : c => (", ")"}, {"f<(a = ", ")"}, {"(a = (b = ", ") => 1)"}, {"({a = ", "} = b)"}} {
		left := 100 * depth * depth
		source := strings.Repeat(nest[0], depth) + "z" + strings.Repeat(nest[1], depth)
		if _, err := javascript.ParseTypeScript(source, func(steps int) bool { left -= steps; return left > 0 }); err != nil {
			t.Errorf("%q: %v", nest, err)
		}
	}
}

func TestTextThatIsNoCodeIsPaidFor(t *testing.T) {
	source := strings.Repeat("a ? (b) : <c>#</c>;", 10_000)
	left := len(source)
	nodes, err := javascript.ParseTSX(source, func(steps int) bool { left -= steps; return left > 0 })
	if err == nil || !err.IsLimit || len(nodes) > 100 {
		t.Errorf("got %d statements and %v", len(nodes), err)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range slices.Concat(common, typed, elements) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, parse := range []syntax.Parser{javascript.Parse, javascript.ParseTypeScript, javascript.ParseTSX} {
			syntaxtest.Sound(t, parse, source)
		}
	})
}
