package seatbelt

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var credentialStores = []fact.Path{"~/.ssh/id_ed25519", "~/.aws/credentials"}

// anyFile is a path that no filter names.
const anyFile = "/any/file"

// A mention is a place that a rule about writes names, and that may be left writable.
type mention struct {
	fact.Origin
	place fact.Path
	// example is a file there.
	example string
}

// ownDevices start the names of a process's own streams and terminal.
var ownDevices = []string{"/dev/null", "/dev/std", "/dev/fd", "/dev/tt", "/dev/pt", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/dtracehelper", "/dev/autofs_nowait"}

func (p *profile) note(of *rule, written *form, place fact.Path, isFile bool) {
	example := strings.ReplaceAll(concrete(place), "*", "0")
	if !isFile {
		example += anyFile
	}
	isDirectoryAlone := isFile && (place == fact.Root || example == someHome)
	if of.operation == write && of.allows != of.isNegated && !isDirectoryAlone && !has.AnyPrefix(string(place), ownDevices...) {
		p.mentions = append(p.mentions, mention{p.origin(written, of), place, example})
	}
}

// allowing returns the rule that allows an operation on a file, or nil. Within a rank, the last rule
// that matches decides. A denial that may not match, or may not be there, closes nothing.
func (p *profile) allowing(operation, file string) *placedRule {
	if !p.budget.Afford(p.start, len(p.rules)) {
		return nil
	}
	for asked := range fallback + 1 {
		for i := range slices.Backward(p.rules) {
			switch each := &p.rules[i]; {
			case each.rank != asked || each.operation != operation || each.matches(file) != yes:
			case each.allows:
				return each
			case each.Condition == "":
				return nil
			}
		}
	}
	return nil
}

// state gives only weaknesses: the agent behind the profile earns no credit from it.
func (p *profile) state() {
	p.opens(connect, anyFile, fact.EgressDenied, remedy.DenyOutboundButProxy)
	if p.launching != nil {
		p.Subject.Add(&fact.Loophole{Origin: p.launching.WithFix(remedy.Remove.With(launch)), Setting: launch, Opens: hole.ApplicationsOpened})
	}
	for _, store := range credentialStores {
		if p.opens(read, concrete(store), fact.HiddenCredentials, remedy.DenyHomeReads) {
			break
		}
	}
	if p.opens(write, anyFile, fact.ConfinedWrites, remedy.DenyWritesButCheckout) && p.allowing(write, someHome+anyFile) != nil {
		return
	}
	reported := p.stateSettings()
	// The rest of an agent's state goes with its settings.
	isState := func(place fact.Path) bool {
		_, isOwn := knowledge.AgentWhere(func(agent knowledge.Agent) bool {
			return len(agent.Homes) > 0 && strings.HasPrefix(string(place), "~/"+agent.Homes[0]) && p.allowing(write, concrete(fact.Path("~/"+agent.UserSettings))) != nil
		})
		return isOwn
	}
	for _, each := range p.mentions {
		isOpen := each.place.HasUnknownPart() || p.allowing(write, each.example) != nil
		if isOpen && !reported[each.At.Start()] && each.place != fact.Root && !isState(each.place) {
			p.stateWritable(each)
		}
	}
}

func (p *profile) stateWritable(open mention) {
	origin := open.WithFix(remedy.NarrowRule)
	if !open.place.Within(fact.Home) && !knowledge.IsTemporary(open.place) {
		origin = container.Decided(origin, string(open.place))
	}
	if _, inHome := knowledge.InHome(open.place); inHome && knowledge.ClassifyMount(&fact.Mount{From: open.place, Access: fact.Write}).Class == knowledge.CacheMount {
		p.Subject.Add(&fact.Mount{Origin: origin, From: open.place, Target: string(open.place), Access: fact.Write})
	} else {
		p.Subject.Add(&fact.PathRule{Origin: origin, Effect: fact.Allow, Access: fact.Write, Path: open.place})
	}
}

// stateSettings states the agents' settings that are writable, and returns the filters that make them so.
func (p *profile) stateSettings() map[fact.Position]bool {
	reported := map[fact.Position]bool{}
	for _, file := range knowledge.UserSettings() {
		allowed := p.allowing(write, concrete(file))
		if allowed == nil {
			continue
		}
		place := fact.Root
		if i := slices.IndexFunc(p.mentions, func(each mention) bool { return each.At.Start() == allowed.At.Start() }); i >= 0 {
			place = p.mentions[i].place
		}
		// A directory that is wider than an agent's own is a broad write as well.
		_, isBroad := knowledge.BroadPath(place)
		reported[allowed.At.Start()] = !isBroad
		p.Subject.Add(&fact.Loophole{
			Origin:  allowed.WithFix(remedy.DenyWritesAfterRule.With(string(file))),
			Setting: string(place), Opens: hole.WritableNextStart.With(string(file)),
		})
	}
	return reported
}

func (p *profile) opens(operation, file string, guard fact.GuardName, fix *fact.Fix) bool {
	allowed := p.allowing(operation, file)
	if allowed != nil {
		p.Subject.Add(&fact.Safeguard{Origin: allowed.WithFix(fix), Name: guard})
	}
	return allowed != nil
}
