package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var (
	// failingChecks fail their step for an actor without access.
	failingChecks = words("check-actor-permissions repository-permission checkcollaborator checkmembershipforuser getmembershipforuser /memberships/")
	// actorChecks are what scripts and actions use to learn whether the actor is a maintainer.
	actorChecks = slices.Concat(failingChecks, words(`author_association getcollaboratorpermissionlevel /collaborators/ check_membership
		check-user-permission action-has-permission get-user-teams-membership`))
	failures = []string{"exit 1", "exit 2", "exit 78", "exit(1", "setfailed", "throw ", "grep -", "|| exit", "run cancel"}
)

// after adds a step's lookup of the actor. One that neither fails nor is asked later keeps nobody out.
func (b barrier) after(step *doc.Node) barrier {
	code := step.Get("uses").Text() + "\n" + step.Get("run").Text() + "\n" + step.Get("with", "script").Text()
	code = strings.ToLower(code)
	looks := has.Any(code, actorChecks...) || slices.ContainsFunc(step.Get("env").Members(), func(set *doc.Node) bool { return mentions(set, actorChecks) })
	// Anybody may read a public repository.
	looks = looks && cmp.Or(step.Get("with", "require"), step.Get("with", "permission"), step.Get("with", "required-permission")).Text() != "read"
	var of person
	if looks || mentions(step.Get("if"), actorChecks) {
		of = personIn(step)
	}
	asking := strings.ToLower(step.Get("if").Text() + step.Get("run").Text())
	for _, earlier := range b.lookups {
		if strings.Contains(asking, earlier.prefix) {
			of = max(of, earlier.of)
		}
	}
	// GitHub answers 404 for someone who is no collaborator, but gives anyone's permission.
	fails := has.Any(code, failures...) || has.Any(code, failingChecks...) || strings.Contains(code, "/collaborators/") && !strings.Contains(code, "/permission")
	if fails && !step.Get("continue-on-error").True() {
		b.checked = max(b.checked, of)
	}
	if of != nobody && len(b.lookups) < maxActivities {
		isAlwaysSet := alwaysSetBy(step)
		b.lookups = append(slices.Clip(b.lookups), result{resultsOf(step), of, isAlwaysSet})
		if has.Any(code, "github_env", "exportvariable") {
			b.lookups = append(b.lookups, result{"env.", of, isAlwaysSet})
		}
	}
	return b
}

// A person is whom a lookup is about. A later one keeps out more.
type person int

const (
	nobody person = iota
	// threadAuthor opened the issue, pull request or discussion, under which anyone may comment.
	threadAuthor
	actor
)

var (
	actorMarks  = words("actor sender commenter reviewer comment.user comment.author review.user review.author")
	authorMarks = words("issue.user issue.author pull_request.user pull_request.author discussion.user discussion.author")
)

// personIn takes a lookup for one of the actor, unless it names only the author of the thread.
func personIn(step *doc.Node) person {
	var text strings.Builder
	for _, part := range slices.Concat([]*doc.Node{step.Get("if"), step.Get("run")}, step.Get("with").Members(), step.Get("env").Members()) {
		text.WriteString(strings.ToLower(strings.ReplaceAll(part.Text(), "?.", ".")) + "\n")
	}
	if has.Any(text.String(), authorMarks...) && !has.Any(text.String(), actorMarks...) {
		return threadAuthor
	}
	return actor
}

// keepsOut reports whether a lookup of the person is one of whoever causes an event.
func (p person) keepsOut(e event) bool {
	return p == actor || p == threadAuthor && len(outsideEvents[e.name].objects) < 2
}

// A result is what a step has learnt of a person, by the prefix under which a condition names it.
type result struct {
	prefix      string
	of          person
	isAlwaysSet func(output string) bool
}

// A lookup says whom a job looks up, and for whom it fails if they are an outsider.
type lookup struct {
	looks, stops person
	alwaysSet    map[string]bool
}

func (r *repository) lookupIn(job *doc.Node) lookup {
	found, isKnown := r.lookups[job]
	if !isKnown {
		var b barrier
		for _, step := range job.Get("steps").Items() {
			b = b.after(step)
		}
		for _, each := range b.lookups {
			found.looks = max(found.looks, each.of)
		}
		if !job.Get("continue-on-error").True() {
			found.stops = b.checked
		}
		found.alwaysSet = alwaysSetIn(job, b.lookups)
		r.lookups[job] = found
	}
	return found
}
