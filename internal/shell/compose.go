package shell

import "slices"

// A Piece is a stretch of a word that another language puts together.
type Piece struct {
	Text string
	// Start and End place it in the script.
	Start, End int
	Condition  string
	// IsUnknown marks a text that stands for what is not known, and Producers are the commands whose output that may be.
	IsUnknown bool
	Producers []*Command
}

// Word makes a word that is added at a stretch of the script.
func (s *Script) Word(start, end int, pieces []Piece) Word {
	whole := make(value, len(pieces))
	for i, piece := range pieces {
		whole[i] = &node{
			spot: spot{script: s, offset: piece.Start, end: piece.End}, text: piece.Text, when: piece.Condition,
			verbatim: piece.End-piece.Start == len(piece.Text), producers: piece.Producers[:min(len(piece.Producers), maxProducers)],
		}
		if piece.IsUnknown {
			whole[i].certainty, whole[i].verbatim = unknown, false
		}
	}
	word := whole.wordAt(spot{script: s, offset: start, end: end})
	// A piece without text may still say where the word came from.
	word.pieces = append(word.pieces, slices.DeleteFunc(whole, func(each *node) bool { return each.text != "" || len(each.producers) == 0 })...)
	return word
}

// Feed gives a command its standard input.
func (c *Command) Feed(input Word) { c.stdin = &input }
