package rules

import (
	"fmt"
	"testing"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// BenchmarkManyFacts judges a guest and its policy, each with as many facts of a sort as one file may state.
func BenchmarkManyFacts(b *testing.B) {
	policy, branches := &fact.Subject{Kind: fact.KindPolicy}, &fact.Checklist{Name: fact.ProtectedBranches}
	guest := &fact.Subject{Kind: fact.KindContainer, Role: fact.Guest, Policies: []*fact.Subject{policy}}
	for i := range 10_000 {
		name, host := fmt.Sprintf("A%d_TOKEN", i), fact.HostPattern(fmt.Sprintf("h%d.example.com", i))
		dir, lifetime := fact.Checkout+fact.Path(fmt.Sprint("/", i)), fact.Lifetime{Ends: fact.AfterDuration, Duration: time.Hour}
		branches.Items = append(branches.Items, fmt.Sprint("release-", i))
		policy.Add(
			&fact.Credential{Variable: name, Purpose: fact.ModelInference, Lifetime: lifetime, Branches: []string{name}},
			&fact.Destination{Effect: fact.Allow, Host: host, Purpose: fact.ModelInference, Lifetime: lifetime},
		)
		guest.Add(
			&fact.Variable{Name: name, Supply: fact.Inherited}, &fact.Mount{From: dir, Access: fact.Write}, &fact.Trigger{Event: name},
			&fact.RunsFile{Path: dir + "/run", Phase: fact.PhaseOpen}, &fact.Endpoint{URL: "https://" + string(host), Use: fact.ForModel},
			&fact.PackageFetch{Host: host}, &fact.InternalAttempt{Host: host, Address: "10.0.0.1"},
		)
	}
	policy.Add(branches, &fact.Safeguard{Name: fact.EgressDenied, On: true})
	for b.Loop() {
		if len(Judge(guest, All())) == 0 || len(Judge(policy, All())) > 0 {
			b.Fatal("the guest is clean, or the policy is not")
		}
	}
}
