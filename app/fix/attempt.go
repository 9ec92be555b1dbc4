package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A matter is the findings that say the same of one file. Unlike a fingerprint, it holds when some of them go.
type matter struct {
	rule                      finding.RuleID
	path, subject, value, fix string
}

func matterOf(found finding.Finding) matter {
	return matter{found.Rule, found.Location.Path, found.Subject, found.Value, found.Fix}
}

func countsOf(result finding.Result) map[matter]int {
	counts := map[matter]int{}
	for _, found := range result.Findings {
		counts[matterOf(found)]++
	}
	return counts
}

// An attempt is some edits that have yet to pass a rescan.
type attempt struct {
	files map[string]*patch.File
	// history lists each file's edits, to follow a place through them.
	history map[string][][]patch.Edit
	matters []matter
	// places counts the edited places of each matter, and moves is the last move that it used.
	places, moves map[matter]int
	fixed         []Outcome
}

func (p *planner) draft(matters []matter) *attempt {
	draft := &attempt{files: maps.Clone(p.now.files), history: map[string][][]patch.Edit{}, places: map[matter]int{}, moves: map[matter]int{}}
	isWanted := map[matter]bool{}
	for _, each := range matters {
		isWanted[each] = true
	}
	for _, found := range p.now.result.Findings {
		if each := matterOf(found); isWanted[each] && p.picks(found) {
			if reason := p.edit(draft, found); reason != "" {
				p.reasons[each] = cmp.Or(p.reasons[each], reason)
			}
		}
	}
	return draft
}

// edit adds a finding's edits to an attempt, or says why it has none.
func (p *planner) edit(draft *attempt, found finding.Finding) (reason string) {
	if reason := obstacle(found); reason != "" {
		return reason
	}
	original, err := p.open(found.Location.Path)
	if err == nil && !p.workspace.Covers(original.Path) {
		err = errNotOwn
	}
	if err != nil {
		return err.Error()
	}
	if !original.afford(parseCost) {
		return "the file takes too much work to edit in one run"
	}
	name, each := original.Path, matterOf(found)
	span, file := cmp.Or(p.now.files[name], original.File).SpanOf(found.Location), cmp.Or(draft.files[name], original.File)
	for _, edits := range draft.history[name] {
		var isKept bool
		if span, isKept = span.Shifted(edits); !isKept {
			return "its place is that of another edit, which did not pass"
		}
	}
	at := siteOf(found, file, span)
	edits, move := at.edits(p.tried[each])
	if edits == nil {
		return "no edit fits the way it is written"
	}
	effect := effectOf(at)
	if effect != "" && !p.All {
		return "the edit may stop something that works, and needs --all"
	}
	edited, err := file.Apply(edits)
	if err != nil || file.Loads() && !edited.Loads() {
		return "the file would no longer load"
	}
	if draft.places[each]++; draft.places[each] == 1 {
		draft.matters = append(draft.matters, each)
	}
	draft.files[name], draft.history[name], draft.moves[each] = edited, append(draft.history[name], edits), max(draft.moves[each], move)
	draft.fixed = append(draft.fixed, Outcome{found, effect})
	return ""
}

// parseCost is how many looks through a file it costs to parse it.
const parseCost = 4

// rescan returns the state after an attempt, and says what is worse in it.
func (p *planner) rescan(draft *attempt) (next state, fault string, err error) {
	for name := range draft.history {
		const scanCost = 20_000 // however small the file, the workspace is read again
		p.opened[name].allowance.Spend(scanCost)
	}
	reading, err := p.scan.After(p.first.reading).ReadTree(p.workspace, overlay{p.tree, draft.files})
	if err != nil {
		return next, "", err
	}
	widened := engine.Diff(p.first.reading, reading).Findings
	next = state{files: draft.files, reading: reading, result: reading.Judge()}
	switch {
	case slices.ContainsFunc(widened, func(found finding.Finding) bool { return found.Severity > finding.Info }):
		return next, "the edit could widen access: " + strings.TrimSuffix(widened[0].Message, "."), nil
	case guestsIn(reading) < guestsIn(p.now.reading):
		return next, "the edit would hide an agent", nil
	}
	return next, newFault(p.now.result.Findings, next.result.Findings, draft.fixed), nil
}

// guestsIn counts workloads alone, since an agent that only a flag configures is no subject without that flag.
func guestsIn(reading *engine.Reading) (count int) {
	for _, subject := range reading.Subjects {
		if subject.IsWorkload() && subject.Role == fact.Guest {
			count++
		}
	}
	return count
}

// newFault names a finding that edits bring about, if it is a broken file or as grave as one that they end.
func newFault(before, after []finding.Finding, fixed []Outcome) string {
	mildest := finding.Critical
	for _, each := range fixed {
		mildest = min(mildest, each.Severity)
	}
	known := map[matter]finding.Severity{}
	// An edit may change the advice for another finding.
	identity := func(found finding.Finding) matter { found.Fix = ""; return matterOf(found) }
	for _, found := range before {
		known[identity(found)] = max(known[identity(found)], found.Severity)
	}
	for _, found := range after {
		level, isKnown := known[identity(found)]
		isBroken := found.Rule.Group() == "input" || found.Rule == "control/invalid-config"
		// A route is made of other findings.
		if found.Rule.Group() != "route" && (!isKnown || found.Severity > level) && (isBroken || found.Severity >= mildest) {
			return "the edit would bring a finding of " + string(found.Rule)
		}
	}
	return ""
}
