package policy_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

func analyze(files map[string]string) fact.Set {
	tree := fstest.MapFS{}
	target := &analyzers.Target{Tree: tree, Place: analyzers.Repository}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		tree[name] = &fstest.MapFile{Data: []byte(files[name])}
		target.Files = append(target.Files, analyzers.Entry{Name: name})
	}
	return engine.Analyze(target)
}

func named(t *testing.T, set fact.Set, name string) *fact.Subject {
	t.Helper()
	for _, subject := range set.Subjects {
		if subject.Kind == fact.KindPolicy && subject.Name == name {
			return subject
		}
	}
	t.Fatalf("no policy %s", name)
	return nil
}

func TestEverySyntaxGivesTheSameFactsWithAFixInItsOwn(t *testing.T) {
	for name, test := range map[string]struct{ text, fix string }{
		"a.yaml": {"bulkhead: v1\nname: a\negress: {dns: guest, grants: [{host: Example.COM., ports: ['8443'], methods: [get], expires: 1h30m}]}", "Set `dns: managed`."},
		"a.json": {`{"bulkhead": "v1", "name": "a", "egress": {"dns": "guest", "grants": [{"host": "example.com", "ports": [8443], "methods": ["GET"], "expires": "90m"}]}}`, "Set `\"dns\": \"managed\"`."},
		"a.TOML": {"bulkhead = 'v1'\nname = 'a'\n[egress]\ndns = 'guest'\n[[egress.grants]]\nhost = 'example.com'\nports = [8_443]\nmethods = ['GET']\nexpires = '1.5h'", "Set `dns = \"managed\"`."},
		"a.cue":  {"bulkhead: \"v1\"\nname: \"a\"\negress: dns: \"guest\"\negress: grants: [{host: \"example.com\", ports: [8000 + 443], methods: [\"GET\"], expires: \"5400s\"}]", "Set `dns: \"managed\"`."},
	} {
		t.Run(name, func(t *testing.T) {
			policy := named(t, analyze(map[string]string{name: test.text}), "a")
			grant := fact.First[fact.Destination](policy)
			if got := fmt.Sprint(grant.Host, grant.Ports, grant.Methods, grant.Lifetime.Duration); got != fmt.Sprint("example.com", []fact.PortRange{fact.Port(8443)}, []string{"GET"}, 90*time.Minute) {
				t.Errorf("got %s", got)
			}
			if guard := policy.Guard(fact.PinnedDNS); guard.On || wording.Fix(guard.Fix) != test.fix {
				t.Errorf("got %+v", guard)
			}
		})
	}
}

func TestInheritedFieldsKeepTheirPlace(t *testing.T) {
	team := named(t, analyze(map[string]string{
		"base/org.bulkhead.yaml": "bulkhead: v1\nname: org\nkind: baseline\nsandbox:\n  mounts: [{source: ./cache}]\n  user: 7\n  workspace: shared",
		"team/bulkhead.yaml":     "bulkhead: v1\nname: team\nwithin: org\nsandbox: {workspace: per-run}",
	}), "team")
	if user := fact.First[fact.User](team); user.Name != "7" || user.At.String() != "base/org.bulkhead.yaml:6" {
		t.Errorf("got %+v", user)
	}
	if mount := fact.First[fact.Mount](team); mount.From != "$CHECKOUT/base/cache" || mount.Access != fact.Write {
		t.Errorf("got %+v", mount)
	}
	if root := team.Guard(fact.ReadOnlyRoot); root.State != fact.Defaulted || root.At.String() != "team/bulkhead.yaml:4" {
		t.Errorf("got %+v", root)
	}
	if !team.Holds(fact.FreshWorkspace) || fact.First[fact.PolicyHeader](team).Baseline {
		t.Error("a stated field or the kind was taken from the baseline")
	}
}

func TestBudgetsAreInSecondsAndBytes(t *testing.T) {
	for written, want := range map[string]int64{
		"wallClock: 1d2h": 93600, "networkBytes: 200MB": 200e6, "networkBytes: 1.5 KiB": 1536, "networkBytes: 12": 12,
		"tokens: '2_000'": 2000, "networkBytes: 999999999999999TB": 1<<63 - 1,
	} {
		var got int64
		for budget := range fact.Of[fact.Budget](named(t, analyze(map[string]string{"bulkhead.yaml": "bulkhead: v1\nname: a\ncontrol: {budgets: {" + written + "}}"}), "a")) {
			got += budget.Limit
		}
		if got != want {
			t.Errorf("%s: got %d, want %d", written, got, want)
		}
	}
}

func BenchmarkFiveThousandPolicies(b *testing.B) {
	sound, err := os.ReadFile("../../schema/testdata/sound.yaml")
	if err != nil {
		b.Fatal(err)
	}
	files := map[string]string{}
	for i := range 5000 {
		files[fmt.Sprintf("p%d.bulkhead.yaml", i)] = strings.NewReplacer("billing", fmt.Sprint("b", i), "packages.", fmt.Sprint("p", i, ".")).Replace(string(sound))
	}
	for b.Loop() {
		engine.Judge(analyze(files), engine.Options{})
	}
}
