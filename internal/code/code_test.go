package code_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

func run(name, text string, allowance *budget.Budget) *code.Program {
	language, _ := code.LanguageOf(name, text)
	return code.Run(language, doc.NewSource(name, text), code.Environment{Budget: allowance})
}

// shown lists the forms of every call of sink. A "?" marks a conditional word, and a "!" one that is off by default.
func shown(program *code.Program) (lines []string) {
	for _, call := range program.Calls {
		if call.Name != "sink" {
			continue
		}
		forms, _ := call.Forms()
		for _, form := range forms {
			var words []string
			for _, item := range form.Arguments[0].List() {
				word := program.Word(item, nil)
				switch {
				case strings.HasSuffix(word.Condition, "not the default"):
					word.Text += "!"
				case word.Condition != "":
					word.Text += "?"
				}
				words = append(words, word.Text)
			}
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func TestValues(t *testing.T) {
	for _, each := range []struct{ about, name, text, want string }{
		{"appending", "a.py", "a = ['x']\na.append('y')\na += ['z']\na.insert(0, 'w')\nsink(a)\na.append('late')", "w x y z"},
		{"two arms", "a.py", "a = ['x']\nif c:\n  a.append('y')\nelse:\n  a.append('z')\nsink(a)", "x y? | x z?"},
		{"many options in one form", "a.py", "a = []\nif b: a.append('1')\nif c: a.append('2')\nif d: a.append('3')\nsink(a)", "1? 2? 3?"},
		{"a string that grows", "a.py", "s = 'x'\nif b: s += ' 1'\nif c: s += ' 2'\nsink(s.split())", "x 1? 2?"},
		{"Go's optional flags", "a.go", "package a\nfunc f() { w := []string{\"x\"}; if b { w = append(w, \"1\") }; if c { w = append(w, \"2\") }; sink(w) }", "x 1? 2?"},
		{"a helper that appends", "a.go", "package a\nfunc addFlag(w []string, v string) []string { if v == \"\" { return w }; return append(w, v) }\nfunc f() { w := []string{\"x\"}; w = addFlag(w, \"1\"); w = addElsewhere(w); sink(w) }", "x 1 ${addElsewhere}"},
		{"one test asked twice", "a.py", "a = ['p' if m == 'p' else 'q']\nif m == 'p': a.append('1')\nif m == 'q': a.append('2')\nsink(a)", "p? 1? | q? 2?"},
		{"a decided test", "a.py", "def f(on):\n  return ['x'] + (['y'] if on else [])\nsink(f(False))", "x"},
		{"a default", "a.py", "def f(on=False, off=True):\n  sink(['x'] + (['y'] if on else []) + (['z'] if off else []))", "x y! z?"},
		{"an early return", "a.py", "def f(a):\n  w = ['x']\n  if not a:\n    return w\n  return w + ['y']\nsink(f(q))", "x? | x? y?"},
		{"a check that gives up", "a.py", "def f(a):\n  w = ['x']\n  if not a:\n    raise E()\n  w.append('y')\n  sink(w)", "x y"},
		{"formats", "a.py", "n = 'v'\nsink([f'{n}-{u}', '%s:%d' % (n, 3), '{} {k}'.format(n, k='w'), ','.join([n, n])])", "v-${u} v:3 v w v,v"},
		{"paths", "a.py", "from pathlib import Path\nimport os\nsink([Path.home() / '.ssh', os.path.expanduser('~/x'), os.getenv('A', 'b'), os.environ['C']])", "${HOME}/.ssh ${HOME}/x b ${C}"},
		{"splitting", "a.py", "import shlex\na = shlex.split('x \"y z\" -w')\na.append('v')\nsink(a)", "x y z -w v"},
		{"a comprehension", "a.py", "sink([f'{k}={v}' for k, v in {'a': '1', 'b': '2'}.items()])", "a=1 b=2"},
		{"a dict that is updated", "a.py", "d = {'a': 1}\nd.update(b=2)\nd['a'] = 3\nsink([{**d, 'c': None}])", `{"a": 3, "b": 2}`},
		{"a class", "a.py", "class A:\n  P = 'x'\n  def __init__(self):\n    self.w = [self.P]\nclass B(A):\n  def go(self):\n    sink(self.w + ['y'])", "x y"},
		{"a property", "a.py", "class A:\n  @property\n  def w(self):\n    return ['x']\nsink(A().w)", "x"},
		{"a later round", "a.py", "first = True\nwhile more():\n  sink(['x'] if first else ['y'])\n  first = False", "x? | y?"},
		{"an unknown that grows", "a.py", "def f(words):\n  words.append('y')\n  sink(words)", "${words} y"},
		{"spreading", "a.ts", "const b = ['y']; sink(['x', ...b, ...(c ? ['z'] : []), d && 'w'].filter(Boolean))", "x y z? w?"},
		{"destructuring", "a.ts", "function f({ a = 'x', b }: O) { sink([a, b]) }\nf({ b: 'y' })", "x y"},
		{"a table", "a.js", "const T = { a: ['1'], b: ['2'] }; sink(T[k])", "2 | 1 | ${k}"},
		{"a closure", "a.js", "const w = ['x']; Object.entries({ k: 'v' }).forEach(([k, v]) => w.push(`${k}=${v}`)); later(() => sink(w))", "x k=v"},
		{"a variable that a handler sets", "a.js", "let on = false; function set() { on = true }\nexport function go() { sink(on ? ['y'] : []) }", "y?"},
		{"a name for a result", "a.js", "const claudePath = find(); sink([claudePath])", "${claudePath}"},
		{"Go", "a.go", "package a\nimport \"fmt\"\nfunc f() { w := []string{\"x\"}; w = append(w, fmt.Sprintf(\"%s=%q\", \"k\", \"v\")); sink(w) }", `x k="v"`},
		{"Go's errors", "a.go", "package a\nfunc g() ([]string, error) { if bad() { return nil, e }; return []string{\"x\"}, nil }\nfunc f() { w, err := g(); if err != nil { return }; sink(append(w, \"y\")) }", "x y"},
		{"Go's flags", "a.go", "package a\nimport \"flag\"\nfunc f() { var on bool; flag.BoolVar(&on, \"on\", false, \"\"); w := []string{}; if on { w = append(w, \"y\") }; sink(w) }", "y!"},
	} {
		program := run(each.name, each.text, &budget.Budget{})
		if got := strings.Join(shown(program), " | "); got != each.want || program.Failure != nil {
			t.Errorf("%s: got %q, want %q (%v)", each.about, got, each.want, program.Failure)
		}
	}
}

func TestPiecesKeepTheirLines(t *testing.T) {
	program := run("a.py", "FLAG = '--one'\nscript = f'''\nrun {FLAG}\nrun --two\n'''\nsink(script.replace('run', 'go'))", &budget.Budget{})
	forms, _ := program.Calls[0].Forms()
	word := program.Word(forms[0].Arguments[0], nil)
	locate := word.Locator()
	if got := []int{locate(strings.Index(word.Text, "--one")).Line, locate(strings.Index(word.Text, "--two")).Line}; !slices.Equal(got, []int{1, 4}) {
		t.Errorf("%q is placed on lines %v", word.Text, got)
	}
}

var floods = map[string]string{
	"a string that doubles":   "s = 'x' * 2\ns = 'xxxxxxxx'\n" + strings.Repeat("s = s + s\n", 80) + "sink(s)",
	"an unknown that doubles": "s = f'{u}x'\n" + strings.Repeat("s = s + s\n", 80) + "sink(s)",
	"a list that doubles":     "a = ['x']\n" + strings.Repeat("a = [a, a]\n", 80) + "sink(a)",
	"a list that is spread":   "a = ['x']\n" + strings.Repeat("a = [*a, *a]\n", 80) + "sink(a)",
	"nested loops":            "a = list('1 2 3 4 5 6 7 8'.split())\nsink([f(z)" + strings.Repeat(" for z in a", 30) + "])",
	"replacements":            "s = 'aaaaaaaa'\n" + strings.Repeat("s = s.replace('a', s)\n", 40) + "sink(s)",
	"choices":                 "s = 'x'\n" + strings.Repeat("if f(): s = [s, s]\n", 80) + "sink(s)",
	"early returns":           "def f():\n  a = []\n" + strings.Repeat("  if g(): return a\n  a.append('x')\n", 20_000) + "sink(f())",
}

func TestFloodsSpendTheBudget(t *testing.T) {
	for about, text := range floods {
		allowance := &budget.Budget{}
		t.Run(about, func(t *testing.T) {
			program := run("a.py", text, allowance)
			if shown(program); !allowance.Exhausted() && program.IsWhole() {
				t.Errorf("it passed for %d steps", allowance.Spent())
			}
		})
	}
}

func TestALongLauncherIsAfforded(t *testing.T) {
	step := "if err := check(); err != nil { return err }\nif wanted() { w = append(w, \"-e\", name()) }\n"
	program := run("a.go", "package a\nfunc f() error {\nw := []string{}\n"+strings.Repeat(step, 300)+"return sink(w) }", &budget.Budget{})
	if forms := shown(program); len(forms) != 1 || strings.Count(forms[0], "-e?") != 300 {
		t.Errorf("got %d forms", len(forms))
	}
}

func FuzzRun(f *testing.F) {
	f.Add("class A:\n  def f(self, *a, k=1, **r):\n    try:\n      sink([x for x in a if x], {**r}, f'{k}'.split(), a[1:])\n    except E as e:\n      del r['a']\nA().f('x', k=2)")
	f.Add("import z from 'z'; const [a, { b = 1, ...c }] = f(); for (const k in c) sink`${a} ${[b]}`; class K extends z { m = () => super.m(...a) }")
	f.Add("package a\ntype T struct{}\nfunc (t *T) f(a ...string) { for i, v := range a { switch v { case \"x\": sink(append(a[i:], v)...) } } }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.py", "a.tsx", "a.go"} {
			program := run(name, text, &budget.Budget{})
			for _, call := range slices.Concat(program.Calls, program.Offers) {
				forms, _ := call.LastForms()
				if len(forms) == 0 {
					t.Fatalf("%s has no form", call.Name)
				}
				program.Word(code.ObjectOf(call.Span, forms[0].Options().Items...), nil)
			}
		}
	})
}
