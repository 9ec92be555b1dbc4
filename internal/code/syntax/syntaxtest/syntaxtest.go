// Package syntaxtest holds what the tests of the parsers share.
package syntaxtest

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// Unlimited affords everything.
func Unlimited(int) bool { return true }

// Trees checks that each source gives the tree that is spelt beside it, with line ends of either kind.
func Trees(t *testing.T, parse syntax.Parser, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		for _, source := range []string{c[0], "\ufeff" + strings.ReplaceAll(c[0], "\n", "\r\n") + "\r\n"} {
			nodes, err := parse(source, Unlimited)
			got := strings.Trim(spell(reflect.ValueOf(nodes)), "[]")
			if err != nil {
				got += "!" + err.Reason
			}
			if got != c[1] {
				t.Errorf("%q\n got %s\nwant %s", source, got, c[1])
			}
			Sound(t, parse, source)
		}
	}
}

// spell writes a node as its type and those fields that are set.
func spell(v reflect.Value) string {
	switch n := v.Interface().(type) {
	case *syntax.Name:
		return n.ID
	case *syntax.Number:
		return n.Value
	case *syntax.Bool:
		return strconv.FormatBool(n.Value)
	case *syntax.Member:
		return spell(reflect.ValueOf(n.Of)) + "." + n.Name
	case *syntax.String:
		text := ""
		for _, part := range n.Parts {
			if run, isText := part.(*syntax.Text); isText {
				text += strings.Trim(strconv.Quote(run.Value+"."), `"`)
				text = text[:len(text)-1]
			} else {
				text += "‹" + spell(reflect.ValueOf(part)) + "›"
			}
		}
		return "'" + text + "'"
	case syntax.Operator:
		return strings.Fields("? + / % | && || ?? == in")[n]
	}
	var parts []string
	switch v.Kind() {
	case reflect.Interface:
		return spell(v.Elem())
	case reflect.Pointer:
		return v.Elem().Type().Name() + "(" + spell(v.Elem()) + ")"
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, spell(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case field.Anonymous || value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0:
			case value.Kind() == reflect.Bool:
				parts = append(parts, field.Name)
			default:
				parts = append(parts, spell(value))
			}
		}
		return strings.Join(parts, " ")
	}
	return fmt.Sprint(v)
}

// Sound checks what holds for any source: each span lies in it, no call is met twice, and what the evaluator needs is there.
func Sound(t *testing.T, parse syntax.Parser, source string) {
	t.Helper()
	nodes, err := parse(source, Unlimited)
	if err != nil && (err.Offset < 0 || err.Offset > len(source)) {
		t.Fatalf("%q: an error at %d", source, err.Offset)
	}
	calls := map[*syntax.Call]bool{}
	syntax.Walk(nodes, func(node syntax.Node) bool {
		if at := node.Place(); at.Start < 0 || at.Start > at.End || at.End > len(source) {
			t.Fatalf("%q: %T at %v", source, node, at)
		}
		if call, isCall := node.(*syntax.Call); isCall {
			if calls[call] {
				t.Fatalf("%q: the call at %v is met twice", source, call.Span)
			}
			calls[call] = true
		}
		if slices.Contains(required(node), nil) {
			t.Fatalf("%q: %T at %v lacks a part", source, node, node.Place())
		}
		return true
	})
}

func required(node syntax.Node) (parts []syntax.Node) {
	var entries []syntax.Entry
	switch n := node.(type) {
	case *syntax.String:
		return n.Parts
	case *syntax.Other:
		return n.Within
	case *syntax.Member:
		return []syntax.Node{n.Of}
	case *syntax.Slice:
		return []syntax.Node{n.Of}
	case *syntax.Not:
		return []syntax.Node{n.Of}
	case *syntax.Index:
		return []syntax.Node{n.Of, n.Key}
	case *syntax.Binary:
		return []syntax.Node{n.Left, n.Right}
	case *syntax.Assign:
		return []syntax.Node{n.Target, n.Value}
	case *syntax.If:
		return slices.Concat([]syntax.Node{n.Test}, n.Then, n.Else)
	case *syntax.Function:
		return n.Body
	case *syntax.Loop:
		return n.Body
	case *syntax.Call:
		parts, entries = []syntax.Node{n.Callee}, n.Arguments
	case *syntax.List:
		entries = n.Items
	case *syntax.Object:
		entries = n.Entries
	}
	for _, entry := range entries {
		parts = append(parts, entry.Value)
	}
	return parts
}

// Floods checks that each source is refused as too deep. Each is a start, a piece to repeat, and an end.
func Floods(t *testing.T, parse syntax.Parser, floods [][3]string) {
	t.Helper()
	for _, flood := range floods {
		source := flood[0] + strings.Repeat(flood[1], 5*syntax.Deepest) + flood[2]
		if _, err := parse(source, Unlimited); err == nil || !err.IsLimit {
			t.Errorf("%q: got %v, want a limit", flood, err)
		}
	}
}

// Allowance checks that a parser stops at the first refusal, with the statements before it.
func Allowance(t *testing.T, parse syntax.Parser, start, statement string) {
	t.Helper()
	const statements = 10_000
	left, refusals := statements, 0
	nodes, err := parse(start+strings.Repeat(statement, statements), func(steps int) bool {
		if left -= steps; left < 0 {
			refusals++
		}
		return left >= 0
	})
	if err == nil || !err.IsLimit || refusals != 1 || len(nodes) == 0 || len(nodes) >= statements {
		t.Errorf("got %d statements and %v after %d refusals", len(nodes), err, refusals)
	}
}
