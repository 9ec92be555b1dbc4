package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

func (b *builder) readJSON(syntax Syntax) *Error {
	text := b.source.Text
	if isEmpty, err := b.scanJSON(syntax); isEmpty || err != nil {
		return err
	}
	// hujson wants a final comment to end in a newline.
	value, err := hujson.Parse([]byte(text + "\n"))
	switch {
	case syntax == JSON && (err != nil || !value.IsStandard()):
		return b.strictJSONError()
	case err != nil:
		return b.jsoncError(err)
	}
	b.document.Roots = []*Node{b.jsonNode(&value)}
	return nil
}

// scanJSON holds a text to the limits, since the parser itself has none.
func (b *builder) scanJSON(syntax Syntax) (isEmpty bool, err *Error) {
	text := b.source.Text
	isEmpty = true
	for i, depth, values := 0, 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\t' || c == '\n' || c == '\r':
			continue
		case strings.HasPrefix(text[i:], "//"):
			i, isEmpty = endOf(text, i+2, "\n"), isEmpty && syntax == JSONC
			continue
		case strings.HasPrefix(text[i:], "/*"):
			i, isEmpty = endOf(text, i+2, "*/"), isEmpty && syntax == JSONC
			continue
		case c == '"':
			i = closingQuote(text, i)
		case c == ',':
			values++
		case c == '[' || c == '{':
			if depth, values = depth+1, values+1; depth > MaxDepth {
				return false, tooDeep(b.source.At(i))
			}
		case c == ']' || c == '}':
			depth--
		}
		if isEmpty = false; values > MaxValues {
			return false, tooMany(b.source.At(i))
		}
	}
	return isEmpty, nil
}

// endOf returns the offset of the last byte of the next marker, or the end of the text.
func endOf(text string, from int, marker string) int {
	if found := strings.Index(text[from:], marker); found >= 0 {
		return from + found + len(marker) - 1
	}
	return len(text)
}

func closingQuote(text string, open int) int {
	i := open + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

func (b *builder) strictJSONError() *Error {
	text := b.source.Text
	syntaxErr, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	if !ok {
		return &Error{At: b.source.Start(), Reason: "it is not JSON"}
	}
	offset := max(int(syntaxErr.Offset)-1, 0)
	before := strings.TrimRight(text[:offset], " \t\n")
	switch c := text[offset]; {
	case strings.HasPrefix(syntaxErr.Error(), "unexpected end"):
		return &Error{At: b.source.At(offset), Reason: "it ends before every bracket and quote is closed"}
	case (c == ']' || c == '}') && strings.HasSuffix(before, ","):
		return &Error{At: b.source.At(len(before) - 1), Reason: "strict JSON allows no trailing comma"}
	case c == '/' || c == '#':
		return &Error{At: b.source.At(offset), Reason: "strict JSON allows no comment"}
	}
	return &Error{At: b.source.At(offset), Reason: syntaxErr.Error()}
}

func (b *builder) jsoncError(err error) *Error {
	var line, column int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); scanErr != nil {
		return &Error{At: b.source.Start(), Reason: "it is not JSON"}
	}
	// What follows a further colon is source text.
	reason, _, _ := strings.Cut(errors.Unwrap(err).Error(), ": ")
	if strings.HasSuffix(err.Error(), "unexpected EOF") {
		reason = "it ends before every bracket and quote is closed"
	}
	return &Error{At: b.source.AtLine(line, column), Reason: reason}
}

func (b *builder) jsonNode(value *hujson.Value) *Node {
	node := &Node{At: b.source.Span(value.StartOffset, value.EndOffset)}
	switch content := value.Value.(type) {
	case *hujson.Object:
		node.Kind = Map
		for i := range content.Members {
			name, member := &content.Members[i].Name, b.jsonNode(&content.Members[i].Value)
			member.Key, member.KeyAt = jsonText(name.Value.(hujson.Literal)), b.source.Span(name.StartOffset, name.EndOffset)
			node.Children = append(node.Children, member)
		}
		node.Children = b.withoutDuplicates(node.Children)
	case *hujson.Array:
		node.Kind = List
		for i := range content.Elements {
			node.Children = append(node.Children, b.jsonNode(&content.Elements[i]))
		}
	case hujson.Literal:
		node.Kind, node.Value = jsonKinds[content.Kind()], jsonText(content)
	}
	return node
}

var jsonKinds = map[hujson.Kind]Kind{'n': Null, 't': Bool, 'f': Bool, '0': Number, '"': String}

// jsonText spares the library's decoding for a string that needs none.
func jsonText(literal hujson.Literal) string {
	if literal.Kind() == '"' && !slices.Contains(literal, '\\') && utf8.Valid(literal) {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}
