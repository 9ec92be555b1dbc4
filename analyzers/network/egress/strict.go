package egress

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Strict states the slips for which a product refuses a whole file. Lists of names have spaces between them.
type Strict struct {
	Subject *fact.Subject
	Product string
}

func (s Strict) refuse(at *doc.Node, fix *fact.Fix, why fact.Remark) {
	Rejected(s.Subject, at.Origin().WithFix(fix), why)
}

// Keys refuses each key of a mapping that is not known.
func (s Strict) Keys(mapping *doc.Node, known string) {
	names := strings.Fields(known)
	for _, member := range mapping.Members() {
		if slices.Contains(names, member.Key) {
			continue
		}
		fix := remedy.Remove.With(member.Key)
		if meant, isSlip := doc.NearMiss(member.Key, names); isSlip {
			fix = remedy.Rename.With(meant).By(member.Renamed(meant))
		}
		s.refuse(member, fix, flaw.FilterRefusesKey.With(s.Product, member.Key))
	}
}

// Value refuses a value that is there and is not sound. One that a template fills in may be anything.
func (s Strict) Value(value *doc.Node, isSound bool) {
	if value.Present() && !isSound && !strings.ContainsAny(value.Text(), "${") {
		s.refuse(value, nil, flaw.FilterRefusesValue.With(s.Product, value.Text()))
	}
}

// Apart refuses a key that is set together with any of some others.
func (s Strict) Apart(mapping *doc.Node, key, others string) {
	for other := range strings.FieldsSeq(others) {
		if IsSet(mapping.Get(key)) && IsSet(mapping.Get(other)) {
			s.refuse(mapping.Get(other), remedy.Remove.With(other), flaw.FilterRefusesPair.With(s.Product, key, other))
		}
	}
}

// Needs refuses a mapping that sets none of some keys.
func (s Strict) Needs(mapping *doc.Node, anyOf string) {
	keys := strings.Fields(anyOf)
	if !slices.ContainsFunc(keys, func(key string) bool { return IsSet(mapping.Get(key)) }) {
		s.refuse(mapping, remedy.Set.With(keys[0]), flaw.FilterRefusesGap.With(append([]string{s.Product}, keys...)...))
	}
}

// IsSet reports whether a value is other than the empty one of its type.
func IsSet(value *doc.Node) bool {
	return value.Text() != "" && !value.False() || len(value.Items())+len(value.Members()) > 0
}
