package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func evaluate(text string) ([]*Command, []*fact.Problem) { return Run(prepare(text)) }

func prepare(text string) (*Script, Environment) {
	script := NewScript(doc.NewSource("bin/run.sh", text))
	script.File = "bin/run.sh"
	isP := func(program string) bool { return program == "p" }
	return script, Environment{Dir: fact.Checkout, Exhaustive: true, Unshadowed: isP, Open: func(name Word, _ fact.Path) *Script {
		if name.Text != "$CHECKOUT/bin/lib.sh" {
			return nil
		}
		library := NewScript(doc.NewSource("bin/lib.sh", "LIB=1\nflags() { echo --from-lib; }\n. \"${BASH_SOURCE[0]}\""))
		library.File = "bin/lib.sh"
		return library
	}}
}

// shown spells the arguments of each line that runs the program "p", with "?" after a conditional word.
func shown(commands []*Command) []string {
	var lines []string
	for _, command := range commands {
		for _, line := range command.Lines {
			if line[0].Text != "p" {
				continue
			}
			texts := Texts(line[1:])
			for i, word := range line[1:] {
				if word.Condition != "" {
					texts[i] += "?"
				}
			}
			lines = append(lines, strings.Join(texts, "|"))
		}
	}
	return lines
}

func TestCommandLines(t *testing.T) {
	for _, test := range []struct{ name, script, want string }{
		{"quoting", `p 'a b' "c d" e\ f "" $'g\th'`, "a b|c d|e f||g\th"},
		{"split later", `F="-v a:b"; F="$F --rm"; p $F "$F"`, "-v|a:b|--rm|-v a:b --rm"},
		{"arrays", `a=(x "y z"); b=(); a+=(w); p "${a[@]}" "${b[@]}" "${a[1]}" ${#a[@]} "${a[@]:2}"`, "x|y z|w|y z|3|w"},
		{"defaults", `p "${A:-one}" "${API_KEY:-none}" ${B:+--b} "${C:-}"`, "one|${API_KEY}|--b?|${C}"},
		{"optional flags", `a=(x); [ -f f ] && a+=(y); if g; then a+=(z); fi; p "${a[@]}" w`, "x|y?|z?|w"},
		{"alternatives", `if g; then N=host; else N=none; fi; p --net "$N" i`, "--net|host?|i\n--net|none?|i"},
		{"alternatives stay together", `if g; then A=1 B=2; else A=3 B=4; fi; p $A $B`, "1?|2?\n3?|4?"},
		{"case", `case $1 in a) M=x;; b) M=y;; *) exit 1;; esac; p $M`, "x?\ny?"},
		{"decided test", `M=a; F=; if [ "$M" = b ]; then F=--b; fi; p x $F`, "x"},
		{"overridable default", `F=; if [ "${M:-a}" = b ]; then F=--b; fi; p $F`, "--b?"},
		{"option loop", `P=false; while [ $# -gt 0 ]; do case $1 in -p) P=true;; esac; shift; done; $P && F=--p; p $F`, "--p?"},
		{"known options", `f() { while [ $# -gt 0 ]; do case $1 in -m) a+=("$2"); shift;; esac; shift; done; }; f -x -m y; p "${a[@]}"`, "y"},
		{"a branch that exits", `F=a; if g; then F=b; exit; fi; p $F`, "a"},
		{"flags inside the branch", `if g; then F=--ro; p $F; fi`, "--ro"},
		{"for", `for d in a b; do m+=(-v "$d"); done; p "${m[@]}"`, "-v|a|-v|b"},
		{"locals", `x=1; f() { local x=2; p $x "$2"; }; f a b; p $x`, "2|b\n1"},
		{"name reference", `f() { local -n r=$1; r+=(y); }; a=(x); f a; p "${a[@]}"`, "x|y"},
		{"uncalled", `inner() { p "$1"; }; outer() { inner x; }`, "x"},
		{"echoed value", `f() { if g; then echo a; return; fi; echo b; }; p "$(f)"`, "a?\nb?"},
		{"printf", `p "$(printf '%s:%s' a b)"`, "a:b"},
		{"printf of alternatives", `if g; then A=1; else A=2; fi; p "$(printf -- '%s:%s' "$A" b)"`, "1:b?\n2:b?"},
		{"words after a choice", `if g; then a=(x y); else a=(z); fi; a+=(w); p "${a[@]:1}"`, "y?|w"},
		{"loop over choices", `a=(-e); if g; then a+=(A); else a+=(B); fi; a+=(-v x); for w in "${a[@]}"; do b+=("$w"); done; p "${b[@]}"`, "-e|A?|B?|-v|x"},
		{"added once", `add() { in_array "$1" "${a[@]}" || a+=("$1"); }; in_array() { g; }; a=(); add x; p "${a[@]}"`, "x"},
		{"lent variable", `f() { p "${A:-no}"; }; A=yes f; f`, "yes\nno"},
		{"engine", `p "$(command -v docker || command -v podman)"`, "docker?\npodman?"},
		{"directories", `p ~/x "$HOME" "$(pwd)" "$(cd "$(dirname "$0")/.." && pwd)" "${0%/*}" "$(git rev-parse --show-toplevel)" "$(dirname "$PWD")"`,
			"${HOME}/x|${HOME}|$CHECKOUT|$CHECKOUT|$CHECKOUT/bin|$CHECKOUT|$CHECKOUT/.."},
		{"unknowns", `T=$(date); p "$T" "$(date)" "$1" "$@" "$(id -u)"`, "${T}|$(...)|${1}|${@}|${UID}"},
		{"patterns", `x=a/b/c.txt; p ${x#*/} ${x##*/} ${x%/*} ${x%%/*} ${x//\//-}`, "b/c.txt|c.txt|a/b|a|a-b-c.txt"},
		{"source", `. "$(dirname "$0")/lib.sh"; p $LIB $(flags)`, "1|--from-lib"},
		{"eval", `C="p 'a b'"; eval "$C c"`, "a b|c"},
		{"alias", `alias q='p a'; q b`, "a|b"},
		{"braces", `p ~/.{a,b} {1..3} {}`, "${HOME}/.a|${HOME}/.b|{1..3}|{}"},
		{"encoded", `eval "$(echo cCBh | base64 -d)"`, "a"},
		{"dead code", `exit 0; if false; then p a; fi`, "a"},
		{"hidden in other syntax", `: $(( $(p a) )); [[ $(p b) ]]; cat <<<"$(p c)"; trap 'p d' EXIT`, "a\nb\nc\nd"},
		{"hidden in subscripts", `: ${x[$(p a)]} ${!y:-$(p b)}; z=([$(p c)]=1); declare -p w=$(p d)`, "a\nb\nc\nd"},
		{"behind a builtin", `command eval 'p a'; builtin eval 'p b'`, "a\nb"},
		{"shadowed in dead code", `if false; then p() { :; }; fi; p a; alias p=q; p b`, "a\nb"},
		{"not commands", "# p a\necho p b\ncat <<'X'\n$(p c)\nX", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			commands, problems := evaluate(test.script)
			if got := strings.Join(shown(commands), "\n"); got != test.want || len(problems) > 0 {
				t.Errorf("got %q with %d problems, want %q", got, len(problems), test.want)
			}
		})
	}
}

