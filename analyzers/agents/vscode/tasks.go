package vscode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// platforms hold overrides of a task's properties.
var platforms = []string{"linux", "osx", "windows"}

// automatic gives the phase of each value of runOn that starts a task unasked.
var automatic = map[string]fact.Phase{"folderopen": fact.PhaseOpen, "worktreecreated": fact.PhaseSession}

// tasks walks from the tasks that start by themselves to those that they depend on.
type tasks struct {
	agentconfig.Layer
	// shared holds the properties that the file gives every task.
	shared  *doc.Node
	byLabel map[string]*doc.Node
	// runs holds the commands of each task that was read, since several may depend on one.
	runs map[*doc.Node][]*fact.AutoRun
}

// taskSteps is what each visit to a task, and each of its arguments, costs.
const taskSteps = 64

func readTasks(layer agentconfig.Layer, root *doc.Node) {
	t := tasks{Layer: layer, shared: &doc.Node{Kind: doc.Map}, byLabel: map[string]*doc.Node{}, runs: map[*doc.Node][]*fact.AutoRun{}}
	for _, key := range []string{"command", "args", "type", "options", "presentation"} {
		if property := root.Get(key); property != nil {
			t.shared.Children = append(t.shared.Children, property)
		}
	}
	for _, task := range root.Get("tasks").Items() {
		t.byLabel[labelOf(task)] = task
	}
	for _, task := range root.Get("tasks").Items() {
		runOn := task.Get("runOptions", "runOn")
		if t.Phase = automatic[strings.ToLower(runOn.Text())]; t.Phase != "" && t.Ctx.Afford(runOn.At, 0) {
			t.readAutomatic(task, runOn.Origin().WithFix(remedy.RunTaskByHand.With("runOn")))
		}
	}
}

func labelOf(task *doc.Node) string {
	if script := task.Get("script"); task.Get("label") == nil && script != nil {
		return task.Get("type").Text() + ": " + script.Text()
	}
	return cmp.Or(task.Get("label").Text(), task.Get("taskName").Text(), "unnamed")
}

// readAutomatic states one command, on the line that makes it automatic, for a task and all that it brings in.
func (t tasks) readAutomatic(first *doc.Node, origin fact.Origin) {
	whole := &fact.AutoRun{Origin: origin, Trigger: fmt.Sprintf("task `%s`", agentconfig.ShortName(labelOf(first))), Phase: t.Phase}
	if len(t.runs) == 0 {
		t.Values().Env(t.shared.Get("options", "env"), whole.Trigger)
	}
	seen := map[*doc.Node]bool{}
	for queue := []*doc.Node{first}; len(queue) > 0; queue = queue[1:] {
		task := queue[0]
		if !t.Ctx.Afford(origin.At, taskSteps+len(task.Members())) {
			break
		}
		if task == nil || seen[task] {
			continue
		}
		seen[task] = true
		if _, isRead := t.runs[task]; !isRead {
			t.runs[task] = t.readTask(task, whole.Trigger)
		}
		for _, run := range t.runs[task] {
			whole.Via = append(whole.Via, fact.Related{Position: run.At, Label: "the command"})
			// The command that is shown is the one that most deserves a look.
			if whole.Command == "" || rank(run) > rank(whole) {
				whole.Command, whole.Hidden = run.Command, run.Hidden
			}
		}
		for _, label := range task.Get("dependsOn").Texts() {
			queue = append(queue, t.byLabel[label])
		}
	}
	t.Subject.Add(whole)
}

func rank(run *fact.AutoRun) int {
	switch {
	case knowledge.IsProjectTask(run.Command):
		return 0
	case !run.Hidden:
		return 1
	}
	return 2
}

// readTask reads the command of each platform, and returns them without stating them.
func (t tasks) readTask(task *doc.Node, trigger string) []*fact.AutoRun {
	hidden := strings.EqualFold(cmp.Or(task.Get("presentation", "reveal"), t.shared.Get("presentation", "reveal")).Text(), "never")
	variants := []*doc.Node{task}
	for _, platform := range platforms {
		variants = append(variants, task.Get(platform))
	}
	var runs []*fact.AutoRun
	for _, variant := range variants {
		t.Values().Env(variant.Get("options", "env"), trigger)
		if variant != task && cmp.Or(variant.Get("command"), variant.Get("args")) == nil {
			continue
		}
		property := func(keys ...string) *doc.Node {
			return cmp.Or(variant.Get(keys...), task.Get(keys...), t.shared.Get(keys...))
		}
		layer := t.In(cmp.Or(property("options", "cwd"), task.Get("path")).Text())
		command := property("command")
		if script := task.Get("script"); command == nil && script != nil {
			command = &doc.Node{Kind: doc.String, At: script.At, Value: "npm run " + script.Text()}
		}
		if !command.Present() || !t.Ctx.Afford(task.At, taskSteps*(len(command.Items())+len(property("args").Items()))) {
			continue
		}
		if line := commandLine(layer, command, property("args"), property("type").Text() == "process"); line != "" {
			if variant.Key == "windows" {
				line = strings.ReplaceAll(line, `\`, "/")
			}
			source := t.Ctx.Sources.Text(line, command.At)
			t.Ctx.Shell(t.Subject, analyzers.Script{Source: source, Setting: layer.Runs().Setting()})
			runs = append(runs, &fact.AutoRun{Origin: command.Origin(), Command: line, Hidden: hidden})
		}
	}
	return runs
}

// commandLine joins a command and its arguments as the editor does.
func commandLine(layer agentconfig.Layer, command, args *doc.Node, isProcess bool) string {
	var words []string
	for i, part := range slices.Concat(command.OneOrMany(), args.Items()) {
		word := layer.Respell(cmp.Or(part.Get("value"), part).Text())
		if isProcess && strings.ContainsAny(word, " |;&<>()'\"`\\") {
			word = shell.Quote(word)
		} else if i > 0 {
			word = agentconfig.TaskArgument(word)
		}
		words = append(words, word)
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
