package syntax

import (
	"strings"
	"unicode"
)

// A Cursor is the token at hand, for the parsers that read one at a time.
type Cursor struct {
	Text       string
	Start, End int
	// PreviousEnd is where the last token that counts ended.
	PreviousEnd int
	// Advance moves on to the next token.
	Advance func()
}

// Since spans what has been read from an offset on.
func (c *Cursor) Since(start int) Span { return Span{Start: start, End: c.PreviousEnd} }

// Accept passes a token if it is the one at hand.
func (c *Cursor) Accept(text string) bool {
	if c.Text != text {
		return false
	}
	c.Advance()
	return true
}

// Expect passes a token that must come next.
func (c *Cursor) Expect(text string) {
	if !c.Accept(text) {
		Fail(c.Start, "expected "+text)
	}
}

// Separated reads items between commas, and then the closer.
func (c *Cursor) Separated(closer string, item func()) {
	for c.Text != closer {
		item()
		if !c.Accept(",") {
			break
		}
	}
	c.Expect(closer)
}

// Placeholder gives the length of the "${name}" that a text starts with, or zero. In code that another program
// put together it stands for what is not known, and is read as a name.
func Placeholder(text string) int {
	rest, starts := strings.CutPrefix(text, "${")
	if !starts {
		return 0
	}
	end := strings.IndexFunc(rest, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if end <= 0 || rest[end] != '}' {
		return 0
	}
	return end + len("${}")
}
