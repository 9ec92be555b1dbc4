package link

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// installs lists, by agent and project, the releases that run there.
type installs map[layerKey][]*fact.AgentUse

// findInstalls gives each install to the nearest project above it that has settings for its agent.
func findInstalls(subjects []*fact.Subject) installs {
	found := installs{}
	for _, subject := range subjects {
		if subject.Kind == fact.KindAgent {
			found[layerKey{agent: subject.Agent, dir: subject.Dir}] = nil
		}
	}
	for _, subject := range subjects {
		for agent, uses := range installsIn(subject) {
			key := layerKey{agent: agent, dir: path.Dir(subject.File)}
			for _, isProject := found[key]; !isProject && !isTop(key.dir); _, isProject = found[key] {
				key.dir = path.Dir(key.dir)
			}
			found[key] = append(found[key], uses...)
		}
	}
	return found
}

func isTop(dir string) bool { return dir == path.Dir(dir) }

// installsIn returns a subject's pins. A workload that has an agent and does not pin it runs the current release.
func installsIn(subject *fact.Subject) map[fact.AgentName][]*fact.AgentUse {
	var pins map[fact.AgentName][]*fact.AgentUse
	for use := range fact.Of[fact.AgentUse](subject) {
		if pins == nil {
			pins = map[fact.AgentName][]*fact.AgentUse{}
		}
		switch earlier := pins[use.Agent]; {
		case use.Release != "":
			pins[use.Agent] = append(slices.DeleteFunc(earlier, func(each *fact.AgentUse) bool { return each.Release == "" }), use)
		case earlier == nil && subject.IsWorkload():
			pins[use.Agent] = []*fact.AgentUse{use}
		}
	}
	return pins
}

// of returns the releases of an agent that read a subject's facts. With no pin that is the current one.
func (i installs) of(subject *fact.Subject, agent fact.AgentName) []*fact.AgentUse {
	uses := installsIn(subject)[agent]
	for dir := subject.Dir; uses == nil && subject.Kind == fact.KindAgent; dir = path.Dir(dir) {
		if uses = i[layerKey{agent: agent, dir: dir}]; isTop(dir) {
			break
		}
	}
	if uses == nil {
		return []*fact.AgentUse{{Agent: agent}}
	}
	return uses
}

// holdToReleases keeps each weakness that any release in use has, and each protection that they all have.
func holdToReleases(subjects []*fact.Subject) {
	found := findInstalls(subjects)
	for _, subject := range subjects {
		inUse := map[fact.AgentName][]*fact.AgentUse{}
		dating := fact.Dating{}
		subject.Facts = slices.DeleteFunc(subject.Facts, func(each fact.Fact) bool {
			releases := each.Source().Releases
			if releases == nil {
				return false
			}
			if inUse[releases.Agent] == nil {
				inUse[releases.Agent] = found.of(subject, releases.Agent)
			}
			return !holds(each, inUse[releases.Agent], &dating)
		})
		if dating.Pin != nil {
			subject.Dating = &dating
			subject.Add(dating.Notices...)
		}
	}
}

// holds also records how the answer differs from that for the current release.
func holds(dated fact.Fact, inUse []*fact.AgentUse, dating *fact.Dating) bool {
	origin := dated.Source()
	within := slices.IndexFunc(inUse, func(use *fact.AgentUse) bool { return origin.Releases.Include(use.Release) })
	outside := slices.IndexFunc(inUse, func(use *fact.AgentUse) bool { return !origin.Releases.Include(use.Release) })
	isCurrent, protects := origin.Releases.Include(""), fact.ProtectionOf(dated) != fact.NoProtection
	_, isProblem := dated.(*fact.Problem)
	switch {
	case outside < 0 || within >= 0 && !protects:
		if !isCurrent {
			dating.Pin, dating.Former = inUse[within], append(dating.Former, dated)
		}
		return true
	case !isCurrent:
		return false
	}
	pin, title := inUse[outside], knowledge.AgentTitle(origin.Releases.Agent)
	if !protects && !isProblem && origin.State == fact.Stated {
		origin.Inert = "the target pins " + title + " " + string(pin.Release) + ", and it takes " + string(origin.Releases.Since)
		return true
	}
	dating.Pin, dating.Missing = pin, append(dating.Missing, dated)
	if protects && origin.State == fact.Stated && origin.Inert == "" {
		notice := fact.Origin{At: origin.At, Scope: origin.Scope, Excerpt: origin.Excerpt, Fix: remedy.PinNewer.With(title, string(origin.Releases.Since))}
		dating.Notices = append(dating.Notices, &fact.Problem{Origin: notice, Kind: fact.Ineffective, Reason: flaw.NewerThanPinned})
	}
	return false
}

// atCurrent gives a subject with a pin the twin that it would be without.
func atCurrent(subject *fact.Subject) {
	if dating := subject.Dating; dating != nil {
		twin := *subject
		isPinned := map[fact.Fact]bool{}
		for _, each := range slices.Concat(dating.Former, dating.Notices) {
			isPinned[each] = true
		}
		twin.Facts = append(slices.DeleteFunc(slices.Clone(subject.Facts), func(each fact.Fact) bool { return isPinned[each] }), dating.Missing...)
		twin.Dating = nil
		settle(&twin)
		stateGaps(&twin)
		dating.Current = &twin
	}
}
