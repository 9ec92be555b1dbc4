package describe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Gap says why a field's value cannot be relied on.
type Gap string

// What a format cannot express has no field at all, unless a written policy needs a value there.
const (
	Absent     Gap = "absent"     // nothing sets it; as an entry of a list, nothing limits the list
	Unresolved Gap = "unresolved" // it depends on something unknown
	Unshown    Gap = "unshown"    // the format cannot express it
	Moot       Gap = "moot"       // there is no such thing, as with the source of scratch space
)

// A Field is a value of a policy, with the setting that it comes from.
type Field struct {
	Key      string
	Kind     doc.Kind
	Value    string
	Children []*Field
	// Origin is nil for a field that stands where its parent does.
	Origin *fact.Origin
	Gap    Gap
	// Variants are the values that it really takes, where Value is only what a policy can promise of them all.
	Variants []*Field
	// Unwritten marks what a written policy leaves out, since it goes without saying or would not be kept.
	Unwritten bool
}

// Get follows keys through mappings. It is safe on nil.
func (f *Field) Get(keys ...string) *Field {
	if f == nil || len(keys) == 0 {
		return f
	}
	if i := slices.IndexFunc(f.Children, func(child *Field) bool { return child.Key == keys[0] }); i >= 0 {
		return f.Children[i].Get(keys[1:]...)
	}
	return nil
}

// IsWritten reports whether a written policy has the field. It leaves out a list that is open.
func (f *Field) IsWritten() bool {
	switch {
	case f == nil || f.Unwritten:
		return false
	case f.Kind == doc.List:
		return !slices.ContainsFunc(f.Children, func(entry *Field) bool { return entry.Gap == Absent && entry.Value == "" })
	}
	return f.Kind == doc.Map || f.Value != ""
}

func (f *Field) add(children ...*Field) *Field {
	for _, child := range children {
		if child != nil {
			f.Children = append(f.Children, child)
		}
	}
	return f
}

func (f *Field) unwrittenIf(condition bool) *Field {
	if f != nil {
		f.Unwritten = f.Unwritten || condition
	}
	return f
}

func (f *Field) unwritten() *Field { return f.unwrittenIf(true) }

func (f *Field) unlessEmpty() *Field {
	return f.unwrittenIf(f != nil && !slices.ContainsFunc(f.Children, (*Field).IsWritten))
}

func (f *Field) gapIf(condition bool, gap Gap) *Field {
	if condition {
		f.Gap = gap
	}
	return f
}

// openedBy adds to a list the entry that stands for anything else, if there is a cause.
func (f *Field) openedBy(cause *fact.Origin) *Field {
	if cause != nil {
		f.add(&Field{Origin: cause, Gap: Absent})
	}
	return f
}

func mapping(key string, origin *fact.Origin, members ...*Field) *Field {
	return (&Field{Key: key, Kind: doc.Map, Origin: origin}).add(members...)
}

func list(key string) *Field { return &Field{Key: key, Kind: doc.List} }

// text is nil for "". Without an origin it is a part of an entry.
func text[T ~string](key string, value T, origin *fact.Origin) *Field {
	if value == "" {
		return nil
	}
	return &Field{Key: key, Kind: doc.String, Value: string(value), Origin: origin}
}

// stated is text that is as unresolved as its fact.
func stated[T ~string](key string, value T, origin *fact.Origin) *Field {
	field := &Field{Key: key, Kind: doc.String, Value: string(value), Origin: origin}
	return field.gapIf(value == "" || origin.State == fact.Unresolved, Unresolved)
}

func textOr[T ~string](gap Gap, key string, value T) *Field {
	return (&Field{Key: key, Kind: doc.String, Value: string(value)}).gapIf(value == "", gap)
}

func number(key string, value int64, origin *fact.Origin) *Field {
	return &Field{Key: key, Kind: doc.Number, Value: strconv.FormatInt(value, 10), Origin: origin}
}

// texts is a list in which nil means all.
func texts(key string, values []string, origin *fact.Origin) *Field {
	field := &Field{Key: key, Kind: doc.List, Origin: origin}
	for _, value := range values {
		field.add(text("", value, nil))
	}
	if values == nil {
		field.add(&Field{Gap: Absent})
	}
	return field
}

// Relative spells a path of the checkout from its root, and leaves others as they are.
func Relative(source fact.Path) string {
	if rest, ok := strings.CutPrefix(string(source), string(fact.Checkout)); ok {
		return "." + rest
	}
	return string(source)
}
