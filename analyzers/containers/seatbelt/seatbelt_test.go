package seatbelt

import (
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func FuzzRead(f *testing.F) {
	f.Add(`(define (f x) (f (string-append x x))) (allow file-write* (subpath (f "a")))`)
	f.Add(`(let ((a (lambda (b) (regex b))) ()) (when a (deny file* (require-not (a "^/Users/a/.{9}")) $X)) (import)) (allow network* (remote))`)
	f.Fuzz(func(t *testing.T, text string) {
		ctx := analyzers.NewContext(&analyzers.Target{Tree: fstest.MapFS{}}, analyzers.NewRegistry(nil, nil, nil))
		Read(ctx, doc.NewSource("a.sb", text), nil, fact.Guest)
		found, _ := analyzers.Finish(ctx)
		for guard := range fact.Of[fact.Safeguard](found.Subjects[0]) {
			if guard.On {
				t.Errorf("the profile earns credit for %s", guard.Name)
			}
		}
	})
}
