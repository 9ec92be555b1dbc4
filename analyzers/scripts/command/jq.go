package command

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// jsonText is JSON in parts, each of which keeps its place. It is nil where a value is not known.
type jsonText []shell.Word

// A jqFilter finds what a filter of jq adds to a document: the values that it assigns, and the mappings that it merges.
// It takes every branch, and leaves out what the filter computes.
type jqFilter struct {
	reader
	text shell.Word
	// The next token is text.Text[start:end].
	start, end int
	variables  map[string]jsonText
	added      []shell.Word
}

// addedByJQ returns, as documents, what is known of the output of a command, if that is jq.
func (r reader) addedByJQ(command *shell.Command) []shell.Word {
	words, _ := unwrap(command.Lines[0])
	if !has.Field("jq gojq jaq", programOf(words[0])) || !r.budget.Spend(costOf(words)*bytesPerUnit) {
		return nil
	}
	f := jqFilter{reader: r, variables: map[string]jsonText{}}
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case word.Text == "--arg" && i+2 < len(words):
			f.variables["$"+words[i+1].Text], i = quoted(words[i+2]), i+2
		case word.Text == "--argjson" && i+2 < len(words) && !words[i+2].IsOutput():
			f.variables["$"+words[i+1].Text], i = jsonText{words[i+2]}, i+2
		case has.Field("--argjson --slurpfile --rawfile", word.Text):
			i += 2
		case word.Text == "--indent":
			i++
		case !strings.HasPrefix(word.Text, "-") && f.text.Text == "":
			f.text = word
		}
	}
	f.advance()
	for f.token() != "" {
		f.expression(nil, true, "")
		f.advance()
	}
	if input := command.Stdin(); input.Text != "" {
		return append(r.documentsIn(input), f.added...)
	}
	return f.added
}

// documentsIn returns a text, or what is known of it where jq prints it.
func (r reader) documentsIn(text shell.Word) []shell.Word {
	if !text.IsOutput() {
		return []shell.Word{text}
	}
	return r.addedByJQ(text.Producers()[0])
}

func beside(word shell.Word, text string) shell.Word {
	return shell.Word{Text: text, Origin: fact.StatedAt(word.At)}
}

