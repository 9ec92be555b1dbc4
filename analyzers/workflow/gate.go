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
	// checked is whom a lookup is about that ends the job, or that a condition waits for. Its logic is taken at its word.
	checked person
	lookups []result
}

type scopedCondition struct {
	*expression
	scope scope
}

func (b barrier) and(test *doc.Node, values scope) barrier {
	if test.Present() {
		asked := condition(test)
		b.conditions = append(slices.Clip(b.conditions), scopedCondition{asked, values})
		b.size += len(test.Text())
		for _, each := range b.lookups {
			if each.of > b.checked && asked.asks(each.prefix, each.isAlwaysSet) {
				b.checked = each.of
			}
		}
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
	isChecked := b.checked.keepsOut(e) || b.dispatched && !slices.Contains(b.routed, e.name)
	for _, activity := range e.activities() {
		if !b.passes(e.byAnyone(activity)) {
			continue
		}
		anyone = true
		if !isChecked && slices.ContainsFunc(e.byStrangers(activity), b.passes) {
			return true, true
		}
	}
	return anyone, false
}

// before adds what stands before a job: its own condition, and those of the jobs that it needs.
// An environment is no barrier, since it has no reviewers until an administrator adds them.
func (r *repository) before(b barrier, job, jobs *doc.Node, values scope) barrier {
	queue, queued := []*doc.Node{job}, map[*doc.Node]bool{job: true}
	for i := 0; i < len(queue); i++ {
		test, needs := queue[i].Get("if"), queue[i].Get("needs").OneOrMany()
		needWork := 1 + (len(test.Text())+len(jobs.Members()))/128
		if !r.charge(job, len(test.Text())/8+len(needs)*needWork+(len(b.conditions)+len(queue[i].Members()))/32) {
			break
		}
		b = b.and(test, values)
		if i > 0 {
			b.checked = max(b.checked, r.lookupIn(queue[i]).stops)
		}
		outlives := mentions(test, outlivesSkips)
		for _, name := range needs {
			needed := jobs.Get(name.Text())
			isAsked := strings.Contains(test.Text(), "needs."+name.Text()+".")
			if isAsked && r.charge(job, (len(test.Text())+len(needed.Get("if").Text()))/16) {
				b = r.awaiting(b, name.Text(), needed, condition(test))
			}
			if needed != nil && !queued[needed] && (isAsked || !outlives) {
				queue, queued[needed] = append(queue, needed), true
			}
		}
	}
	return b
}

// awaiting adds the verdict of a needed job, if a test asks for it.
func (r *repository) awaiting(b barrier, name string, needed *doc.Node, test *expression) barrier {
	looks, dispatches := r.lookupIn(needed).looks, mentions(needed.Get("if"), actorChecks)
	// The outputs of a job that its own condition skips are empty.
	isAlwaysSet := func(output string) bool { return !dispatches && r.lookupIn(needed).alwaysSet[output] }
	if looks == nobody && !dispatches || !test.asks("needs."+strings.ToLower(name)+".outputs.", isAlwaysSet) {
		return b
	}
	if b.checked = max(b.checked, looks); dispatches && r.spend(needed, call{}) {
		b.dispatched, b.routed = true, append(slices.Clip(b.routed), routedEvents(needed, test)...)
	}
	return b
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

// outlivesSkips are the functions that make a job run although one that it needs did not.
var outlivesSkips = words("always() cancelled() failure()") //nolint:misspell // GitHub's spelling.

func mentions(node *doc.Node, marks []string) bool {
	return has.Any(strings.ToLower(node.Text()), marks...)
}
