package conform

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// A Comparison is what the program and bulkhead each say to one question.
type Comparison[Verdict comparable] struct {
	// Question tells it from the others of its topic, on one line.
	Question     string
	Theirs, Ours Verdict
}

// Agree demands the same verdict on 99% of the questions. TOPIC.differs lists each of the
// rest, with a tab and the reason.
func Agree[Verdict comparable](t *testing.T, topic Topic, comparisons []Comparison[Verdict]) {
	t.Helper()
	reasons := readTable(t, topic.file(".differs"))
	var differing []string
	for _, each := range comparisons {
		if each.Theirs == each.Ours {
			continue
		}
		if differing = append(differing, each.Question); reasons[each.Question] == "" {
			t.Errorf("%s\n the program: %+v\n bulkhead:    %+v", each.Question, each.Theirs, each.Ours)
		}
	}
	for _, question := range without(slices.Sorted(maps.Keys(reasons)), differing) {
		t.Errorf("%s lists a difference that is gone: %s", topic.file(".differs"), question)
	}
	if len(comparisons) == 0 || len(differing)*100 > len(comparisons) {
		t.Errorf("%d of %d differ", len(differing), len(comparisons))
	}
	checkRate(t, topic, len(comparisons)-len(differing), len(comparisons))
}

// checkRate keeps the count in TOPIC.rate, for docs/formats.md.
func checkRate(t *testing.T, topic Topic, part, whole int) {
	t.Helper()
	rate := fmt.Sprintf("%d of %d\n", part, whole)
	if saved, _ := os.ReadFile(topic.file(".rate")); *update {
		write(t, topic.file(".rate"), rate)
	} else if string(saved) != rate {
		t.Errorf("%s is out of date; run `make docs`", topic.file(".rate"))
	}
}

// Account demands that bulkhead reads each name that the program declares, or that TOPIC.ignored lists
// it as having no bearing on containment. Each line there has names, a tab and the reason.
func Account(t *testing.T, topic Topic, declared []string, isRead func(name string) bool) {
	t.Helper()
	if len(declared) == 0 {
		t.Errorf("the program declares no %s", topic)
	}
	var ignored []string
	for names := range readTable(t, topic.file(".ignored")) {
		ignored = append(ignored, strings.Fields(names)...)
	}
	for _, name := range without(declared, ignored) {
		if !isRead(name) {
			t.Errorf("%s is not read, and %s does not list it", name, topic.file(".ignored"))
		}
	}
	for _, name := range without(sortedSet(ignored), declared) {
		t.Errorf("%s lists %s, which the program does not declare", topic.file(".ignored"), name)
	}
	checkRate(t, topic, len(without(declared, ignored)), len(declared))
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
