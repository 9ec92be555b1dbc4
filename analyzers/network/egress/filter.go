// Package egress holds what the formats of egress filters share: their host
// and path patterns in the spelling of facts, and the ways a filter can end.
package egress

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Proxy declares the subject of a proxy's configuration that is read apart from any guest.
func Proxy(ctx *analyzers.Context, product string, role fact.Role, file *analyzers.File) *fact.Subject {
	return ctx.Declare(fact.Subject{Kind: fact.KindProxy, Name: product, Label: product + " proxy", At: file.Start(), Role: role})
}

// Rejected states a value for which the product refuses the whole file.
func Rejected(subject *fact.Subject, origin fact.Origin, reason fact.Remark) {
	subject.Add(&fact.Problem{Origin: origin, Kind: fact.Rejected, Reason: reason})
}

// Closed states that only the filter's destinations are reachable. It leaves a
// guest as it is, because a closed proxy does not undo another way out.
func Closed(subject *fact.Subject, origin fact.Origin) {
	if subject.Guard(fact.EgressDenied) == nil {
		subject.Add(&fact.Safeguard{Origin: origin, Name: fact.EgressDenied, On: true})
	}
}

// Open states that the filter lets everything through. detail names the cause.
func Open(subject *fact.Subject, origin fact.Origin, detail string) {
	subject.Add(&fact.Safeguard{Origin: origin, Name: fact.EgressDenied, Detail: detail})
}

// Ineffective states a protection that does nothing.
func Ineffective(subject *fact.Subject, origin fact.Origin, reason fact.Remark) {
	subject.Add(&fact.Problem{Origin: origin, Kind: fact.Ineffective, Reason: reason})
}

// Misspelt states each key of a mapping that is a slip for one that the product knows.
func Misspelt(subject *fact.Subject, product string, mapping *doc.Node, known ...string) {
	for _, member := range mapping.Members() {
		if meant, isSlip := doc.NearMiss(member.Key, known); isSlip {
			Ineffective(subject, member.Origin().WithFix(remedy.Write.With(meant)), flaw.UnknownKey.With(product, member.Key))
		}
	}
}

// Root parses the YAML of a filter. One that does not parse is reported, and gives nil.
func Root(ctx *analyzers.Context, source *doc.Source) *doc.Node {
	return ctx.Parse(&analyzers.File{Source: source, Sniffed: true}, doc.YAML).Root()
}

// HasKey reports whether a YAML text has any of some keys at its top level. It needs no valid YAML.
func HasKey(text string, keys ...string) bool {
	for _, key := range keys {
		if strings.HasPrefix(text, key+":") || strings.Contains(text, "\n"+key+":") {
			return true
		}
	}
	return false
}
