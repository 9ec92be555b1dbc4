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

func TestSentenceKeepsAnAccentWhole(t *testing.T) {
	if got := sentence("étape hook"); got != "Étape hook" {
		t.Errorf("got %q", got)
	}
}
