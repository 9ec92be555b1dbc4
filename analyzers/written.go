package analyzers

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A Writing is a text that a script or a program puts in a file.
type Writing struct {
	To fact.Path
	// Text keeps each unknown part as "${NAME}". Its parts, as shell.Concat joins them, keep their positions.
	Text shell.Word
	// Partial marks a text that is added to what the file holds.
	Partial bool
	// ShowsAgent marks a file that a workload has only because its agent runs there.
	ShowsAgent bool
}

// writtenCost is what each byte of written settings takes from the budget, and writingCost what each text does.
const writtenCost, writingCost = 8, 2000

var settingsSyntax = map[string]doc.Syntax{".json": doc.JSONC, ".jsonc": doc.JSONC, ".toml": doc.TOML, ".yaml": doc.YAML, ".yml": doc.YAML}

// Written reads a text as the agent's settings that it becomes, if its path or its content shows it to be some, and
// reports whether it did. A workload that writes settings has them; those of any other writer are a subject of their own.
func (c *Context) Written(writer *fact.Subject, writing Writing) bool {
	name, place := c.nameOfWritten(writing.To)
	syntax, locate := settingsSyntax[path.Ext(name)], writing.Text.Locator()
	if strings.HasPrefix(path.Base(string(writing.To)), "$") {
		syntax = doc.JSONC
	}
	at := locate(0)
	// What a test writes is the input of the code under it.
	if syntax == "" || at.Line == 0 || knowledge.IsTest(at.Path) && !writer.IsWorkload() || !c.Afford(at, len(writing.Text.Text)*writtenCost) {
		return false
	}
	text := writing.Text.Text
	if syntax == doc.JSONC {
		text = withoutBareUnknowns(text)
	}
	formats, sniffed := c.registry.settingsFormats(name, text)
	if len(formats) == 0 || !c.Afford(at, writingCost) {
		return false
	}
	file := &File{Source: shell.Assemble(name, []shell.Part{{Word: writing.Text}}, c.Sources.Text), Sniffed: sniffed}
	file.Path, file.Text = name, text
	if document, err := doc.Parse(file.Source, syntax); err != nil || !document.Root().Is(doc.Map) {
		return false
	}
	c.nested(writer, at, func() {
		for _, layer := range c.layersOf(file, place, formats, at) {
			layer.Dir = at.Path + ", writing " + string(writing.To)
			if writing.ShowsAgent && layer.Agent != knowledge.AnyAgent {
				writer.Add(&fact.AgentUse{Origin: fact.StatedAt(at), Agent: layer.Agent})
			}
			c.adopt(writer, layer, writing.Text.Condition, !sniffed && !writing.Partial && writing.Text.State != fact.Unresolved)
		}
	})
	c.Sources.understood = append(c.Sources.understood, fact.Position{Path: at.Path, Line: at.Line, EndLine: locate(len(text) - 1).Line})
	return true
}

// nameOfWritten returns what a file is called in a target of which it is a part, and the sort of that target.
func (c *Context) nameOfWritten(file fact.Path) (string, Place) {
	file = knowledge.InOwnHome(file)
	if name, inCheckout := file.InCheckout(); inCheckout {
		return name, Repository
	}
	if name, inHome := knowledge.InHome(fact.Path(strings.Replace(string(file), "/etc/skel/", "/root/", 1))); inHome {
		return name, Home
	}
	if file.Within("/etc") || file.Within("/Library") {
		return string(file[1:]), Filesystem
	}
	// Any other directory is some project's, which starts where the name that an agent looks for does.
	for start := len(file); start > 0; {
		start = strings.LastIndexByte(string(file[:start]), '/')
		if name := string(file[start+1:]); len(c.registry.ByPath(name)) > 0 || strings.Count(name, "/") > 2 {
			return name, Repository
		}
	}
	return path.Base(string(file)), Repository
}

// settingsFormats returns the agents' formats that take a file by its name, or else by its text.
func (r *Registry) settingsFormats(name, text string) (formats []*Format, byText bool) {
	if formats = r.ByPath(name); len(formats) > 0 {
		return slices.DeleteFunc(formats, func(format *Format) bool { return !format.OfAgent }), false
	}
	if path.Ext(name) == "" {
		name += ".json"
	}
	for _, format := range r.at(r.byContent.match(name)) {
		if format.OfAgent && sniffed(format, text) == format {
			return []*Format{format}, true
		}
	}
	return nil, false
}

