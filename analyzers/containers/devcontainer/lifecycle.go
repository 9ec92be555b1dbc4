package devcontainer

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var guestHooks = []string{"onCreateCommand", "updateContentCommand", "postCreateCommand", "postStartCommand", "postAttachCommand"}

// readGuestHooks reads the commands that sets of properties run in the container.
func (d *definition) readGuestHooks(sets ...*doc.Node) {
	runner := d.Runner(d.ctx, fact.PhaseGuest)
	for _, properties := range sets {
		for _, name := range guestHooks {
			d.readHooks(runner, properties.Get(name))
		}
	}
	runner.AccountForRest()
}

// readHooks reads a property that holds a string for a shell, a list of words, or a mapping of either.
func (d *definition) readHooks(runner container.Runner, property *doc.Node) {
	commands := []*doc.Node{property}
	if property.Is(doc.Map) {
		commands = property.Members()
	}
	for _, command := range commands {
		written := strings.Join(command.Texts(), " ")
		if strings.TrimSpace(written) == "" {
			continue
		}
		d.Subject.Add(&fact.AutoRun{Origin: command.Origin(), Trigger: "`" + property.Key + "`", Command: written, Phase: runner.Phase})
		if command.Is(doc.List) {
			runner.Exec(d.words(command.Items()))
		} else {
			runner.Shell(d.text(command), command.At, d.ctx.Sources.Text)
		}
	}
}
