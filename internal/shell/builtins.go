package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// builtin evaluates the commands that only change the shell, and are not recorded.
func (e *evaluator) builtin(at spot, name string, arguments value) (result verdict, isBuiltin bool) {
	switch name {
	case "[", "test":
		return verdict{truth: e.bracketTest(arguments), isTest: true}, true
	case "true", "false":
		if e.doubt == 0 {
			result.truth = truthOf(name == "true")
		}
		result.isTest = true
	case ":":
	case "exit", "return", "break", "continue":
		e.noteQuietEnd(name == "exit" && (arguments.text() == "0" || arguments.text() == ""))
		if name == "return" && e.call != nil {
			e.noteStatus(compared(arguments.text(), "-eq", "0"))
		}
		e.leave(at, name)
	case "shift":
		count, isNumber := natural(arguments.text())
		if !isNumber {
			count = 1
		}
		e.state.set(argumentsName, e.drop(at, e.variable(at, argumentsName), count))
	case "set":
		if len(arguments) == 0 {
			// It prints every variable, which is worth recording.
			return result, false
		}
		if first, rest, _ := arguments.cutElement(); first.text() == "--" {
			e.state.set(argumentsName, rest)
		} else if strings.IndexAny(first.text(), "-+") != 0 {
			e.state.set(argumentsName, arguments)
		}
	case "unset":
		for _, variable := range variableNames(arguments) {
			e.state.set(variable, nil)
		}
	case "cd", "pushd":
		e.changeDir(at, arguments)
	case "popd":
		e.state.set("PWD", e.variable(at, "OLDPWD"))
	case "read", "mapfile", "readarray", "getopts":
		e.read(at, name, arguments)
		result.isTest = true
	case "echo":
		return result, e.echo(at, arguments)
	case "printf":
		return result, e.printf(at, arguments)
	default:
		return result, false
	}
	return result, true
}

func (e *evaluator) leave(at spot, how string) {
	if e.trap == AtExit {
		e.trap = OnEvent
	}
	switch {
	case how == "break" && e.loop != nil:
		e.jump(at, &e.loop.whole)
	case how == "continue" && e.loop != nil:
		e.jump(at, &e.loop.round)
	case how == "return" && e.call != nil:
		e.jump(at, &e.call.target)
	default:
		e.state.ended = true
	}
}

func variableNames(arguments value) []string {
	var names []string
	for _, field := range arguments.fields() {
		if syntax.ValidName(field.text()) {
			names = append(names, field.text())
		}
	}
	return names
}

func (e *evaluator) changeDir(at spot, arguments value) {
	previous, dir := e.state.value("PWD"), e.workingDir(at)
	e.handle(at, len(dir)*pathWeight)
	e.state.set("PWD", e.transform(at, arguments, func(flat value) value {
		fields := flat.fields()
		if len(fields) == 0 {
			return e.variable(at, "HOME")
		}
		if last := fields[len(fields)-1]; last.text() != "-" {
			return absolute(last, dir)
		}
		return e.variable(at, "OLDPWD")
	}))
	e.state.set("OLDPWD", previous)
}

// Resolve returns the place that a path names, seen from a working directory.
func Resolve(written string, dir fact.Path) fact.Path {
	if written != "" && strings.IndexAny(written, "/$~") != 0 {
		written = string(dir) + "/" + written
	}
	return fact.HostPath(written, ".")
}

func absolute(written value, dir fact.Path) value {
	place := string(Resolve(written.text(), dir))
	if rest, inHome := strings.CutPrefix(place, string(fact.Home)); inHome {
		place = "${HOME}" + rest
	}
	resolved := written.derive(spot{}, place)
	resolved[0].certainty = max(resolved[0].certainty, assumed)
	if i := slices.IndexFunc(written, func(n *node) bool { return n.listed }); i >= 0 {
		resolved[0].spot, resolved[0].listed = written[i].spot, true
	}
	return resolved
}

// read gives variables what comes from the input. A known string read into an array is split.
func (e *evaluator) read(at spot, builtin string, arguments value) {
	intoArray := builtin == "mapfile" || builtin == "readarray" || slices.ContainsFunc(arguments.fields(), func(field value) bool {
		return strings.HasPrefix(field.text(), "-") && strings.HasSuffix(field.text(), "a")
	})
	// With no delimiter, `read` is the usual way to keep a here-document in a variable.
	isWhole := len(variableNames(arguments)) == 1 && slices.ContainsFunc(arguments.fields(), func(field value) bool { return field.text() == "-d" || field.text() == "-rd" }) &&
		strings.Count(e.streams.input.text(), "\n") > 1
	for _, name := range variableNames(arguments) {
		if !e.handle(at, e.streams.input.weight()) {
			return
		}
		v := value{at.unknown("${"+name+"}", e.streams.input.producers()...)}
		if intoArray {
			v[0].many = true
			if e.streams.input.hasText() && !e.streams.input.hasUnknown() && !strings.ContainsAny(e.streams.input.text(), ",;") {
				v = splitIf(true, e.streams.input)
			}
			v = append(value{at.gap()}, v...)
		} else if input := e.streams.input; isWhole && input.hasText() {
			v = input
		}
		e.assign(at, name, v)
	}
}

// echo prints its arguments with their choices intact. It leaves a write to a file to be recorded.
func (e *evaluator) echo(at spot, arguments value) (done bool) {
	if len(e.streams.writes) > 0 {
		return false
	}
	if e.streams.captured {
		e.print(at, echoed(at, arguments))
	}
	return true
}

func echoed(at spot, arguments value) value {
	options := ""
	for {
		first, rest, ok := arguments.cutElement()
		option := first.text()
		if !ok || len(option) < 2 || option[0] != '-' || strings.Trim(option[1:], "neE") != "" {
			break
		}
		options, arguments = options+option, rest
	}
	text := arguments.joined()
	if text.isFlat() && !strings.Contains(options, "E") {
		// Even without -e, as the echo of Dash does.
		text = text.withEscapes()
	}
	if strings.Contains(options, "n") {
		return text
	}
	return append(text, at.literal("\n"))
}

// printf is like echo where each argument is one word, and may print to a variable.
func (e *evaluator) printf(at spot, arguments value) (done bool) {
	option, rest, _ := arguments.cutElement()
	if name, rest, ok := rest.cutElement(); ok && option.text() == "-v" {
		e.assign(at, name.text(), e.transform(at, rest, func(flat value) value { return formatted(flat.fields()) }))
		return true
	}
	if len(e.streams.writes) > 0 || !e.streams.captured {
		return len(e.streams.writes) == 0
	}
	var fields []value
	for len(arguments) > 0 {
		field, rest, isWord := arguments.cutElement()
		if !isWord || !field.isFlat() && (len(fields) == 0 || fields[len(fields)-1].text() == "--") {
			return false
		}
		fields, arguments = append(fields, arguments[:len(field)+1]), rest
	}
	e.print(at, formatted(fields))
	return true
}
