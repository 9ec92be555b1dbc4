package report

import "strings"

// A span is a piece of a sentence.
type span struct {
	Text string
	Code bool
}

// spansOf splits a sentence at the backticks that mark code. Where text from the
// target has upset their pairing, all of it is prose and the backticks stay.
func spansOf(sentence string) []span {
	sentence = Plain(sentence)
	if strings.Count(sentence, "`")%2 == 1 || strings.Contains(sentence, "``") {
		return []span{{Text: sentence}}
	}
	var spans []span
	for i, piece := range strings.Split(sentence, "`") {
		if piece != "" {
			spans = append(spans, span{Text: piece, Code: i%2 == 1})
		}
	}
	return spans
}

// markdownProse writes a sentence so that it renders as text and code, and as nothing else.
func markdownProse(sentence string) string {
	var out, code strings.Builder
	// Code is gathered, because two spans that touch would pair their backticks wrongly.
	flush := func() {
		out.WriteString(markdownCode(code.String()))
		code.Reset()
	}
	for _, each := range spansOf(sentence) {
		if each.Code {
			code.WriteString(each.Text)
			continue
		}
		for i, word := range strings.Split(each.Text, " ") {
			if i > 0 {
				flush()
				out.WriteByte(' ')
			}
			if linksItself(word) {
				code.WriteString(word)
			} else if word != "" {
				flush()
				out.WriteString(markdownEscapes.Replace(word))
			}
		}
	}
	flush()
	return out.String()
}

// linksItself reports whether a forge would make a link, mention or reference of a word. Escapes do not stop that; code does.
func linksItself(word string) bool {
	word = strings.ToLower(word)
	return strings.ContainsAny(word, "@#") || strings.Contains(word, "://") || strings.Contains(word, "www.") || strings.Contains(word, "gh-")
}

var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, "&#92;", "|", `\|`, "`", "&#96;", "*", `\*`, "_", `\_`, "~", `\~`, "$", `\$`,
	"[", "&#91;", "]", "&#93;", "://", "&#58;//", "www.", "www&#46;", "@", "@<wbr>",
)

// markdownCode writes a value as code. One that a renderer could take for markup even there is spelt with entities.
func markdownCode(text string) string {
	switch text = Plain(text); {
	case strings.TrimSpace(text) == "":
		return text
	case strings.ContainsAny(text, "`<") || strings.Contains(text, `\|`) || strings.Contains(text, "]("):
		return "<code>" + markdownEscapes.Replace(text) + "</code>"
	}
	return "`" + strings.ReplaceAll(text, "|", `\|`) + "`"
}
