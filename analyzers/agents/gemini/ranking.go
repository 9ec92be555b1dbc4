package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A priority orders all rules: the first that matches decides. A file's own number is added to its tier.
type priority int64

const (
	userTier  priority = 4000
	adminTier priority = 5000
	tierSize  priority = 1000

	// The lists of the settings stand among the user's policies.
	excludedServers = userTier + 900
	excludedTools   = userTier + 400
	confirmedTools  = userTier + 350
	allowedTools    = userTier + 300
	coreTools       = userTier + 250
	allowedServers  = userTier + 100
	// justBelow is how far below a list its refusal of everything else stands.
	justBelow = 10
)

// Yielding is the condition of a rule that refuses or asks, where a more lenient one outranks it for some calls.
const Yielding = "no rule of a higher priority matches"

// A rule is one decision about some calls, with the facts that state it.
type rule struct {
	layer    agentconfig.Layer
	effect   fact.Effect
	priority priority
	// calls starts with the kind of tool. Its other words are a command's, or a server and its tool.
	calls fact.CommandPattern
	// isLoose marks a rule that applies to only some of those.
	isLoose bool
	at      fact.Position
	facts   []fact.Fact
	// decision is where to report that it never applies. It is nil for a rule that nobody wrote.
	decision *doc.Node
}

// A ranking turns priorities into facts, among which a refusal beats a question, and that an approval.
type ranking struct{ rules []rule }

// add runs state, and ranks what it adds.
func (r *ranking) add(ranked rule, at fact.Position, state func()) {
	ranked.at, ranked.facts = at, slices.Clone(ranked.layer.Subject.Collect(state))
	r.rules = append(r.rules, ranked)
}

var leniency = map[fact.Effect]int{fact.Deny: 0, fact.Ask: 1, fact.Allow: 2}

// rivalSteps is what it costs to hold one rule against another, beside a step a word.
const rivalSteps = 4

// settle amends each rule by those above it.
func (r *ranking) settle() {
	slices.SortStableFunc(r.rules, func(a, b rule) int { return cmp.Compare(b.priority, a.priority) })
	above := map[fact.Effect][]rule{}
	for _, each := range r.rules {
		var rivals []rule
		for _, effect := range []fact.Effect{fact.Allow, fact.Ask, fact.Deny} {
			if effect != each.effect {
				rivals = append(rivals, above[effect]...)
			}
		}
		if !each.layer.Ctx.Afford(each.at, len(rivals)*(rivalSteps+len(each.calls))) {
			return
		}
		if each.stands(rivals) {
			above[each.effect] = append(above[each.effect], each)
		}
	}
}

// stands reports whether the rule still decides some call.
func (r rule) stands(rivals []rule) bool {
	for _, rival := range rivals {
		isLenient := leniency[rival.effect] > leniency[r.effect]
		switch meets, covers := rival.reach(r); {
		case covers:
			r.lose(rival, isLenient)
			return false
		case meets && isLenient:
			r.yield()
		}
	}
	return true
}

// reach reports whether the rule matches some of another's calls, and whether it matches all.
func (r rule) reach(other rule) (meets, covers bool) {
	for i, word := range r.calls {
		switch {
		case i == len(r.calls)-1 && word == "*":
			return true, !r.isLoose
		case i == len(other.calls):
			return false, false
		case strings.Contains(word+other.calls[i], "*"):
			return true, false
		case word != other.calls[i]:
			return false, false
		}
	}
	return true, false
}

func (r rule) yield() {
	for _, each := range r.facts {
		if origin := each.Source(); r.effect != fact.Allow {
			origin.Condition = cmp.Or(origin.Condition, Yielding)
		}
	}
}

func (r rule) lose(winner rule, isLenient bool) {
	for _, each := range r.facts {
		each.Source().Inert = "a rule of a higher priority decides instead"
	}
	if !isLenient || r.decision == nil {
		return
	}
	origin := r.decision.Origin()
	origin.Via = []fact.Related{{Position: winner.at, Label: "this rule decides"}}
	if needed := winner.priority - r.priority/tierSize*tierSize; r.decision.Key == "decision" && needed < tierSize-1 {
		origin.Fix = remedy.RaisePriority.With(strconv.FormatInt(int64(needed), 10))
	}
	r.layer.Ineffective(origin, flaw.OutrankedRule)
}
