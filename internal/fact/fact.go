// Package fact is the one model between what bulkhead reads and what it
// judges. A fact is a meaning, not a key: analyzers turn every format into
// these types, and rules and comparisons see nothing else.
package fact

// A Fact is a pointer to one of this package's types that embed Origin.
type Fact interface {
	Source() *Origin
}

// A Single fact has one value a subject. Of those that share a slot, linking
// keeps the one that takes effect.
type Single interface {
	Fact
	Slot() string
}

// State says how a value came about.
type State string

// The zero State is Stated. What a format cannot express has no fact at all.
const (
	Stated     State = ""
	Implied    State = "implied"    // follows from something else that was chosen
	Defaulted  State = "defaulted"  // nobody chose it: a default or a vendor's recommended mode
	Unresolved State = "unresolved" // depends on something unknown, and is never taken as safe
)

// Scope is the configuration layer that supplied a fact.
type Scope string

// Scopes, weakest first. Formats without layers leave the scope empty.
const (
	ScopeUser    Scope = "user"
	ScopeProject Scope = "project"
	ScopeLocal   Scope = "local"
	ScopeFlag    Scope = "flag"
	ScopeManaged Scope = "managed"
)

// FromRepository reports whether whoever wrote the checkout controls the layer.
func (s Scope) FromRepository() bool { return s == ScopeProject || s == ScopeLocal }

// Origin is what every fact knows about itself.
type Origin struct {
	// At is the line that applies the setting; for an absence, the nearest enclosing key.
	At    Position `json:"at"`
	State State    `json:"state,omitempty"`
	Scope Scope    `json:"scope,omitempty"`
	// Condition completes "only when ...". A conditional protection earns no credit.
	Condition string `json:"condition,omitempty"`
	// Inert is a clause saying why the setting has no effect today, with the
	// vendor's version where one applies. It lowers a weakness and voids a protection.
	Inert string `json:"inert,omitempty"`
	// Releases is set where only some releases of an agent behave so.
	Releases *Releases `json:"releases,omitempty"`
	// Fix is nil where the format knows no remedy. Rules then give a general one.
	Fix *Fix      `json:"fix,omitempty"`
	Via []Related `json:"via,omitempty"`
	// Excerpt is the redacted source line. It is filled in when analysis ends.
	Excerpt string `json:"excerpt,omitempty"`
	// FileHash is the same in copies of a file, within one run. It is filled in with the excerpt.
	FileHash uint64 `json:"-"`
}

// Source makes every type that embeds Origin a Fact.
func (o *Origin) Source() *Origin { return o }

// Certain reports whether the fact is known to be in force, so that it may count as a protection.
func (o *Origin) Certain() bool {
	return o.State != Unresolved && o.Condition == "" && o.Inert == ""
}

// StatedAt is the origin of a value written at a position.
func StatedAt(at Position) Origin { return Origin{At: at} }

// DefaultedAt is the origin of a value that is absent under the key at a position.
func DefaultedAt(at Position) Origin { return Origin{At: at, State: Defaulted} }

// WithFix returns the origin with a remedy in the file's own syntax.
func (o Origin) WithFix(fix *Fix) Origin {
	o.Fix = fix
	return o
}