// withoutBareUnknowns makes JSON of a text in which unknown parts stand for whole values. Every byte keeps its place.
func withoutBareUnknowns(text string) string {
	mended, isQuoted := []byte(text), false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			isQuoted = !isQuoted
		case text[i] == '$' && !isQuoted:
			length := strings.IndexAny(text[i:], "})") + 1
			if length < len("null") {
				return text
			}
			copy(mended[i:], "null"+strings.Repeat(" ", length-len("null")))
			i += length - 1
		}
	}
	return string(mended)
}

// layersOf analyzes a file that is not in the target, and returns its layers undeclared. at stands for the file as a whole.
func (c *Context) layersOf(file *File, place Place, formats []*Format, at fact.Position) (layers []*fact.Subject) {
	target, before := c.Target, len(c.found.Subjects)
	c.Target = &Target{Tree: target.Tree, Place: place, SecretNames: target.SecretNames, Until: target.Until}
	for _, format := range formats {
		if format.AnalyzeGroup != nil {
			format.AnalyzeGroup(c, []*File{file})
		} else {
			format.Analyze(c, file)
		}
	}
	c.Target = target
	declared := slices.Clone(c.found.Subjects[before:])
	c.found.Subjects = c.found.Subjects[:before]
	fact.Rewrite(declared, fact.Rewriter{Position: func(whole *fact.Position) {
		if whole.Path == file.Path && whole.Line == 0 {
			*whole = at
		}
	}})
	for _, subject := range declared {
		if subject.Kind == fact.KindAgent && subject.File == file.Path {
			subject.File, layers = at.Path, append(layers, subject)
		} else {
			c.found.Subjects = append(c.found.Subjects, subject)
		}
	}
	return layers
}

// adopt keeps what written settings state. They lie among others that are not seen, so no default follows from them.
// Only of a text that is exact, the whole of a known file, can it be said that its agent refuses it.
func (c *Context) adopt(writer, layer *fact.Subject, condition string, isExact bool) {
	protects := slices.ContainsFunc(layer.Facts, func(stated fact.Fact) bool {
		return stated.Source().State != fact.Defaulted && fact.ProtectionOf(stated) != fact.NoProtection
	})
	layer.Facts = slices.DeleteFunc(layer.Facts, func(stated fact.Fact) bool {
		origin := stated.Source()
		origin.Condition = cmp.Or(origin.Condition, condition)
		switch stated := stated.(type) {
		case *fact.Problem:
			stated.Moot = stated.Moot || stated.Kind == fact.Rejected && !protects
			return !isExact && (stated.Kind == fact.Rejected || stated.Kind == fact.Ineffective)
		case *fact.Safeguard:
			// A workload's network is its own, whatever the agent in it may attempt.
			if stated.Name == fact.EgressDenied && writer.IsWorkload() {
				return true
			}
		}
		return origin.State == fact.Defaulted || writer.IsWorkload() && fact.ProtectionOf(stated) == fact.Enforcement
	})
	switch {
	case len(layer.Facts) == 0:
	case writer.IsWorkload():
		writer.Add(layer.Facts...)
	default:
		c.found.Subjects = append(c.found.Subjects, layer)
	}
}

// notUnderstood returns a file's text without the words of the lines that were understood. Its quotes and brackets stay.
func (s *Sources) notUnderstood(file *File) string {
	var lines []string
	for _, read := range s.understood {
		if read.Path != file.Path {
			continue
		}
		if lines == nil {
			lines = strings.Split(file.Text, "\n")
		}
		for i := read.Line - 1; i < min(max(read.Line, read.EndLine), len(lines)) && s.ctx.Afford(read, 1); i++ {
			lines[i] = strings.Map(func(r rune) rune {
				if r < utf8.RuneSelf && unicode.IsLetter(r) {
					return 'x'
				}
				return r
			}, lines[i])
		}
	}
	if lines == nil {
		return file.Text
	}
	return strings.Join(lines, "\n")
}
