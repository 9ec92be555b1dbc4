package fact

import (
	"fmt"
	"strconv"
)

// Position is a stretch of a source. Lines and columns start at 1, and columns count bytes.
// Line is 0 for a whole file, and Column for a whole line. Compare positions by their Start.
type Position struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// EndLine and EndColumn are just past its last byte.
	EndLine   int    `json:"endLine,omitempty"`
	EndColumn int    `json:"endColumn,omitempty"`
	Layer     string `json:"layer,omitempty"`
	// Key is set in a document, for all but its root.
	Key *KeyPath `json:"-"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// Start returns the place alone, which is the same however a file was parsed.
func (p Position) Start() Position {
	return Position{Path: p.Path, Line: p.Line, Column: p.Column, Layer: p.Layer}
}

// WholeLine returns the line on which the position starts, as a key for what shares it.
func (p Position) WholeLine() Position { return Position{Path: p.Path, Line: p.Line} }

// Through returns the position stretched to the end of another.
func (p Position) Through(last Position) Position {
	p.EndLine, p.EndColumn = last.EndLine, last.EndColumn
	return p
}

// A KeyPath leads from the root of a document to a value. Values share the paths of their parents.
type KeyPath struct {
	Parent *KeyPath
	// Name is a member's key.
	Name string
	// Item counts the items of a list from 1, and is 0 for a member.
	Item int
}

// Steps returns the keys, and the indexes from 0, that lead to the value.
func (k *KeyPath) Steps() []string {
	switch {
	case k == nil:
		return nil
	case k.Item > 0:
		return append(k.Parent.Steps(), strconv.Itoa(k.Item-1))
	}
	return append(k.Parent.Steps(), k.Name)
}

// ByHelper labels the line at which earlier releases reported what a helper adds for its caller.
const ByHelper = "the helper that adds it"

// Related is a second place that explains a fact, such as the hook that calls a script.
type Related struct {
	Position
	Label string `json:"label"`
}
