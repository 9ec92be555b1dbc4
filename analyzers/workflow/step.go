package workflow

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A step is one of a job's own, or of a composite action that it uses.
type step struct {
	call
	node *doc.Node
	// actionDir is the directory of the composite action that holds the step.
	actionDir string
	script    value
	inputs    []variable
	// action is set when the step uses an agent's action.
	action    *agentAction
	runsAgent bool
	launches  bool
	// isNamed says that its script was reported as not understood.
	isNamed bool
}

// input returns the value of a `with` key, in whatever case it is written.
func (s *step) input(name string) value {
	if i := slices.IndexFunc(s.inputs, func(input variable) bool { return strings.EqualFold(input.name, name) }); i >= 0 {
		return s.inputs[i].value
	}
	return value{}
}

// uses returns the action's name in lower case, and its ref.
func (s *step) uses() (name, ref string) {
	name, ref, _ = strings.Cut(strings.TrimSpace(s.node.Get("uses").Text()), "@")
	return strings.ToLower(name), ref
}

// origin is the line that says what the step does.
func (s *step) origin() fact.Origin {
	return cmp.Or(s.node.Get("uses"), s.node.Get("run"), s.node).Origin()
}

// addSteps lists steps in the order in which they run, with local composite actions spelt out.
func (j *job) addSteps(list *doc.Node, from call, actionDir string) {
	for _, node := range list.Items() {
		if !j.spend(node, from) {
			return
		}
		own := &step{call: j.withEnv(from, node.Get("env")), node: node, actionDir: actionDir}
		own.barrier = own.barrier.and(node.Get("if"), own.values)
		own.script = j.resolve(node.Get("run"), own.values)
		for _, input := range node.Get("with").Members() {
			own.inputs = append(own.inputs, variable{name: input.Key, value: j.resolve(input, own.values)})
		}
		uses := node.Get("uses")
		own.action = j.actions.named(uses.Text())
		own.runsAgent = own.action != nil || own.isCompiled()
		j.steps = append(j.steps, own)
		if strings.HasPrefix(uses.Text(), "./") || uses.Text() == "." {
			j.addComposite(own, uses)
		} else if uses.Present() && own.action == nil && slices.ContainsFunc(own.inputs, isModelKey) {
			j.reportUnread(uses, flaw.UnknownActionWithKey)
		} else if name, _ := own.uses(); own.action == nil && knowledge.NamesAgentProduct(name) && !has.Any(name, "setup", "install") {
			j.reportUnread(uses, flaw.UnknownActionOfAgent)
		}
		if !own.runsAgent && !namesAgent(own.script.text) {
			from.barrier = from.barrier.after(node)
		}
	}
}

func (j *job) addComposite(caller *step, uses *doc.Node) {
	inner := caller.into(uses)
	root := j.follow(uses, inner.callers, actionFormat, path.Join(uses.Text(), "action.yml"), path.Join(uses.Text(), "action.yaml"))
	inner.values = j.widen(j.defaultsOf(root.Get("inputs"), true), "inputs", caller.node.Get("with"), caller.values)
	outer := maps.Clone(caller.values)
	maps.DeleteFunc(outer, func(name string, _ value) bool { return !strings.HasPrefix(name, "env.") })
	maps.Copy(inner.values, outer)
	j.addSteps(root.Get("runs", "steps"), inner, path.Join(j.root, uses.Text()))
}

// readStep states what a step of an agent's job does. Only the steps that run the agent hand it anything.
func (j *job) readStep(s *step) {
	j.noteCheckout(s)
	defer j.noteCredentials(s)
	if s.isCompiled() {
		j.readCompiled(s)
	} else if s.script.isSet() {
		j.runScript(j.ctx, j.subject, s, fact.PhaseGuest)
	}
	if s.action != nil {
		j.readAction(s)
	}
	if s.runsAgent {
		j.stateVariables(s)
		j.stateTriggers(s)
	}
}
