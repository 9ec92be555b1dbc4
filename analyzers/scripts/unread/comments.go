package unread

import (
	"regexp"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A span is the content of a string, without its quotes.
type span struct{ start, end int }

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// blank keeps the lines, so that offsets stay true.
func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// endOf returns the offset of the next closer, or the end of the text.
func endOf(text string, from int, closer string) int {
	if found := strings.Index(text[from:], closer); found >= 0 {
		return from + found
	}
	return len(text)
}

// read blanks the comments and doc strings of source code, and lists its strings.
func (l *language) read(text string) (code string, literals []span) {
	kept := []byte(text)
	opens := l.openers()
	for i := 0; i < len(text); {
		if !opens[text[i]] {
			i++
		} else if end := l.commentAt(text, i); end > i {
			blank(kept[i:end])
			i = end
		} else if content, end := l.stringAt(text, i); end == i {
			i++
		} else {
			if isDocString(kept[:i], text[i:]) {
				blank(kept[i:end])
			} else {
				literals = append(literals, content)
			}
			i = end
		}
	}
	return string(kept), literals
}

// openers are the bytes at which a comment or a string may start.
func (l *language) openers() (opens [256]bool) {
	first := []byte(l.quotes + l.blockComment[0][:min(len(l.blockComment[0]), 1)])
	for _, opener := range l.lineComments {
		first = append(first, opener[0])
	}
	for _, pair := range l.longStrings {
		first = append(first, pair[0][0])
	}
	for _, letter := range first {
		opens[letter] = true
	}
	opens['<'] = l.hasHeredoc
	return opens
}

func (l *language) commentAt(text string, i int) (end int) {
	opener, closer := l.blockComment[0], l.blockComment[1]
	switch {
	case i > 0 && text[i-1] == '\\': // in a regular expression
		return i
	case opener != "" && strings.HasPrefix(text[i:], opener):
		return min(endOf(text, i+len(opener), closer)+len(closer), len(text))
	case has.AnyPrefix(text[i:], l.lineComments...):
		return endOf(text, i, "\n")
	}
	return i
}

var heredoc = pattern(`^<<<?[-~]?["']?([A-Z_]+)\b`)

func (l *language) stringAt(text string, i int) (content span, end int) {
	for _, pair := range l.longStrings {
		if strings.HasPrefix(text[i:], pair[0]) {
			content = span{i + len(pair[0]), closingAt(text, i+len(pair[0]), pair[1], false)}
			return content, min(content.end+len(pair[1]), len(text))
		}
	}
	if l.hasHeredoc && strings.HasPrefix(text[i:], "<<") {
		if opener := heredoc().FindStringSubmatch(text[i:min(i+reach, len(text))]); opener != nil {
			content.start = endOf(text, i, "\n")
			content.end = content.start
			for line := range strings.Lines(text[content.start:]) {
				if strings.Trim(line, " \t\n;") == opener[1] {
					break
				}
				content.end += len(line)
			}
			return content, content.end
		}
	}
	if strings.IndexByte(l.quotes, text[i]) >= 0 {
		content = span{i + 1, closingAt(text, i+1, text[i:i+1], true)}
		return content, min(content.end+1, len(text))
	}
	return span{}, i
}

func closingAt(text string, from int, closer string, endsWithLine bool) int {
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == closer[0] && strings.HasPrefix(text[i:], closer), c == '\n' && endsWithLine:
			return i
		}
	}
	return len(text)
}

// isDocString recognises a long string that is a statement by itself, or follows Elixir's @doc.
func isDocString(before []byte, rest string) bool {
	if !has.AnyPrefix(rest, `"""`, "'''") {
		return false
	}
	lead := strings.TrimRight(strings.TrimSuffix(string(before[max(len(before)-reach, 0):]), "r"), " \t")
	code := strings.TrimSpace(lead)
	return code == "" || strings.HasSuffix(code, "doc") || strings.HasSuffix(lead, "\n") && !strings.ContainsAny(code[len(code)-1:], `([{,=+\`)
}

var (
	bareBlockComments = [][2]string{{"<!--", "-->"}, {"<#", "#>"}, {"/* ", "*/"}, {"/*\n", "*/"}, {"/**", "*/"}, {"{{/*", "*/"}, {"{{- /*", "*/"}, {"{#", "#}"}}
	// proseKeys introduce text for people, or for a model.
	proseKeys = set(`description desc summary title label placeholder help usage example examples message msg note notes comment text body about
		prompt instructions systemmessage system_prompt displayname documentation doc docs question answer reason tagline`)
	helpHeredoc = pattern(`^cat\s+(?:>&2\s*)?<<-?\s*["']?(\w+)["']?\s*(?:>&2)?\s*$`)
)

// withoutProse blanks the comments, descriptions and printed here-documents of a text that is not source code.
func withoutProse(text string) string {
	kept := []byte(text)
	for start := 0; start < len(text); {
		end := endOf(text, start, "\n")
		if prose := proseAt(text, start, end); prose > start {
			blank(kept[start:prose])
			end = prose - 1
		} else if comment := trailingComment(text[start:end]); comment >= 0 {
			blank(kept[start+comment : end])
		}
		start = end + 1
	}
	return string(kept)
}

// proseAt returns the end of the prose that a line starts, or its start.
func proseAt(text string, start, end int) int {
	line := strings.TrimLeft(text[start:end], " \t")
	at := end - len(line)
	for _, pair := range bareBlockComments {
		if strings.HasPrefix(text[at:], pair[0]) {
			return endOf(text, at+len(pair[0]), pair[1])
		}
	}
	if has.AnyPrefix(line, "#", "//", ";", "::", "REM ", "rem ", "@REM ", "@rem ", "-- ") {
		return end
	}
	if strings.HasPrefix(line, "cat ") {
		if opener := helpHeredoc().FindStringSubmatch(line); opener != nil {
			return endOf(text, end, opener[1]+"\n")
		}
	}
	entry := strings.TrimLeft(line, `- "`)
	key := strings.IndexAny(entry, ":=")
	if key < 0 || !proseKeys[strings.ToLower(strings.TrimRight(entry[:key], `" `))] || strings.HasSuffix(strings.TrimSpace(entry), "{") {
		return start
	}
	if value := strings.TrimLeft(entry[key+1:], " "); has.AnyPrefix(value, `"""`, "'''") {
		return endOf(text, end-len(value)+3, value[:3])
	}
	return endOfBlock(text, end, end-len(strings.TrimLeft(line, "- "))-start)
}

// endOfBlock passes the lines that are indented deeper than a key.
func endOfBlock(text string, end, indent int) int {
	for end < len(text) {
		next := endOf(text, end+1, "\n")
		if line := text[end+1 : next]; strings.TrimSpace(line) != "" && indentOf(line) <= indent {
			break
		}
		end = next
	}
	return end
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func trailingComment(line string) int {
	found := strings.Index(line, " #")
	if found < 0 || strings.Count(line[:found], `"`)%2 == 1 {
		return -1
	}
	return found
}
