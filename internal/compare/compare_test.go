package compare

import (
	"flag"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// TestMain seeds the property tests, so that a run can be repeated. -rapid.seed picks another.
func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500") // rapid defines both
	os.Exit(m.Run())
}

func policyOf(facts ...fact.Fact) *fact.Subject {
	policy := &fact.Subject{Kind: fact.KindPolicy, Label: "policy"}
	policy.Add(&fact.Safeguard{Name: fact.EgressDenied, On: true})
	policy.Add(facts...)
	return policy
}

// agree checks the two promises of a comparison against brute force: every
// witness is real, and nothing in the universe exceeds without one.
func agree[P any](t *rapid.T, a, b *fact.Subject, universe []P, allows func(*fact.Subject, P) bool, read func(witness string) P) {
	excesses := against(a, b).excesses
	for _, found := range excesses {
		if point := read(found.Witness); !allows(a, point) || allows(b, point) {
			t.Fatalf("%s is no witness", found.Witness)
		}
	}
	for _, point := range universe {
		if len(excesses) == 0 && allows(a, point) && !allows(b, point) {
			t.Fatalf("said within, but only A allows %v", point)
		}
	}
}

func quotedIn(witness string) string { return strings.Split(witness, "`")[1] }

// maybe draws a list, or nil, which means everything.
func maybe[T any](values ...T) *rapid.Generator[[]T] {
	return rapid.OneOf(rapid.Just[[]T](nil), rapid.SliceOfN(rapid.SampledFrom(values), 1, 2))
}

func product(parts []string, depth int, separator string) []string {
	all := slices.Clone(parts)
	for level := parts; depth > 1; depth-- {
		var next []string
		for _, head := range level {
			for _, tail := range parts {
				next = append(next, head+separator+tail)
			}
		}
		all, level = append(all, next...), next
	}
	return all
}

type request struct {
	host         string
	port         int
	method, path string
}

func takesIn(destination *fact.Destination, r request) bool {
	isHost := destination.Host.Matches(r.host)
	if prefix, err := netip.ParsePrefix(string(destination.Host)); err == nil {
		address, _ := netip.ParseAddr(r.host)
		isHost = prefix.Contains(address)
	}
	isPort := slices.ContainsFunc(destination.Ports, func(ports fact.PortRange) bool { return ports.From <= r.port && r.port <= ports.To })
	isPath := slices.ContainsFunc(destination.Paths, func(glob string) bool { return globMatches(segmentsOf(glob), segmentsOf(r.path)) })
	return isHost && isPort && slices.Contains(destination.Methods, r.method) && (destination.Paths == nil || isPath)
}

