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
	isAsked := mentions(step.Get("if"), actorChecks) || has.Any(step.Get("if").Text()+step.Get("run").Text(), b.lookups...)
	// GitHub answers 404 for someone who is no collaborator, but gives anyone's permission.
	fails := has.Any(code, failures...) || has.Any(code, failingChecks...) || strings.Contains(code, "/collaborators/") && !strings.Contains(code, "/permission")
	b.checked = b.checked || (looks || isAsked) && fails && !step.Get("continue-on-error").True()
	if (looks || isAsked) && len(b.lookups) < maxActivities {
		b.lookups = append(slices.Clip(b.lookups), "steps."+step.Get("id").Text()+".")
		if has.Any(code, "github_env", "exportvariable") {
			b.lookups = append(b.lookups, "env.")
		}
	}
	return b
}

// A lookup says whether a job looks up the actor, and whether it fails for an outsider.
type lookup struct{ looks, stops bool }

func (r *repository) lookupIn(job *doc.Node) lookup {
	found, isKnown := r.lookups[job]
	if !isKnown {
		var b barrier
		for _, step := range job.Get("steps").Items() {
			b = b.after(step)
		}
		found = lookup{looks: len(b.lookups) > 0, stops: b.checked && !job.Get("continue-on-error").True()}
		r.lookups[job] = found
	}
	return found
}
