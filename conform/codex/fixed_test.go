package codex_test

import (
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

func TestFixedSettings(t *testing.T) {
	var edited []repair
	var setups []setup
	for _, each := range repairs {
		if each.in != user {
			continue
		}
		if fixed := conform.Fixed(t, ".codex/config.toml", each.weak, each.rule); fixed != each.weak {
			edited, setups = append(edited, each), append(setups, setup{user: fixed})
		}
	}
	if len(edited) == 0 {
		t.Fatal("nothing has an edit")
	}
	// TestFixes shows that each weak setting has the trait.
	for i, after := range sessions(t, "fixed", setups) {
		ends := edited[i].ends
		if edited[i].rule == "control/approval-bypass" {
			ends = "never-asks" // the sandbox is another rule's
		}
		if !has.Field(after, "programs") || ends != "" && has.Field(after, ends) {
			t.Errorf("%s should end %q: %s", setups[i], ends, after)
		}
	}
}