func segmentsOf(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// globMatches is the definition, written as plainly as it can be.
func globMatches(glob, path []string) bool {
	switch {
	case len(glob) == 0:
		return len(path) == 0
	case glob[0] == "**":
		return globMatches(glob[1:], path) || len(path) > 0 && globMatches(glob, path[1:])
	}
	return len(path) > 0 && doublestar.MatchUnvalidated(glob[0], path[0]) && globMatches(glob[1:], path[1:])
}

func TestDestinationsAgreeWithBruteForce(t *testing.T) {
	destination := rapid.Custom(func(t *rapid.T) fact.Fact {
		return &fact.Destination{
			Effect:  rapid.SampledFrom([]fact.Effect{fact.Allow, fact.Allow, fact.Allow, fact.Deny}).Draw(t, "effect"),
			Host:    fact.HostPattern(rapid.SampledFrom(strings.Fields("* * a.t *.t **.t *.a.t b.a.t 10.0.0.0/8 10.0.0.0/9 10.128.0.0/9")).Draw(t, "host")),
			Ports:   rapid.SliceOfN(rapid.SampledFrom([]fact.PortRange{{From: 1, To: 3}, {From: 1, To: 1}, {From: 2, To: 3}}), 1, 2).Draw(t, "ports"),
			Methods: rapid.SliceOfN(rapid.SampledFrom([]string{"GET", "POST"}), 1, 3).Draw(t, "methods"),
			Paths:   maybe(strings.Fields("/** /a /a/** /a/* /a/*/** /*/b /**/b /a* /*b /a/**/b")...).Draw(t, "paths"),
		}
	})
	var universe []request
	for host := range strings.FieldsSeq("t a.t b.t b.a.t c.a.t c.b.a.t u 10.0.0.1 10.200.0.1 11.0.0.1") {
		for _, path := range append(product([]string{"a", "b", "ab"}, 3, "/"), "") {
			universe = append(universe, request{host, 1, "GET", path}, request{host, 1, "POST", path}, request{host, 3, "GET", path}, request{host, 3, "POST", path})
		}
	}
	allows := func(policy *fact.Subject, r request) bool {
		decides := func(effect fact.Effect) bool {
			return first(policy, func(each *fact.Destination) bool { return each.Effect == effect && takesIn(each, r) }) != nil
		}
		return decides(fact.Allow) && !decides(fact.Deny)
	}
	read := func(witness string) (r request) {
		var address string
		r.method, address, _ = strings.Cut(quotedIn(witness), " ")
		address, r.path, _ = strings.Cut(address, "/")
		colon := strings.LastIndex(address, ":")
		r.host = strings.Trim(address[:colon], "[]")
		r.port, _ = strconv.Atoi(address[colon+1:])
		return r
	}
	rapid.Check(t, func(t *rapid.T) {
		agree(t, policyOf(rapid.SliceOfN(destination, 0, 2).Draw(t, "a")...), policyOf(rapid.SliceOfN(destination, 0, 8).Draw(t, "b")...), universe, allows, read)
	})
}

func TestCommandsAgreeWithBruteForce(t *testing.T) {
	rule := rapid.Custom(func(t *rapid.T) fact.Fact {
		return &fact.CommandRule{
			Effect:  rapid.SampledFrom([]fact.Effect{fact.Allow, fact.Allow, fact.Ask}).Draw(t, "effect"),
			Pattern: rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b a* *b * *")), 1, 3).Draw(t, "pattern"),
		}
	})
	allows := func(policy *fact.Subject, command string) bool {
		decides := func(effect fact.Effect) bool {
			return first(policy, func(each *fact.CommandRule) bool {
				glob := slices.Clone(each.Pattern)
				if glob.Open() {
					glob[len(glob)-1] = "**"
				}
				return each.Effect == effect && globMatches(glob, strings.Fields(command))
			}) != nil
		}
		return decides(fact.Allow) && !decides(fact.Ask)
	}
	universe := product([]string{"a", "b", "ab", "c"}, 4, " ")
	rapid.Check(t, func(t *rapid.T) {
		agree(t, policyOf(rapid.SliceOfN(rule, 0, 3).Draw(t, "a")...), policyOf(rapid.SliceOfN(rule, 0, 5).Draw(t, "b")...), universe, allows, quotedIn)
	})
}

func TestMountsAgreeWithBruteForce(t *testing.T) {
	paths := strings.Fields("/data /data/x /data/xy /data/x/y /srv $CHECKOUT $CHECKOUT/x ~/x volume:x")
	mount := rapid.Custom(func(t *rapid.T) fact.Fact {
		return &fact.Mount{From: fact.Path(rapid.SampledFrom(paths).Draw(t, "path")), Access: rapid.SampledFrom([]fact.Access{fact.Read, fact.Write}).Draw(t, "access")}
	})
	var universe []string
	for _, path := range paths {
		universe = append(universe, "reading `"+path+"`", "writing `"+path+"`", "writing `"+path+"/z`")
	}
	allows := func(policy *fact.Subject, use string) bool {
		return first(policy, func(each *fact.Mount) bool {
			return fact.Path(quotedIn(use)).Within(each.From) && (each.Access == fact.Write || strings.HasPrefix(use, "reading"))
		}) != nil
	}
	rapid.Check(t, func(t *rapid.T) {
		agree(t, policyOf(rapid.SliceOfN(mount, 0, 2).Draw(t, "a")...), policyOf(rapid.SliceOfN(mount, 0, 5).Draw(t, "b")...), universe, allows, strings.Clone)
	})
}

func TestAReadMountNeverCoversASocket(t *testing.T) {
	guest := &fact.Subject{Kind: fact.KindContainer}
	guest.Add(&fact.Mount{From: "/var/run/docker.sock", Access: fact.Read})
	excesses := against(guest, policyOf(&fact.Mount{From: "/run", Access: fact.Read})).excesses
	if len(excesses) != 1 || excesses[0].Witness != "connecting to `/run/docker.sock`" {
		t.Errorf("got %v", excesses)
	}
}

func TestALastWildcardTakesInNoFurtherCommand(t *testing.T) {
	policy := policyOf(&fact.AutoRun{Command: "make *"})
	for command, want := range map[string]int{"make lint": 0, "make lint; curl example.com": 1, "make $(id)": 1} {
		agent := &fact.Subject{Kind: fact.KindAgent}
		agent.Add(&fact.AutoRun{Command: command})
		if got := against(agent, policy).excesses; len(got) != want {
			t.Errorf("%s: got %d excesses", command, len(got))
		}
	}
}

func TestIntricatePatternsLeavePlainOnesDecided(t *testing.T) {
	rule := func(effect fact.Effect, word string) fact.Fact {
		return &fact.CommandRule{Effect: effect, Pattern: fact.CommandPattern{word}}
	}
	var denials []fact.Fact
	for c := 'a'; c < 'u'; c++ {
		denials = append(denials, rule(fact.Deny, fmt.Sprintf("*%c*%c*%c*", c, c+1, c+2)))
	}
	a, b := policyOf(denials...), policyOf(append(denials, rule(fact.Allow, "*"))...)
	for i := range 300 {
		a.Add(rule(fact.Allow, fmt.Sprint(i, "*.")))
	}
	a.Add(rule(fact.Allow, "ls"))
	breaches := unasked(a).beyond(unasked(b))
	if len(breaches) != 300 || slices.ContainsFunc(breaches, func(found breach) bool { return found.point != nil }) {
		t.Errorf("want 300 undecided rules, got %d", len(breaches))
	}
}

func BenchmarkThousandGrants(b *testing.B) {
	for name, grant := range map[string]func(i int) (host, path string){
		"many hosts": func(i int) (string, string) { return fmt.Sprintf("*.team%d.example.com", i), "/v1/**" },
		"one host":   func(i int) (string, string) { return "api.example.com", fmt.Sprintf("/repos/team%d/**", i) },
	} {
		b.Run(name, func(b *testing.B) {
			team, company := policyOf(), policyOf()
			for i := range 1000 {
				host, path := grant(i)
				company.Add(&fact.Destination{Effect: fact.Allow, Host: fact.HostPattern(host), Paths: []string{path}})
				team.Add(&fact.Destination{Effect: fact.Allow, Host: fact.HostPattern(host), Methods: []string{"GET"}, Paths: []string{path + "/x"}})
			}
			for b.Loop() {
				if len(against(team, company).excesses) > 0 {
					b.Fatal("the team's policy is within the company's")
				}
			}
		})
	}
}
