package makefile

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A text is a logical line or a value, in parts that each stand on one line of a file.
type text []shell.Word

func (t text) String() string { return strings.Join(shell.Texts(t), "") }

// spelling is other text at the place where this one starts.
func (t text) spelling(spelt string) text {
	if len(t) == 0 {
		return nil
	}
	return text{{Text: spelt, Origin: t[0].Origin}}
}

func (t text) from(offset int) text {
	for i, part := range t {
		if offset < len(part.Text) {
			part.Text = part.Text[offset:]
			return append(text{part}, t[i+1:]...)
		}
		offset -= len(part.Text)
	}
	return nil
}

func (t text) upTo(offset int) text {
	var head text
	for _, part := range t {
		if offset <= 0 {
			break
		}
		part.Text, offset = part.Text[:min(offset, len(part.Text))], offset-len(part.Text)
		head = append(head, part)
	}
	return head
}

func (t text) withoutLast() text { return t.upTo(len(t.String()) - 1) }

func (t text) trimmed() text {
	written := t.String()
	return t.upTo(len(strings.TrimRight(written, " \t"))).from(len(written) - len(strings.TrimLeft(written, " \t")))
}

// escaped protects a value that is already expanded from being expanded again.
func (t text) escaped() text {
	for i := range t {
		t[i].Text = strings.ReplaceAll(t[i].Text, "$", "$$")
	}
	return t
}

// indexOutside finds the first of some characters that is not within brackets.
func indexOutside(written, characters string) int {
	depth := 0
	for i := range len(written) {
		switch c := written[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case (c == ')' || c == '}') && depth > 0:
			depth--
		}
	}
	return -1
}

// referenceLength measures the "$X", "$(...)" or "${...}" that starts a text.
func referenceLength(written string) int {
	if len(written) < 2 || written[1] != '(' && written[1] != '{' {
		return min(len(written), 2)
	}
	if end := indexOutside(written[2:], ")}"); end >= 0 {
		return end + len("$()")
	}
	return len(written)
}
