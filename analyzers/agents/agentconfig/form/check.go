package form

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A Fault is the way in which a value does not fit.
type Fault int

// The faults.
const (
	WrongType Fault = iota
	WrongValue
	MissingKey
	UnknownKey
)

// A Misfit is one reason for a validator to refuse a document.
type Misfit struct {
	Fault Fault
	// Key has dots between its levels. An item has the key of its list.
	Key string
	// Wants is what belongs there, as a noun phrase.
	Wants string
	// Found is the value or item at fault, or the mapping that lacks the key.
	Found *doc.Node
}

// maxKey keeps a huge key from being repeated in the misfits of all that lies below it.
const maxKey = 128

// Check returns what does not fit, in the order written. An absent document fits.
func (f Form) Check(root *doc.Node) []Misfit {
	if root == nil {
		return nil
	}
	return f.check(root, "", f)
}

// check is given the form of the key's whole value, which for an item is the list's.
func (f Form) check(value *doc.Node, key string, whole Form) (misfits []Misfit) {
	switch {
	case f.choices != nil:
		return f.checkChoices(value, key, whole)
	case f.kind == "":
		return nil
	case value.Kind != f.kind:
		return []Misfit{{Fault: WrongType, Key: key, Wants: whole.typeName(), Found: value}}
	case f.fits != nil && !f.fits(value):
		return []Misfit{{Fault: WrongValue, Key: key, Wants: f.wants, Found: value}}
	}
	for _, item := range value.Items() {
		misfits = append(misfits, f.rest.check(item, key, whole)...)
	}
	return append(misfits, f.checkMembers(value, key)...)
}

func (f Form) checkMembers(mapping *doc.Node, key string) (misfits []Misfit) {
	below := func(name string) string { return strings.TrimPrefix(key+"."+secret.Shortened(name, maxKey), ".") }
	for _, member := range mapping.Members() {
		if field, isNamed := f.fields[member.Key]; isNamed {
			misfits = append(misfits, field.check(member, below(member.Key), field)...)
		} else if f.rest != nil {
			misfits = append(misfits, f.rest.check(member, below(member.Key), *f.rest)...)
		} else if f.isClosed {
			misfits = append(misfits, Misfit{Fault: UnknownKey, Key: below(member.Key), Found: member})
		}
	}
	for _, name := range f.required {
		if mapping.Get(name) == nil {
			misfits = append(misfits, Misfit{Fault: MissingKey, Key: below(name), Wants: f.fields[name].typeName(), Found: mapping})
		}
	}
	return misfits
}

// checkChoices blames the choice that comes closest: one of the value's kind, with the fewest misfits.
func (f Form) checkChoices(value *doc.Node, key string, whole Form) []Misfit {
	var closest []Misfit
	for _, choice := range f.choices {
		misfits := choice.check(value, key, whole)
		if len(misfits) == 0 {
			return nil
		}
		isOtherKind := func(of []Misfit) bool { return of[0].Fault == WrongType && of[0].Found == value }
		if closest == nil || !isOtherKind(misfits) && (isOtherKind(closest) || len(misfits) < len(closest)) {
			closest = misfits
		}
	}
	return closest
}

// Refusal reports the misfit for a program that then does not start.
func (m Misfit) Refusal(program string) *fact.Problem {
	reason, fix := flaw.RefusedType.With(program, m.Key, m.Wants, string(m.Found.Kind)), remedy.ChangeType.With(m.Key, m.Wants)
	switch m.Fault {
	case WrongValue:
		reason, fix = flaw.RefusedValue.With(program, m.Key, m.Wants), remedy.GiveValue.With(m.Key, m.Wants)
	case MissingKey:
		reason, fix = flaw.RefusedWithoutKey.With(program, m.Key), remedy.AddKeyAs.With(m.Key, m.Wants)
	case UnknownKey:
		reason, fix = flaw.RefusedKey.With(program, m.Key), remedy.Remove.With(m.Key)
	case WrongType:
	}
	return &fact.Problem{Origin: m.Found.Origin().WithFix(fix), Kind: fact.Rejected, Reason: reason}
}
