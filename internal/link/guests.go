package link

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

func assignRole(subject *fact.Subject, options Options) {
	if !subject.IsWorkload() && subject.Kind != fact.KindProxy {
		return
	}
	if subject.Role == fact.Bystander && RunsAgent(subject) {
		nameless := *subject
		nameless.Name = ""
		subject.Role, subject.GuestByName = fact.Guest, !RunsAgent(&nameless) && !options.AllWorkloads
	}
	if options.IsGuest != nil {
		if isGuest, decided := options.IsGuest(subject); decided && isGuest {
			subject.Role, subject.GuestByName = fact.Guest, false
		} else if decided {
			subject.Role = fact.Bystander
		}
	}
	switch {
	case !options.AllWorkloads:
	case subject.Role == fact.Bystander && fact.First[fact.FixedCommand](subject) != nil:
		// No agent will miss what a fixed command's container leaves unset.
		subject.Role = fact.Helper
	default:
		subject.Role, subject.GuestByRequest = fact.Guest, subject.Role != fact.Guest
	}
}

// RunsAgent reports whether a workload's facts show an agent that may go to work there.
func RunsAgent(subject *fact.Subject) bool {
	if fact.First[fact.FixedCommand](subject) != nil {
		return slices.ContainsFunc(fact.All[fact.AgentUse](subject), func(use *fact.AgentUse) bool { return use.Starts })
	}
	return len(AgentsIn(subject)) > 0
}

// joinNeighbours marks the workloads that share a file with a guest, and so, mostly, a network.
func joinNeighbours(subjects []*fact.Subject) {
	hasGuest := map[string]bool{}
	for _, subject := range subjects {
		hasGuest[subject.File] = hasGuest[subject.File] || subject.Kind == fact.KindContainer && subject.Role == fact.Guest
	}
	for _, subject := range subjects {
		subject.BesideGuest = subject.Kind == fact.KindContainer && hasGuest[subject.File] && fact.First[fact.FixedCommand](subject) == nil
	}
}

// AgentsIn returns the coding agents that a workload's name, image, commands, variables or mounts show.
func AgentsIn(subject *fact.Subject) []fact.AgentName {
	var agents []fact.AgentName
	note := func(agent fact.AgentName, shown bool) {
		if shown && !slices.Contains(agents, agent) {
			agents = append(agents, agent)
		}
	}
	isOwn := fact.First[fact.OwnProgram](subject) != nil
	isSidecar := isOwn || isSidecarName(subject.Name) ||
		slices.ContainsFunc(fact.All[fact.Image](subject), func(image *fact.Image) bool { return !image.Base && knowledge.IsMakersOtherImage(image.Reference) })
	if !isSidecar {
		note(knowledge.AgentOfName(subject.Name))
	}
	for _, each := range subject.Facts {
		switch evidence := each.(type) {
		case *fact.AgentUse:
			note(evidence.Agent, !isOwn || !evidence.ByName)
		case *fact.Image:
			if !isSidecar && !isSidecarName(path.Base(evidence.Reference)) {
				note(knowledge.AgentOfName(evidence.Reference))
			}
		case *fact.Variable:
			note(knowledge.AgentOfVariable(evidence.Name))
		case *fact.Mount:
			note(agentOfHome(fact.Path(evidence.Target)))
		}
	}
	return agents
}

const (
	// controllerWords end the name of a service that starts others.
	controllerWords = "orchestrator controller operator manager dispatcher scheduler spawner"
	// sidecarWords end the name of a workload that serves an agent, as "claude-proxy" does.
	sidecarWords = controllerWords + " proxy squid firewall gateway db database postgres redis nginx exporter collector router"
)

func isSidecarName(name string) bool { return has.Field(sidecarWords, lastWord(name)) }

func lastWord(name string) string {
	name, _, _ = strings.Cut(strings.ToLower(name), ":")
	return name[strings.LastIndexAny(name, "-_/ ")+1:]
}

func agentOfHome(target fact.Path) (fact.AgentName, bool) {
	inHome, ok := knowledge.InHome(target)
	for _, agent := range knowledge.Agents {
		if ok && slices.Contains(agent.Homes, inHome) {
			return agent.Name, true
		}
	}
	return "", false
}

// joinAgents records which project settings apply inside each guest: those of
// an agent that it runs, in a directory that it is given.
func joinAgents(subjects []*fact.Subject) {
	var projects []*fact.Subject
	byDir := map[string][]int{}
	for _, subject := range subjects {
		if subject.Kind == fact.KindAgent && subject.Dir != "" {
			byDir[subject.Dir] = append(byDir[subject.Dir], len(projects))
			projects = append(projects, subject)
		}
	}
	for _, guest := range subjects {
		if !guest.IsWorkload() || guest.Role != fact.Guest || len(projects) == 0 {
			continue
		}
		if guest.Kind == fact.KindHost {
			enclose(guest, projects...)
			continue
		}
		var seen []int
		for dir := range dirsGivenTo(guest) {
			seen = append(seen, byDir[dir]...)
		}
		slices.Sort(seen)
		agents := append(AgentsIn(guest), knowledge.AnyAgent)
		for _, i := range seen {
			if slices.Contains(agents, projects[i].Agent) {
				enclose(guest, projects[i])
			}
		}
	}
}

func enclose(guest *fact.Subject, projects ...*fact.Subject) {
	for _, project := range projects {
		guest.Inside, project.Outside = append(guest.Inside, project), append(project.Outside, guest)
	}
}

// dirsGivenTo returns the directories of the checkout that a guest has.
func dirsGivenTo(guest *fact.Subject) map[string]bool {
	if guest.Kind == fact.KindJob {
		return map[string]bool{".": true}
	}
	dirs := map[string]bool{}
	for mount := range fact.Of[fact.Mount](guest) {
		if dir, inCheckout := mount.From.InCheckout(); inCheckout {
			dirs[dir] = true
		}
	}
	return dirs
}
