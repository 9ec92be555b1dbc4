package patch

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var closers = map[byte]byte{'"': '"', '\'': '\'', '`': '`', '(': ')', '{': '}'}

// commandAt splits the command that holds an offset into words. It goes by quotes and brackets alone,
// since a command in a template, a Makefile or an escaped string is no script that a parser would take.
func commandAt(text string, within Span, offset int) *part {
	start := lineStart(text, offset)
	for start > within.Start && strings.HasSuffix(text[:start], "\\\n") {
		start = lineStart(text, start-1)
	}
	text = text[:within.End]
	command := &part{layout: words, isList: true}
	unquote, unclosed := strings.NewReplacer(`\"`, "", `"`, "", "'", ""), 0
	// The search for a missing closer takes the rest of the line each time.
	for i := max(start, within.Start); i < len(text) && unclosed < doc.MaxDepth; {
		end := wordEnd(text, i)
		switch {
		case strings.HasPrefix(text[i:], "\\\n"):
			end = i + 2
		case isAt(text, i, blanks):
			end = i + 1
		case end > i && text[i] != '#':
			command.add(&part{Span: Span{i, end}, value: Span{i, end}, text: unquote.Replace(text[i:end])})
		case i >= offset || text[i] == '#':
			return command
		default:
			if closers[text[i]] != 0 {
				unclosed++
			}
			command, end = &part{layout: words, isList: true}, i+1
		}
		i = end
	}
	return command
}

// wordEnd returns where a word ends. A quote or bracket that is not closed belongs to what is around the command.
func wordEnd(text string, i int) int {
	for start := i; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && isAt(text, i+1, "\nn"), isAt(text, i, spaces+";|&<>)"):
			return i
		case c == '\\':
			i++
		case c == '(' && (i == start || text[i-1] == '='):
			return i
		case closers[c] != 0:
			end := closing(text, i)
			if end < 0 {
				return i
			}
			i = end
		}
	}
	return len(text)
}

// closing returns where the quote or bracket at an offset is closed on its logical line, or -1.
func closing(text string, open int) int {
	awaited := []byte{closers[text[open]]}
	for i := open + 1; i < len(text) && text[i] != '\n'; i++ {
		switch c, last := text[i], awaited[len(awaited)-1]; {
		case c == last:
			if awaited = awaited[:len(awaited)-1]; len(awaited) == 0 {
				return i
			}
		case last == '\'':
		case c == '\\':
			i++
		case closers[c] != 0 && (last != '"' || text[i-1] == '$' && (c == '(' || c == '{')):
			awaited = append(awaited, closers[c])
		}
	}
	return -1
}

// wordAt returns the word that a span starts in, looking into quotes for one that holds a command of its own.
func wordAt(text string, within, span Span) (found *part) {
	for range doc.MaxDepth {
		var word *part
		for _, each := range commandAt(text, within, span.Start).children {
			if each.holds(span.Start) {
				word = each
			}
		}
		if word == nil {
			return found
		}
		var isNested bool
		if within, isNested = nestedIn(text, word, span); !isNested {
			return word
		}
	}
	return nil
}

func nestedIn(text string, word *part, span Span) (inner Span, isNested bool) {
	for i := word.Start; i < span.Start; i++ {
		if text[i] == '\\' {
			i++
		} else if closers[text[i]] != 0 {
			inner = Span{i + 1, closing(text[:word.End], i)}
			if inner.holds(span.Start) {
				isAssigned := i > word.Start && text[i-1] == '=' && text[word.Start] != '-' && text[inner.Start] == '-'
				return inner, isAssigned || holdsCommand(text, inner, span)
			}
			i = max(i, inner.End)
		}
	}
	return inner, false
}

// holdsCommand reports whether a span is only some of a text's words. The spaces in a rule such as `Bash(git log)` part none.
func holdsCommand(text string, inner, span Span) bool {
	if !inner.holds(span.Start) || span.Start <= inner.Start && span.End >= inner.End {
		return false
	}
	return isAt(text[:inner.End], wordEnd(text[:inner.End], inner.Start), spaces+";|&<>\\")
}

// operands says how many words follow each option that takes any.
func operands(flag string) int {
	switch {
	case has.Field("--bind --bind-try --ro-bind --ro-bind-try --dev-bind --dev-bind-try --setenv", flag):
		return 2
	case has.Field("-v --volume --mount -e --env --env-file --cap-add --security-opt --network --net --pid --ipc --uts --userns --cgroupns "+
		"--device --device-cgroup-rule --group-add --add-host --add-dir --permission-mode --approval-mode --sandbox --ask-for-approval", flag), isListFlag(flag):
		return 1
	}
	return 0
}

func isListFlag(flag string) bool {
	return has.Field("--allowedTools --allowed-tools --allow-tool --add-dir", flag)
}

// takesNothing knows the switches that are often followed by an image or a prompt.
func takesNothing(flag string) bool {
	return strings.Contains(flag, "=") || has.Field("--privileged --yolo -y --force -f --trust --insecure -k --approve", flag) ||
		has.AnyPrefix(flag, "--dangerously-", "--allow-dangerously-", "--allow-all", "--trust-all", "--yes", "--skip-", "--ignore-", "--approve-", "--no-")
}

func (p *part) isFlag() bool {
	return p.key == "" && p.layout == scalar && len(p.text) > 1 && p.text[0] == '-'
}

// optionAround returns the option that an item belongs to: a flag with its values, or one of a flag's several values.
func optionAround(items []*part, i int) []*part {
	first := i
	for first >= 0 && !items[first].isFlag() {
		first--
	}
	if first < 0 {
		return nil
	}
	next := first + 1
	for next < len(items) && !items[next].isFlag() {
		next++
	}
	flag, following := items[first].text, next-first-1
	switch count := operands(flag); {
	case isListFlag(flag) && following > 1:
		if i == first {
			return nil
		}
		return items[i : i+1]
	case i > first+count || count > following:
		return nil
	case count == 0 && following > 0 && !takesNothing(flag):
		return nil
	default:
		return items[first : first+count+1]
	}
}
