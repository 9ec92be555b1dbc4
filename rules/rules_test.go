package rules

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestHostSetAgreesWithItsPatterns(t *testing.T) {
	for pattern := range strings.FieldsSeq("* example.com *.example.com **.example.com **.com 192.0.2.0/24") {
		for host := range strings.FieldsSeq("com example.com a.example.com a.b.example.com badexample.com 192.0.2.1") {
			want := fact.HostPattern(pattern).Matches(host)
			if got := (hostSet{fact.HostPattern(pattern): true}).matches(fact.HostPattern(host)); got != want {
				t.Errorf("%s and %s: got %v", pattern, host, got)
			}
		}
	}
}

func TestTheFirstProtectedBranchThatIsGrantedIsNamed(t *testing.T) {
	pass := &Pass{Subject: &fact.Subject{}}
	pass.Add(&fact.Checklist{Name: fact.ProtectedBranches, Items: []string{"main", "release/*", "stable"}})
	for granted, want := range map[string]string{"agent/** topic": "", "stable main": "main", "stable release/1": "release/*", "s*": "stable"} {
		if got, _ := pass.protectedBranches().firstIn(strings.Fields(granted)); got != want {
			t.Errorf("%s: got %q, want %q", granted, got, want)
		}
	}
}

func TestSentenceKeepsAnAccentWhole(t *testing.T) {
	if got := sentence("étape hook"); got != "Étape hook" {
		t.Errorf("got %q", got)
	}
}
