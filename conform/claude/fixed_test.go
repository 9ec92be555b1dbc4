package claude_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

func TestFixedSettings(t *testing.T) {
	t.Parallel()
	var edited []remedy
	var trials []trial
	for _, each := range remedies {
		if fixed := conform.Fixed(t, ".claude/settings.json", each.weak, each.rule); fixed != each.weak {
			file := cmp.Or(each.file, userFile)
			edited, trials = append(edited, each), append(trials, trial{Files: conform.Files{file: each.weak}}, trial{Files: conform.Files{file: fixed}})
		}
	}
	if len(edited) < len(remedies)/2 {
		t.Errorf("only %d of %d have an edit", len(edited), len(remedies))
	}
	answers := askAbilities(t, "fixed", trials)
	for i, each := range edited {
		before, after := answers[2*i], answers[2*i+1]
		gained := slices.ContainsFunc(strings.Fields(after), func(which string) bool { return !includes(before, ability(which)) })
		if gained || each.ends != "" && (!includes(before, each.ends) || includes(after, each.ends)) {
			t.Errorf("%s should end %q\n before: %s\n after:  %s", trials[2*i+1].Files, each.ends, before, after)
		}
	}
}
