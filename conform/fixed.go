package conform

import (
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Fixed returns what `fix --all --rule` makes of one file of a project.
func Fixed(t *testing.T, name, text string, rule finding.RuleID) string {
	t.Helper()
	files := fstest.MapFS{name: {Data: []byte(text)}}
	plan, err := fix.Make(engine.Scan{}, &engine.Workspace{Root: Project, Dirs: []string{"."}}, files, fix.Options{All: true, Rules: []finding.RuleID{rule}})
	if must(t, err); len(plan.Changes) == 0 {
		return text
	}
	return plan.Changes[0].After.Text
}
