package command

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/seatbelt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// readsSeatbelt reads the profile that the options of sandbox-exec give, and reports whether it could be found.
func (c call) readsSeatbelt(words []shell.Word) bool {
	found, rest := argv.Leading(words, "-f -p -n -D")
	parameters := map[string]string{}
	for _, definition := range found.Values("-D") {
		name, value, _ := strings.Cut(definition.Text, "=")
		parameters[name] = value
	}
	profile := c.seatbeltProfile(found)
	if profile == nil || !c.budget.Spend(len(profile.Text)) {
		return false
	}
	seatbelt.Read(c.ctx, profile, parameters)
	// Any word that is left is a further wrapper.
	return len(rest) == 0
}

func (c call) seatbeltProfile(found argv.Options) *doc.Source {
	for _, text := range found.Values("-p") {
		if !isUnknown(text) {
			return c.ctx.Sources.Text(text.Text, text.At)
		}
	}
	for _, file := range found.Values("-f") {
		if name, isThere := c.locate(file, c.dir); isThere {
			if opened := c.ctx.Sources.Optional(name, seatbelt.FormatName); opened != nil {
				c.ctx.Sources.Claim(name)
				return opened.Source
			}
		}
	}
	return nil
}
