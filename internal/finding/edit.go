package finding

import (
	"cmp"
	"slices"
)

// A Mend is the edits that should end a finding. Only `fix` checks that they do.
type Mend struct {
	Edits []Edit `json:"edits"`
	// Effect says what may stop working. It is empty for edits that cannot stop a working agent.
	Effect string `json:"effect,omitempty"`
}

// An Edit replaces a stretch of a file by Text. Its columns count UTF-16 code units from 1, as editors do.
type Edit struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Text      string `json:"text"`
}

// with adds the edits of a finding that is folded in. One that touches an earlier edit is left to `fix`.
func (m *Mend) with(other *Mend) *Mend {
	if m == nil || other == nil || slices.ContainsFunc(other.Edits, func(edit Edit) bool { return slices.ContainsFunc(m.Edits, edit.touches) }) {
		return m
	}
	return &Mend{Edits: slices.Concat(m.Edits, other.Edits), Effect: cmp.Or(m.Effect, other.Effect)}
}

func (e Edit) touches(other Edit) bool {
	return e.Path == other.Path && e.Line <= other.EndLine && other.Line <= e.EndLine
}
