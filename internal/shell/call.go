package shell

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// testCommands are run for their status, so what follows them with && is conditional.
var testCommands = []string{"command", "type", "which", "hash", "grep", "egrep", "pgrep", "cmp", "diff"}

func (e *evaluator) simple(call *syntax.CallExpr) verdict {
	var assignments []Assignment
	assignAll := func() {
		for _, written := range call.Assigns {
			if written.Name != nil {
				assignments = append(assignments, e.assignment(written, len(call.Args) > 0)...)
			}
		}
	}
	if len(call.Args) == 0 {
		assignAll()
		e.emitAssignments(assignments)
		return verdict{}
	}
	words := e.list(call.Args)
	if len(call.Assigns) > 0 {
		given := e.isolated("", assignAll)
		if e.functions[call.Args[0].Lit()] != nil {
			defer e.lend(given.bindings)()
		}
	}
	result := e.dispatch(e.here(call), words, assignments)
	// A variable run as a command is usually `true` or `false`.
	if len(call.Args) == 1 && call.Args[0].Lit() == "" {
		if result.isTest = true; !words.isExact() {
			result.truth = e.leaning(statusOf, words, nil)
		}
	}
	return result
}

// lend sets the variables of `NAME=value function` until the call is over.
func (e *evaluator) lend(given []binding) (takeBack func()) {
	before := slices.Clone(given)
	for i, each := range given {
		held, found := e.state.get(each.name)
		if !found {
			held = unset
		}
		before[i].value = held
		e.state.set(each.name, each.value)
	}
	return func() {
		for _, each := range before {
			e.state.set(each.name, each.value)
		}
	}
}

// dispatch runs a function, a builtin or a program, as its first word says.
func (e *evaluator) dispatch(at spot, words value, assignments []Assignment) verdict {
	first, arguments, ok := words.cutElement()
	if !ok && words.isFlat() {
		first, arguments, ok = slices.Concat(words.fields()...).cutElement()
	}
	if !ok || !first.isFlat() {
		return e.execute(at, words, assignments)
	}
	name := first.text()
	expansion, isAlias := e.aliases[name]
	called := e.functions[name]
	isUnshadowed := (isAlias || called != nil) && e.Unshadowed != nil && e.Unshadowed(name)
	if isAlias {
		if isUnshadowed {
			e.execute(at, words, assignments)
		}
		return e.expandAlias(at, name, slices.Concat(value{at.gap()}, splitIf(true, expansion), arguments), assignments)
	}
	if called != nil && !isUnshadowed {
		e.emitAssignments(assignments)
		if e.printsAsRealpath(at, name, arguments) {
			return verdict{isTest: true}
		}
		return verdict{truth: cmp.Or(e.invoke(at, called, arguments), e.leaningOfCall(name, arguments)), isTest: true}
	}
	if result, isBuiltin := e.builtin(at, name, arguments); isBuiltin {
		return result
	}
	result := e.execute(at, words, assignments)
	result.isTest = slices.Contains(testCommands, name)
	return result
}

// expandAlias runs the words that an alias gives, in which its own name is no alias.
func (e *evaluator) expandAlias(at spot, name string, words value, assignments []Assignment) verdict {
	if !e.descend(at) {
		return verdict{}
	}
	expansion := e.aliases[name]
	delete(e.aliases, name)
	result := e.dispatch(at, e.bounded(at, words), assignments)
	e.aliases[name] = expansion
	e.depth--
	return result
}

// execute records a command, and prints what it is known to print.
func (e *evaluator) execute(at spot, words value, assignments []Assignment) verdict {
	command := &Command{
		Condition: e.condition, Reached: e.unskipped, Trap: e.trap, Dir: e.workingDir(at), Assignments: assignments,
		Reads: e.streams.reads, Writes: e.streams.writes, Appends: e.streams.appends,
		Printed: !e.streams.captured && !e.streams.diverted, isCaptured: e.streams.captured,
	}
	if len(e.streams.input) > 0 {
		command.stdin = new(e.streams.input.firstVariant().wordAt(at))
	}
	e.handle(at, e.streams.weight())
	flats, partial := e.variants(at, e.settled(words))
	var outputs []value
	for _, flat := range flats {
		fields := flat.fields()
		if len(fields) == 0 || !e.spend(at, statementCost*len(fields)) || !e.handle(at, len(command.Dir)*pathWeight*len(fields)) {
			continue
		}
		command.Lines = append(command.Lines, wordsOf(fields))
		if e.streams.captured || len(command.Writes) > 0 || path.Base(fields[0].text()) == "tee" {
			outputs = append(outputs, e.output(at, command, fields))
		}
	}
	if len(command.Lines) == 0 {
		return verdict{}
	}
	command.Partial = partial
	e.commands = append(e.commands, command)
	if len(outputs) > 0 {
		command.stdout = new(outputs[0].firstVariant().wordAt(at))
		e.print(at, e.oneOf(outputs))
	}
	e.takeEffect(at, command)
	return verdict{}
}

