package analyzers

import (
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// maxNesting stops texts that embed or call one another without end.
const maxNesting = 24

// Shell reads a shell script or command string on behalf of a subject.
func (c *Context) Shell(subject *fact.Subject, script Script) {
	c.nested(subject, script.Source.Start(), func() { c.registry.interpreter.Script(c, subject, script) })
}

// Exec reads a command that is given as words and run without a shell.
func (c *Context) Exec(subject *fact.Subject, command Invocation) {
	if len(command.Words) > 0 {
		c.nested(subject, command.Words[0].At, func() { c.registry.interpreter.Command(c, subject, command) })
	}
}

// Embed hands text to another format's analyzer, and reports whether there is one.
func (c *Context) Embed(format fact.Format, subject *fact.Subject, source *doc.Source) bool {
	analyzer := c.registry.Format(format)
	if analyzer == nil || analyzer.Embed == nil {
		return false
	}
	c.nested(subject, source.Start(), func() { analyzer.Embed(c, subject, source) })
	return true
}

// EmbedNode hands a parsed value to another format's analyzer, and reports whether there is one.
func (c *Context) EmbedNode(format fact.Format, subject *fact.Subject, node *doc.Node) bool {
	analyzer := c.registry.Format(format)
	if analyzer == nil || analyzer.EmbedNode == nil || !node.Present() {
		return false
	}
	c.nested(subject, node.At, func() { analyzer.EmbedNode(c, subject, node) })
	return true
}

func (c *Context) nested(subject *fact.Subject, at fact.Position, read func()) {
	if c.nesting >= maxNesting {
		reason := flaw.NestedTooDeeply.With(strconv.Itoa(maxNesting))
		subject.Add(&fact.Problem{Origin: fact.StatedAt(at), Kind: fact.TooLarge, Reason: reason})
		return
	}
	c.nesting++
	read()
	c.nesting--
}

// Words turns the items of an argument list into words, each on its own line.
func Words(items ...*doc.Node) []shell.Word {
	words := make([]shell.Word, 0, len(items))
	for _, item := range items {
		if item.Present() {
			words = append(words, shell.Word{Text: item.Text(), Origin: fact.StatedAt(item.At)})
		}
	}
	return words
}
