package command

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// noteFilled remembers the places under `mktemp` that a command may put something in.
func (c call) noteFilled(words []shell.Word) {
	if c.dir.Within(shell.Temporary) {
		c.filled[c.dir] = true
	}
	for _, word := range words {
		if start := strings.Index(word.Text, shell.Temporary); start >= 0 {
			c.filled[shell.Resolve(word.Text[start:], c.dir)] = true
		}
	}
}

// leavesEmpty names the programs that put no content in a place.
const leavesEmpty = "mkdir touch chmod chown rm rmdir trap echo printf"

// blankEmptyMounts takes the source from each mount of a place that the script made and left empty, which only hides its target.
// A container may fill a place that it can write, for the next one.
func (c call) blankEmptyMounts(facts []fact.Fact) {
	var written []fact.Path
	for _, each := range facts {
		mount, isMount := each.(*fact.Mount)
		if !isMount || !mount.From.Within(shell.Temporary) || !c.budget.Spend(len(c.filled)) {
			continue
		}
		if mount.Access == fact.Write {
			written = append(written, mount.From)
		}
		isFilled := false
		for place := range c.filled {
			isFilled = isFilled || place.Within(mount.From) || mount.From.Within(place)
		}
		if !isFilled {
			mount.From = ""
		}
	}
	if slices.Contains(engines, c.program) {
		for _, place := range written {
			c.filled[place] = true
		}
	}
}
