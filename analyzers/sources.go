package analyzers

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// NotRead is the format of a file that is opened only to be named as not understood.
const NotRead fact.Format = "not-read"

// Sources are the files of an analysis: those that it was given, and the neighbours that it opens.
type Sources struct {
	ctx     *Context
	files   map[string]*File
	claimed map[string]bool
	// understood holds the stretches that were read, in files of which the lookout searches the rest.
	understood []fact.Position
}

// Examine records that a file was read, and has it searched for secrets when analysis ends.
func (s *Sources) Examine(file *File, format fact.Format) {
	s.files[file.Path] = file
	if format != NotRead {
		s.ctx.found.Examined = append(s.ctx.found.Examined, fact.Examined{Path: file.Path, Format: format})
	}
}

// Skip records a source that is deliberately left unread.
func (s *Sources) Skip(name, reason string) {
	s.ctx.found.Skipped = append(s.ctx.found.Skipped, fact.Skipped{Path: name, Reason: reason})
}

// Unread records a source that could not be read, both as a problem and among
// what was skipped. minor marks one that can hide nothing from the audit.
func (s *Sources) Unread(name string, err error, minor bool) {
	problem, reason := ReadProblem(name, err), "it could not be read"
	if errors.Is(err, fs.ErrPermission) {
		reason, problem.Fix = "this user may not read it", remedy.AuditAsReader
	}
	problem.Peripheral = minor
	s.ctx.Report(problem)
	s.Skip(name, reason)
}

// Optional opens a neighbour that need not exist. One that exists and cannot be read is reported.
func (s *Sources) Optional(name string, format fact.Format) *File {
	file, _ := s.open(name, format)
	return file
}

// Require opens a neighbour that a setting refers to. When it is missing or
// outside the target, the returned problem has been added to the subject, and
// the caller may amend it.
func (s *Sources) Require(subject *fact.Subject, name string, format fact.Format, from fact.Origin) (*File, *fact.Problem) {
	file, missing := s.open(name, format)
	if !missing {
		return file, nil
	}
	reason := flaw.MissingFile
	if !IsInside(name) {
		reason = flaw.FileOutsideTarget
	}
	problem := &fact.Problem{Origin: from.WithFix(nil), Kind: fact.Unknown, Reason: reason.With(name)}
	subject.Add(problem)
	return nil, problem
}

func (s *Sources) open(name string, format fact.Format) (file *File, missing bool) {
	if s.files[name] == nil {
		name = s.ctx.Spelling(name)
	}
	if known := s.files[name]; known != nil {
		return known, false
	}
	if !IsInside(name) {
		return nil, true
	}
	file, err := ReadFile(s.ctx.Tree, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, true
	}
	if err != nil {
		s.ctx.Report(ReadProblem(name, err))
		return nil, false
	}
	s.Examine(file, format)
	return file, false
}

// Claim says that a file was read as part of this one, as an override file or
// a service's Dockerfile is, so that what it says by itself is not judged too.
func (s *Sources) Claim(name string) { s.claimed[s.ctx.Spelling(name)] = true }

// IsClaimed reports whether this analysis has claimed a file.
func (s *Sources) IsClaimed(name string) bool { return s.claimed[s.ctx.Spelling(name)] }

// Text places text that was decoded from a position in a file that this analysis has open.
func (s *Sources) Text(text string, at fact.Position) *doc.Source {
	if file := s.files[at.Path]; file != nil {
		return file.Embed(text, at)
	}
	return doc.NewSource(at.Path, "").Embed(text, at)
}

// Word is Text for a word, each part of which keeps its own place.
func (s *Sources) Word(word shell.Word) *doc.Source {
	return shell.Assemble("", []shell.Part{{Word: word}}, s.Text)
}

// Understand keeps the lookout from naming some lines.
func (s *Sources) Understand(lines ...fact.Position) { s.understood = append(s.understood, lines...) }

// GiveUp takes back the examination of a file of which nothing was understood. It is named if it shows an agent.
func (s *Sources) GiveUp(file *File) {
	s.ctx.found.Examined = slices.DeleteFunc(s.ctx.found.Examined, func(each fact.Examined) bool { return each.Path == file.Path })
	if !s.ctx.registry.MayName(file.Path) || !s.ctx.NameUnreadPart(file.Source, file.Path) {
		delete(s.files, file.Path)
	}
}

// Block is Text for a document within a document, whose quotes need their places too.
func (s *Sources) Block(text string, at fact.Position) *doc.Source {
	if file := s.files[at.Path]; file != nil {
		return file.EmbedLines(text, at)
	}
	return s.Text(text, at)
}

// Recognise returns the formats that would read a file of the target, for a caller that wants to embed it.
func (s *Sources) Recognise(name string) []fact.Format {
	var names []fact.Format
	found, _ := s.ctx.registry.Recognise(s.ctx.Tree, name) // the engine reports a file that cannot be read
	for _, format := range found.Formats {
		names = append(names, format.Name)
	}
	return names
}
