package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A barrier is everything that stands between an event and a step.
type barrier struct {
	// conditions must all hold.
	conditions []scopedCondition
	// size is the length of their text.
	size int
	// dispatched marks a job that waits for the verdict of one which looks at the
	// actor. That is taken at its word, but for the events in routed, which it is seen to send here.
	dispatched bool
	routed     []string
	// checked marks a check that cannot be evaluated: an environment's reviewers, or a script that looks up the actor.
	checked bool
}

type scopedCondition struct {
	*expression
	scope scope
}

func (b barrier) and(test *doc.Node, values scope) barrier {
	if test.Present() {
		b.conditions = append(slices.Clip(b.conditions), scopedCondition{condition(test), values})
		b.size += len(test.Text())
	}
	return b
}

// passes reports whether the conditions can all hold in a situation.
func (b barrier) passes(in situation) bool {
	return !slices.ContainsFunc(b.conditions, func(each scopedCondition) bool {
		return situation(func(reference string) outcome {
			named, defined := each.scope[reference]
			switch {
			case defined && named.unknown && len(named.references) == 1 && named.text == placeholder(named.references[0]):
				return in(named.references[0])
			case defined && !named.unknown && named.node.Is(doc.Bool):
				return boolean(named.isTrue())
			case defined && !named.unknown:
				return known(named.text)
			}
			return in(reference)
		}).evaluate(each.expression).isFalse()
	})
}

func (b barrier) isShut() bool { return !b.passes(func(string) outcome { return outcome{} }) }

// admits reports whether an event gets through at all, and whether it does when a stranger causes it.
func (b barrier) admits(e event) (anyone, strangers bool) {
	isChecked := b.checked || b.dispatched && !slices.Contains(b.routed, e.name)
	for _, activity := range e.activities() {
		if !b.passes(e.byAnyone(activity)) {
			continue
		}
		anyone = true
		if !isChecked && !slices.Contains(maintainerActivities, activity) &&
			slices.ContainsFunc(strangerAssociations, func(association string) bool { return b.passes(e.byStranger(activity, association)) }) {
			return true, true
		}
	}
	return anyone, false
}

// before adds what stands before a job: its own condition and environment, and those of the jobs that it needs.
func (r *repository) before(b barrier, job, jobs *doc.Node, values scope) barrier {
	queue, queued := []*doc.Node{job}, map[*doc.Node]bool{job: true}
	for i := 0; i < len(queue); i++ {
		test, needs := queue[i].Get("if"), queue[i].Get("needs").OneOrMany()
		needWork := 1 + (len(test.Text())+len(jobs.Members()))/128
		if !r.charge(job, len(test.Text())/8+len(needs)*needWork+(len(b.conditions)+len(queue[i].Members()))/32) {
			break
		}
		b = b.and(test, values)
		b.checked = b.checked || queue[i].Get("environment").Present() || i > 0 && r.looksUpActor(queue[i])
		outlives := mentions(test, outlivesSkips)
		for _, name := range needs {
			needed := jobs.Get(name.Text())
			isAsked := strings.Contains(test.Text(), "needs."+name.Text()+".")
			if isAsked && strings.Contains(test.Text(), name.Text()+".outputs.") && r.charge(job, len(needed.Get("if").Text())/16) &&
				mentions(needed.Get("if"), actorChecks) && r.spend(needed, call{}) {
				b.dispatched, b.routed = true, append(slices.Clip(b.routed), routedEvents(needed, condition(test))...)
			}
			if needed != nil && !queued[needed] && (isAsked || !outlives) {
				queue, queued[needed] = append(queue, needed), true
			}
		}
	}
	return b
}

func (r *repository) looksUpActor(job *doc.Node) bool {
	looks, known := r.checkers[job]
	if !known {
		looks = slices.ContainsFunc(job.Get("steps").Items(), checksActor)
		r.checkers[job] = looks
	}
	return looks
}

// routedEvents lists the events for which a job's scripts give the verdict that a
// test waits for: those named in quotes on the line that gives it, or on the line before.
func routedEvents(dispatcher *doc.Node, test *expression) []string {
	var verdicts, routed []string
	test.walk(func(part *expression) {
		if part.text == "==" && len(part.operands) == 2 && len(verdicts) < maxActivities &&
			strings.Contains(part.operands[0].text, ".outputs.") && part.operands[1].kind == stringLiteral {
			verdict := part.operands[1].text
			verdicts = append(verdicts, "'"+verdict+"'", `"`+verdict+`"`, "="+verdict)
		}
	})
	for _, step := range dispatcher.Get("steps").Items() {
		previous := ""
		for line := range strings.Lines(cmp.Or(step.Get("run"), step.Get("with", "script")).Text()) {
			if has.Any(line, verdicts...) {
				for name := range outsideEvents {
					if !slices.Contains(routed, name) && has.Any(strings.ReplaceAll(previous+line, `"`, "'"), "'"+name+"'", "'"+name+".") {
						routed = append(routed, name)
					}
				}
			}
			previous = line
		}
	}
	return routed
}

var (
	// outlivesSkips are the functions that make a job run although one that it needs did not.
	outlivesSkips = words("always() cancelled() failure()") //nolint:misspell // GitHub's spelling.
	// actorChecks are what scripts and actions use to learn whether the actor is a maintainer.
	actorChecks = words(`author_association getcollaboratorpermissionlevel checkcollaborator checkmembershipforuser getmembershipforuser
		/collaborators/ /memberships/ check_membership check-user-permission check-actor-permissions repository-permission action-has-permission
		get-user-teams-membership`)
)

func checksActor(step *doc.Node) bool {
	return mentions(step.Get("uses"), actorChecks) || mentions(step.Get("run"), actorChecks) || mentions(step.Get("with", "script"), actorChecks) ||
		mentions(step.Get("if"), actorChecks) && strings.Contains(step.Get("run").Text(), "exit 1")
}

func mentions(node *doc.Node, marks []string) bool {
	return has.Any(strings.ToLower(node.Text()), marks...)
}
