package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// A field is a place in a validated policy, which is stated, absent or invalid.
type field struct {
	// node is nil when the field is absent.
	node *doc.Node
	// enclosing is the nearest stated value around it.
	enclosing *doc.Node
	// keys lead here from the root, or from the nearest list entry.
	keys     []string
	syntaxes map[string]doc.Syntax
}

func (f field) get(key string) field {
	next := field{node: f.node.Get(key), enclosing: f.nearest(), keys: append(slices.Clip(f.keys), key), syntaxes: f.syntaxes}
	if f.invalid() {
		next.node = f.node
	}
	return next
}

func (f field) nearest() *doc.Node {
	if f.absent() {
		return f.enclosing
	}
	return f.node
}

func (f field) absent() bool { return f.node == nil }

// invalid reports whether the field was refused by the schema. That is reported, so it yields no fact.
func (f field) invalid() bool { return f.node.Is(schema.Invalid) }

// flawed reports whether a list, or an entry of it, is invalid.
func (f field) flawed() bool { return f.invalid() || slices.ContainsFunc(f.node.Items(), isInvalid) }

func isInvalid(node *doc.Node) bool { return node.Is(schema.Invalid) }

func stated(nodes []*doc.Node) []*doc.Node { return slices.DeleteFunc(slices.Clone(nodes), isInvalid) }

// items returns the valid entries of a list.
func (f field) items() []field {
	var items []field
	for _, item := range stated(f.node.Items()) {
		items = append(items, field{node: item, enclosing: f.node, syntaxes: f.syntaxes})
	}
	return items
}

func (f field) text() string { return f.node.Text() }

// or returns the field's text, or its weakest value when it is absent.
func (f field) or(weakest string) string {
	if f.absent() {
		return weakest
	}
	return f.text()
}

// texts is nil only for an absent list.
func (f field) texts() []string {
	if f.absent() {
		return nil
	}
	texts := []string{}
	for _, item := range stated(f.node.Items()) {
		texts = append(texts, item.Text())
	}
	return texts
}

func (f field) is(wanted value) bool {
	if truth, isSwitch := wanted.(toggle); isSwitch {
		return f.node.Is(doc.Bool) && f.node.True() == bool(truth)
	}
	return word(f.text()) == wanted
}

// path reads a host path. A relative one starts at the file that states it.
func (f field) path() fact.Path {
	if volume, isVolume := strings.CutPrefix(f.text(), "volume:"); isVolume {
		return fact.Volume(volume)
	}
	dir := path.Dir(f.nearest().At.Path)
	if path.IsAbs(dir) || strings.HasPrefix(f.text(), "**") {
		dir = "."
	}
	return fact.HostPath(f.text(), dir)
}

func (f field) origin() fact.Origin {
	if f.absent() {
		return fact.DefaultedAt(f.enclosing.Position())
	}
	return f.node.Origin()
}

// fixedBy is the field's origin, with the remedy of giving it a safe value.
func (f field) fixedBy(safe value) fact.Origin {
	if f.absent() {
		return f.origin().WithFix(f.placed(remedy.Add, remedy.AddUnder, f.setting(safe)))
	}
	return f.origin().WithFix(remedy.Set.With(f.setting(safe)))
}

// setting writes the field with a value, in the syntax of the file where it stands or belongs.
func (f field) setting(to value) string {
	return assignment(f.syntaxes[f.nearest().At.Path], f.keys[len(f.keys)-1], to)
}

// placed gives the first fix to a field at the top of its file, and the second, with its parent, to any other.
func (f field) placed(atTop, under *fact.Fix, setting string) *fact.Fix {
	if len(f.keys) < 2 {
		return atTop.With(setting)
	}
	return under.With(setting, strings.Join(f.keys[:len(f.keys)-1], "."))
}

// parts returns the origins of the valid parts of a grant or credential, each with the remedy of its safe value.
func (f field) parts(safe map[fact.Field]value) fact.Fields {
	parts := fact.Fields{}
	for name, wanted := range safe {
		if part := f.get(string(name)); !part.invalid() {
			parts[name] = new(part.fixedBy(wanted))
		}
	}
	return parts
}
