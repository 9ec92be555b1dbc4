package firewall

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func stated(program, text string) *fact.Subject { return statedWithin(&budget.Budget{}, program, text) }

func statedWithin(left *budget.Budget, program, text string) *fact.Subject {
	rules := Ruleset{Budget: left}
	var subject fact.Subject
	rules.Read(program, nil, shell.Verbatim(doc.NewSource("rules", text)))
	rules.StateInGuest(&subject)
	return &subject
}

const dropping = "table inet t { chain o { type filter hook output priority 0; policy drop\n"

func TestEachJumpToAChainCounts(t *testing.T) {
	const listed = ":OUTPUT DROP\n-A OK -j ACCEPT\n-A OK -j OK\n-A OUTPUT -d 192.0.2.1 -j OK\n"
	if !stated("iptables-restore", listed).Holds(fact.EgressDenied) {
		t.Error("one allowed host opens the filter")
	}
	if !stated("iptables-restore", listed+"-A OUTPUT -j OK\n").Lacks(fact.EgressDenied) {
		t.Error("a jump that lets everything out was passed over")
	}
}

func TestRulesThatMultiplyAreReported(t *testing.T) {
	hosts := "{" + strings.Repeat("a,", 1000) + "}"
	for name, text := range map[string]string{
		"define": "define A = " + hosts + "\n" + dropping + strings.Repeat("ip daddr $A accept\n", 1000),
		"jump":   dropping + "ip daddr " + hosts + " jump b }\nchain b {\n" + strings.Repeat("tcp dport 1 accept\n", 1000),
	} {
		var left budget.Budget
		if problem := fact.First[fact.Problem](statedWithin(&left, "nft", text)); !left.Exhausted() && (problem == nil || problem.Kind != fact.TooLarge) {
			t.Errorf("%s: got %v", name, problem)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("*filter\n:OUTPUT DROP\n-I OUTPUT ! -o lo -d a,b --dport 1:2 -j X\n-A X -p tcp -j ACCEPT\n-F X")
	f.Add("define A = { a, b }\n" + dropping + "ip daddr != $A jump b; ip daddr @s accept }\nset s { elements = { a } } }\nadd rule t o drop")
	f.Fuzz(func(t *testing.T, text string) {
		for _, program := range []string{"nft", "iptables-restore"} {
			for _, found := range stated(program, text).Facts {
				if found.Source().At.Path == "" {
					t.Errorf("%s: a %T has no position", program, found)
				}
			}
		}
	})
}
