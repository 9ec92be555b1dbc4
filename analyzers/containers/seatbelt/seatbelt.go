// Package seatbelt reads the profile with which macOS's sandbox-exec confines an agent. Apple
// documents none of the language, so only plain rules about files and the network are read, and the rest is named.
package seatbelt

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// FormatName is the format under which a profile is listed as examined.
const FormatName fact.Format = "seatbelt-profile"

// The operations that are judged.
const (
	connect = "network-outbound"
	read    = "file-read-data"
	write   = "file-write-data"
)

// A rule decides one operation for a place, which is the root when the rule has no filter.
type rule struct {
	at        fact.Position
	allows    bool
	operation string
	place     fact.Path
	// isDefault marks one that decides only what no other rule does.
	isDefault bool
}

type profile struct {
	subject    *fact.Subject
	parameters map[string]string
	rules      []rule
	// unreadDenials matter only where the operation would be open without them.
	unreadDenials map[string]fact.Position
	isPartial     bool
}

// Read declares the sandbox that a profile makes. parameters are the values of its `param` forms.
func Read(ctx *analyzers.Context, source *doc.Source, parameters map[string]string) {
	name := path.Base(source.Start().Path)
	p := profile{parameters: parameters, unreadDenials: map[string]fact.Position{}, subject: ctx.Declare(fact.Subject{
		Kind: fact.KindProxy, Name: name, Label: "Seatbelt profile " + name, At: source.Start(), Role: fact.Guest,
	})}
	forms, isWhole := parse(source)
	if !isWhole || len(forms) == 0 {
		p.leaveUnread(source.Start())
	}
	for _, each := range forms {
		switch each.head() {
		case "version", "debug":
		case "allow", "deny":
			p.readRule(each)
		case "import":
			// Apple's own base profiles open only what any program needs to start.
			if !slices.Contains([]string{"system.sb", "bsd.sb"}, path.Base(each.items[len(each.items)-1].text)) {
				p.leaveUnread(each.at)
			}
		default:
			p.leaveUnread(each.at)
		}
	}
	p.state()
}

func (p *profile) leaveUnread(at fact.Position) {
	if at.Path == "" {
		at = p.subject.At
	}
	if !p.isPartial {
		p.subject.Add(&fact.Problem{
			Origin: fact.StatedAt(at), Kind: fact.NotUnderstood,
			Reason: flaw.UnreadSeatbeltRules,
		})
	}
	p.isPartial = true
}

func (p *profile) readRule(written *form) {
	names := written.items[1:]
	filters := slices.DeleteFunc(slices.Clone(names), func(item *form) bool { return !item.isList || item.head() == "with" })
	isDefault := slices.ContainsFunc(names, func(item *form) bool { return item.text == "default" })
	for _, operation := range []string{connect, read, write} {
		if !isDefault && !slices.ContainsFunc(names, func(item *form) bool { return covers(item.text, operation) }) {
			continue
		}
		decided := rule{at: written.at, allows: written.head() == "allow", operation: operation, place: fact.Root, isDefault: isDefault}
		if len(filters) == 0 {
			p.rules = append(p.rules, decided)
		}
		for _, filter := range filters {
			place, isKnown := p.placeOf(filter, operation)
			if decided.at, decided.place = filter.at, place; place != "" {
				p.rules = append(p.rules, decided)
			} else if !isKnown && decided.allows {
				p.leaveUnread(filter.at)
			} else if !isKnown {
				p.unreadDenials[operation] = filter.at
			}
		}
	}
}

func covers(name, operation string) bool {
	family, isWildcard := strings.CutSuffix(name, "*")
	return name == operation || isWildcard && strings.HasPrefix(operation, family)
}

// placeOf returns what a filter matches. Any other host counts as the root, and this machine as no place.
func (p *profile) placeOf(filter *form, operation string) (place fact.Path, isKnown bool) {
	if len(filter.items) < 2 {
		return "", false
	}
	kind, text := filter.head(), p.evaluate(filter.items[len(filter.items)-1])
	switch {
	case operation == connect && kind == "remote" && has.AnyPrefix(text, "*:", "ip", "tcp", "udp"):
		return fact.Root, true
	case operation == connect:
		return "", strings.HasPrefix(text, "localhost:") || kind == "literal" && strings.HasSuffix(text, "/mDNSResponder")
	case kind != "subpath" && kind != "literal" && kind != "path" || len(filter.items) > 2 || text == "":
		return "", false
	}
	if place = fact.HostPath(text, "."); place.HasUnknownPart() {
		return "", false
	} else if kind != "subpath" && (place == fact.Root || place == fact.Home) {
		return "", true // the directory itself, and nothing in it
	}
	return place, true
}

func (p *profile) evaluate(value *form) string {
	switch {
	case !value.isList:
		return value.text
	case value.head() == "param" && len(value.items) == 2 && p.parameters[value.items[1].text] != "":
		return p.parameters[value.items[1].text]
	case value.head() == "string-append":
		var joined strings.Builder
		for _, part := range value.items[1:] {
			if joined.Len() < maxPath {
				joined.WriteString(p.evaluate(part))
			}
		}
		return joined.String()
	}
	return "${?}"
}

// maxPath is that of macOS.
const maxPath = 1024
