package shell

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// silentCommands print nothing, so that a function may use them and still echo a value.
var silentCommands = strings.Fields("mkdir rm rmdir cp mv ln touch chmod chown sleep trap wait umask")

// output returns what a command line prints: known for the idioms that find a path, a user or a program.
func (e *evaluator) output(at spot, command *Command, fields []value) value {
	name, arguments := path.Base(fields[0].text()), fields[1:]
	operands := slices.DeleteFunc(slices.Clone(arguments), func(field value) bool { return strings.HasPrefix(field.text(), "-") })
	has := func(word string) bool {
		return slices.ContainsFunc(arguments, func(field value) bool { return field.text() == word })
	}
	var known value
	switch {
	case name == "echo":
		return echoed(at, slices.Concat(arguments...))
	case name == "printf":
		return formatted(arguments)
	case (name == "tee" || name == "cat" && len(operands) == 0) && len(command.Reads) == 0:
		return e.streams.input
	case name == "base64" && (has("-d") || has("-D") || has("--decode")) && len(operands) == 0 && e.streams.input.isExact():
		if decoded, err := base64.StdEncoding.DecodeString(e.streams.input.text()); err == nil && len(decoded) > 0 {
			return value{at.literal(string(decoded))}
		}
	case name == "tr" && len(arguments) == 2 && (has("[:lower:]") || has("a-z")) && slices.Contains([]string{"[:upper:]", "A-Z"}, arguments[0].text()) && len(e.streams.input) > 0:
		return e.streams.input.amend(func(n *node) {
			if n.certainty == exact || n.preset {
				n.text = strings.ToLower(n.text)
			}
		})
	case name == "pwd":
		known = e.state.value("PWD")
	case name == "git" && has("rev-parse") && has("--show-toplevel"):
		known = value{ambient(string(fact.Checkout))}
	case name == "id" && len(arguments) == 1 && (has("-u") || has("-g")):
		known = value{ambient("${" + strings.ToUpper(arguments[0].text()[1:]) + "ID}")}
	case name == "getopt":
		// It prints the user's arguments in another order.
		known = anyArguments()[1:]
	case name == "mktemp":
		known = value{ambient(Temporary)}
	case len(operands) > 0:
		known = printedPath(at, name, operands, command.Dir, has("-v"))
	}
	if known == nil && (slices.Contains(silentCommands, name) || name == "grep" && has("-q")) {
		return nil
	}
	if known == nil {
		return value{at.unknown(unknownOutput, command)}
	}
	return append(slices.Clip(known), at.literal("\n"))
}

// Temporary stands for whatever `mktemp` makes.
const Temporary = "/tmp/tmp.XXXXXX"

func printedPath(at spot, name string, operands []value, dir fact.Path, verbose bool) value {
	operand := operands[0]
	text := strings.TrimSuffix(operand.text(), "/")
	switch {
	case name == "which" || name == "type" || name == "command" && verbose:
		return operand[1:].amend(func(n *node) { n.certainty = max(n.certainty, assumed) })
	case name == "realpath" || name == "readlink" || name == "greadlink":
		return absolute(operand, dir)
	case name == "dirname" && (strings.HasSuffix(text, "..") || !strings.Contains(text, "/") && strings.HasPrefix(text, "$")):
		if operand.hasUnknown() {
			return nil
		}
		return operand.derive(spot{}, text+"/..")
	case name == "dirname":
		parent := "."
		if end := strings.LastIndexByte(text, '/'); end >= 0 {
			parent = text[:max(end, 1)]
		}
		return operand.derive(spot{}, parent)
	case name == "basename" && len(operands) == 1 && !strings.HasPrefix(path.Base(text), "$"):
		return operand.derive(at, path.Base(text))
	}
	return nil
}

// formatted is the output of printf. Each directive stands for one argument, whatever its width.
func formatted(fields []value) value {
	if len(fields) > 0 && fields[0].text() == "--" {
		fields = fields[1:]
	}
	if len(fields) == 0 {
		return nil
	}
	format, arguments := fields[0][1:].withEscapes(), fields[1:]
	var printed value
	for weight := 0; weight <= maxWeight; weight += format.weight() {
		before := len(arguments)
		for _, piece := range format {
			printed, arguments = appendFormatted(printed, piece, arguments)
		}
		if len(arguments) == 0 || len(arguments) == before {
			break
		}
	}
	return printed
}

func appendFormatted(printed value, format *node, arguments []value) (value, []value) {
	for {
		start := strings.IndexByte(format.text, '%')
		length := strings.IndexFunc(format.text[start+1:], func(r rune) bool { return !strings.ContainsRune("-+ #.0123456789", r) })
		if start < 0 || length < 0 {
			return append(printed, format), arguments
		}
		verb := start + 1 + length
		printed = append(printed, format.slice(0, start))
		if format.text[verb] == '%' {
			printed = append(printed, format.slice(verb, verb+1))
		} else if len(arguments) > 0 {
			printed, arguments = append(printed, arguments[0][1:]...), arguments[1:]
		}
		format = format.slice(verb+1, len(format.text))
	}
}
