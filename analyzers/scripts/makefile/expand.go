package makefile

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// maxDepth bounds variables that refer to one another.
const maxDepth = 24

// unknown is how the shell is told of a value that cannot be worked out.
const unknown = "$(...)"

// builtinVariables are what make itself defines, as shell text.
var builtinVariables = map[string]string{"CURDIR": "${PWD}", "MAKE": "make", "MAKEFILE_LIST": "${PWD}/Makefile", "SHELL": "sh"}

// Recipes returns the commands that making some targets runs, or the first target if none is named.
func (m *Makefile) Recipes(targets []string) []shell.Word {
	byTarget := map[string][]*rule{}
	if len(targets) == 0 {
		targets = m.words(m.variables[".DEFAULT_GOAL"])
	}
	for _, each := range m.rules {
		for _, target := range m.words(each.targets) {
			byTarget[target] = append(byTarget[target], each)
			if len(targets) == 0 && !strings.HasPrefix(target, ".") {
				targets = []string{target}
			}
		}
	}
	var needed []*rule
	seen := map[*rule]bool{}
	for queue := slices.Clone(targets); len(queue) > 0; queue = queue[1:] {
		for _, each := range byTarget[queue[0]] {
			if !seen[each] {
				seen[each], needed = true, append(needed, each)
				queue = append(queue, m.words(each.prerequisites)...)
			}
		}
		delete(byTarget, queue[0])
	}
	return m.commands(needed)
}

// AllRecipes returns the commands of every target.
func (m *Makefile) AllRecipes() []shell.Word { return m.commands(m.rules) }

func (m *Makefile) commands(rules []*rule) []shell.Word {
	lines := slices.Clone(m.immediate)
	for _, each := range rules {
		lines = append(lines, each.recipe...)
	}
	var commands []shell.Word
	for _, line := range lines {
		expanded := m.expand(line, nil, 0)
		written := expanded.String()
		if command := expanded.from(len(written) - len(strings.TrimLeft(written, " \t@-+"))); len(command) > 0 {
			word := shell.Concat(command)
			// What make would put in is not fully known, so the text need not parse.
			word.State = fact.Unresolved
			commands = append(commands, word)
		}
	}
	return commands
}

func (m *Makefile) words(t text) []string { return strings.Fields(m.expand(t, nil, 0).String()) }

func (m *Makefile) spend(at fact.Position, steps int) bool { return m.budget.Afford(at, 1+steps) }

// What a part of a text, a line and an included file take from the budget, besides their length.
const (
	partCost    = 16
	lineCost    = 128
	includeCost = 256
)

// expand replaces references. The arguments are those of the $(call ...) in progress.
func (m *Makefile) expand(t text, arguments []text, depth int) text {
	var expanded text
	for written := t.String(); len(t) > 0; {
		start := strings.IndexByte(written, '$')
		if !m.spend(t[0].At, partCost*len(t)+len(written)/partCost) {
			break
		}
		if start < 0 {
			return append(expanded, t...)
		}
		end := start + referenceLength(written[start:])
		value := m.reference(t.upTo(end).from(start), arguments, depth+1)
		if !m.spend(t[0].At, partCost*len(value)) {
			break
		}
		expanded = append(append(expanded, t.upTo(start)...), value...)
		t, written = t.from(end), written[end:]
	}
	return expanded
}

func (m *Makefile) reference(reference text, arguments []text, depth int) text {
	written := reference.String()
	if written == "$$" {
		return reference.spelling("$")
	}
	if depth > maxDepth {
		if !m.tooDeep {
			// A function that calls itself gets here too, so this is no sign of a hostile file.
			m.tooDeep = true
			reason := flaw.MakeReferencesTooDeep.With(strconv.Itoa(maxDepth))
			m.ctx.Report(&fact.Problem{Origin: fact.StatedAt(reference[0].At), Kind: fact.Unknown, Reason: reason})
		}
		return reference.spelling(unknown)
	}
	inner := reference.from(1)
	if len(written) > len("$X") {
		inner = reference.from(len("$(")).withoutLast()
	}
	if spelt := inner.String(); strings.ContainsAny(spelt, " \t") {
		end := strings.IndexAny(spelt, " \t")
		return m.function(spelt[:end], inner.from(end+1), reference, arguments, depth)
	}
	name := m.expand(inner, arguments, depth).String()
	if index, err := strconv.Atoi(name); err == nil && index >= 0 {
		if index < len(arguments) {
			return arguments[index]
		}
		return nil
	}
	if value, defined := m.variables[name]; defined {
		return m.expand(value, arguments, depth)
	}
	if spelt, builtin := builtinVariables[name]; builtin {
		return reference.spelling(spelt)
	}
	if syntax.ValidName(name) {
		return reference.spelling("${" + name + "}")
	}
	return reference.spelling(unknown)
}

func (m *Makefile) function(name string, rest, reference text, arguments []text, depth int) text {
	if name == "shell" {
		return slices.Concat(reference.spelling("$("), m.expand(rest, arguments, depth), reference.spelling(")"))
	}
	var operands []text
	for written := rest.String(); m.spend(reference[0].At, len(rest)); {
		comma := indexOutside(written, ",")
		if name == "foreach" && len(operands) == 2 {
			return m.eachWord(operands[1], reference, func(word text) text {
				variable := strings.TrimSpace(operands[0].String())
				outer, isDefined := m.variables[variable]
				m.variables[variable] = word.escaped()
				body := m.expand(rest, arguments, depth)
				if m.variables[variable] = outer; !isDefined {
					delete(m.variables, variable)
				}
				return body
			})
		} else if comma < 0 {
			operands = append(operands, m.expand(rest, arguments, depth))
			break
		}
		operands = append(operands, m.expand(rest.upTo(comma), arguments, depth))
		rest, written = rest.from(comma+1), written[comma+1:]
	}
	switch {
	case len(operands) == 0:
	case slices.Contains([]string{"abspath", "realpath", "strip", "wildcard", "or", "firstword", "lastword"}, name):
		return operands[0].trimmed()
	case name == "addprefix" && len(operands) == 2:
		return m.eachWord(operands[1], reference, func(word text) text { return slices.Concat(operands[0], word) })
	case name == "addsuffix" && len(operands) == 2:
		return m.eachWord(operands[1], reference, func(word text) text { return slices.Concat(word, operands[0]) })
	case name == "dir":
		return slices.Concat(reference.spelling("$(dirname "), operands[0], reference.spelling(")/"))
	case name == "patsubst" && len(operands) == 3 && operands[0].String() == "%/":
		return operands[2]
	case name == "call":
		return m.expand(m.variables[strings.TrimSpace(operands[0].String())], operands, depth)
	case name == "if" && len(operands) > 1:
		chosen := slices.Clone(operands[1])
		for i := range chosen {
			chosen[i].Condition = "the test of its `$(if)` holds"
		}
		return chosen
	}
	return reference.spelling(unknown)
}

// eachWord joins what becomes of each word of a list. The words of a command's output are not known.
func (m *Makefile) eachWord(list, reference text, change func(word text) text) (joined text) {
	written := list.String()
	if strings.Contains(written, "$(") {
		return reference.spelling(unknown)
	}
	offset := 0
	for word := range strings.FieldsSeq(written) {
		offset += strings.Index(written[offset:], word) + len(word)
		changed := change(list.upTo(offset).from(offset - len(word)))
		if !m.spend(reference[0].At, partCost*(len(list)+len(changed))+len(changed.String())) {
			break
		}
		joined = append(append(joined, changed...), reference.spelling(" ")...)
	}
	return joined.trimmed()
}
