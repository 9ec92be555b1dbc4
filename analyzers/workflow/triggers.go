package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// stateTriggers states each event by which an outsider's text reaches the agent of a step.
func (j *job) stateTriggers(s *step) {
	opening, spliced, gate := j.opening(s), s.splicesText(), s.barrier
	for _, e := range s.events {
		if !j.charge(s.node, len(e.activities())*gate.size/4) {
			gate.conditions = nil
		}
		anyone, strangers := gate.admits(e)
		if !anyone {
			continue
		}
		trigger := &fact.Trigger{Origin: fact.StatedAt(e.at).WithFix(remedy.NarrowJobAndReadThread), Event: e.name, Gate: fact.GateChecked, Spliced: spliced}
		trigger.Via = []fact.Related{{Position: s.origin().At, Label: "the agent starts here"}}
		switch {
		case strangers && opening != nil:
			trigger.Gate, trigger.Origin = fact.GateOpened, *opening
			trigger.Via = []fact.Related{{Position: e.at, Label: "the event"}}
		case strangers && (s.action == nil || !s.action.ChecksActor):
			trigger.Gate, trigger.Fix = fact.GateNone, remedy.RequireMaintainer
		}
		if trigger.Spliced {
			trigger.Fix = trigger.Fix.And(remedy.PassNumberNotText)
		}
		if j.foreign != nil && outsideEvents[e.name].fromFork && !s.guardsOwnCheckout(e) {
			trigger.ForeignCheckout, trigger.Fix = true, trigger.Fix.And(remedy.CheckOutUnderPath)
			trigger.Via = append(trigger.Via, fact.Related{Position: j.foreign.origin().At, Label: "their branch is checked out here"})
		}
		if j.isNew(trigger.At, fmt.Sprint(trigger.Event, trigger.Gate, trigger.Spliced, trigger.ForeignCheckout)) {
			j.subject.Add(trigger)
		}
		if strangers {
			j.stateListed(s, e, trigger.At)
		}
	}
}

// stateListed states each further input that lets accounts without write access start the agent.
func (j *job) stateListed(s *step, e event, stated fact.Position) {
	if s.action == nil {
		return
	}
	for _, each := range s.action.Openers {
		allowed := s.input(each.Input)
		isObeyed := each.Needs == "" || s.input(each.Needs).isSet()
		if allowed.unknown || len(allowed.entries()) == 0 || strings.EqualFold(allowed.text, "false") || !isObeyed {
			continue
		}
		origin := allowed.origin().WithFix(remedy.KeepUnsteerableAccounts.With(each.Input))
		if origin.At.Start() != stated.Start() && j.isNew(origin.At, string(fact.GateListed)) {
			j.subject.Add(&fact.Trigger{Origin: origin, Event: e.name, Gate: fact.GateListed})
		}
	}
}

// opening returns the origin of an input that switches off the action's own check of the actor.
func (j *job) opening(s *step) *fact.Origin {
	if s.action == nil {
		return nil
	}
	var opening *fact.Origin
	for _, each := range s.action.Openers {
		allowed := s.input(each.Input)
		isActor := func(name string) bool {
			return slices.Contains(actorReferences, name) || strings.HasSuffix(name, ".user.login")
		}
		if !slices.Contains(allowed.entries(), "*") && !allowed.refersTo(isActor) {
			if allowed.unknown {
				j.stateUnknown(each.Input, allowed, false)
			}
			continue
		}
		origin := allowed.origin().WithFix(remedy.ListStartingAccounts.With(each.Input))
		if each.Needs == "" || s.input(each.Needs).isSet() {
			return &origin
		}
		origin.Inert = fmt.Sprintf("the action obeys `%s` only together with `%s`", each.Input, each.Needs)
		opening = cmp.Or(opening, &origin)
	}
	return opening
}

// splicesText reports whether an outsider's text is pasted into the prompt or the command line.
func (s *step) splicesText() bool {
	if s.action != nil {
		return slices.ContainsFunc(s.action.Prompts, func(name string) bool { return s.input(name).refersTo(isOutsideText) })
	}
	return s.script.refersTo(isOutsideText) || slices.ContainsFunc(s.env, func(each variable) bool {
		return each.refersTo(isOutsideText) && has.Any(s.script.text, "$"+each.name, "${"+each.name)
	})
}

// guardsOwnCheckout reports whether the action, on a comment, takes the agent's settings from the base branch.
func (s *step) guardsOwnCheckout(e event) bool {
	return s.action != nil && s.action.RestoresSettings && e.name == "issue_comment"
}

// mayHoldOthersBranch reports whether a folder of the workspace may hold a pull request, or any ref that the job is told, at a step.
func (j *job) mayHoldOthersBranch(s *step, dir string) bool {
	checksOutRequest := func(e event) bool {
		return strings.HasPrefix(e.name, "pull_request") && e.name != "pull_request_target"
	}
	choosesRef := func(other *step) bool {
		name, _ := other.uses()
		into, isKnown := j.inCheckout(other.input("path"))
		isElsewhere := isKnown && into != "." && !strings.HasPrefix(dir+"/", into+"/") && !strings.HasPrefix(into, dir+"/") && dir != "."
		return name == "actions/checkout" && !isElsewhere && (other.input("ref").unknown || other.input("repository").isSet()) ||
			has.Any(other.script.text, "git checkout", "git switch", "git merge", "git apply", "git reset", "gh pr checkout")
	}
	return j.foreign != nil || slices.ContainsFunc(s.events, checksOutRequest) || slices.ContainsFunc(j.steps, choosesRef)
}

// noteCheckout remembers a step that leaves a pull request's files at the root of the workspace, until another replaces them.
func (j *job) noteCheckout(s *step) {
	if name, _ := s.uses(); name == "actions/checkout" && slices.Contains([]string{"", ".", "./"}, s.input("path").text) {
		j.foreign = nil
		// A branch's name is looked up in this repository, unless another is named. A commit's is found in any fork.
		isTheirs := func(reference string) bool {
			return isOutsideHead(reference) && (s.input("repository").isSet() || !has.AnySuffix(reference, "ref", "branch"))
		}
		if ref := s.input("ref"); ref.refersTo(isTheirs) || strings.HasPrefix(ref.text, "refs/pull/") {
			j.foreign = s
		}
	}
	namesHead := s.script.refersTo(isOutsideHead)
	for line := range strings.Lines(s.script.text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "gh pr checkout") || namesHead && strings.HasPrefix(line, "git checkout") && !branchesOff(line) {
			j.foreign = s
		}
	}
}

// branchesOff reports whether a `git checkout` only names a new branch, which changes no file.
func branchesOff(line string) bool {
	words := strings.Fields(line)
	return len(words) == 4 && strings.EqualFold(words[2], "-b")
}
