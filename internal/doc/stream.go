package doc

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A Part is one document of a YAML stream.
type Part struct {
	// Root is nil for a document that does not parse.
	Root *Node
	// IsWrapped says that a template's directives, such as {{ if }} and {{ end }}, stand around it, and may leave it out.
	IsWrapped bool
}

// maxParts is more documents than a stream within MaxValues has a use for.
const maxParts = 20_000

// Parts parses each document of a YAML stream by itself, so that one which is
// broken or a template hides no other. Directives around a document are passed over.
func Parts(source *Source) []Part {
	if hasTooManySeparators(source.Text, YAML) || strings.Contains(source.Text, "\x00") {
		return nil
	}
	// One reader holds all the documents to the limits together.
	reader := &yamlReader{builder: &builder{}}
	var parts []Part
	depth := 0
	for start := 0; start < len(source.Text) && len(parts) < maxParts && reader.err == nil; {
		end := endOfDocument(source.Text, start)
		text := source.Text[start:end]
		body, opened := withoutOuterDirectives(text)
		part := Part{IsWrapped: depth+opened > 0}
		reader.source, reader.document = &Source{Path: source.Path, Text: body, outer: source, base: start, isSlice: true}, Document{}
		if reader.readAll() == nil && reader.document.Root() != nil {
			part.Root = reader.document.Root()
			part.Root.locate()
		}
		parts, start, depth = append(parts, part), end, max(depth+nesting(text), 0)
	}
	return parts
}

func endOfDocument(text string, start int) int {
	for end := start; ; {
		found := strings.Index(text[end:], "\n---")
		if found < 0 {
			return len(text)
		}
		end += found + 1
		if rest := text[end+len("---"):]; rest == "" || has.AnyPrefix(rest, "\n", " ", "\t") {
			return end
		}
	}
}

// withoutOuterDirectives blanks the directives before and after a document's content, and counts the blocks that those before it open.
func withoutOuterDirectives(text string) (body string, opened int) {
	lines := strings.SplitAfter(text, "\n")
	passes := func(i int) bool {
		line := strings.TrimSpace(lines[i])
		if isDirective(lines[i]) {
			lines[i] = strings.Repeat(" ", len(lines[i])-1) + "\n"
			return true
		}
		return line == "" || line == "---" || line[0] == '#'
	}
	first, offset := 0, 0
	for ; first < len(lines) && passes(first); first++ {
		offset += len(lines[first])
	}
	for last := len(lines) - 1; last > first && passes(last); {
		last--
	}
	return strings.Join(lines, ""), nesting(text[:offset])
}

// isDirective reports whether a line is a template's action and nothing else. One that is indented adds to the document.
func isDirective(line string) bool {
	trimmed := strings.TrimSpace(line)
	isAction := has.AnyPrefix(trimmed, "{{", "{%", "<%", "%{") && has.AnySuffix(trimmed, "}", "%>")
	return isAction && (line[0] != ' ' && !strings.Contains(line, "indent") || nesting(line) != 0)
}

// nesting counts the blocks that a text's directives open, less those that they close.
func nesting(text string) (depth int) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if action := strings.TrimLeft(line, "{%<-~ "); has.AnyPrefix(line, "{{", "{%", "<%", "%{") {
			if has.AnyPrefix(action, "if ", "range ", "with ", "for ", "unless ", "define ") && !has.Any(action, "end }}", "end -}}", "endif") {
				depth++
			} else if strings.HasPrefix(action, "end") {
				depth--
			}
		}
	}
	return depth
}

// HoldsAction finds a template's "key: {{ value }}", which parses as a mapping whose key is a mapping.
func (n *Node) HoldsAction() bool {
	if members := n.Members(); len(members) == 1 && members[0].Key == "" {
		return true
	}
	return slices.ContainsFunc(n.Children, (*Node).HoldsAction)
}
