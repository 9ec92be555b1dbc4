package dotenv

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Entry is one variable of an env file.
type Entry struct {
	Name, Value string
	At          fact.Position
	// Bare marks a name without "=", which takes its value from the environment outside.
	Bare bool
	// Verbatim marks a value in single quotes, in which "$" means nothing.
	Verbatim bool
}

// Parse reads the entries of an env file: "NAME=value" or "NAME: value", after
// an optional "export", with quoted values that may span lines. It also returns
// where the first line stands that is none of these, if there is one. It keeps
// one more than analyzers.MaxFacts of each sort, so that stating them is reported as too large.
func Parse(source *doc.Source) (entries []Entry, malformed fact.Position) {
	p := parser{text: source.Text, unclosed: map[byte]bool{}}
	for bare := 0; p.offset < len(p.text) && len(entries)-bare <= analyzers.MaxFacts; {
		p.skip(" \t\n")
		start := p.offset
		entry, ok := p.entry()
		switch {
		case !ok:
			if p.offset = start; !p.atLineEnd() && malformed.Line == 0 {
				malformed = source.At(start)
			}
		case !entry.Bare || bare <= analyzers.MaxFacts:
			entry.At = source.At(start)
			if entries = append(entries, entry); entry.Bare {
				bare++
			}
		}
		p.offset += len(p.restOfLine())
	}
	return entries, malformed
}

type parser struct {
	text   string
	offset int
	// unclosed spares searching the rest of the file again for a quote that is not there.
	unclosed map[byte]bool
}

func (p *parser) rest() string { return p.text[p.offset:] }

func (p *parser) restOfLine() string {
	line, _, _ := strings.Cut(p.rest(), "\n")
	return line
}

func (p *parser) skip(blanks string) {
	p.offset = len(p.text) - len(strings.TrimLeft(p.rest(), blanks))
}

func (p *parser) atLineEnd() bool {
	return p.rest() == "" || p.text[p.offset] == '\n' || p.text[p.offset] == '#'
}

func (p *parser) name() string {
	start := p.offset
	p.offset = len(p.text) - len(strings.TrimLeftFunc(p.rest(), isNameCharacter))
	name := p.text[start:p.offset]
	p.skip(" \t")
	return name
}

func isNameCharacter(r rune) bool {
	return r == '_' || r == '.' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func (p *parser) entry() (Entry, bool) {
	entry := Entry{Name: p.name()}
	if entry.Name == "export" {
		entry.Name = p.name()
	}
	switch {
	case entry.Name == "":
		return entry, false
	case p.atLineEnd():
		// A stray line of a key's body is not a name.
		entry.Bare = true
		return entry, entry.Name == strings.ToUpper(entry.Name) || strings.Contains(entry.Name, "_")
	case p.text[p.offset] != '=' && p.text[p.offset] != ':':
		return entry, false
	}
	p.offset++
	line := p.restOfLine()
	p.skip(" \t")
	if quoted, quote := p.quoted(); quote != 0 {
		entry.Value, entry.Verbatim = quoted, quote == '\''
		return entry, true
	}
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, "\t#")
	entry.Value = strings.TrimSpace(line)
	return entry, true
}

// quoted reads a value in quotes, and returns 0 for the quote if there is none.
func (p *parser) quoted() (value string, quote byte) {
	rest := p.rest()
	if rest == "" || rest[0] != '"' && rest[0] != '\'' || p.unclosed[rest[0]] {
		return "", 0
	}
	quote = rest[0]
	var text strings.Builder
	for i := 1; i < len(rest); i++ {
		c := rest[i]
		if c == quote {
			p.offset += i + 1
			return text.String(), quote
		}
		if c == '\\' && i+1 < len(rest) {
			if meant, known := unescape(rest[i+1], quote); known {
				c = meant
				i++
			} else if rest[i+1] == c {
				// Between single quotes both stay, and the second escapes nothing.
				text.WriteByte(c)
				i++
			}
		}
		text.WriteByte(c)
	}
	p.unclosed[quote] = true
	return "", 0
}

func unescape(c, quote byte) (byte, bool) {
	if found := strings.IndexByte(`nrt\`, c); found >= 0 && quote == '"' {
		return "\n\r\t\\"[found], true
	}
	return c, c == quote
}
