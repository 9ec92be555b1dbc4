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
	input := shell.Verbatim(doc.NewSource("rules", text))
	rules := New(left)
	rules.Include = func(file shell.Word) (shell.Word, bool) { return input, file.Text == "rules" }
	var subject fact.Subject
	rules.Read(shell.Word{Text: program}, nil, input)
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

func TestRulesThatAreCutShortCloseNothing(t *testing.T) {
	hosts := "{" + strings.Repeat("a,", 1000) + "}"
	for name, text := range map[string]string{
		"define":  "define A = " + hosts + "\n" + dropping + strings.Repeat("ip daddr $A accept\n", 1000),
		"jump":    dropping + "ip daddr " + hosts + " jump b }\nchain b {\n" + strings.Repeat("tcp dport 1 accept\n", 1000),
		"words":   dropping + strings.Repeat("counter\n", budget.Steps/stepsPerWord) + "accept",
		"inserts": dropping + "}}\n" + strings.Repeat("insert rule t a drop\n", 10_000),
		"include": dropping + "include rules\n",
	} {
		var left budget.Budget
		if subject := statedWithin(&left, "nft", text); !left.Exhausted() || subject.Holds(fact.EgressDenied) || subject.Holds(fact.PinnedDNS) {
			t.Errorf("%s: %d steps left the filter its credit", name, left.Spent())
		}
	}
}

func TestLateInsertedRuleComesFirst(t *testing.T) {
	text := strings.Repeat("-A OUTPUT -j DROP\n", 2000) + "-I OUTPUT -j ACCEPT\n"
	if stated("iptables-restore", text).Holds(fact.EgressDenied) {
		t.Error("a rule that lets everything out was put last")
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
