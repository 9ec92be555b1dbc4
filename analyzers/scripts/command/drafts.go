package command

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/compose"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/firejail"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/lima"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/seatbelt"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/systemd"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// draftFormats confine an agent, and are often written by its launcher or installer.
var draftFormats = []fact.Format{seatbelt.FormatName, firejail.FormatName, systemd.FormatName, lima.FormatName, compose.Name, dockerfile.Name}

// A draft is a file as the commands so far have written it.
type draft struct {
	place fact.Path
	// opened is the redirection or operand that was last written to, and condition that of the first write.
	opened    fact.Position
	condition string
	parts     []shell.Part
	isRead    bool
	by        *fact.Subject
	// isSkimmed marks one of a script that is also read by itself.
	isSkimmed bool
	// isPartial marks one that is added to what the file holds.
	isPartial bool
}

// draft records text that a command writes to a file.
func (c call) draft(file, text shell.Word, appends bool) {
	if text.Text == "" || !c.budget.Spend(len(c.drafts)) {
		return
	}
	place, part := shell.Resolve(file.Text, c.dir), shell.Part{Word: text}
	for _, earlier := range slices.Backward(c.drafts) {
		if earlier.place == place && earlier.by == c.subject && (appends || earlier.opened == file.At) {
			// A function that is called again writes its document anew.
			if !appends && text.At == earlier.parts[0].At && strings.Count(text.Text, "\n") > 1 {
				if text.Text == earlier.parts[0].Text {
					return
				}
				break
			}
			if c.condition != earlier.condition {
				part.When = c.condition
			}
			earlier.opened, earlier.parts = file.At, append(earlier.parts, part)
			return
		}
	}
	c.drafts = append(c.drafts, &draft{
		place: place, opened: file.At, condition: c.condition, parts: []shell.Part{part}, by: c.subject, isSkimmed: c.skimming, isPartial: appends,
	})
}

// moveDraft follows a file that was written to a temporary place.
func (c call) moveDraft(from, to fact.Path) {
	c.budget.Spend(len(c.drafts))
	for _, written := range slices.Backward(c.drafts) {
		if written.place == from {
			written.place = to
			if path.Ext(string(to)) == "" && path.Ext(string(from)) != "" && !strings.HasPrefix(path.Base(string(to)), "$") {
				written.place += "/" + fact.Path(path.Base(string(from)))
			}
			return
		}
	}
}

// readSettings reads a draft in case it is an agent's file. A part with a condition of its own is tried by itself, and so keeps it.
func (r reader) readSettings(written *draft) {
	read := func(text shell.Word, condition string, isPartial bool) (isRead bool) {
		for _, document := range r.documentsIn(text) {
			document.Condition = condition
			isRead = r.ctx.Written(written.by, analyzers.Writing{To: written.place, Text: document, Partial: isPartial || text.IsOutput()}) || isRead
		}
		return isRead
	}
	var rest []shell.Word
	for _, part := range written.parts {
		if part.When == "" || !read(part.Word, part.When, true) {
			rest = append(rest, part.Word)
		}
	}
	if len(rest) > 0 && !read(shell.Concat(rest), written.condition, written.isPartial || len(rest) < len(written.parts)) && len(rest) > 1 {
		for _, part := range rest {
			read(part, written.condition, true)
		}
	}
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
func (r reader) Open(file shell.Word, format fact.Format) *doc.Source {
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
		if beside = path.Join(path.Dir(file.At.Path), beside); !found && analyzers.IsInside(beside) && r.budget.Spend(analyzers.LookupCost) {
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
func (r reader) OpenText(text shell.Word, format fact.Format) *doc.Source {
	if source := r.assembled(&draft{parts: []shell.Part{{Word: text}}}, format); source != nil {
		return source
	}
	return r.openSourceOf(text, format)
}

// openSourceOf returns the file that cat prints, or the template that sed or envsubst fills in.
func (r reader) openSourceOf(output shell.Word, format fact.Format) *doc.Source {
	for _, producer := range output.Producers() {
		line := producer.Lines[0]
		if !output.IsOutput() || !has.Field("cat sed envsubst", programOf(line[0])) {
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
		if !written.isSkimmed {
			r.readSettings(written)
		}
		for _, format := range draftFormats {
			if written.isRead {
				break
			}
			if source := r.assembled(written, format); source != nil {
				r.ctx.Embed(format, written.by, source)
			}
		}
	}
}
