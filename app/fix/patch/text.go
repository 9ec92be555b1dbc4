package patch

import "strings"

const (
	blanks = " \t"
	spaces = " \t\n"
	quotes = "\"'`"
)

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func lineEnd(text string, offset int) int {
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length
	}
	return len(text)
}

func skipAny(text string, offset int, set string) int {
	return len(text) - len(strings.TrimLeft(text[offset:], set))
}

func backOver(text string, offset int, set string) int {
	return len(strings.TrimRight(text[:offset], set))
}

func isAt(text string, offset int, set string) bool {
	return offset >= 0 && offset < len(text) && strings.IndexByte(set, text[offset]) >= 0
}

func startsLine(text string, offset int) bool {
	before := backOver(text, offset, blanks)
	return before == 0 || text[before-1] == '\n'
}

func endsLine(text string, offset int) bool {
	after := skipAny(text, offset, blanks)
	return after == len(text) || text[after] == '\n'
}

// nextToken skips white space and comments.
func nextToken(text string, offset int) int {
	for {
		switch offset = skipAny(text, offset, spaces); {
		case isAt(text, offset, "#") || strings.HasPrefix(text[offset:], "//"):
			offset = lineEnd(text, offset)
		case strings.HasPrefix(text[offset:], "/*") && strings.Contains(text[offset+2:], "*/"):
			offset += 4 + strings.Index(text[offset+2:], "*/")
		default:
			return offset
		}
	}
}

// cut removes a span with the blanks beside it, and with its lines if it has them to itself. A comment stays.
func cut(text string, span Span) []Edit {
	before, after := backOver(text, span.Start, blanks), skipAny(text, span.End, blanks)
	switch {
	case !endsLine(text, span.End):
		span.End = after
	case !startsLine(text, span.Start):
		span.Start = before
	case after == len(text):
		span = Span{max(before-1, 0), after}
	default:
		span = Span{before, after + 1}
	}
	return span.becomes("")
}

// unquoted returns what stands between a literal's quotes, which may follow a prefix such as Python's f.
func unquoted(text string, span Span) Span {
	if span.End-span.Start < 2 || !isAt(text, span.End-1, quotes) {
		return span
	}
	open := skipAny(text[:span.End-1], span.Start, "frb")
	if open >= span.End-1 || text[open] != text[span.End-1] {
		return span
	}
	if triple := strings.Repeat(text[open:open+1], 3); span.End-open >= 6 && strings.HasPrefix(text[open:], triple) {
		return Span{open + 3, span.End - 3}
	}
	return Span{open + 1, span.End - 1}
}
