// Package syntax is the one tree that Python, JavaScript, TypeScript and Go are read into.
// It keeps what decides a value, and drops types, await, casts and parentheses.
package syntax

// A Node is an expression or a statement.
type Node interface{ Place() Span }

// A Span is a stretch of the source, in bytes.
type Span struct{ Start, End int }

// Place makes a Node of whatever embeds a Span.
func (s Span) Place() Span { return s }

// Rebase moves a span that starts before an offset on by that much, so that several files can share one range of offsets.
func (s *Span) Rebase(offset int) {
	if s.Start < offset {
		s.Start, s.End = s.Start+offset, s.End+offset
	}
}

// An Error says where parsing stopped. Its reason quotes nothing of the source.
type Error struct {
	Offset int
	Reason string
	// IsLimit marks a source that is nested too deeply, or that the allowance did not cover.
	IsLimit bool
}

func (e *Error) Error() string { return e.Reason }

// A Parser reads a whole file. It asks afford for a step a token, and stops when that is refused.
// With an error it returns the statements before it.
type Parser func(source string, afford func(steps int) bool) ([]Node, *Error)

type (
	// A String is a literal with its quotes. Its parts are *Text, and the expressions that are pasted in.
	String struct {
		Span
		Parts []Node
	}
	// Text is a run of a literal: bytes as they stand in the source, or what one escape stands for.
	Text struct {
		Span
		Value string
	}
	// A Number is spelt as in the source.
	Number struct {
		Span
		Value string
	}
	// A Bool is true or false.
	Bool struct {
		Span
		Value bool
	}
	// Null is None, null, undefined or nil.
	Null struct{ Span }
	// A Name is a variable. JavaScript's this is one.
	Name struct {
		Span
		ID string
	}
	// A Member is a.b or a?.b.
	Member struct {
		Span
		Of   Node
		Name string
	}
	// An Index is a[b].
	Index struct {
		Span
		Of, Key Node
	}
	// A Slice is a[from:to], where either may be nil.
	Slice struct {
		Span
		Of, From, To Node
	}
	// A Call has a Key on each keyword argument. A `new` expression is one, and so is a
	// tagged template, whose one argument is the *String.
	Call struct {
		Span
		Callee    Node
		Arguments []Entry
		IsTagged  bool
	}
	// A List is also a tuple, a set, Go's slice literal and several values of a return or an assignment.
	List struct {
		Span
		Items []Entry
	}
	// An Object is also a dict, and Go's map or struct literal, whose Type is a *Name or a *Member if it has one.
	Object struct {
		Span
		Type    Node
		Entries []Entry
	}
	// A Comprehension makes a list, or an object if its item has a Key. Each clause is a *Loop or an *If, without a body.
	Comprehension struct {
		Span
		Item    Entry
		Clauses []Node
	}
	// A Binary is two operands and what joins them.
	Binary struct {
		Span
		Operator    Operator
		Left, Right Node
	}
	// Not is a negation. `a != b` and `a not in b` are negations of a Binary.
	Not struct {
		Span
		Of Node
	}
	// A Conditional is an expression that picks one of two.
	Conditional struct {
		Span
		Test, Then, Else Node
	}
	// A Function is a value. A declaration is an Assign of it, and a body that is one expression is a Return.
	Function struct {
		Span
		// Parameters leave out Go's receiver, and keep Python's self.
		Parameters []Parameter
		Body       []Node
		Decorators []Node
		// Receiver is the variable of a Go method, if it is named.
		Receiver string
	}
	// A Class holds an Assign for each method and field. In Go each method is `Assign{Member{Name{Type}, name}, Function}`
	// and each struct type an empty class. TypeScript's parameter properties become assignments to this in the constructor,
	// and its enums are objects.
	Class struct {
		Span
		Bases      []Node
		Body       []Node
		Decorators []Node
	}
	// An Import is the value of a module, so `from a.b import c` is `Assign{c, Member{Import{a.b}, c}}`, and `import a.b`
	// is `Assign{a, Import{a}}`. A default import is the module itself, as are require("m") and import("m").
	// A Go import is named by its last element that is no version. `from a import *` is an Import alone.
	Import struct {
		Span
		Module string
	}
	// Other is an expression whose value is not followed, such as arithmetic, a regular expression or JSX.
	// It keeps its operands, for the calls among them.
	Other struct {
		Span
		Within []Node
	}
)

// An Entry is an argument, an item or a member. A key that is a bare word is a *String.
type Entry struct {
	Key, Value Node
	// IsSpread marks *a, **a, ...a and a...
	IsSpread bool
}

// A Parameter has a Target that is a *Name or a pattern. Type is the declared type if that is a plain or qualified name,
// without pointer, generics or optional marks.
type Parameter struct {
	Target, Default, Type Node
	// IsRest marks *a and ...a, and IsKeywords **a.
	IsRest, IsKeywords bool
}

// An Operator is one whose result is followed. The others make an Other.
type Operator uint8

// The operators.
const (
	Add      Operator = iota + 1
	Divide            // joins paths in Python
	Modulo            // formats in Python
	Union             // |, which merges dicts in Python
	And               // and, &&
	Or                // or, ||
	Coalesce          // ??
	Equal             // ==, ===, is
	In
)

type (
	// An Assign is also an expression. Its Target is a *Name, *Member or *Index, or a pattern: a *List or *Object of
	// targets, in which a default is an *Assign. `a += b` has the Value `Binary{Add, a, b}`, and a declaration without a
	// value has Null, in Go the zero value where the type is plain. `with a as b: body` is an Assign, then the body.
	Assign struct {
		Span
		Target, Value Node
		// Declares marks const, let, var and :=, and declarations of functions, classes and imports. In Python it marks all but global and nonlocal names.
		Declares bool
	}
	// A Delete removes a *Member or an *Index.
	Delete struct {
		Span
		Target Node
	}
	// An If also stands for the arms of a switch or match, as a chain of tests for Equal. A break that ends an arm, or a branch in it, is dropped.
	If struct {
		Span
		Test       Node
		Then, Else []Node
	}
	// A Loop goes Over a collection, or else runs while Test holds, which may be nil. Item gets what Python's for and
	// JavaScript's for-of give. Key gets the keys of for-in; Go's range sets both. A step statement ends the Body.
	Loop struct {
		Span
		Key, Item, Over, Test Node
		Body                  []Node
	}
	// A Try has Python's else in its Body.
	Try struct {
		Span
		Body     []Node
		Handlers []Handler
		Finally  []Node
	}
	// A Return may have no Value.
	Return struct {
		Span
		Value Node
	}
	// A Throw is raise or throw. Its Value may be nil.
	Throw struct {
		Span
		Value Node
	}
	// A Jump is break, or else continue.
	Jump struct {
		Span
		IsBreak bool
	}
)

// A Handler catches errors of a Type, or all if that is nil. Name may be nil.
type Handler struct {
	Span
	Type, Name Node
	Body       []Node
}
