// Package makefile turns the recipes of a Makefile into shell text, in which
// each part keeps the line of the variable or recipe that it came from.
package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Format is the format under which a Makefile is listed as examined.
const Format fact.Format = "makefile"

// Names are the files that make looks for, in its order.
var Names = []string{"GNUmakefile", "makefile", "Makefile"}

// A Makefile is the variables and rules of a file and of those that it includes.
type Makefile struct {
	ctx       *analyzers.Context
	budget    *budget.Budget
	dir       string
	included  map[string]bool
	variables map[string]text
	rules     []*rule
	// simple marks the variables that `:=` made, and overridden those that only another `override` changes.
	simple, overridden map[string]bool
	// immediate holds the commands that make runs while it reads the file.
	immediate []text
	// tooDeep is set once that limit has been reported.
	tooDeep bool
}

type rule struct {
	targets, prerequisites text
	recipe                 []text
}

// Read parses a Makefile. It never fails: a line that is not understood is passed over.
func Read(ctx *analyzers.Context, file *analyzers.File, left *budget.Budget) *Makefile {
	m := &Makefile{ctx: ctx, budget: left, dir: file.Dir(), included: map[string]bool{}, variables: map[string]text{}}
	m.simple, m.overridden = map[string]bool{}, map[string]bool{}
	m.include(file)
	return m
}

// A parser reads the lines of one file.
type parser struct {
	*Makefile
	conditions []string
	rule       *rule
	// defining is the variable whose `define` block is open.
	defining string
}

