package seatbelt

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A match says whether a filter takes in a file or a connection.
type match int

const (
	no match = iota
	maybe
	yes
)

func matchIf(holds bool) match {
	if holds {
		return yes
	}
	return no
}

// A filter is asked about a made-up absolute path.
type filter func(file string) match

func always(answer match) filter { return func(string) match { return answer } }

// The made-up directories that stand for the user's and the project's.
const (
	someHome     = "/Users/user"
	someCheckout = "/work/checkout"
)

// concrete spells a place as a filter is asked about it, taking any user's home for the same one.
func concrete(place fact.Path) string {
	if inHome, isInHome := knowledge.InHome(place); isInHome {
		return path.Join(someHome, inHome)
	}
	return path.Clean(strings.Replace(string(place), string(fact.Checkout), someCheckout, 1))
}

// filterOf reads a filter of a rule, and notes each place that it names.
func (p *profile) filterOf(written *form, of *rule) filter {
	if !p.budget.Afford(p.start, formCost) {
		return always(maybe)
	}
	switch kind := written.head(); {
	case strings.HasPrefix(kind, "require-") && kind != "require-entitlement":
		var parts []filter
		inner := *of
		inner.isNegated = of.isNegated != (kind == "require-not")
		for _, each := range written.arguments() {
			parts = append(parts, p.filterOf(each, &inner))
		}
		return p.combined(kind, parts)
	case len(written.items) < 2:
	case of.operation == connect:
		return always(p.peer(written, of))
	case slices.Contains([]string{"subpath", "literal", "path", "path-literal", "prefix", "path-prefix", "regex", "path-regex"}, kind):
		var parts []filter
		for _, each := range written.arguments() {
			parts = append(parts, p.pathFilter(written, textOf(each), of))
		}
		return p.combined("require-any", parts)
	case kind == "vnode-type":
		return always(matchIf(written.items[1].text == "REGULAR-FILE"))
	case kind == "extension", kind == "path-ancestors":
		// The first needs a token from outside, and the second takes in no file.
		return always(no)
	}
	if of.allows {
		p.leaveUnread(written)
	}
	return always(maybe)
}

func (p *profile) combined(kind string, parts []filter) filter {
	return func(file string) match {
		least, most := yes, no
		if !p.budget.Afford(p.start, len(parts)) {
			return maybe
		}
		for _, part := range parts {
			answer := part(file)
			least, most = min(least, answer), max(most, answer)
		}
		switch kind {
		case "require-all":
			return least
		case "require-not":
			return yes - most
		}
		return most
	}
}

func (p *profile) pathFilter(written *form, text string, of *rule) filter {
	kind := strings.TrimPrefix(written.head(), "path-")
	if kind == "regex" {
		return p.patternFilter(written, text, of)
	}
	place := placeOf(text)
	if text == "" {
		return always(no)
	}
	own := concrete(place)
	p.note(of, written, place, kind == "literal" || kind == "path")
	switch {
	case strings.Contains(own, "$"):
		return always(maybe)
	case kind == "subpath":
		return func(file string) match { return matchIf(fact.Path(file).Within(fact.Path(own))) }
	case kind == "prefix":
		return func(file string) match { return matchIf(strings.HasPrefix(file, own)) }
	}
	return func(file string) match { return matchIf(file == own) }
}

func (p *profile) patternFilter(written *form, text string, of *rule) filter {
	const compileCost, repeatCost = 100, 1000
	if first, rest, _ := strings.Cut(strings.TrimPrefix(text, "^"), "/"); has.AnyPrefix(first, "$", "__", "{", "@") {
		text = "^" + concrete(placeOf(first)) + "/" + rest
	} else if below, inUsers := strings.CutPrefix(text, "^/Users/"); inUsers && strings.Contains(below, "/") && !has.AnyPrefix(below, "[", "(", ".") {
		_, inHome, _ := strings.Cut(below, "/")
		text = "^" + someHome + "/" + inHome
	}
	if has.Any(text, "${", "$(") {
		p.note(of, written, fact.Path(strings.TrimPrefix(text, "^")), false)
		return always(maybe)
	}
	cost := len(text) * (1 + repeatCost*strings.Count(text, "{"))
	if !p.budget.Afford(p.start, cost*compileCost) {
		return always(maybe)
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		p.leaveUnread(written)
		return always(maybe)
	}
	for _, glob := range egress.Globs(text) {
		place := strings.NewReplacer(someHome, string(fact.Home), someCheckout, string(fact.Checkout), "?", ".").Replace(glob)
		if !strings.HasPrefix(glob, "*") {
			p.note(of, written, fact.Path(place), true)
		} else if of.allows && of.operation == write && !strings.HasPrefix(glob, "*/dev/") {
			p.leaveUnread(written)
		}
	}
	return func(file string) match {
		return matchIf(p.budget.Afford(p.start, cost) && pattern.MatchString(file))
	}
}

// peer says whether a filter such as (remote tcp "*:443") takes in the hosts of the Internet.
func (p *profile) peer(written *form, of *rule) match {
	kind, protocol, last := written.head(), written.items[1].text, written.items[len(written.items)-1]
	isRemote, isLocal := kind == "remote" || kind == "to", kind == "local" || kind == "from"
	address := last.text
	switch isAll := address == protocol || address == "*:*"; {
	case !has.AnyPrefix(protocol, "ip", "tcp", "udp"):
		p.socket(written, of)
		return no
	case isLocal && of.allows:
		// A socket that is not yet bound has every local address, wherever it connects to.
		return matchIf(isAll || address == "localhost:*")
	case isRemote && of.allows && !isAll && !has.AnyPrefix(address, "*:", "localhost:"):
		p.leaveUnread(written)
		return maybe
	case isRemote && of.allows:
		return matchIf(!strings.HasPrefix(address, "localhost:"))
	default:
		// A denial of one port, or of UDP alone, closes nothing.
		return matchIf(isRemote && isAll && (protocol == "ip" || protocol == "tcp"))
	}
}

// socket states the Unix socket that a rule opens, as in (remote unix-socket (path-literal "/run/a.sock")).
func (p *profile) socket(written *form, of *rule) {
	last := written
	for len(last.items) > 0 {
		last = last.items[len(last.items)-1]
	}
	switch origin := p.origin(written, of); {
	case of.allows == of.isNegated, written.head() == "local", written.head() == "control-name":
	case last.isString:
		p.Subject.Add(&fact.Socket{Origin: origin, Path: placeOf(strings.TrimPrefix(strings.TrimPrefix(last.text, "^"), "/private"))})
	case strings.HasPrefix(last.text, "unix"):
		p.Subject.Add(&fact.Safeguard{Origin: origin, Name: fact.FilteredSockets})
	default:
		p.leaveUnread(written)
	}
}
