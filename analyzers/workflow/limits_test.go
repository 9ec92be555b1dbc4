package workflow

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func TestActionsThatMultiplyEndInAFinding(t *testing.T) {
	tree := fstest.MapFS{}
	for level := range 10 {
		next := "  - uses: ./" + strings.Repeat("a", level+2) + "\n    with: {x: '${{ inputs.x }}${{ inputs.x }}${{ inputs.x }}'}\n"
		tree[strings.Repeat("a", level+1)+"/action.yml"] = &fstest.MapFile{Data: []byte("runs:\n  steps:\n" + strings.Repeat(next, 10))}
	}
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, analyzers.NewRegistry(nil, nil, nil))
	workflow := analyzers.NewFile(".github/workflows/a.yml", []byte("on: push\njobs: {a: {steps: [{uses: ./a, with: {x: text}}]}}"))
	Format(nil).AnalyzeGroup(ctx, []*analyzers.File{workflow})
	found, _ := analyzers.Finish(ctx)
	for _, subject := range found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			if problem.Kind == fact.TooLarge {
				return
			}
		}
	}
	t.Error("nothing says that the rest was not read")
}

func TestLongListOfTypesHidesNone(t *testing.T) {
	document, _ := doc.Parse(doc.NewSource("a", "on: {issues: {types: ["+strings.Repeat("labeled, ", maxActivities)+"opened]}}"), doc.YAML)
	if _, strangers := (barrier{}).admits(eventsOf(document.Root())[0]); !strangers {
		t.Error("the last type was passed over")
	}
}

func TestManyReferencesHideNone(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "${{ vars.v%d }}", i)
	}
	if !resolved(text.String()+"${{ github.event.issue.body }}", nil).refersTo(isOutsideText) {
		t.Error("the last reference was passed over")
	}
}

func TestUnclosedRuleHidesNoExcessOfWords(t *testing.T) {
	arguments, _ := shell.Fields(doc.NewSource("a", "Bash( "+strings.Repeat("a ", shell.MaxWords)+"--unread"))
	if got := len(withWholeRules(arguments)); got < shell.MaxWords {
		t.Errorf("a line that was cut short passes for one of %d words", got)
	}
}
