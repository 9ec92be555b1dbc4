// Package sudoers reads sudo's policy for rules that make a user root with no
// password. It follows sudoers(5) of sudo 1.9.
package sudoers

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Name is the format's name.
const Name fact.Format = "sudoers"

// Format reads a sudoers text that another format has come upon.
func Format() analyzers.Format {
	return analyzers.Format{Name: Name, Embed: func(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
		rules := newPolicy(ctx)
		rules.read(source)
		rules.state(subject)
	}}
}

// ReadSystem states what the sudoers of a root filesystem allow. Without the
// main file the usual directory is still read, since installing sudo brings it into force.
func ReadSystem(ctx *analyzers.Context, subject *fact.Subject) {
	rules := newPolicy(ctx)
	if rules.include("etc/sudoers"); !ctx.Exists("etc/sudoers") {
		rules.includeDir("etc/sudoers.d")
	}
	rules.state(subject)
}

const (
	// maxFiles bounds files that include one another.
	maxFiles = 1024
	// maxEntries bounds their statements and the items of their lists.
	maxEntries = 200_000
)

// A policy is a sudoers file with all that it includes.
type policy struct {
	ctx      *analyzers.Context
	included map[string]bool
	// aliases are keyed by kind and name: "Cmnd SHELLS".
	aliases map[string][]string
	rules   []rule
	// trusted are the users who are never asked for a password.
	trusted map[string]bool
	entries int
}

type rule struct {
	at     fact.Position
	users  []string
	grants []grant
}

func newPolicy(ctx *analyzers.Context) *policy {
	return &policy{ctx: ctx, included: map[string]bool{}, aliases: map[string][]string{}, trusted: map[string]bool{}}
}

// admit reports whether a file or directory is new, and within the limit.
func (p *policy) admit(name string) bool {
	if p.included[name] || len(p.included) > maxFiles {
		return false
	}
	if p.included[name] = true; len(p.included) > maxFiles {
		reason := flaw.TooManySudoersFiles.With(strconv.Itoa(maxFiles))
		p.ctx.Report(&fact.Problem{Origin: fact.StatedAt(fact.Position{Path: name}), Kind: fact.TooLarge, Reason: reason})
		return false
	}
	return true
}

func (p *policy) include(name string) {
	if !p.admit(name) {
		return
	}
	if file := p.ctx.Sources.Optional(name, Name); file != nil {
		p.read(file.Source)
	}
}

func (p *policy) includeDir(dir string) {
	if !p.admit(dir) {
		return
	}
	// sudo passes over a missing directory too.
	entries, _ := fs.ReadDir(p.ctx.Tree, dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if strings.Contains(entry.Name(), ".") || strings.HasSuffix(name, "~") {
			p.ctx.Sources.Skip(name, "sudo ignores a file whose name has a dot or ends in a tilde")
		} else if !entry.IsDir() {
			p.include(name)
		}
	}
}

func (p *policy) read(source *doc.Source) {
	for statement := range lines(source.Text) {
		if !p.hasRoom(source, statement) {
			return
		}
		keyword := statement.text[:strings.IndexAny(statement.text+" ", " \t")]
		rest := strings.TrimSpace(statement.text[len(keyword):])
		switch {
		case keyword == "@include" || keyword == "#include":
			p.include(beside(source.Path, rest))
		case keyword == "@includedir" || keyword == "#includedir":
			p.includeDir(beside(source.Path, rest))
		case strings.HasSuffix(keyword, "_Alias"):
			p.readAliases(strings.Replace(strings.TrimSuffix(keyword, "_Alias"), "Cmd", "Cmnd", 1), rest)
		case strings.HasPrefix(keyword, "Defaults"):
			p.readDefaults(statement.text[len("Defaults"):])
		default:
			if users, grants := parseRule(statement.text); len(grants) > 0 {
				p.rules = append(p.rules, rule{at: source.At(statement.offset), users: users, grants: grants})
			}
		}
	}
}

func (p *policy) hasRoom(source *doc.Source, statement line) bool {
	if p.entries > maxEntries {
		return false
	}
	if p.entries += 1 + strings.Count(statement.text, ",") + strings.Count(statement.text, ":"); p.entries > maxEntries {
		reason := flaw.TooManySudoersEntries.With(strconv.Itoa(maxEntries))
		p.ctx.Report(&fact.Problem{Origin: fact.StatedAt(source.At(statement.offset)), Kind: fact.TooLarge, Reason: reason})
	}
	return p.entries <= maxEntries
}

func beside(file, written string) string {
	if written = strings.Trim(written, `"`); path.IsAbs(written) {
		return path.Clean("." + written)
	}
	return path.Join(path.Dir(file), written)
}

func (p *policy) readAliases(kind, definitions string) {
	for _, definition := range split(definitions, ':') {
		if name, members, found := strings.Cut(definition, "="); found {
			p.aliases[kind+" "+strings.TrimSpace(name)] = split(members, ',')
		}
	}
}

// readDefaults looks for `!authenticate`, for everyone or after ":USERS".
func (p *policy) readDefaults(text string) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t,:", r) })
	at := slices.Index(words, "!authenticate")
	switch {
	case at < 0 || strings.ContainsAny(text[:1], "!>"):
	case text[0] == ':':
		for _, user := range words[:at] {
			p.trusted[user] = true
		}
	default:
		p.trusted[everyone] = true
	}
}
