package link

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// joinStarts moves what an image's own scripts switch off to the containers that run the image,
// since how much it matters depends on what they are given.
func (j joiner) joinStarts(l localImages, subjects []*fact.Subject) {
	var images []*fact.Subject
	for _, subject := range subjects {
		if built := l.recipes[subject.File]; built != nil && len(built.agents) > 0 && subject.Kind == fact.KindContainer {
			images = append(images, subject)
		}
	}
	for _, image := range images {
		switched := slices.DeleteFunc(slices.Clone(image.Facts), func(each fact.Fact) bool { return !isSwitchedOff(each) })
		if len(switched) == 0 || !j.affords(image, len(subjects)*compareCost) {
			continue
		}
		// An alias or a setting, which no command leads to, holds in a shell too.
		holdsInShell := slices.ContainsFunc(switched, func(each fact.Fact) bool { return len(each.Source().Via) == 0 })
		runners := slices.DeleteFunc(slices.Clone(subjects), func(runner *fact.Subject) bool {
			return l.recipes[runner.File] != nil || runner.OpensShell && !holdsInShell || !l.runs(runner, image.File, len(images) == 1)
		})
		if len(runners) == 0 || !j.affords(image, len(runners)*len(switched)*factCost) {
			continue
		}
		for _, runner := range runners {
			enter(runner, &fact.Subject{Label: image.Label, Facts: switched})
		}
		image.Facts = slices.DeleteFunc(slices.Clone(image.Facts), isSwitchedOff)
	}
}

func isSwitchedOff(each fact.Fact) bool {
	guard, isGuard := each.(*fact.Safeguard)
	return isGuard && !guard.On && (guard.Name == fact.Approvals || guard.Name == fact.AgentSandbox)
}

// runs reports whether a container runs a Dockerfile's image. isOnly says that no other image of the target holds an agent.
func (l localImages) runs(runner *fact.Subject, dockerfile string, isOnly bool) bool {
	user := fact.First[fact.User](runner)
	if runner.Kind != fact.KindContainer || user == nil || l.fileOf(user.At) == dockerfile {
		return false
	}
	if len(user.Via) > 0 && l.fileOf(user.Via[0].Position) == dockerfile {
		return true
	}
	return slices.ContainsFunc(fact.All[fact.Image](runner), func(image *fact.Image) bool {
		built, isBuilt := l.files[withoutDefaults(image.Reference)]
		agent, isAgents := knowledge.AgentOfName(image.Reference)
		holds := func(use *fact.AgentUse) bool { return use.Agent == agent }
		return !image.Base && (built == dockerfile || !isBuilt && isOnly && isAgents && slices.ContainsFunc(l.recipes[dockerfile].agents, holds))
	})
}

// joinRented takes the sandboxes that code makes for anything at all for those of the agent that the target starts or builds into an image.
func joinRented(subjects []*fact.Subject) {
	var shown *fact.AgentUse
	for _, subject := range subjects {
		isLaunch := subject.Kind == fact.KindAgent || subject.Kind == fact.KindContainer && !subject.ForEditor
		if use := fact.First[fact.AgentUse](subject); shown == nil && isLaunch && use != nil && !use.ByName && (use.Starts || subject.Kind != fact.KindAgent) {
			shown = use
		}
	}
	for _, subject := range subjects {
		if subject.Rented && !isSidecarName(subject.Name) && shown != nil && fact.First[fact.AgentUse](subject) == nil {
			presume(subject, shown)
		}
	}
}

// joinMachines takes the machines that a target makes for those of its agent, where a script of it is written to run elsewhere and no other guest is started.
func joinMachines(subjects []*fact.Subject) {
	var shown *fact.AgentUse
	for _, subject := range subjects {
		if subject.Launched && subject.IsWorkload() && RunsAgent(subject) {
			return
		}
		if use := fact.First[fact.AgentUse](subject); shown == nil && subject.Kind == fact.KindAgent && use != nil && use.Unplaced && !use.InCode {
			shown = use
		}
	}
	for _, subject := range subjects {
		if subject.MayHouse && shown != nil {
			presume(subject, shown)
		}
	}
}

// presume gives a workload the agent that another part of the target shows.
func presume(subject *fact.Subject, shown *fact.AgentUse) {
	origin := fact.DefaultedAt(subject.At)
	origin.Via = []fact.Related{{Position: shown.At, Label: "the target runs an agent"}}
	subject.Add(&fact.AgentUse{Origin: origin, Agent: shown.Agent, ByName: true})
}
