package patch

import (
	"path"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A layout is how a part's children are set apart.
type layout uint8

const (
	scalar     layout = iota // it has none, and is a literal
	expression               // it has none that are known, and is no literal
	commas                   // JSON, YAML's flow style, TOML's inline values, and collections in code
	arguments                // a call
	indented                 // YAML's block style
	table                    // TOML's lines
	words                    // a command line
)

// A part is a member, an item, an argument or a word. Every syntax is read into these.
type part struct {
	// Span takes in the key, if there is one.
	Span
	value     Span
	key, text string
	layout    layout
	isList    bool
	// isPinned marks one whose removal could leave code that does not run.
	isPinned bool
	// borrows marks a YAML collection with children that are written elsewhere.
	borrows  bool
	parent   *part
	children []*part
}

func (p *part) add(child *part) {
	child.parent, p.children = p, append(p.children, child)
}

// An outline is all the parts of a text, parents first.
type outline struct {
	text     string
	parts    []*part
	syntax   doc.Syntax
	family   code.Family
	isShell  bool
	isBroken bool
}

var syntaxes = map[string]doc.Syntax{
	".json": doc.JSONC, ".jsonc": doc.JSONC, ".code-workspace": doc.JSONC, ".yaml": doc.YAML, ".yml": doc.YAML, ".toml": doc.TOML,
}

func outlineOf(source *doc.Source) outline {
	read := outline{text: source.Text}
	extension := strings.ToLower(path.Ext(source.Path))
	if language, isCode := code.LanguageOf(source.Path, source.Text); isCode {
		read.readCode(language)
	} else if dialect := syntaxes[extension]; dialect != "" {
		read.readDocument(source, 0, dialect)
	} else if end := strings.Index(source.Text, "\n---"); end > 0 && strings.HasPrefix(source.Text, "---\n") && strings.HasPrefix(extension, ".md") {
		read.readDocument(doc.NewSource(source.Path, source.Text[:end]), 0, doc.YAML)
	} else if has.Field(".sh .bash .zsh .bashrc .zshrc .profile", extension) || strings.HasPrefix(source.Text, "#!") {
		_, err := shell.NewParser().Parse(strings.NewReader(source.Text), "")
		read.isShell, read.isBroken = true, err != nil
	}
	return read
}

// readDocument reads a source that starts at an offset of the text.
func (o *outline) readDocument(source *doc.Source, base int, dialect doc.Syntax) {
	document, err := doc.Parse(source, dialect)
	if o.syntax, o.isBroken = dialect, err != nil; err == nil {
		for _, root := range document.Roots {
			o.addNode(&File{Source: source}, base, root, nil)
		}
	}
}

func (o *outline) addNode(file *File, base int, node *doc.Node, parent *part) {
	value := Span{file.Offset(node.At), file.Offset(node.At)}
	if node.At.EndLine > 0 {
		value = file.SpanOf(node.At)
	}
	value = Span{base + value.Start, base + value.End}
	own := &part{Span: value, value: value, key: node.Key, text: node.Value, isList: node.Is(doc.List)}
	if node.KeyAt.Line > 0 {
		own.Start = base + file.Offset(node.KeyAt)
	}
	if assigned := strings.IndexByte(o.text[value.Start:value.End], '='); o.syntax == doc.TOML && own.isList && value.Start == own.Start && assigned >= 0 {
		// The parser places an array on its key.
		value.Start = skipAny(o.text, value.Start+assigned+1, blanks)
		own.value = value
	}
	if parent != nil && o.syntax == doc.YAML && own.Start < parent.writtenTo() {
		parent.borrows = true
		return
	}
	if parent != nil {
		parent.add(own)
	}
	if o.parts = append(o.parts, own); value.Start < own.Start {
		// An alias, whose value is elsewhere.
		own.layout, own.End = expression, lineEnd(o.text, own.Start)
		own.value = Span{own.End, own.End}
		return
	}
	own.layout = o.layoutOf(node, value)
	for _, child := range node.Children {
		o.addNode(file, base, child, own)
	}
}

// writtenTo is the offset before which a child would be one of another place.
func (p *part) writtenTo() int {
	if len(p.children) == 0 {
		return p.value.Start
	}
	return p.children[len(p.children)-1].End
}

func (o *outline) layoutOf(node *doc.Node, value Span) layout {
	switch {
	case !node.Is(doc.List) && !node.Is(doc.Map):
		return scalar
	case isAt(o.text, o.opening(value), "[{") && (o.syntax != doc.TOML || value.End > value.Start):
		return commas
	case o.syntax == doc.TOML:
		return table
	}
	return indented
}

// opening returns where a value starts, past any anchor or tag.
func (o *outline) opening(value Span) int {
	start := value.Start
	for isAt(o.text, start, "&!") && strings.ContainsAny(o.text[start:], spaces) {
		start = skipAny(o.text, start+strings.IndexAny(o.text[start:], spaces), spaces)
	}
	return start
}

func (o *outline) readCode(language code.Language) {
	var allowance budget.Budget
	statements, failure := language.Parse(o.text, allowance.Spend)
	if o.family, o.isBroken = language.Family, failure != nil; o.isBroken {
		return
	}
	parts := map[syntax.Node]*part{}
	partOf := func(node syntax.Node) *part {
		if parts[node] == nil {
			parts[node] = o.addExpression(node)
		}
		return parts[node]
	}
	syntax.Walk(statements, func(node syntax.Node) bool {
		if _, isString := node.(*syntax.String); isString {
			partOf(node)
		}
		for _, entry := range entriesOf(node) {
			parent := partOf(node)
			if entry.Value == nil {
				continue
			}
			own := partOf(entry.Value)
			own.isPinned = own.isPinned || entry.IsSpread
			if parent.add(own); entry.Key != nil {
				key := unquoted(o.text, Span(entry.Key.Place()))
				own.Start, own.key, parts[entry.Key] = entry.Key.Place().Start, o.text[key.Start:key.End], own
			}
		}
		return true
	})
}

func entriesOf(node syntax.Node) []syntax.Entry {
	switch node := node.(type) {
	case *syntax.Call:
		return node.Arguments
	case *syntax.List:
		return node.Items
	case *syntax.Object:
		return node.Entries
	}
	return nil
}

func (o *outline) addExpression(node syntax.Node) *part {
	span := Span(node.Place())
	inner := unquoted(o.text, span)
	own := &part{Span: span, value: span, text: o.text[inner.Start:inner.End], layout: expression}
	switch node := node.(type) {
	case *syntax.String, *syntax.Bool, *syntax.Number:
		own.layout = scalar
	case *syntax.Call:
		callee := node.Callee.Place()
		own.layout, own.isList, own.text = arguments, true, o.text[callee.Start:callee.End]
	case *syntax.List:
		own.layout, own.isList, own.text = commas, true, ""
	case *syntax.Object:
		own.layout, own.text = commas, ""
	}
	if o.family == code.Go {
		// Go refuses a variable or an import that is left unused.
		syntax.Walk([]syntax.Node{node}, func(within syntax.Node) bool {
			_, isName := within.(*syntax.Name)
			own.isPinned = own.isPinned || isName
			return !own.isPinned
		})
	}
	o.parts = append(o.parts, own)
	return own
}

// innermost returns the smallest part that holds an offset, or nil.
func (o *outline) innermost(offset int) (found *part) {
	for _, each := range o.parts {
		if each.holds(offset) && (found == nil || each.End-each.Start <= found.End-found.Start) {
			found = each
		}
	}
	return found
}
