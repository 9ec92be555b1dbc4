package link_test

import (
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

func containers(count int, facts func() []fact.Fact) []*fact.Subject {
	subjects := make([]*fact.Subject, count)
	for i := range subjects {
		subjects[i] = &fact.Subject{Kind: fact.KindContainer, File: "run.sh", At: fact.Position{Path: "run.sh", Line: i + 1}, Facts: facts()}
	}
	return subjects
}

func TestJoinsAreMadeOrReported(t *testing.T) {
	named := func() []fact.Fact { return []fact.Fact{&fact.Handle{Door: fact.ContainerName, Name: "box"}} }
	entering := func() []fact.Fact {
		return []fact.Fact{&fact.Entrance{Door: fact.ContainerName, Name: "box", Near: "run.sh"}, &fact.Mount{From: "~/.ssh", Copied: true}}
	}
	mounting := func() []fact.Fact { return []fact.Fact{&fact.Mount{From: "/srv/seed", Target: "/seed"}} }
	copying := func() []fact.Fact { return []fact.Fact{&fact.Copy{From: "~/.ssh", To: "/srv/seed/ssh"}} }
	for name, each := range map[string]struct {
		takers, givers []*fact.Subject
		isFlood        bool
	}{
		"many containers of one name": {containers(100, named), containers(1, entering), false},
		"a flood of commands":         {containers(2000, named), containers(2000, entering), true},
		"many copies":                 {containers(1, mounting), containers(2000, copying), false},
		"a flood of copies":           {containers(2000, mounting), containers(2000, copying), true},
	} {
		t.Run(name, func(t *testing.T) {
			isReported := slices.ContainsFunc(link.Resolve(slices.Concat(each.takers, each.givers), link.Options{}), func(subject *fact.Subject) bool {
				problem := fact.First[fact.Problem](subject)
				return problem != nil && problem.Kind == fact.TooLarge
			})
			handed := slices.DeleteFunc(fact.All[fact.Mount](each.takers[len(each.takers)-1]), func(mount *fact.Mount) bool { return !mount.Copied })
			if isReported != each.isFlood || !each.isFlood && len(handed) != len(each.givers) {
				t.Errorf("reported as too large: %t; the last container got %d of %d copies", isReported, len(handed), len(each.givers))
			}
		})
	}
}
