package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A route leads from a document's root to a value. An item's step is "[N]".
type route []string

func (r route) field(name string) route { return append(slices.Clip(r), name) }

func (r route) item(index int) route { return r.field("[" + strconv.Itoa(index) + "]") }

func (r route) String() string { return strings.ReplaceAll(strings.Join(r, "."), ".[", "[") }

// title names the value at the start of a sentence.
func (r route) title() string {
	if len(r) == 0 {
		return "The document"
	}
	return quote(r.String())
}

// maxQuoted is the most that a message repeats of what a user wrote.
const maxQuoted = 80

func quote(text string) string { return "`" + secret.Redact(secret.Shortened(text, maxQuoted)) + "`" }

func series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// nearest returns the known word that a written one is a slip for, or the only one that it begins.
func nearest(written string, known []string) (string, bool) {
	if meant, ok := doc.NearMiss(written, known); ok {
		return meant, true
	}
	begun := slices.DeleteFunc(slices.Clone(known), func(word string) bool {
		return min(len(word), len(written)) < 3 || !strings.HasPrefix(word, written) && !strings.HasPrefix(written, word)
	})
	if len(begun) == 1 && begun[0] != written {
		return begun[0], true
	}
	return "", false
}

// shown says what a node holds. What follows "=" is left out, since NAME=VALUE may hold a secret.
func shown(node *doc.Node) string {
	switch {
	case node.Is(doc.Map), node.Is(doc.List):
		return "a " + string(node.Kind)
	case node.Text() == "":
		return "empty"
	}
	if name, _, assigns := strings.Cut(node.Value, "="); assigns {
		return quote(name + "=…")
	}
	return quote(node.Value)
}

func mismatch(want cue.Value, node *doc.Node, at route) Violation {
	expected := describe(want)
	violation := Violation{
		At:     node.Position(),
		Reason: fmt.Sprintf("%s is %s; it must be %s.", at.title(), shown(node), expected),
		Fix:    "Correct the value.",
	}
	if meant, ok := nearest(node.Text(), fixedWords(want)); ok {
		violation.Reason = fmt.Sprintf("%s cannot be %s; did you mean %s?", at.title(), shown(node), quote(meant))
		violation.Fix = fmt.Sprintf("Write %s.", expected)
	} else if want.IncompleteKind() == cue.ListKind {
		violation.Fix = "Write the entries between `[` and `]`, or `[]` for none."
	}
	return violation
}

func unknownField(member *doc.Node, meant string, known []string, in route) Violation {
	violation := Violation{At: member.Position(), Stray: member}
	if meant != "" {
		violation.Reason = fmt.Sprintf("%s has an unknown field %s; did you mean %s?", in.title(), quote(member.Key), quote(meant))
		violation.Fix = fmt.Sprintf("Rename it to %s.", quote(meant))
	} else {
		names := make([]string, len(known))
		for i, name := range known {
			names[i] = quote(name)
		}
		violation.Reason = fmt.Sprintf("%s has an unknown field %s.", in.title(), quote(member.Key))
		violation.Fix = fmt.Sprintf("Remove or move it. The fields here are %s.", series(names, "and"))
	}
	return violation
}

func missingField(parent *doc.Node, at route, want cue.Value) Violation {
	name := quote(at[len(at)-1])
	violation := Violation{
		At: parent.Position(), Absent: true,
		Reason: fmt.Sprintf("%s lacks the required field %s.", at[:len(at)-1].title(), name),
		Fix:    fmt.Sprintf("Add %s.", name),
	}
	if want.Exists() {
		violation.Fix = fmt.Sprintf("Add %s with %s.", name, describe(want))
	}
	return violation
}
