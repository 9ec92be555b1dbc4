package space

import "slices"

// isPlainlyIn is true only when every point of a box lies in another, as their spelling shows.
func (b Box) isPlainlyIn(other Box) bool {
	for axis, set := range b {
		isIn := false
		switch own := set.(type) {
		case Globs:
			theirs, _ := other[axis].(Globs)
			isIn = own.isPlainlyIn(theirs)
		case Hosts:
			theirs, _ := other[axis].(Hosts)
			isIn = len(own.Addresses) == 0 && own.Names.isPlainlyIn(theirs.Names)
		case Ranges:
			theirs, _ := other[axis].(Ranges)
			isIn = own.isPlainlyIn(theirs)
		}
		if !isIn {
			return false
		}
	}
	return true
}

func (r Ranges) isPlainlyIn(other Ranges) bool {
	return !slices.ContainsFunc(r, func(own Range) bool {
		return !slices.ContainsFunc(other, func(theirs Range) bool { return theirs.From <= own.From && own.To <= theirs.To })
	})
}

func (g Globs) isPlainlyIn(other Globs) bool {
	return g.separator == other.separator && !slices.ContainsFunc(g.patterns, func(own pattern) bool {
		return !slices.ContainsFunc(other.patterns, func(theirs pattern) bool { return own.isPlainlyIn(&theirs, g.separator) })
	})
}

func (p *pattern) isPlainlyIn(other *pattern, separator byte) bool {
	if p.isLiteral {
		return other.matches(p.prefix, separator)
	}
	// A pattern that ends in "**" takes in each one that starts with the same segments.
	stem := len(other.tokens) - len([]token{deepStart, deepRest})
	if stem < 0 || other.tokens[stem] != deepStart || len(p.tokens) <= stem {
		return slices.Equal(p.tokens, other.tokens)
	}
	return slices.Equal(p.tokens[:stem], other.tokens[:stem]) && (p.tokens[stem] == deepStart || p.tokens[stem] == token(separator))
}
