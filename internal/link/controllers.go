package link

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// controllerWords end the name of a service that starts others.
const controllerWords = "orchestrator controller operator manager dispatcher scheduler spawner"

// joinControllers finds the services that hold an engine's socket to start guests, and start no agent themselves.
func joinControllers(subjects []*fact.Subject) {
	// Each holds the files of code, and the folders above them, that start a guest, or an agent where they run.
	launchers, starters := map[string]bool{}, map[string]bool{}
	for _, subject := range subjects {
		isHere := func(use *fact.AgentUse) bool { return use.InCode && !use.Unplaced }
		switch {
		case subject.Kind == fact.KindAgent && slices.ContainsFunc(fact.All[fact.AgentUse](subject), isHere):
			noteWithFolders(starters, subject.File)
		case subject.Kind == fact.KindContainer && has.Field(".py .js .mjs .cjs .ts .go", path.Ext(subject.File)) && RunsAgent(subject):
			noteWithFolders(launchers, subject.File)
		}
	}
	for _, subject := range subjects {
		if !servesWithEngine(subject) {
			continue
		}
		holds := func(names map[string]bool) bool {
			return slices.ContainsFunc(fact.All[fact.CopiedFile](subject), func(copied *fact.CopiedFile) bool { return names[copied.Name] })
		}
		hasAgent := slices.ContainsFunc(fact.All[fact.AgentUse](subject), func(use *fact.AgentUse) bool { return !use.ByName })
		if !holds(starters) && (holds(launchers) || !hasAgent && has.Field(controllerWords, lastWord(subject.Name))) {
			subject.Add(&fact.FixedCommand{Origin: fact.DefaultedAt(subject.At)})
		}
	}
}

func servesWithEngine(subject *fact.Subject) bool {
	return subject.Kind == fact.KindContainer && subject.Role == fact.Bystander && fact.First[fact.Listener](subject) != nil &&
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
