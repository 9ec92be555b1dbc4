package syntax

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
