// Package workflow reads GitHub Actions workflows and GitLab pipelines. Each job that runs a
// coding agent becomes a subject, with who can start it and what the agent then holds.
package workflow

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	workflowFormat fact.Format = "github-workflow"
	actionFormat   fact.Format = "github-action"
)

// Format reads the workflows of a repository together, since they call and start one another.
func Format(agents []agentconfig.Descriptor) analyzers.Format {
	actions := actionsOf(agents)
	return analyzers.Format{
		Name:         workflowFormat,
		Paths:        []string{".{github,gitea,forgejo}/workflows/*.yml", ".{github,gitea,forgejo}/workflows/*.yaml"},
		Candidates:   []string{"*.yml", "*.yaml"},
		Cues:         []string{"runs-on:"},
		Sniff:        actions.usedIn,
		Group:        rootOf,
		AnalyzeGroup: actions.analyze,
	}
}

func (a agentActions) usedIn(text string) bool {
	if !strings.Contains(text, "\njobs:") || !strings.Contains(text, "runs-on:") {
		return false
	}
	for line := range strings.Lines(text) {
		if uses, found := strings.CutPrefix(strings.TrimLeft(line, " -"), "uses:"); found && a.named(strings.Trim(uses, " '\"\n")) != nil {
			return true
		}
	}
	return false
}

// rootOf returns the checkout that a workflow belongs to.
func rootOf(file *analyzers.File) string {
	if file.Sniffed || path.IsAbs(file.Path) {
		return "."
	}
	return path.Dir(path.Dir(file.Dir()))
}

// A repository is the workflows of one checkout, and the actions that they use.
type repository struct {
	ctx     *analyzers.Context
	actions agentActions
	root    string
	// documents holds each file that was parsed; nil for one that could not be.
	documents map[string]*doc.Document
	workflows []*doc.Node
	// called marks the reusable workflows that were read on behalf of a caller.
	called map[*doc.Node]bool
	// lookups remembers what each job does about the actor.
	lookups map[*doc.Node]lookup
	// given remembers, by the object of an event, what its author can put on it.
	given map[string]stamps
	// limited marks the files whose scripts were reported as too large.
	limited map[string]bool
	// budget is that of the workflow in hand.
	budget *budget.Budget
}

func newRepository(ctx *analyzers.Context) *repository {
	return &repository{
		ctx: ctx, documents: map[string]*doc.Document{}, called: map[*doc.Node]bool{}, lookups: map[*doc.Node]lookup{},
		limited: map[string]bool{}, given: map[string]stamps{},
	}
}

func (a agentActions) analyze(ctx *analyzers.Context, files []*analyzers.File) {
	r := newRepository(ctx)
	r.actions, r.root = a, rootOf(files[0])
	for _, file := range files {
		r.workflows = append(r.workflows, r.parse(file))
	}
	isEntry := func(e event) bool { return e.name != "workflow_call" }
	// A workflow that only others start is read alone when none here does.
	for _, entries := range []bool{true, false} {
		for i, root := range r.workflows {
			if events := eventsOf(root); slices.ContainsFunc(events, isEntry) == entries && (entries || !r.called[root]) {
				r.start(files[i], root, events)
			}
		}
	}
}

func (r *repository) start(file *analyzers.File, root *doc.Node, events []event) {
	r.budget = r.ctx.Budget(file.Path)
	var first call
	for _, e := range events {
		if r.isOpenToOutsiders(e) {
			e.readStamps = func() stamps { return r.stampsOn(outsideEvents[e.name].objects[0]) }
			first.events = append(first.events, e)
		}
	}
	if file.Sniffed {
		first.inert = "GitHub runs only the workflows in `.github/workflows`"
	}
	if len(events) == 1 {
		first.values = r.defaultsOf(root.Get("on", "workflow_call", "inputs"), false)
	}
	r.readWorkflow(root, first)
}

func (r *repository) parse(file *analyzers.File) *doc.Node { return r.document(file).Root() }

func (r *repository) document(file *analyzers.File) *doc.Document {
	if document, parsed := r.documents[file.Path]; parsed {
		return document
	}
	document := r.ctx.Parse(file, doc.YAML)
	if document == nil {
		showsAgent := namesAgent(markdownName().ReplaceAllString(file.Text, ""))
		for problem := range fact.Of[fact.Problem](r.ctx.FileSubject(file.Path)) {
			// GitHub runs nothing of a workflow that does not parse.
			problem.Mild = problem.Kind == fact.Unreadable
			problem.Peripheral = problem.Mild && (problem.Peripheral || !showsAgent)
		}
	}
	r.documents[file.Path] = document
	return document
}

// markdownName matches a file of instructions, which may be called after an agent and starts none.
var markdownName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\w+\.md\b`) })

func namesAgent(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return has.Any(text, agent.Programs...) || has.Any(text, agent.Packages...) || has.Any(text, agent.Marks...)
	})
}

// isOpenToOutsiders reports whether someone with no access can cause an event.
// For workflow_run that depends on the workflows that it waits for.
func (r *repository) isOpenToOutsiders(e event) bool {
	if _, isOutside := outsideEvents[e.name]; e.name != "workflow_run" {
		return isOutside
	}
	isOpen := func(upstream event) bool {
		_, isOutside := outsideEvents[upstream.name]
		return isOutside || upstream.name == "pull_request"
	}
	names := e.settings.Get("workflows").Texts()
	return len(names) == 0 || len(names) > maxActivities || slices.ContainsFunc(names, func(name string) bool {
		i := slices.IndexFunc(r.workflows, func(root *doc.Node) bool { return root.Get("name").Text() == name })
		return i < 0 || slices.ContainsFunc(eventsOf(r.workflows[i]), isOpen)
	})
}
