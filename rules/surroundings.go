package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// surroundings are what grading asks of a subject for each of its findings.
type surroundings struct {
	// runsAsCaller marks a guest that is a process of the user who starts it, and can gain no more rights.
	runsAsCaller bool
	// onlyHides marks such a guest that shares the whole host on purpose, around an agent whose own guards stay on.
	onlyHides bool
	// switchedOn holds the variables that the subject sets to something other than "off".
	switchedOn map[string]bool
}

func (p *Pass) around() *surroundings {
	if p.surroundings != nil {
		return p.surroundings
	}
	user := fact.First[fact.User](p.Subject)
	runsAsCaller := p.Kind == fact.KindContainer && user != nil && user.Name == fact.NonRoot && user.State == fact.Defaulted &&
		p.Holds(fact.NoNewPrivileges) && fact.First[fact.Capability](p.Subject) == nil && fact.First[fact.Image](p.Subject) == nil
	p.surroundings = &surroundings{runsAsCaller: runsAsCaller, onlyHides: runsAsCaller && p.hidesInWholeHost() && p.keepsOwnGuards(), switchedOn: map[string]bool{}}
	for variable := range fact.Of[fact.Variable](p.Subject) {
		if !fact.IsOptIn(variable.Condition) && !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(variable.Value)) {
			p.surroundings.switchedOn[variable.Name] = true
		}
	}
	return p.surroundings
}

func (p *Pass) hidesInWholeHost() bool {
	var sharesAll, hides bool
	for mount := range fact.Of[fact.Mount](p.Subject) {
		_, isInHome := knowledge.InHome(fact.Path(mount.Target))
		sharesAll = sharesAll || mount.From == fact.Root && mount.Target == "/" && mount.Access == fact.Write && mount.Certain()
		hides = hides || mount.From == "" && isInHome
	}
	return sharesAll && hides
}

// keepsOwnGuards is false under a policy, which promises more than the agent's own guards.
func (p *Pass) keepsOwnGuards() bool {
	isChosen := func(guard *fact.Safeguard) bool { return guard.State != fact.Defaulted }
	return len(p.Policies) == 0 && !p.Lacks(fact.Approvals) && !slices.ContainsFunc(p.off(fact.AgentSandbox), isChosen) &&
		slices.ContainsFunc(fact.All[fact.AgentUse](p.Subject), func(use *fact.AgentUse) bool { return use.Starts })
}

// isOptIn reports whether a fact holds only on request. A workload that sets the variable itself has asked.
func (p *Pass) isOptIn(origin *fact.Origin) bool {
	isApart := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return fact.IsOptIn(origin.Condition) &&
		!slices.ContainsFunc(strings.FieldsFunc(fact.Request(origin.Condition), isApart), func(name string) bool { return p.around().switchedOn[name] })
}
