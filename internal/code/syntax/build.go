package syntax

// Word makes the key that a bare word stands for.
func Word(at Span, word string) *String {
	return &String{Span: at, Parts: []Node{&Text{Span: at, Value: word}}}
}

// Unfollowed makes an Other of those operands that are not nil.
func Unfollowed(at Span, operands ...Node) *Other {
	other := &Other{Span: at}
	for _, operand := range operands {
		if operand != nil {
			other.Within = append(other.Within, operand)
		}
	}
	return other
}

// Join makes a Binary, or an Other if the operator is zero.
func Join(at Span, operator Operator, left, right Node) Node {
	if operator == 0 {
		return Unfollowed(at, left, right)
	}
	return &Binary{Span: at, Operator: operator, Left: left, Right: right}
}

// Again gives what stands for an expression in a second place, as for a in `a += b`. Only a short path is
// repeated, so that a walk meets each call once and takes time in proportion to the source.
func Again(node Node) Node {
	const longestPath = 8
	if isPath(node, longestPath) {
		return node
	}
	return &Other{Span: node.Place()}
}

func isPath(node Node, links int) bool {
	switch n := node.(type) {
	case *Name, *Number, *Bool, *Null, *Text:
		return true
	case *String:
		return len(n.Parts) == 0 || len(n.Parts) == 1 && links > 0 && isPath(n.Parts[0], 0)
	case *Member:
		return links > 0 && isPath(n.Of, links-1)
	case *Index:
		return links > 0 && isPath(n.Of, links-1) && isPath(n.Key, links/2)
	}
	return false
}
