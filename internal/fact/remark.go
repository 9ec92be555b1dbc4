package fact

import "slices"

// A Code names one thing that can be said of an input. It is stable, and rules hold its wording.
type Code string

// A Remark is a code with the values that it speaks of. Packages flaw and hole list the codes.
type Remark struct {
	Code   Code     `json:"code"`
	Values []string `json:"values,omitempty"`
}

// With returns the remark about some values.
func (r Remark) With(values ...string) Remark { return Remark{Code: r.Code, Values: values} }

// A Fix is the way to mend a setting, in the file's own syntax. Package remedy lists them.
// Facts share fixes, so one is never changed: each method returns another.
type Fix struct {
	// Advice has a remark for each step.
	Advice []Remark `json:"advice"`
	// Edits mend the file, where its format knows how.
	Edits []Edit `json:"edits,omitempty"`
}

// An Edit replaces the first Old within a position by New. Where there is none, it does not apply.
type Edit struct {
	At  Position `json:"at"`
	Old string   `json:"old"`
	New string   `json:"new"`
}

// With returns a fix of one step, about some values.
func (f *Fix) With(values ...string) *Fix {
	return &Fix{Advice: []Remark{f.Advice[0].With(values...)}}
}

// And returns the fix with further steps.
func (f *Fix) And(more *Fix) *Fix {
	return &Fix{Advice: slices.Concat(f.Advice, more.Advice), Edits: slices.Concat(f.Edits, more.Edits)}
}

// By returns the fix with edits that carry it out.
func (f *Fix) By(edits ...Edit) *Fix { return f.And(&Fix{Edits: edits}) }
