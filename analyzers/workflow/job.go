package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A call is what a workflow, job or step takes over from those that lead to it.
type call struct {
	// events are those that an outsider can cause.
	events      []event
	barrier     barrier
	values      scope
	permissions *doc.Node
	// keys counts those of the workflow and the job, among which each step looks things up.
	keys int
	// env lists the variables that are set, outermost first.
	env []variable
	// callers are the files on the way here, and via the lines that called.
	callers []string
	via     []fact.Related
	// prefix names the calling jobs: "dispatch/".
	prefix string
	inert  string
}

type variable struct {
	name string
	value
}

// withEnv adds an `env` mapping, whose values see only the variables outside it.
func (r *repository) withEnv(c call, mapping *doc.Node) call {
	c.values = r.widen(c.values, "env", mapping, c.values)
	c.env = slices.Clip(c.env)
	for _, member := range mapping.Members() {
		c.env = append(c.env, variable{name: member.Key, value: c.values["env."+strings.ToLower(member.Key)]})
	}
	return c
}

// into enters the file that a `uses` names.
func (c call) into(uses *doc.Node) call {
	c.callers = append(slices.Clip(c.callers), uses.At.Path)
	c.via = append(slices.Clip(c.via), fact.Related{Position: uses.Position(), Label: "called here"})
	return c
}

// A job is one job of a workflow, as one caller starts it.
type job struct {
	*repository
	call
	workflow, node *doc.Node
	steps          []*step
	ledger

	// What the steps that were read so far leave behind: credentials that are not yet stated, and a pull request's files at the root.
	logins  []*step
	foreign *step
}

func (r *repository) readWorkflow(root *doc.Node, from call) {
	from = r.withEnv(from, root.Get("env"))
	from.keys = len(root.Members())
	for _, node := range root.Get("jobs").Members() {
		if !r.spend(node, from) {
			return
		}
		own := r.withEnv(from, node.Get("env"))
		own.keys += len(node.Members())
		own.barrier = r.before(from.barrier, node, root.Get("jobs"), from.values)
		own.permissions = cmp.Or(node.Get("permissions"), root.Get("permissions"), from.permissions)
		if node.Get("uses").Present() {
			r.callWorkflow(node, own)
		} else {
			(&job{repository: r, call: own, workflow: root, node: node, ledger: newLedger(r.ctx)}).read()
		}
	}
}

func (r *repository) callWorkflow(node *doc.Node, from call) {
	uses := node.Get("uses")
	if !strings.HasPrefix(uses.Text(), "./") {
		if namesAgent(uses.Text()) {
			r.reportUnread(uses, flaw.ForeignWorkflow)
		}
		return
	}
	inner := from.into(uses)
	root := r.follow(uses, inner.callers, workflowFormat, uses.Text())
	r.called[root] = true
	// A called workflow sees none of its caller's variables.
	inner.env, inner.prefix = nil, from.prefix+node.Key+"/"
	inner.values = r.defaultsOf(root.Get("on", "workflow_call", "inputs"), true)
	inner.values = r.widen(inner.values, "inputs", node.Get("with"), from.values)
	inner.values = r.widen(inner.values, "secrets", node.Get("secrets"), from.values)
	r.readWorkflow(root, inner)
}

func (r *repository) reportUnread(uses *doc.Node, why fact.Remark) {
	r.ctx.Report(unreadUse(uses, uses.Text(), why))
}

// unreadUse names something from elsewhere that a job runs.
func unreadUse(at *doc.Node, name string, why fact.Remark) *fact.Problem {
	problem := &fact.Problem{Origin: at.Origin(), Kind: fact.Unknown, Reason: why.With(name)}
	if name, _, _ = strings.Cut(name, "@"); knowledge.NamesAgentProduct(name) {
		problem.Kind = fact.NotUnderstood
	}
	return problem
}

func (j *job) read() {
	j.addSteps(j.node.Get("steps"), j.call, "")
	name := j.prefix + j.node.Key
	subject := fact.Subject{Kind: fact.KindJob, Name: name, Label: "workflow job " + name, At: j.node.Position(), File: j.node.At.Path}
	j.nameUnreadSteps()
	if !j.findAgents(subject) && !j.preparesCopilot() {
		// The job itself is of no concern, but a container that it launches may be.
		for _, each := range j.steps {
			if each.launches {
				j.runScript(j.ctx, &subject, each, fact.PhaseManual)
			}
		}
		return
	}
	subject.Role = fact.Guest
	j.subject = j.ctx.Declare(subject)
	runner := j.node.Get("runs-on")
	labels := slices.Concat(runner.Texts(), runner.Get("labels").Texts(), runner.Get("group").Texts())
	if slices.Contains(labels, "self-hosted") || runner.Get("group").Present() {
		j.subject.Add(&fact.OwnRunner{Origin: runner.Origin(), Labels: labels})
	}
	j.within(j.call, func() {
		j.stateToken()
		j.stateTimeout()
		j.readContainer()
		if j.preparesCopilot() {
			j.readCopilotSetup()
		}
	})
	for _, each := range j.steps {
		j.within(each.call, func() { j.readStep(each) })
	}
}

// within runs read, and gives what it states the callers and the standing of a call.
func (j *job) within(from call, read func()) {
	inert := from.inert
	if from.barrier.isShut() {
		inert = "an `if` condition is never true"
	}
	j.stand(inert, func() []fact.Related {
		if !j.mayFinish(len(from.via) * callerWork) {
			return nil
		}
		return from.via
	}, read)
}

// defaultTimeout is GitHub's, in minutes.
const defaultTimeout = 360

func (j *job) stateTimeout() {
	minutes, isStated := j.node.Get("timeout-minutes").Int()
	origin := j.node.OriginOf("timeout-minutes").WithFix(remedy.LowerForJob.With("timeout-minutes"))
	if !isStated && origin.State != fact.Defaulted {
		origin.State = fact.Unresolved
	}
	if !isStated || minutes <= 0 {
		minutes = defaultTimeout
	}
	j.subject.Add(&fact.Budget{Origin: origin, Resource: fact.WallClock, Limit: minutes * 60})
}
