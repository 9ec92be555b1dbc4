package framework

import (
	"regexp"
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/rules"
)

func TestEveryRuleIsMappedOrListedAsHavingNoFit(t *testing.T) {
	rows := map[string]int{}
	for _, each := range mappings {
		rows[string(each.rule)]++
		if rules.Find(each.rule) == nil {
			t.Errorf("%s is no rule", each.rule)
		}
	}
	for _, id := range rules.IDs() {
		if rows[id] != 1 {
			t.Errorf("%s has %d rows in mappings.go; give it one, with nil if nothing fits", id, rows[id])
		}
	}
}

func TestARuleHasAtMostTwoEntriesOfEachFrameworkInOrder(t *testing.T) {
	for _, each := range mappings {
		var want Entries
		for _, framework := range All() {
			fitting := slices.Compact(each.entries.In(framework))
			want = append(want, fitting[:min(len(fitting), 2)]...)
		}
		if got := Of(each.rule); !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", each.rule, got.IDs(), want.IDs())
		}
	}
}

func TestAnIDHasItsFrameworksFormAndOneEntry(t *testing.T) {
	forms := map[*Framework]string{CWE: `CWE-[1-9]\d*`, OWASP: `ASI(0[1-9]|10)`, ATLAS: `AML\.T\d{4}(\.\d{3})?`, NIST: `[A-Z]{2}-[1-9]\d?(\([1-9]\d?\))?`}
	byID := map[string]*Entry{}
	for _, each := range mappings {
		for _, entry := range each.entries {
			if byID[entry.ID] == entry {
				continue
			}
			if byID[entry.ID] != nil || entry.Title == "" || !regexp.MustCompile("^"+forms[entry.Framework]+"$").MatchString(entry.ID) {
				t.Errorf("%+v is malformed or repeated", entry)
			}
			byID[entry.ID] = entry
		}
	}
}