func TestWhatIsOptIn(t *testing.T) {
	const flagged = `X=0; case $1 in --x) X=1;; esac; `
	for _, test := range []struct {
		before, condition string
		isOptIn           bool
	}{
		{flagged, `[ "$X" = 1 -a -d /a ]`, true},
		{flagged, `[ "$X" = 1 -o -d /a ]`, false},
		{flagged, `[ ! "$X" = 0 ]`, true},
		{flagged, `[ "$X" ]`, false},
		{`X=; case $1 in --x) X=1;; esac; `, `[ "$X" ]`, true},
		{flagged, `(( X > 0 ))`, true},
		{flagged, `(( $X && Y ))`, true},
		{flagged, `(( ! X ))`, false},
		{`L=(); case $1 in --x) L+=("$2");; esac; `, `[ ${#L[@]} -gt 0 ]`, true},
		{`L=(); if g; then L+=(a); fi; `, `[ ${#L[@]} -gt 0 ]`, false},
		{`X=$(echo "${X:-False}" | tr A-Z a-z); `, `[ "$X" = true ]`, true},
		{`X=$(echo "${X:-True}" | tr A-Z a-z); `, `[ "$X" = true ]`, false},
		{`X=false; . ~/.boxrc; `, `[ "$X" = true ]`, true},
		{`X=false; . ./detect.sh; `, `[ "$X" = true ]`, false},
		{`f() { [ "${X:-0}" = 1 ]; }; `, `f`, true},
		{`f() { [ "${X:-1}" = 1 ]; }; `, `f`, false},
		{`f() { case $1 in 1|on) return 0;; *) return 1;; esac; }; `, `f "${X:-0}"`, true},
		{`A=("$@"); f() { for a in "${A[@]}"; do [ "$a" = "$1" ] && return 0; done; return 1; }; `, `f --x`, true},
		{`f() { [ "${X:-0}" = 1 ] && return 0; g; }; `, `f`, false},
		{`f() { [ "${X:-1}" = 1 ] && return 0; return 1; }; `, `f`, false},
		{`f() { [ "${X:-1}" = 1 ] && return 0; return 1; }; `, `! f`, true},
	} {
		script, environment := prepare(test.before + "if " + test.condition + "; then p; fi")
		environment.Exhaustive = false
		commands, _ := Run(script, environment)
		if got := commands[len(commands)-1].Condition; got == "" || fact.IsOptIn(got) != test.isOptIn {
			t.Errorf("%s%s gives %q", test.before, test.condition, got)
		}
	}
}

