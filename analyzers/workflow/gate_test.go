package workflow

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

func scalar(text string) *doc.Node { return &doc.Node{Kind: doc.String, Value: text} }

func resolved(text string, in scope) value {
	return (&repository{budget: &budget.Budget{}}).resolve(scalar(text), in)
}

var conditions = []struct {
	event, test       string
	anyone, strangers bool
}{
	{"issues", "true", true, true},
	{"issues", "${{ false }}", false, false},
	{"issues", "${{ false }} && true", true, true},
	{"issues", "false && vars.ON", false, false},
	{"issues", "github.event_name != 'Issues'", false, false},
	{"issues", "contains(github.event.comment.body, '/fix')", false, false},
	{"issues", "github.event.label.name == 'agent'", true, false},
	{"issues", "github.event.action == 'opened' || github.event.label.name == 'agent'", true, true},
	{"issues", "contains(github.event.issue.labels.*.name, 'agent')", true, false},
	{"issues", "!contains(github.event.issue.labels.*.name, 'skip')", true, true},
	{"issues", "github['event'].issue.author_association == 'OWNER'", true, false},
	{"issues", "github.event.issue.author_association != 'NONE'", true, true},
	{"issues", "contains(fromJSON(vars.TEAM), github.actor)", true, false},
	{"issues", "!endsWith(github.actor, '[bot]')", true, true},
	{"issues", `contains(fromJSON('["OWNER"]'), github.event.comment.author_association || github.event.issue.author_association)`, true, false},
	{"issue_comment", "contains(github.event.issue.labels.*.name, 'agent')", true, true},
	{"pull_request_target", "github.event.pull_request.head.repo.full_name == github.repository", true, false},
	{"pull_request_target", "github.event.pull_request.head.repo.fork == false", true, false},
	{"workflow_run", "github.event.workflow_run.conclusion == 'failure'", true, true},
	{"issues", "github.actor == 'ada' &&", true, true},
	{"issues", strings.Repeat("(", 100_000), true, true},
}

func TestConditions(t *testing.T) {
	for _, each := range conditions {
		anyone, strangers := barrier{}.and(scalar(each.test), nil).admits(event{name: each.event})
		if anyone != each.anyone || strangers != each.strangers {
			t.Errorf("%s, %.80s: anyone %v, strangers %v", each.event, each.test, anyone, strangers)
		}
	}
}

func TestResolve(t *testing.T) {
	values := scope{"inputs.empty": {}, "inputs.mode": {text: "fast"}, "inputs.key": resolved("${{ secrets.KEY }}", nil)}
	for _, each := range []struct{ written, text, references string }{
		{"a ${{ inputs.mode }} b", "a fast b", ""},
		{"${{ inputs.empty || 'it''s }}' }}", "it's }}", ""},
		{"${{ inputs.key || github.token }}", "${KEY}", "secrets.key github.token"},
		{"${{ secrets[matrix.name] }}", "${CHOSEN_AT_RUN_TIME}", "secrets.chosen_at_run_time matrix.name"},
		{"${{ toJSON(secrets) }}", "${SECRETS}", "secrets"},
		{"${{ never closed", "${{ never closed", ""},
	} {
		if got := resolved(each.written, values); got.text != each.text || !slices.Equal(got.references, words(each.references)) {
			t.Errorf("%s: got %q from %q", each.written, got.text, got.references)
		}
	}
}

func FuzzCondition(f *testing.F) {
	for _, each := range conditions[:len(conditions)-1] {
		f.Add(each.test)
	}
	f.Fuzz(func(t *testing.T, text string) {
		resolved(text, nil)
		if anyone, strangers := (barrier{}).and(scalar(text), nil).admits(event{name: "issues"}); strangers && !anyone {
			t.Error("a stranger gets through where nobody does")
		}
	})
}