func (m *Makefile) include(file *analyzers.File) {
	m.included[file.Path] = true
	p := parser{Makefile: m}
	var line text
	number := 0
	for physical := range strings.Lines(file.Text) {
		number++
		part := shell.Word{Origin: fact.StatedAt(fact.Position{Path: file.Path, Line: number, Column: 1})}
		if len(p.conditions) > 0 {
			part.Condition = p.conditions[len(p.conditions)-1]
		}
		body, continued := strings.CutSuffix(strings.TrimSuffix(physical, "\n"), `\`)
		if part.Text = body; continued {
			part.Text += " "
		}
		if !m.spend(part.At, lineCost+len(physical)) {
			return
		}
		if line = append(line, part); !continued {
			p.line(line)
			line = nil
		}
	}
	if line != nil {
		p.line(line)
	}
}

func (p *parser) line(line text) {
	written := line.String()
	keyword, rest := cutKeyword(written)
	if next, name := cutKeyword(rest); next == "define" && (keyword == "export" || keyword == "override") {
		keyword, rest = next, name
	}
	switch {
	case p.defining != "" && keyword == "endef":
		p.defining = ""
	case p.defining != "":
		if len(p.variables[p.defining]) > 0 {
			line = append(line.spelling("\n"), line...)
		}
		p.variables[p.defining] = append(p.variables[p.defining], line...)
	case p.rule != nil && strings.HasPrefix(written, p.recipePrefix()):
		p.rule.recipe = append(p.rule.recipe, line.from(len(p.recipePrefix())))
	case keyword == "" || keyword[0] == '#':
	case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, keyword):
		p.conditions = append(p.conditions, "`"+keyword+" "+rest+"` holds")
		p.noteShellCalls(line)
	case keyword == "else" && len(p.conditions) > 0:
		last := &p.conditions[len(p.conditions)-1]
		if test, plain := strings.CutSuffix(*last, " holds"); plain {
			*last = test + " fails"
		}
	case keyword == "endif" && len(p.conditions) > 0:
		p.conditions = p.conditions[:len(p.conditions)-1]
	case keyword == "define":
		p.defining = strings.TrimRight(rest, " :=")
		delete(p.variables, p.defining)
	case strings.TrimLeft(keyword, "-s") == "include":
		p.includeAll(line.from(strings.Index(written, keyword) + len(keyword)))
	default:
		p.statement(line)
	}
}

func (p *parser) recipePrefix() string {
	if chosen := p.variables[".RECIPEPREFIX"]; len(chosen) > 0 && chosen[0].Text != "" {
		return chosen[0].Text[:1]
	}
	return "\t"
}

// cutKeyword returns the first word of a line, and the rest.
func cutKeyword(line string) (keyword, rest string) {
	line = strings.TrimSpace(line)
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

func (p *parser) includeAll(names text) {
	p.noteShellCalls(names)
	for written := range strings.FieldsSeq(p.expand(names, nil, 0).String()) {
		// An env file holds values that must stay out of facts.
		name := path.Join(p.dir, written)
		if p.included[name] || strings.Contains(path.Base(name), ".env") {
			continue
		}
		if p.included[name] = true; !p.spend(names[0].At, includeCost) {
			return
		}
		if file := p.ctx.Sources.Optional(name, Format); file != nil {
			p.ctx.Sources.Claim(name)
			p.include(file)
		}
	}
}

// statement reads an assignment or the head of a rule.
func (p *parser) statement(line text) {
	line = p.withoutComment(line)
	written := line.String()
	split := indexOutside(written, ":=")
	switch {
	case split < 0:
		p.noteShellCalls(line)
	case written[split] == '=' || strings.HasPrefix(strings.TrimLeft(written[split:], ":"), "="):
		p.rule = nil
		p.assign(line)
	case strings.Contains(written[split:], "=") && !strings.Contains(written, ";"):
		// A variable for one target is taken for all of them.
		p.assign(line.from(split + 1))
	default:
		p.rule = &rule{targets: line.upTo(split), prerequisites: line.from(split + 1)}
		if inline := indexOutside(written, ";"); inline > split {
			p.rule.prerequisites, p.rule.recipe = line.upTo(inline).from(split+1), []text{line.from(inline + 1)}
		}
		p.rules = append(p.rules, p.rule)
		p.noteShellCalls(slices.Concat(p.rule.targets, p.rule.prerequisites))
	}
}

func (p *parser) withoutComment(line text) (kept text) {
	for len(line) > 0 && p.spend(line[0].At, len(line.String())/partCost) {
		written := line.String()
		comment := indexOutside(written, "#")
		if comment < 0 {
			return append(kept, line...)
		} else if !strings.HasSuffix(written[:comment], `\`) {
			return append(kept, line.upTo(comment)...)
		}
		kept, line = append(append(kept, line.upTo(comment-1)...), line.spelling("#")...), line.from(comment+1)
	}
	return kept
}

func (p *parser) assign(line text) {
	head, _, _ := strings.Cut(line.String(), "=")
	names := strings.Fields(strings.TrimRight(head, ":+?!"))
	if len(names) == 0 {
		return
	}
	name, value := names[len(names)-1], line.from(len(head)+1).trimmed()
	if strings.HasSuffix(head, "!") {
		value = slices.Concat(line.spelling("$(shell "), value, line.spelling(")"))
	}
	p.noteShellCalls(value)
	if names[0] != "override" && p.overridden[name] {
		return
	}
	p.overridden[name] = p.overridden[name] || names[0] == "override" && len(p.conditions) == 0
	if !has.AnySuffix(head, "+", "?") {
		p.simple[name] = strings.HasSuffix(head, ":")
	}
	if p.simple[name] {
		value = p.expand(value, nil, 0).escaped()
	}
	previous := p.variables[name]
	conditional := len(p.conditions) > 0 && len(previous) > 0
	switch {
	case strings.HasSuffix(head, "+"), conditional && strings.HasPrefix(value.String(), "-"):
		// Flags from either branch of a conditional are both possible.
		p.variables[name] = slices.Concat(previous, line.spelling(" "), value)
		p.spend(line[0].At, len(previous))
	case strings.HasSuffix(head, "?") && len(previous) > 0, conditional:
	default:
		p.variables[name] = value
	}
}

// noteShellCalls records the command of each $(shell ...) in a text.
func (p *parser) noteShellCalls(line text) {
	written := line.String()
	for start := 0; ; {
		found := strings.Index(written[start:], "shell")
		if found < 0 {
			return
		}
		open, command := start+found-len("$("), start+found+len("shell")
		if start = command; open < 0 || !has.AnyPrefix(written[open:], "$(", "${") || !has.AnyPrefix(written[command:], " ", "\t") {
			continue
		}
		if !p.spend(line[0].At, lineCost+partCost*len(line)) {
			return
		}
		start = open + referenceLength(written[open:])
		p.immediate = append(p.immediate, line.upTo(start).from(command+1).withoutLast())
	}
}
