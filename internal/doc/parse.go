package doc

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Syntax is a dialect. A file is parsed in that of the program that owns it.
type Syntax string

// The dialects. JSONC allows comments and trailing commas.
const (
	JSON  Syntax = "JSON"
	JSONC Syntax = "JSON with comments"
	YAML  Syntax = "YAML"
	TOML  Syntax = "TOML"
)

// Document is a parsed file.
type Document struct {
	// Roots has one node for each YAML document, and none for an empty file.
	Roots []*Node
	// Duplicates lists repeated keys. The tree holds the last of each.
	Duplicates []Duplicate
}

// Duplicate is a key that is written twice in one mapping.
type Duplicate struct {
	Lost, Kept *Node
}

// Root returns the first document, or nil for an empty file.
func (d *Document) Root() *Node {
	if d == nil || len(d.Roots) == 0 {
		return nil
	}
	return d.Roots[0]
}

// Error says why a document was refused. It never quotes a value, which may be a secret.
type Error struct {
	At       fact.Position
	Reason   string
	TooLarge bool
}

func (e *Error) Error() string { return e.At.String() + ": " + e.Reason }

// Parse reads a source in a dialect. Its error is always an *Error.
func Parse(source *Source, syntax Syntax) (*Document, error) {
	if nul := strings.IndexByte(source.Text, 0); nul >= 0 {
		return nil, &Error{At: source.At(nul), Reason: "it holds NUL bytes; save it as UTF-8"}
	}
	if hasTooManySeparators(source.Text, syntax) {
		return nil, tooLarge(source.Start(), "it has more than %d separators, such as commas and brackets", maxSeparators)
	}
	b := &builder{source: source}
	var err *Error
	switch syntax {
	case JSON, JSONC:
		err = b.readJSON(syntax)
	case YAML:
		err = b.readYAML()
	case TOML:
		err = b.readTOML()
	}
	if err != nil {
		return nil, b.explained(err)
	}
	for _, root := range b.document.Roots {
		root.locate()
	}
	return &b.document, nil
}

// explained names the traces of pasting from a web page, which a parser only stumbles over.
func (b *builder) explained(err *Error) *Error {
	const noBreakSpace = "\u00A0"
	switch line := err.At.Line; {
	case err.TooLarge:
	case strings.HasPrefix(strings.TrimSpace(b.source.Text), "```"):
		err.Reason = "it starts with a Markdown code fence; remove the fence"
	case strings.Contains(b.source.Line(line)+b.source.Line(line-1), noBreakSpace) && b.source.outer == nil:
		err.Reason += "; this line or the one before holds a no-break space (U+00A0), which does not count as a space"
	}
	return err
}

type builder struct {
	source   *Source
	document Document
}

// withoutDuplicates keeps the last member of each key, as most readers do.
func (b *builder) withoutDuplicates(members []*Node) []*Node {
	if len(members) <= fewMembers && !repeatsAKey(members) {
		return members
	}
	kept := members[:0]
	slots := make(map[string]int, len(members))
	for _, member := range members {
		if slot, repeated := slots[member.Key]; repeated {
			b.document.Duplicates = append(b.document.Duplicates, Duplicate{Lost: kept[slot], Kept: member})
			kept[slot] = member
			continue
		}
		slots[member.Key] = len(kept)
		kept = append(kept, member)
	}
	return kept
}

// fewMembers can be compared with one another sooner than put in a map.
const fewMembers = 16

func repeatsAKey(members []*Node) bool {
	for i, member := range members {
		if slices.ContainsFunc(members[:i], func(earlier *Node) bool { return earlier.Key == member.Key }) {
			return true
		}
	}
	return false
}