func quoted(word shell.Word) jsonText {
	if strings.ContainsAny(word.Text, "\"\\\n") {
		word = beside(word, strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`).Replace(word.Text))
	}
	return jsonText{beside(word, `"`), word, beside(word, `"`)}
}

func (f *jqFilter) token() string { return f.text.Text[f.start:f.end] }

// take returns the next token with its place.
func (f *jqFilter) take() shell.Word {
	defer f.advance()
	return f.text.Slice(f.start, f.end)
}

func (f *jqFilter) advance() {
	text := f.text.Text
	rest := strings.TrimLeft(text[f.end:], " \t\n")
	for strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, " \t\n")
	}
	if !f.budget.Spend(wordCost + len(text)/bytesPerSearch/wordCost) {
		rest = ""
	}
	f.start = len(text) - len(rest)
	f.end = f.start + min(jqTokenLength(rest), len(rest))
}

func jqTokenLength(rest string) int {
	const name = "$_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if strings.HasPrefix(rest, `"`) {
		length := 1
		for ; length < len(rest) && rest[length] != '"'; length++ {
			if rest[length] == '\\' {
				length++
			}
		}
		return length + 1
	}
	if strings.HasPrefix(rest, "|=") {
		return len("|=")
	}
	return max(len(rest)-len(strings.TrimLeft(rest, name)), len(rest)-len(strings.TrimLeft(rest, "=+*/<>!")), 1)
}

// expression reads up to a closing bracket or one of some tokens, and returns its last known value.
// within is the path of its input, and merges says that a mapping in it becomes a part of that.
func (f *jqFilter) expression(within []jsonText, merges bool, until string) (known jsonText) {
	for f.token() != "" && !has.Field(") ] } "+until, f.token()) {
		var value jsonText
		switch token := f.token(); token {
		case ".":
			f.assignment(within)
		case "if", "elif":
			f.advance()
			f.expression(within, false, "then")
		case "(":
			f.advance()
			value = f.expression(within, merges, "")
			f.advance()
		default:
			if value = f.term(within); merges && token == "{" {
				f.add(within, value)
				value = nil
			}
		}
		if len(value) > 0 && (len(known) == 0 || len(value) > len("{}") || len(known) <= len("{}")) {
			known = value
		}
	}
	return known
}

func (f *jqFilter) term(within []jsonText) jsonText {
	word := f.take()
	switch token := word.Text; {
	case token == "{" || token == "[":
		return f.collection(word, within)
	case token[0] == '"' && strings.Contains(token, `\(`):
		return jsonText{{Text: strings.ReplaceAll(token, `\(`, "$("), Origin: fact.Origin{At: word.At, State: fact.Unresolved}}}
	case token[0] == '"' || has.Field("true false", token) || '0' <= token[0] && token[0] <= '9':
		return jsonText{word}
	case 'a' <= token[0] && token[0] <= 'z' && f.token() == "(" && !has.Field("then else", token):
		// The arguments of a function such as select or del set nothing.
		f.advance()
		f.expression(within, false, "")
		f.advance()
	}
	return f.variables[word.Text]
}

// collection reads the rest of a list or a mapping, and keeps the entries that are known.
func (f *jqFilter) collection(opener shell.Word, within []jsonText) jsonText {
	whole := jsonText{opener}
	for f.token() != "" && !has.Field(") ] }", f.token()) {
		var entry jsonText
		if opener.Text == "{" {
			entry = append(f.key(within), beside(opener, ":"))
		}
		if value := f.expression(within, false, ","); value != nil && len(entry) != 1 {
			if len(whole) > 1 {
				whole = append(whole, beside(opener, ","))
			}
			whole = append(append(whole, entry...), value...)
		}
		if f.token() == "," {
			f.advance()
		}
	}
	f.budget.Spend(len(whole))
	return append(whole, beside(f.take(), map[string]string{"{": "}", "[": "]"}[opener.Text]))
}

func (f *jqFilter) key(within []jsonText) jsonText {
	if token := f.token(); token == "(" || strings.IndexAny(token, `"$`) == 0 {
		return slices.Clip(f.expression(within, false, ": ,"))
	}
	return quoted(f.take())
}

// assignment reads a path, and the value that it is given, if any.
func (f *jqFilter) assignment(within []jsonText) {
	path := slices.Clip(within)
	for isDot := f.token() == "."; isDot || f.token() == "["; isDot = f.token() == "." {
		dot := f.end
		if f.advance(); !isDot {
			key := f.expression(within, false, "")
			if f.advance(); key == nil || key[0].Text[0] != '"' {
				key = quoted(beside(f.text, "${key}"))
			}
			path = append(path, key)
		} else if token := f.token(); f.start == dot && strings.HasPrefix(token, `"`) {
			path = append(path, jsonText{f.take()})
		} else if f.start == dot && token != "" && strings.IndexAny(token, "[]{}()|,=+*/?") != 0 {
			path = append(path, quoted(f.take()))
		}
	}
	if operator := f.token(); has.Field("= += *= //= |=", operator) {
		f.advance()
		f.add(path, f.expression(path, true, "| , else elif end"))
	}
}

// add records a value as the document that holds nothing else.
func (f *jqFilter) add(path []jsonText, value jsonText) {
	for _, key := range slices.Backward(path) {
		if len(value) > 0 && f.budget.Spend(len(value)) {
			value = slices.Concat(jsonText{beside(key[0], "{")}, key, jsonText{beside(key[0], ":")}, value, jsonText{beside(value[len(value)-1], "}")})
		}
	}
	if len(value) > 0 {
		f.added = append(f.added, shell.Concat(value))
	}
}
