package analyzers

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// NotRead is the format of a file that is opened only to be named as not understood.
const NotRead fact.Format = "not-read"

// Examine records that a file was read, and has it searched for secrets when analysis ends.
func (c *Context) Examine(file *File, format fact.Format) {
	c.files[file.Path] = file
	if format != NotRead {
		c.found.Examined = append(c.found.Examined, fact.Examined{Path: file.Path, Format: format})
	}
}

// Skip records a source that is deliberately left unread.
func (c *Context) Skip(name, reason string) {
	c.found.Skipped = append(c.found.Skipped, fact.Skipped{Path: name, Reason: reason})
}

// Unread records a source that could not be read, both as a problem and among
// what was skipped. minor marks one that can hide nothing from the audit.
func (c *Context) Unread(name string, err error, minor bool) {
	problem, reason := ReadProblem(name, err), "it could not be read"
	if errors.Is(err, fs.ErrPermission) {
		reason, problem.Fix = "this user may not read it", remedy.AuditAsReader
	}
	problem.Peripheral = minor
	c.Report(problem)
	c.Skip(name, reason)
}

// IsInside reports whether a clean name lies within a target. Unlike fs.ValidPath, it takes one that is not UTF-8.
func IsInside(name string) bool { return fs.ValidPath(strings.ToValidUTF8(name, "?")) }

// Exists reports whether the target has a file or directory.
func (c *Context) Exists(name string) bool {
	_, err := fs.Stat(c.Tree, c.Spelling(name))
	return err == nil
}

// IsDir reports whether the target has a directory.
func (c *Context) IsDir(name string) bool {
	info, err := fs.Stat(c.Tree, c.Spelling(name))
	return err == nil && info.IsDir()
}

// Optional opens a neighbour that need not exist. One that exists and cannot be read is reported.
func (c *Context) Optional(name string, format fact.Format) *File {
	file, _ := c.open(name, format)
	return file
}

// Require opens a neighbour that a setting refers to. When it is missing or
// outside the target, the returned problem has been added to the subject, and
// the caller may amend it.
func (c *Context) Require(subject *fact.Subject, name string, format fact.Format, from fact.Origin) (*File, *fact.Problem) {
	file, missing := c.open(name, format)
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

func (c *Context) open(name string, format fact.Format) (file *File, missing bool) {
	if c.files[name] == nil {
		name = c.Spelling(name)
	}
	if known := c.files[name]; known != nil {
		return known, false
	}
	if !IsInside(name) {
		return nil, true
	}
	file, err := ReadFile(c.Tree, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, true
	}
	if err != nil {
		c.Report(ReadProblem(name, err))
		return nil, false
	}
	c.Examine(file, format)
	return file, false
}

// Claim says that a file was read as part of this one, as an override file or
// a service's Dockerfile is, so that what it says by itself is not judged too.
func (c *Context) Claim(name string) { c.claimed[c.Spelling(name)] = true }

// Text places text that was decoded from a position in a file that this analysis has open.
func (c *Context) Text(text string, at fact.Position) *doc.Source {
	if file := c.files[at.Path]; file != nil {
		return file.Embed(text, at)
	}
	return doc.NewSource(at.Path, "").Embed(text, at)
}
