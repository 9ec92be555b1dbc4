// Package sudoers reads sudo's policy for rules that make a user root with no
// password. It follows sudoers(5) of sudo 1.9.
package sudoers

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const formatName fact.Format = "sudoers"

// Format only names what ReadSystem examines.
func Format() analyzers.Format { return analyzers.Format{Name: formatName} }

// ReadSystem states what the sudoers of a root filesystem allow. Without the
// main file the usual directory is still read, since installing sudo brings it into force.
func ReadSystem(ctx *analyzers.Context, subject *fact.Subject) {
	const main, dir = "etc/sudoers", "etc/sudoers.d"
	rules := &policy{ctx: ctx, budget: ctx.Budget(main), included: map[string]bool{}, aliases: map[string][]string{}, trusted: map[string]bool{}}
	if rules.include(main); !ctx.Exists(main) {
		rules.budget = ctx.Budget(dir)
		rules.includeDir(dir)
	}
	rules.state(subject)
}

// What a statement or an item of its lists, a file, and text take from the budget.
const (
	entryCost    = 64
	fileCost     = 1000
	bytesPerStep = 4
)

// A policy is a sudoers file with all that it includes.
type policy struct {
	ctx      *analyzers.Context
	budget   *budget.Budget
	included map[string]bool
	// aliases are keyed by kind and name: "Cmnd SHELLS".
	aliases map[string][]string
	rules   []rule
	// trusted are the users who are never asked for a password.
	trusted map[string]bool
}

type rule struct {
	at     fact.Position
	users  []string
	grants []grant
}

// admit reports whether a file or directory is new, and within the budget.
func (p *policy) admit(name string) bool {
	isNew := !p.included[name]
	p.included[name] = true
	return isNew && p.budget.Afford(fact.Position{Path: name}, fileCost)
}

func (p *policy) include(name string) {
	if !p.admit(name) {
		return
	}
	if file := p.ctx.Sources.Optional(name, formatName); file != nil {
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
	if !p.budget.Afford(source.Start(), len(source.Text)/bytesPerStep) {
		return
	}
	for statement := range lines(source.Text) {
		at, entries := source.At(statement.offset), 1+strings.Count(statement.text, ",")+strings.Count(statement.text, ":")
		if !p.budget.Afford(at, entries*entryCost) {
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
				p.rules = append(p.rules, rule{at: at, users: users, grants: grants})
			}
		}
	}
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
