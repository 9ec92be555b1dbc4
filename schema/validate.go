package schema

import (
	"fmt"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Invalid is the kind that Validate gives to a value that it has reported.
const Invalid doc.Kind = "invalid value"

// A Violation is one way in which a document fails a schema or a constraint.
type Violation struct {
	// At is in the user's own file.
	At fact.Position
	// Reason is a sentence, and so is Fix where there is one.
	Reason, Fix string
	// Absent marks a field that is required and not there.
	Absent bool
	// Stray is the member that an unknown field holds.
	Stray *doc.Node
	// Cause is the line of the user's CUE that is violated.
	Cause fact.Position
}

func (v Violation) Error() string { return v.At.String() + ": " + v.Reason }

// Validate returns every way in which a document fails the definition, and the
// document as it should be read: quoted numbers and booleans and the letter
// case of fixed words are put right, unknown fields are dropped, and each value
// that is wrong, misspelt or missing has the kind Invalid. The given tree is
// not changed. It is safe for concurrent use, and panics on a definition that
// is not embedded.
func (d Definition) Validate(root *doc.Node) (*doc.Node, []Violation) {
	if root == nil {
		root = &doc.Node{Kind: doc.Map}
	}
	stored, _ := idle.LoadOrStore(d, &sync.Pool{})
	pool := stored.(*sync.Pool)
	held, _ := pool.Get().(*compiled)
	if held == nil {
		value, err := d.compile()
		if err != nil {
			panic(fmt.Sprintf("embedded schema: %v", err))
		}
		held = &compiled{memo: newMemo(value)}
	}
	check := checker{root: held.memo}
	root = check.value(held.value, root, nil)
	if held.uses++; held.uses < maxUses {
		pool.Put(held)
	}
	return root, check.violations
}

// idle holds a pool of compiled values for each Definition, because a CUE context serves one goroutine at a time.
var idle sync.Map

// maxUses retires a context, which keeps something of every document it has seen.
const maxUses = 500

type compiled struct {
	*memo
	uses int
}
