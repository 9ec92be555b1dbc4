package code

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

func textFunctions() map[string]builtin {
	asMethod := func(name string) builtin {
		return func(e *evaluator, given invocation) value {
			return cmp.Or[value](e.textMethod(given.first(), name, given.rest()), opaque(given.Span, given.arguments))
		}
	}
	converted := func(convert func(*Data) *Data) builtin {
		return func(e *evaluator, given invocation) value {
			return e.derive(given.Span, func(operand []*Data) *Data { return convert(operand[0]) }, given.first())
		}
	}
	return map[string]builtin{
		"str String string os.fspath int Number textwrap.dedent inspect.cleandoc strconv.Itoa string.Template": unchanged,
		"base64.b64decode atob": decoded,
		"Buffer.from": func(e *evaluator, given invocation) value {
			if encoding, _ := e.constant(given.at(1)); encoding == "base64" {
				return decoded(e, given)
			}
			return given.first()
		},
		"json.dumps JSON.stringify encoding/json.Marshal encoding/json.MarshalIndent": converted((*Data).JSON),
		"shlex.quote pipes.quote strconv.Quote":                                       converted((*Data).Quoted),
		"shlex.join subprocess.list2cmdline shell-quote.quote": converted(func(words *Data) *Data {
			quoted := make([]*Data, len(words.List()))
			for i, word := range words.List() {
				quoted[i] = word.Quoted()
			}
			return Joined(words.Span, quoted, " ")
		}),
		"shlex.split strings.Fields": asMethod("split"), "strings.Split": asMethod("split"),
		"strings.TrimSpace": asMethod("trim"), "strings.ToLower": asMethod("lower"),
		"strings.ReplaceAll strings.Replace": asMethod("replace"),
		"strings.Join":                       func(e *evaluator, given invocation) value { return e.join(given.Span, given.first(), given.at(1)) },
		"fmt.Sprintf": func(e *evaluator, given invocation) value {
			return e.format(given.Span, given.first(), given.rest().arguments, nil)
		},
		"String.raw dedent": func(e *evaluator, given invocation) value {
			if given.isTagged {
				return e.join(given.Span, given.first(), TextAt(given.Span, ""))
			}
			return given.first()
		},
	}
}

// textMethod applies a method of strings or paths, and gives nil for any other.
func (e *evaluator) textMethod(receiver value, name string, given invocation) value {
	at := given.Span
	stands, isUnknown := receiver.(*unknown)
	if isUnknown && e.globals[stands.path] == stands && !strings.HasPrefix(stands.path, "$") && strings.ToUpper(stands.path) != stands.path {
		// A module has functions of these names too.
		return nil
	}
	switch name {
	case "strip", "lstrip", "rstrip", "trim", "trimStart", "trimEnd", "encode", "decode", "toString", "resolve", "absolute", "as_posix":
		return receiver
	case "String", "getvalue":
		if isList(receiver) {
			return e.join(at, receiver, TextAt(at, ""))
		}
	case "lower", "toLowerCase":
		if text, isKnown := e.constant(receiver); isKnown {
			return TextAt(at, strings.ToLower(text))
		}
		return receiver
	case "expanduser":
		return e.expandUser(at, receiver)
	case "joinpath":
		return e.joinPath(at, receiver, e.joinPaths(given))
	case "join":
		if e.family == Python {
			return e.join(at, given.first(), receiver)
		}
		return e.join(at, receiver, given.firstOr(TextAt(at, ",")))
	case "format", "substitute", "safe_substitute":
		return e.format(at, receiver, given.arguments, given.keywords)
	case "split":
		return e.deriveList(at, split, receiver, given.at(0))
	case "replace", "replaceAll":
		return e.derive(at, e.replaced, receiver, given.at(0), given.at(1))
	}
	return nil
}