func (e *evaluator) workingDir(at spot) fact.Path {
	dir := e.state.value("PWD")
	e.handle(at, dir.weight())
	return fact.Path(dir.firstVariant().text())
}

// takeEffect applies the commands that are recorded and also change the shell.
func (e *evaluator) takeEffect(at spot, command *Command) {
	for _, line := range command.Lines {
		direct := len(line)
		for len(line) > 1 && (line[0].Text == "builtin" || line[0].Text == "command") {
			line = line[1:]
		}
		switch arguments := line[1:]; line[0].Text {
		case "source", ".":
			e.source(at, command, arguments)
		case "eval":
			if joined := Join(arguments); !joined.IsOutput() {
				e.evaluateText(at, joined.pieces)
			}
		case "exec":
			e.noteQuietEnd(len(arguments) > 0)
		case "trap":
			if len(arguments) > 1 && !strings.HasPrefix(arguments[0].Text, "-") {
				e.setTrap(at, arguments[0], arguments[1:])
			}
		case "alias":
			for _, argument := range arguments {
				if name, _, defines := strings.Cut(argument.Text, "="); defines {
					e.aliases[name] = argument.From(len(name) + 1).pieces
				}
			}
		default:
			// One of several commands, as in "$handler", may be a function.
			if called := e.functions[line[0].Text]; called != nil && len(line) == direct {
				e.maybe(at, e.whenPicked(command, line[0]), func() { e.invoke(at, called, listOf(arguments)) })
			}
		}
	}
}

// whenPicked is the condition of one of several functions. A profile other than the usual one has to be asked for.
func (e *evaluator) whenPicked(command *Command, function Word) string {
	if name := strings.ToLower(function.Text); len(command.Lines) > 1 && has.Any(name, "profile", "preset") && !has.Any(name, "default", "standard") {
		return e.worded("`"+function.Text+"` is picked", whenAsked)
	}
	return function.Condition
}

func listOf(words []Word) value {
	var list value
	for _, word := range words {
		list = append(list, elementOf(word)...)
	}
	return list
}

// evaluateText runs a string in the current shell. Text with unknown parts need not parse.
func (e *evaluator) evaluateText(at spot, text value) {
	if !text.hasText() || !e.descend(at) {
		return
	}
	outer, problems := e.script, len(e.problems)
	e.script = scriptOf(text)
	e.script.File = outer.File
	statements := e.parse(e.script)
	if text.hasUnknown() && !e.limited {
		e.problems = e.problems[:problems]
	}
	e.statements(statements)
	e.script = outer
	e.depth--
}

func (e *evaluator) source(at spot, command *Command, arguments []Word) {
	if len(arguments) > 0 && e.Open != nil {
		if script := e.Open(arguments[0], command.Dir); script != nil {
			e.include(at, command, script, arguments)
			return
		}
		if e.OpenMatches != nil && e.sourceMatches(at, command, arguments) {
			return
		}
	}
	// The file may have set anything.
	if e.doubt++; len(arguments) > 0 && holdsSettings(arguments[0].Text) {
		e.userSettings++
	}
}

// sourceMatches reads all the files of a glob, or else each profile that the user may pick by name.
// It reports whether no other file can be meant.
func (e *evaluator) sourceMatches(at spot, command *Command, arguments []Word) bool {
	scripts, isPicked := e.OpenMatches(arguments[0], command.Dir), arguments[0].State == fact.Unresolved && !strings.Contains(arguments[0].Text, "*")
	for _, script := range scripts {
		if !isPicked {
			e.include(at, command, script, arguments)
		} else if !slices.ContainsFunc(command.Lines, func(line []Word) bool {
			return len(line) > 1 && strings.HasSuffix(line[1].Text, "/"+path.Base(script.File))
		}) {
			usual := e.functionsBeside(at, script)
			e.maybe(at, fact.OptIn("`"+script.File+"` is picked"), func() { e.include(at, command, script, arguments) })
			maps.Copy(e.functions, usual)
		}
	}
	return len(scripts) > 0 && !isPicked
}

// functionsBeside returns those of the profiles that were read before one. The default's stay in force.
func (e *evaluator) functionsBeside(at spot, profile *Script) map[string]*function {
	if !e.spend(at, len(e.functions)) {
		return nil
	}
	beside := maps.Clone(e.functions)
	maps.DeleteFunc(beside, func(_ string, each *function) bool {
		return each.script == e.script || path.Dir(each.script.File) != path.Dir(profile.File)
	})
	return beside
}

func (e *evaluator) include(at spot, command *Command, script *Script, arguments []Word) {
	command.Sourced = true
	if slices.Contains(e.sourcing, script.File) {
		return
	}
	e.sourcing = append(e.sourcing, script.File)
	e.enter(at, script, func() {
		if len(arguments) > 1 {
			e.makeLocal(argumentsName)
			e.state.set(argumentsName, listOf(arguments[1:]))
		}
		e.call.isFile = true
		e.statements(e.parse(script))
	})
	e.sourcing = e.sourcing[:len(e.sourcing)-1]
}
