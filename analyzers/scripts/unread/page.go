package unread

import (
	"encoding/json"
	"path"
	"regexp"
	"sort"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// reach is how far to each side of a word its surroundings are read, which a minified line would make endless.
	reach = 200
	// maxMentions bounds the work on one file. Only a catalogue or a log has more.
	maxMentions = 5000
)

// A page is a text without its comments.
type page struct {
	name, code string
	// isSource says that commands stand only in literals.
	isSource bool
	literals []span
	isTest   bool
	isData   bool
	// held and matched remember what was looked for in the whole of the code.
	held    map[*vocabulary]bool
	matched map[*regexp.Regexp]bool
	// spawned are the variables that the code runs, and written those that it writes to.
	spawned, written map[string]bool
	// writes says, once it is known, that the code writes to the settings of an agent.
	writes *bool
}

// A vocabulary is words, of which one anywhere in a file shows what the file can do.
type vocabulary []string

func newPage(name, text string) *page {
	p := &page{name: name, isTest: knowledge.IsTest(name), held: map[*vocabulary]bool{}, matched: map[*regexp.Regexp]bool{}}
	if language := languageOf(name, text); language != nil {
		// Rust keeps a file's tests at its end.
		if tests := strings.Index(text, "\n#[cfg(test)]\nmod tests {"); tests >= 0 {
			text = text[:tests]
		}
		p.code, p.literals = language.read(text)
		p.isSource = true
	} else if path.Ext(name) == ".json" && json.Valid([]byte(text)) {
		p.code, p.isData = text, true
	} else {
		p.code, p.isData = withoutProse(text), path.Ext(name) == ".xml"
	}
	return p
}

func (p *page) holds(some *vocabulary) bool {
	held, known := p.held[some]
	if !known {
		held = has.Any(p.code, *some...)
		p.held[some] = held
	}
	return held
}

// matches reads all of the code, slowly, so a clue asks it last.
func (p *page) matches(expression *regexp.Regexp) bool {
	matched, known := p.matched[expression]
	if !known {
		matched = expression.MatchString(p.code)
		p.matched[expression] = matched
	}
	return matched
}

// A mention is a word, path or flag that has an agent's mark in it.
type mention struct {
	span
	word string
	// before and after are the code around it, up to reach.
	before, after string
	// lead and tail are the part of those on its line and, in source code, in its string.
	lead, tail string
	// isQuoted says that it stands in a string of source code, and opening is the code before that string.
	isQuoted bool
	opening  string
}

func (p *page) mentions() []mention {
	var all []mention
	end := 0
	for _, start := range marksIn(p.code) {
		if start < end {
			continue
		}
		if p.code[start] == '"' {
			start++
		}
		from := start
		for from > end && isWordByte(p.code[from-1]) {
			from--
		}
		// The "n" of an escaped line break is no part of the word.
		if from > 0 && from < start && p.code[from-1] == '\\' && strings.IndexByte("nt", p.code[from]) >= 0 {
			from++
		}
		for end = start; end < len(p.code) && isWordByte(p.code[end]); {
			end++
		}
		if all = append(all, p.mentionAt(span{from, end})); len(all) == maxMentions {
			break
		}
	}
	return all
}

func (p *page) mentionAt(word span) mention {
	within := span{max(word.start-reach, 0), min(word.end+reach, len(p.code))}
	m := mention{span: word, word: p.code[word.start:word.end], before: p.code[within.start:word.start], after: p.code[word.end:within.end]}
	if i := sort.Search(len(p.literals), func(i int) bool { return p.literals[i].end >= word.end }); i < len(p.literals) && p.literals[i].start <= word.start {
		literal := p.literals[i]
		m.isQuoted, m.opening = true, p.code[max(literal.start-reach, 0):literal.start]
		within = span{max(within.start, literal.start), min(within.end, literal.end)}
	}
	m.lead, m.tail = lastLine(p.code[within.start:word.start]), firstLine(p.code[word.end:within.end])
	return m
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func firstLine(text string) string { return text[:endOf(text, 0, "\n")] }

// keyAbove returns the line that a list item or a line of a block belongs to, by indentation.
func (p *page) keyAbove(m mention) string {
	const farthest = 2000
	above := p.code[max(m.start-farthest, 0):m.start]
	own := lastLine(above)
	indent := len(own) - len(strings.TrimLeft(own, " \t-"))
	for line := own; len(above) > len(line); {
		above = above[:len(above)-len(line)-1]
		if line = lastLine(above); strings.TrimSpace(line) != "" && len(line)-len(strings.TrimLeft(line, " \t-")) < indent {
			return line
		}
	}
	return ""
}