func TestWordOfBothArmsIsNotOnlyOptIn(t *testing.T) {
	script, environment := prepare(`add() { a+=(--x); }; a=(); if [ "${X:-0}" = 1 ]; then add; elif g; then add; fi; p "${a[@]}"`)
	environment.Exhaustive = false
	commands, _ := Run(script, environment)
	lines := commands[len(commands)-1].Lines
	if !slices.ContainsFunc(lines, func(line []Word) bool { return len(line) == 2 && !fact.IsOptIn(line[1].Condition) }) {
		t.Errorf("got %v", lines)
	}
}

func TestWordsStandWhereTheyAreAdded(t *testing.T) {
	commands, _ := evaluate("DIR=/a\nFLAGS=\"--one\n  --two\"\nif [ -n \"$X\" ]; then\n  args+=(\"$DIR:/b\")\nfi\np $FLAGS \"${args[@]}\"")
	var got []string
	for _, word := range commands[len(commands)-1].Lines[0][1:] {
		got = append(got, fmt.Sprint(word.At.Line, word.Via, word.Condition))
	}
	want := []string{"2 []", "3 []", "5 [bin/run.sh:1]`[ -n \"$X\" ]` holds"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestManyOptionalFlagsGiveOneLine(t *testing.T) {
	commands, problems := evaluate(strings.Repeat("if g; then F=\"--a $F\"; a+=(--b); fi\n", 40) + `p $F "${a[@]}"`)
	if lines := shown(commands); len(lines) != 1 || strings.Count(lines[0], "--") != 80 || len(problems) > 0 {
		t.Errorf("got %q with %d problems", lines, len(problems))
	}
}

func TestLimits(t *testing.T) {
	calls := "f0() { :; }\n"
	for i := range 40 {
		calls += fmt.Sprintf("f%d() { f%d; f%d; }\n", i+1, i, i)
	}
	for name, script := range map[string]string{
		"doubling string": "x=a\n" + strings.Repeat("x=$x$x\n", 64),
		"doubling array":  "x=(a)\n" + strings.Repeat("x+=(\"${x[@]}\")\n", 64),
		"doubling calls":  calls + "f40",
		"endless eval":    `x='eval "$x"'; eval "$x"`,
		"deep nesting":    strings.Repeat("( ", 500_000),
		"counted array":   "a=(" + strings.Repeat("x ", 10_000) + ")\n" + strings.Repeat(": ${#a[@]}\n", 10_000),
		"long directory":  "cd " + strings.Repeat("a/", 100_000) + "\n" + strings.Repeat("p a\n", 1000),
		"shared input":    "{ " + strings.Repeat("p; ", 1000) + "} <<<" + strings.Repeat("a", 500_000),
		"long pipeline":   strings.Repeat("a|", 100_000) + "a",
	} {
		t.Run(name, func(t *testing.T) {
			prepared, environment := prepare(script)
			environment.Budget = &budget.Budget{}
			if _, problems := Run(prepared, environment); environment.Budget.RanOutAt.Path == "" && (len(problems) != 1 || problems[0].Kind != fact.TooLarge) {
				t.Errorf("got %d problems, and nothing says that it is too large", len(problems))
			}
		})
	}
}

func TestSyntaxErrorKeepsEarlierCommands(t *testing.T) {
	commands, problems := evaluate("p a\np 'b")
	if got := shown(commands); !slices.Equal(got, []string{"a"}) || len(problems) != 1 || problems[0].At.Line != 2 {
		t.Errorf("got %q and problems %v", got, problems)
	}
}

func TestFields(t *testing.T) {
	words, err := Fields(doc.NewSource("a", "--tools Bash(git:*) 'a $b' \\\n  \"$C d\"\n# note\n${{ inputs.x }}"))
	want := []string{"--tools", "Bash(git:*)", "a $b", "${C} d", "${{ inputs.x }}"}
	if err != nil || !slices.Equal(Texts(words), want) || words[3].At.Line != 2 || words[3].State != fact.Unresolved {
		t.Errorf("got %+v, %v", words, err)
	}
	if _, err := Fields(doc.NewSource("a", `"open`)); err == nil {
		t.Error("an open quote was accepted")
	}
}

func FuzzRun(f *testing.F) {
	for _, seed := range []string{
		`a=(x); g && a+=("${1:-y}"); for i in "${a[@]}"; do p ${i%/*} ${i:1:2} ${i/a/b}; done`,
		"f() { local -n r=$1; printf -v r '%s\\n' \"$@\"; }\ncat <<E | sh\n$(f a)\nE\n",
		`: ${x[$(a)]} ${!y:-$(b)} ${z:$(c):$(d)} ${w/$(e)/$(f)} $(( $(g) )); v=([$(h)]=$(i)); declare -a u[$(j)] t=$(k); for ((;$(l);)); do m; done`,
		`case $x in a|b) shift;; *) eval "cd $x";; esac; while read -ra y; do [[ -z $y || $y == /* ]] || break; done <<<"a b"`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		_, _ = Fields(doc.NewSource("a", script))
		parsed, environment := prepare(script)
		// A small budget keeps a runaway from taking the time of thousands of other inputs.
		environment.Budget = &budget.Budget{}
		environment.Budget.Spend(budget.Steps - 50_000)
		e := run(parsed, environment)
		for _, command := range e.commands {
			if slices.ContainsFunc(command.Lines, func(line []Word) bool { return len(line) == 0 }) {
				t.Error("a command line has no words")
			}
		}
		for _, top := range parsed.statements {
			syntax.Walk(top, func(node syntax.Node) bool {
				if statement, ok := node.(*syntax.Stmt); ok && !e.limited && !e.reached[statement] {
					if _, isCall := statement.Cmd.(*syntax.CallExpr); isCall {
						t.Errorf("the command at %s is never reached", statement.Pos())
					}
				}
				return !e.limited
			})
		}
	})
}

func BenchmarkLauncher(b *testing.B) {
	script := strings.Repeat("if [ -d \"$HOME/x\" ]; then args+=(-v \"$HOME/x:/x\"); fi\n", 100) + `docker run "${args[@]}" image`
	for b.Loop() {
		evaluate(script)
	}
}
