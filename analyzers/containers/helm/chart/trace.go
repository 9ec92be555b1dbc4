package chart

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// An output is the text of one run of a template, with where each piece came from.
type output struct {
	strings.Builder
	r       *renderer
	isFinal bool
	pieces  []*piece
	// reached is the action at work, and next the piece that it is making.
	reached *site
	next    piece
}

// A piece is what one text or action wrote.
type piece struct {
	site       *site
	start, end int
	// reads are the values that an action read.
	reads []*doc.Node
	// included are the texts of several lines that it had other templates write.
	included []*output
	// toggle is the value that switched a text on.
	toggle *doc.Node
}

// A guard is an `if`.
type guard struct {
	holdsObject, holdsContainer bool
	// decidedBy is the value that its condition last read.
	decidedBy *doc.Node
}

// An alias is a scalar under the name of a variable, or of the dot.
type alias struct {
	name  string
	value any
}

// Write knows a template's own text by its address, since text/template hands it over uncopied.
func (o *output) Write(text []byte) (int, error) {
	if len(text) == 0 {
		return 0, nil
	}
	if !o.r.budget.Afford(o.r.root.Texts[0].Whole(), nodeSteps+len(text)/bytesPerStep) {
		return 0, errSpent
	}
	written := o.next
	if own := o.r.textSites[&text[0]]; own != nil {
		written = piece{site: own, toggle: o.r.toggleOf(own.guard)}
	}
	written.start = o.Len()
	if o.isFinal && !written.site.isText {
		o.WriteString(strings.ReplaceAll(string(text), noValue, ""))
	} else {
		o.Builder.Write(text)
	}
	written.end = o.Len()
	o.pieces = append(o.pieces, &written)
	return len(text), nil
}

// toggleOf returns the value to blame for the text in an `if`. One that switches on a container is not the
// cause of all that is wrong with it, and neither is a default, such as rbac.create, that switches on an object.
func (r *renderer) toggleOf(around *guard) *doc.Node {
	if around == nil || around.holdsContainer || around.holdsObject && r.isDefault[around.decidedBy] {
		return nil
	}
	return around.decidedBy
}

// takeIn credits the action at work with what an included template wrote.
func (o *output) takeIn(included *output) {
	if strings.Contains(strings.TrimSpace(included.String()), "\n") {
		o.next.included = append(o.next.included, included)
		return
	}
	for _, each := range included.pieces {
		o.r.spend(len(each.reads))
		o.next.reads = append(o.next.reads, each.reads...)
	}
}

func (r *renderer) onStep(steps int) string {
	r.spend(steps)
	return ""
}

func (r *renderer) onWeigh(value any) any {
	r.spend(callSteps + r.weigh(reflect.ValueOf(value), 0)/bytesPerStep)
	return value
}

// onNote is told of each action before it runs, with the dot or variable that each of its references starts at.
func (r *renderer) onNote(id int, bases ...any) string {
	own, out := r.sites[id], r.frame()
	out.reached, out.next = own, piece{site: own}
	for i, each := range own.references {
		if node := r.nodeAt(bases[i], each); node != nil {
			out.next.reads = append(out.next.reads, node)
		}
	}
	for _, read := range out.next.reads {
		for _, name := range own.binds {
			r.spend(len(read.Children))
			for _, each := range append(slices.Clip(read.Children), read) {
				if r.spend(len(each.Value) / bytesPerStep); isScalar(each) {
					r.aliases[alias{name, scalarOf(each)}] = each
				}
			}
		}
	}
	if own.decides != nil {
		own.decides.decidedBy = r.decisive(out.next.reads)
	}
	return ""
}

// decisive picks, of the values in a condition, one that the user gave, or else the last.
func (r *renderer) decisive(reads []*doc.Node) (chosen *doc.Node) {
	for _, read := range reads {
		if isScalar(read) && (chosen == nil || r.isDefault[chosen] || !r.isDefault[read]) {
			chosen = read
		}
	}
	return chosen
}

func isScalar(node *doc.Node) bool { return node.Present() && !node.Is(doc.Map) && !node.Is(doc.List) }

// nodeAt returns the node among the values that a reference leads to, or nil.
func (r *renderer) nodeAt(value any, to reference) (node *doc.Node) {
	for _, key := range to.keys {
		members, _ := value.(map[string]any)
		holder := r.origins[identityOf(value)]
		r.spend(1 + len(holder.Members())/bytesPerStep)
		value, node = members[key], holder.Get(key)
	}
	switch held := value.(type) {
	case map[string]any, []any:
		if known := r.origins[identityOf(value)]; known != nil {
			return known
		}
	case string, bool, float64, int64:
		if r.spend(length(reflect.ValueOf(held))); len(to.keys) == 0 {
			return r.aliases[alias{to.base, value}]
		}
	}
	return node
}

// identityOf returns the address of a mapping or of a list with items.
func identityOf(data any) unsafe.Pointer {
	if value := reflect.ValueOf(data); value.Kind() == reflect.Map || value.Kind() == reflect.Slice && value.Len() > 0 {
		return value.UnsafePointer()
	}
	return nil
}