func (e *evaluator) join(at syntax.Span, items, separator value) value {
	return e.derive(at, func(operands []*Data) *Data {
		if !e.afford(len(operands[0].Items) * len(operands[1].Text()) / bytesPerStep) {
			return nil
		}
		return Joined(at, operands[0].List(), operands[1].Text())
	}, items, separator)
}

func split(operands []*Data) []*Data {
	whole, separator := operands[0], operands[1].Text()
	if whole.Kind != Text {
		return nil
	}
	// A regular expression is mostly one for blanks.
	if !operands[1].IsKnown() || separator == "" || separator == " " {
		return whole.Fields()
	}
	var items []*Data
	parts, offset := cutterOf(whole), 0
	for part := range strings.SplitSeq(whole.Text(), separator) {
		items, offset = append(items, parts.cut(offset, offset+len(part))), offset+len(part)+len(separator)
	}
	return items
}

// replaced leaves a string as it is where the pattern is not known, as that mostly escapes or trims something.
func (e *evaluator) replaced(operands []*Data) *Data {
	old := operands[1].Text()
	if !operands[1].IsKnown() || old == "" || !operands[0].Is(Text) {
		return operands[0]
	}
	return operands[0].rewrite(func(rest string) (int, int, *Data) {
		start := strings.Index(rest, old)
		if !e.afford(operands[2].weight()) {
			start = -1
		}
		return start, start + len(old), operands[2]
	})
}

// format fills in a template: with keywords that of Python's format, and without them that of printf.
func (e *evaluator) format(at syntax.Span, template value, arguments *list, keywords *object) value {
	var named value
	if keywords != nil {
		named = keywords
	}
	return e.derive(at, func(operands []*Data) *Data {
		if !operands[0].Is(Text) {
			return nil
		}
		filler := &filler{script: e.script, at: at, arguments: operands[1].Items, keywords: operands[2]}
		if keywords != nil {
			return operands[0].rewrite(filler.nextField)
		}
		return operands[0].rewrite(filler.nextVerb)
	}, template, arguments, named)
}

type filler struct {
	*script
	at        syntax.Span
	arguments []*Data
	keywords  *Data
	used      int
}

func (f *filler) argument(name string) *Data {
	found := f.keywords.Get(name)
	index, err := strconv.Atoi(name)
	if name == "" {
		index, err, f.used = f.used, nil, f.used+1
	}
	if err == nil && index >= 0 && index < len(f.arguments) {
		found = f.arguments[index]
	}
	if found == nil || !f.afford(found.weight()) {
		return standIn(named(f.at, "", name))
	}
	return found
}

func (f *filler) nextField(rest string) (start, end int, replacement *Data) {
	if start = strings.IndexAny(rest, "{}"); start < 0 {
		return start, start, nil
	}
	if has.AnyPrefix(rest[start:], "{{", "}}") {
		return start, start + 2, TextAt(f.at, rest[start:start+1])
	}
	length := strings.IndexAny(rest[start+1:], "{}")
	if length < 0 || rest[start] == '}' || rest[start+1+length] == '{' {
		return start, start + 1, nil
	}
	name := rest[start+1 : start+1+length]
	if cut := strings.IndexAny(name, ":!"); cut >= 0 {
		name = name[:cut]
	}
	return start, start + length + 2, f.argument(name)
}

func (f *filler) nextVerb(rest string) (start, end int, replacement *Data) {
	start = strings.IndexByte(rest, '%')
	length := strings.IndexFunc(rest[start+1:], func(r rune) bool { return !strings.ContainsRune("-+ #.0123456789[]", r) })
	if start < 0 || length < 0 {
		return -1, -1, nil
	}
	end = start + length + 2
	_, index, _ := strings.Cut(strings.TrimSuffix(rest[start:end-1], "]"), "[")
	if number, err := strconv.Atoi(index); err == nil {
		f.used = number - 1
	}
	switch rest[end-1] {
	case '%':
		return start, end, TextAt(f.at, "%")
	case 'q':
		return start, end, f.argument("").Quoted()
	}
	return start, end, f.argument("")
}
