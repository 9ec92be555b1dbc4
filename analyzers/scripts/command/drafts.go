package command

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/seatbelt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// draftFormats confine an agent, and are often written by its launcher or installer.
var draftFormats = []fact.Format{seatbelt.FormatName}

// A draft is a file as the commands so far have written it.
type draft struct {
	place fact.Path
	// opened is the redirection or operand that was last written to, and condition that of the first write.
	opened    fact.Position
	condition string
	parts     []shell.Part
	isRead    bool
}

// draft records text that a command writes to a file.
func (c call) draft(file, text shell.Word, appends bool) {
	if text.Text == "" || !c.budget.Spend(len(c.drafts)) {
		return
	}
	place, part := shell.Resolve(file.Text, c.dir), shell.Part{Word: text}
	for _, earlier := range slices.Backward(c.drafts) {
		if earlier.place == place && (appends || earlier.opened == file.At) {
			if c.condition != earlier.condition {
				part.When = c.condition
			}
			earlier.opened, earlier.parts = file.At, append(earlier.parts, part)
			return
		}
	}
	c.drafts = append(c.drafts, &draft{place: place, opened: file.At, condition: c.condition, parts: []shell.Part{part}})
}

// assembled returns the text of a draft, if it is in a format.
func (r reader) assembled(written *draft, format fact.Format) *doc.Source {
	source := shell.Assemble(string(written.place), written.parts, r.ctx.Sources.Text)
	if !r.budget.Spend(len(written.parts)+len(source.Text)/bytesPerSearch) || !r.ctx.Interpreting.Sniffs(format, source.Text) {
		return nil
	}
	written.isRead = true
	return source
}

// open returns a file that a program is given: one that the script wrote, or one of the target, which is then claimed.
func (r reader) open(file shell.Word, format fact.Format) *doc.Source {
	place := shell.Resolve(file.Text, r.dir)
	r.budget.Spend(len(r.drafts))
	// Every temporary file has the same name.
	for _, written := range slices.Backward(r.drafts) {
		if written.place != place {
			continue
		}
		if source := r.assembled(written, format); source != nil {
			return source
		}
		if source := r.openSourceOf(written.parts[0].Word, format); source != nil {
			return source
		}
	}
	name, found := r.locate(file, r.dir)
	// An installer copies it from beside the script.
	for _, beside := range []string{file.Text, path.Base(file.Text), "../" + path.Base(file.Text)} {
		if beside = path.Join(path.Dir(file.At.Path), beside); !found && analyzers.IsInside(beside) && r.budget.Spend(lookupCost) {
			name, found = beside, r.ctx.Exists(beside) && slices.Contains(r.ctx.Sources.Recognise(beside), format)
		}
	}
	if !found {
		return nil
	}
	return r.claim(name, format)
}

func (r reader) claim(name string, format fact.Format) *doc.Source {
	opened := r.ctx.Sources.Optional(name, format)
	if opened == nil {
		return nil
	}
	r.ctx.Sources.Claim(name)
	return opened.Source
}

// openText returns what a program is given in a word or on its standard input.
func (r reader) openText(text shell.Word, format fact.Format) *doc.Source {
	if source := r.assembled(&draft{parts: []shell.Part{{Word: text}}}, format); source != nil {
		return source
	}
	return r.openSourceOf(text, format)
}

// openSourceOf returns the file that cat prints, or the template that sed or envsubst fills in.
func (r reader) openSourceOf(output shell.Word, format fact.Format) *doc.Source {
	for _, producer := range output.Producers() {
		line := producer.Lines[0]
		if !output.IsOutput() || !hasField("cat sed envsubst", programOf(line[0])) {
			continue
		}
		for _, file := range append(slices.Clip(producer.Reads), line[len(line)-1]) {
			if name, found := r.locate(file, producer.Dir); found && slices.Contains(r.ctx.Sources.Recognise(name), format) {
				return r.claim(name, format)
			}
		}
	}
	return nil
}

// readDrafts reads the files that were written for a program which the script does not start.
func (r reader) readDrafts() {
	for _, written := range r.drafts {
		for _, format := range draftFormats {
			if written.isRead {
				break
			}
			if source := r.assembled(written, format); source != nil {
				r.ctx.Embed(format, r.ctx.FileSubject(source.Path), source)
			}
		}
	}
}
