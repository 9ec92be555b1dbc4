// Package seatbelt reads the profile with which macOS's sandbox-exec confines an agent. Apple
// documents none of the language, so only plain rules about files and the network are read, and the rest is named.
package seatbelt

import (
	"path"
	"regexp"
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
	// isLiteral marks one for the place itself, and nothing in it.
	isLiteral bool
	// pattern is set for a denial by regular expression, which has no place.
	pattern *regexp.Regexp
	rank    rank
}

// A rank orders rules before their position does: those that name the operation are asked first, then wildcards, then the default.
type rank int

const (
	named rank = iota
	wildcard
	fallback
)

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
	for _, operation := range []string{connect, read, write} {
		decided := rule{at: written.at, allows: written.head() == "allow", operation: operation, place: fact.Root}
		switch {
		case slices.ContainsFunc(names, func(item *form) bool { return item.text == operation }):
		case slices.ContainsFunc(names, func(item *form) bool { return covers(item.text, operation) }):
			decided.rank = wildcard
		case slices.ContainsFunc(names, func(item *form) bool { return item.text == "default" }):
			decided.rank = fallback
		default:
			continue
		}
		if len(filters) == 0 {
			p.rules = append(p.rules, decided)
		}
		for _, filter := range filters {
			p.readFilter(decided, filter)
		}
	}
}

func (p *profile) readFilter(decided rule, filter *form) {
	if filter.head() == "require-any" {
		for _, each := range filter.items[1:] {
			p.readFilter(decided, each)
		}
		return
	}
	place, isKnown := p.placeOf(filter, decided)
	decided.at, decided.place, decided.isLiteral = filter.at, place, filter.head() == "literal" || filter.head() == "path"
	if !decided.allows && decided.operation != connect {
		decided.pattern = patternOf(filter)
	}
	switch {
	case place != "", decided.pattern != nil:
		p.rules = append(p.rules, decided)
	case isKnown:
	case decided.allows:
		p.leaveUnread(filter.at)
	default:
		p.unreadDenials[decided.operation] = filter.at
	}
}

// patternOf returns a regular expression that is cheap to compile and needs no user's name, or nil.
func patternOf(filter *form) *regexp.Regexp {
	const longest = 200
	if filter.head() != "regex" || len(filter.items) != 2 {
		return nil
	}
	text := filter.items[1].text
	if text == "" || len(text) > longest || has.Any(text, "{", "Users") {
		return nil
	}
	pattern, _ := regexp.Compile(text) // One that does not compile is left unread.
	return pattern
}

func covers(name, operation string) bool {
	family, isWildcard := strings.CutSuffix(name, "*")
	return isWildcard && strings.HasPrefix(operation, family)
}

// ownDevices start the names of a process's own streams and terminal.
var ownDevices = []string{"/dev/std", "/dev/fd", "/dev/tty", "/dev/pt", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/dtracehelper"}

// placeOf returns what a filter matches. Any other host counts as the root, and this machine as no place.
func (p *profile) placeOf(filter *form, of rule) (place fact.Path, isKnown bool) {
	if len(filter.items) < 2 {
		return "", false
	}
	kind, text := filter.head(), p.evaluate(filter.items[len(filter.items)-1])
	switch {
	case of.operation == connect:
		return peerOf(kind, filter.items[1].text, text, of.allows)
	case len(filter.items) == 2 && has.AnyPrefix(strings.TrimPrefix(text, "^"), ownDevices...) && !strings.Contains(text, "|"):
		return "", true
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

// peerOf reads a network filter such as (remote tcp "*:443"). Without an address, that is the protocol again.
func peerOf(kind, protocol, address string, allows bool) (place fact.Path, isKnown bool) {
	isIP := has.AnyPrefix(protocol, "ip", "tcp", "udp")
	switch isAll := address == protocol || address == "*:*"; {
	case !isIP:
		return "", !allows && !strings.HasPrefix(kind, "require-") || kind == "literal" && strings.HasSuffix(address, "/mDNSResponder")
	case kind == "local" && allows && (isAll || address == "localhost:*"):
		// A socket that is not yet bound has every local address, wherever it connects to.
		return fact.Root, true
	case kind == "remote" && allows && (isAll || strings.HasPrefix(address, "*:")), kind == "remote" && isAll && (protocol == "ip" || protocol == "tcp"):
		return fact.Root, true
	}
	// A denial of one port, or of UDP alone, closes nothing.
	return "", has.AnyPrefix(address, "localhost:", "*:") || kind == "remote" && address == protocol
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
