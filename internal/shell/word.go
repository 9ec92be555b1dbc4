// Package shell works out which commands a script would run, with which
// words, without running anything.
package shell

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Word is one argument of a command, as far as it can be known.
type Word struct {
	// Text keeps each unknown part as "${NAME}", or as "$(...)" for a command's output.
	Text string
	// Origin is the line that added the word, with the condition under which it
	// does so. Its state is Unresolved when Text has an unknown part.
	fact.Origin

	// pieces remember where each part of Text came from.
	pieces value
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// Producers returns the commands whose output is part of the word.
func (w Word) Producers() []*Command { return w.pieces.producers() }

// IsOutput reports whether the word starts with the output of a command.
func (w Word) IsOutput() bool {
	for _, piece := range w.pieces {
		if strings.TrimSpace(piece.text) != "" {
			return len(piece.producers) > 0
		}
	}
	return false
}

// From returns the word without its first bytes, as the value of "--flag=value".
func (w Word) From(offset int) Word {
	if w.pieces.text() == w.Text {
		w.pieces = w.pieces.slice(offset, len(w.Text))
	}
	w.Text = w.Text[offset:]
	return w
}

// Slice returns some bytes of the word, which keep their places.
func (w Word) Slice(start, end int) Word {
	if start < end && w.pieces.text() == w.Text {
		return w.pieces.slice(start, end).word()
	}
	w.Text = w.Text[start:end]
	return w
}

// Join makes one word of several, with spaces between them, as eval and ssh do.
func Join(words []Word) Word {
	parts := make([]Word, 0, 2*len(words))
	for i, word := range words {
		if i > 0 {
			parts = append(parts, Word{Text: " ", Origin: fact.StatedAt(word.At)})
		}
		parts = append(parts, word)
	}
	return Concat(parts)
}

// Concat makes one word of parts, which keep their lines and conditions when it is run as a script.
func Concat(parts []Word) Word {
	var whole Word
	for i, part := range parts {
		if i == 0 || part.State == fact.Unresolved {
			whole.At, whole.State = parts[0].At, part.State
		}
		if part.pieces.text() != part.Text {
			part.pieces = value{spot{script: fixedScript(part.Origin)}.literal(part.Text)}
		}
		whole.pieces = append(whole.pieces, part.pieces...)
	}
	whole.Text = whole.pieces.text()
	return whole
}

// Locator returns a function that says where each byte of the word's text was written.
func (w Word) Locator() func(offset int) fact.Position {
	script := fixedScript(w.Origin)
	if len(w.pieces) > 0 {
		script = scriptOf(w.pieces)
	}
	return func(offset int) fact.Position { return spot{script: script, offset: offset}.position() }
}

// Verbatim returns all the text of a source as one word.
func Verbatim(source *doc.Source) Word {
	return value{spot{script: NewScript(source)}.verbatim(source.Text)}.word()
}

// Quote makes one word of a text for a shell.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
