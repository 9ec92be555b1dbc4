package link

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// joinControllers finds the services that hold an engine's socket to start guests, and start no agent themselves.
func joinControllers(subjects []*fact.Subject) {
	// Each holds the files of code, and the folders above them, that start a guest, or an agent where they run.
	launchers, starters := map[string]bool{}, map[string]bool{}
	// A script counts only where it is handed over by itself, since a guest's image often has its launcher among the rest.
	scripts := map[string]bool{}
	for _, subject := range subjects {
		isHere := func(use *fact.AgentUse) bool { return use.InCode && !use.Unplaced }
		switch {
		case subject.Kind == fact.KindAgent && slices.ContainsFunc(fact.All[fact.AgentUse](subject), isHere):
			noteWithFolders(starters, subject.File)
		case subject.Kind != fact.KindContainer || !RunsAgent(subject):
		case isCode(subject.File):
			noteWithFolders(launchers, subject.File)
		default:
			scripts[strings.ToLower(path.Base(subject.File))] = true
		}
	}
	for _, subject := range subjects {
		if !holdsEngine(subject) {
			continue
		}
		holds := func(names map[string]bool) bool {
			return slices.ContainsFunc(fact.All[fact.CopiedFile](subject), func(copied *fact.CopiedFile) bool { return names[copied.Name] })
		}
		hasAgent := slices.ContainsFunc(fact.All[fact.AgentUse](subject), func(use *fact.AgentUse) bool { return !use.ByName })
		serves := fact.First[fact.Listener](subject) != nil && (holds(launchers) || !hasAgent && has.Field(controllerWords, lastWord(subject.Name)))
		if !holds(starters) && (serves || !hasAgent && isSetUpToLaunch(subject, scripts)) {
			subject.Add(&fact.FixedCommand{Origin: fact.DefaultedAt(subject.At)})
		}
	}
}

func isCode(name string) bool {
	_, isKnown := code.LanguageOf(name, "")
	return isKnown
}

// isSetUpToLaunch reports whether a workload has no checkout to work on, and is told a guest's image or given its launcher.
func isSetUpToLaunch(subject *fact.Subject, scripts map[string]bool) bool {
	mounts := fact.All[fact.Mount](subject)
	isImage := func(variable *fact.Variable) bool {
		_, isAgents := knowledge.AgentOfName(variable.Value)
		return lastWord(variable.Name) == "image" && (isAgents || has.Any(strings.ToLower(variable.Name), "sandbox", "worker", "runner", "container"))
	}
	isLauncher := func(mount *fact.Mount) bool {
		return mount.From.Within(fact.Checkout) && scripts[strings.ToLower(path.Base(string(mount.From)))]
	}
	isWork := func(mount *fact.Mount) bool { return !mount.From.IsVolume() && knowledge.IsCheckoutMount(mount) }
	return !slices.ContainsFunc(mounts, isWork) &&
		(slices.ContainsFunc(fact.All[fact.Variable](subject), isImage) || slices.ContainsFunc(mounts, isLauncher))
}

func holdsEngine(subject *fact.Subject) bool {
	return subject.Kind == fact.KindContainer && subject.Role == fact.Bystander &&
		slices.ContainsFunc(fact.All[fact.Mount](subject), func(mount *fact.Mount) bool {
			exposure := knowledge.ClassifyMount(mount)
			return exposure.Class == knowledge.SocketMount && exposure.Socket.Class == knowledge.EngineSocket
		})
}

func noteWithFolders(names map[string]bool, file string) {
	for name := file; !names[name]; name = path.Dir(name) {
		names[name] = true
	}
}
