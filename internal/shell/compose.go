package shell

import "slices"

// A Stretch is a place in a script.
type Stretch struct {
	Script     *Script
	Start, End int
}

func (s Stretch) spot() spot { return spot{script: s.Script, offset: s.Start, end: s.End} }

// A Piece is a part of a word that another language puts together.
type Piece struct {
	Stretch
	Text      string
	Condition string
	// IsUnknown marks a text that stands for what is not known, and Producers are the commands whose output that may be.
	IsUnknown bool
	Producers []*Command
}

// Word makes a word that is added at the stretch.
func (s Stretch) Word(pieces []Piece) Word {
	whole := make(value, len(pieces))
	for i, piece := range pieces {
		whole[i] = &node{
			spot: piece.spot(), text: piece.Text, when: piece.Condition,
			verbatim: piece.End-piece.Start == len(piece.Text), producers: piece.Producers[:min(len(piece.Producers), maxProducers)],
		}
		if piece.IsUnknown {
			whole[i].certainty, whole[i].verbatim = unknown, false
		}
	}
	word := whole.wordAt(s.spot())
	// A piece without text may still say where the word came from.
	word.pieces = append(word.pieces, slices.DeleteFunc(whole, func(each *node) bool { return each.text != "" || len(each.producers) == 0 })...)
	return word
}

// Feed gives a command its standard input.
func (c *Command) Feed(input Word) { c.stdin = &input }
