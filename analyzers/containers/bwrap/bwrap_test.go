package bwrap

import (
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

func TestEveryOptionOfBubblewrapIsKnown(t *testing.T) {
	listed := testtool.HelpFlags(t, "bwrap")
	for spelling, values := range listed {
		if _, arity, isKnown := flags.Lookup(spelling); !isKnown || int(arity) != values {
			t.Errorf("%s takes %d values; known: %t, with %d", spelling, values, isKnown, arity)
		}
	}
	t.Logf("%d options", len(listed))
}

func FuzzRead(f *testing.F) {
	f.Add("--tmpfs-try --setenv-try --uid-try")
	f.Add("--ro-bind-try / / --overlay-src a --uid 0 --setenv A b --unshare-all --share-net $X --cap-add ALL --remount-ro /")
	f.Fuzz(func(t *testing.T, text string) {
		words, _ := shell.Fields(doc.NewSource("a", "bwrap "+text))
		// The command in the sandbox is the interpreter's.
		_, inner := grammar.Parse(words[1:])
		ctx := analyzers.NewContext(&analyzers.Target{}, nil)
		read(ctx, nil, analyzers.Invocation{Words: words[:len(words)-len(inner)]})
		found, _ := analyzers.Finish(ctx)
		for _, subject := range found.Subjects {
			if subject.Kind == fact.KindContainer && !subject.Holds(fact.Isolated) {
				t.Error("the sandbox is not stated to be one")
			}
		}
	})
}
