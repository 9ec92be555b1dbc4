package workflow

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/analyzers/workflow/gitlabci"
	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A pipelineJob is one job of a GitLab pipeline.
type pipelineJob struct {
	*pipeline
	gitlabci.Job
	ledger
	env environment
	// shells hold the lines that share a shell, and lines all of them.
	shells [][]*doc.Node
	lines  []*doc.Node
	// text is all that the job's lines, variables and scripts say, and named the variables that it names.
	text  string
	named []string
	// callsAgent says that a script which the job calls may start an agent.
	callsAgent bool
	// starts are where an agent is installed or started, and scripts the files of the checkout in which that is.
	starts  []*fact.AgentUse
	scripts []string
}

func (p *pipeline) readJob(job gitlabci.Job) {
	j := &pipelineJob{pipeline: p, Job: job, ledger: newLedger(p.ctx)}
	if !j.gather() {
		return
	}
	name := j.Key
	for _, parent := range slices.Backward(p.parents) {
		name = parent.Key + "/" + name
	}
	subject := fact.Subject{Kind: fact.KindJob, Name: name, Label: "pipeline job " + name, At: j.Position(), File: j.Position().Path}
	isAtWork, launches := j.findAgents(subject)
	if !isAtWork {
		if launches && !j.IsTemplate() {
			j.run(p.ctx, &subject, fact.PhaseManual)
		}
		return
	}
	subject.Role = fact.Guest
	j.subject = p.ctx.Declare(subject)
	inert := ""
	if p.isShut(job) {
		inert = "none of the job's `rules` lets it run"
	}
	j.stand(inert, nil, func() {
		j.run(p.ctx, j.subject, fact.PhaseGuest)
		if fact.First[fact.AgentUse](j.subject) == nil {
			j.subject.Add(j.starts[0])
		}
		j.stateVariables()
		j.stateTokens()
		j.stateRunner()
		j.stateTriggers()
	})
	for _, missing := range j.Missing {
		j.subject.Add(&fact.Problem{Origin: missing.Origin(), Kind: fact.Unknown, Reason: flaw.ForeignTemplate.With(missing.Text())})
	}
}

// gather collects the job's lines and variables, and reports whether they are worth following.
func (j *pipelineJob) gather() bool {
	var steps []*doc.Node
	for _, each := range j.Get("run").Items() {
		steps = append(steps, each.Get("script").OneOrMany()...)
	}
	main := slices.Concat(j.Get("before_script").OneOrMany(), j.Get("script").OneOrMany(), steps)
	for _, lines := range [][]*doc.Node{j.Get("hooks", "pre_get_sources_script").OneOrMany(), main, j.Get("after_script").OneOrMany()} {
		if lines = slices.DeleteFunc(slices.Clone(lines), func(line *doc.Node) bool { return line.Text() == "" }); len(lines) > 0 {
			j.shells, j.lines = append(j.shells, lines), append(j.lines, lines...)
		}
	}
	var text strings.Builder
	isNew := false
	for _, line := range j.lines {
		isNew = isNew || !j.used[line.At.Start()]
		j.used[line.At.Start()] = true
		text.WriteString(line.Text() + "\n")
	}
	if len(j.lines) == 0 || j.IsTemplate() && !isNew {
		return false
	}
	for _, variable := range slices.Concat(j.Variables, slices.Concat(j.variants()...)) {
		text.WriteString(variable.Key + " " + cmp.Or(variable.Get("value"), variable).Text() + "\n")
	}
	j.text, j.env = text.String(), j.environmentOf(j.Variables)
	if !j.charge(j.Node, len(j.lines)+len(j.Variables)+len(j.text)/32) {
		return false
	}
	j.callsAgent = j.namesAgentScript(j.text)
	return (j.callsAgent || mayStartAgent(j.text) || command.MentionsLauncher(j.text)) && j.charge(j.Node, variableWork*len(j.Variables))
}

// variableWork is the cost of expanding and stating one variable.
const variableWork = 50

// namesAgentScript reports whether a text names a script of the checkout that may start an agent, itself or through another.
func (p *pipeline) namesAgentScript(text string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n\"';&|()<>=", r) }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if !has.AnySuffix(word, ".sh", ".bash") && !strings.HasPrefix(word, "./") {
			continue
		}
		if word[0] == '$' {
			_, word, _ = strings.Cut(word, "/")
		}
		name := path.Join(p.root, word)
		if _, isKnown := p.agentScripts[name]; !isKnown && analyzers.IsInside(name) && p.mayFinish(stepWork/4) {
			p.agentScripts[name] = false
			if file, err := analyzers.ReadFile(p.ctx.Tree, name); err == nil && p.mayFinish(len(file.Text)/256) {
				p.agentScripts[name] = command.MentionsAgent(file.Text) || p.namesAgentScript(file.Text)
			}
		}
		if p.agentScripts[name] {
			return true
		}
	}
	return false
}

// variants are the sets of variables that a rule or a matrix may add.
func (j *pipelineJob) variants() (sets [][]*doc.Node) {
	rules := slices.Concat(j.workflow.Get("rules").Items(), j.Get("rules").Items())
	j.charge(j.Node, len(rules))
	for _, rule := range rules {
		if added := rule.Get("variables").Members(); len(added) > 0 {
			sets = append(sets, added)
		}
	}
	for _, row := range j.Get("parallel", "matrix").Items() {
		for _, axis := range row.Members() {
			for _, choice := range axis.OneOrMany() {
				sets = append(sets, []*doc.Node{choice.Under(axis)})
			}
		}
	}
	return sets
}

// chores are what an agent is started for when it gets no task.
var chores = words("--version -v -V --help -h version validate doctor update")

// findAgents reports whether the job is an agent's, and whether it launches a container. One that only has an agent check some files is no agent's.
func (j *pipelineJob) findAgents(subject fact.Subject) (isAtWork, launches bool) {
	phase := fact.PhaseManual
	if j.callsAgent {
		phase = fact.PhaseGuest // which follows the checkout's scripts
	}
	trial, launches := j.try(subject, func(aside *analyzers.Context, trial *fact.Subject) { j.run(aside, trial, phase) })
	if j.starts = fact.All[fact.AgentUse](trial); len(j.starts) == 0 {
		j.starts = j.agentOfLogin()
	}
	if len(j.starts) == 0 {
		if image := imageOf(j.Get("image")); knowledge.NamesAgentProduct(image.Text()) && j.isKeyed() {
			j.ctx.Report(unreadUse(image, image.Text(), flaw.UnreadAgentImage))
		}
		return false, launches
	}
	for _, start := range j.starts {
		if !slices.Contains(j.scripts, start.At.Path) && !slices.ContainsFunc(j.lines, func(line *doc.Node) bool { return line.At.Path == start.At.Path }) {
			if file := j.ctx.Sources.Optional(start.At.Path, "shell"); file != nil && !has.AnySuffix(file.Path, ".yml", ".yaml") {
				j.scripts, j.text = append(j.scripts, file.Path), j.text+file.Text
			}
		}
	}
	j.named = variablesIn(j.text)
	hasChore := false
	for _, each := range j.commands(nil) {
		if line := shell.Texts(slices.Concat(each.Lines...)); j.startsAgent(each) && !has.Any(strings.Join(line[:min(len(line), 5)], " ")+" ", " install ", " i ", " add ", "curl ", "wget ") {
			isChore := slices.ContainsFunc(line, func(word string) bool { return slices.Contains(chores, word) })
			hasChore, isAtWork = hasChore || isChore, isAtWork || !isChore
		}
	}
	return isAtWork || !hasChore || len(j.scripts) > 0 || j.isKeyed() || has.Any(j.text, "python", "node ", "bun run", "tsx "), launches
}

// agentOfLogin finds an agent that a program starts out of sight, by a login of its own that the job is given.
func (j *pipelineJob) agentOfLogin() []*fact.AgentUse {
	for _, variable := range j.Get("variables").Members() {
		if agent, isOwn := knowledge.AgentOfVariable(variable.Key); isOwn && knowledge.IsModelKey(variable.Key) && !strings.HasSuffix(variable.Key, "_API_KEY") {
			return []*fact.AgentUse{{Origin: variable.Origin(), Agent: agent}}
		}
	}
	return nil
}

func (j *pipelineJob) isKeyed() bool {
	return slices.ContainsFunc(j.env.names, knowledge.IsModelKey) || slices.ContainsFunc(variablesIn(j.text), knowledge.IsModelKey)
}

// startsAgent reports whether a command holds one of the agent's starts, or calls the script that does.
func (j *pipelineJob) startsAgent(run *shell.Command) bool {
	return slices.ContainsFunc(slices.Concat(run.Lines...), func(word shell.Word) bool {
		return j.mayFinish(len(j.starts)/4) && slices.ContainsFunc(j.starts, func(start *fact.AgentUse) bool {
			return holds(word.At, start.At) && (word.At.Column == start.At.Column || strings.Contains(word.Text, " ")) ||
				slices.ContainsFunc(start.Via, func(caller fact.Related) bool { return caller.Start() == word.At.Start() })
		})
	})
}

// commands lists what the job's own lines run, with other values for some variables.
func (j *pipelineJob) commands(given map[string]string) (all []*shell.Command) {
	for _, lines := range j.shells {
		script := j.script(lines, j.env, fact.PhaseManual)
		maps.Copy(script.Variables, given)
		commands, _ := shell.Run(shell.NewScript(script.Source), shell.Environment{Variables: script.Variables, Budget: j.budget}) // run reports the problems
		all = append(all, commands...)
	}
	return all
}

// run reads the job's scripts, and again for each set of variables that could change them.
func (j *pipelineJob) run(ctx *analyzers.Context, subject *fact.Subject, phase fact.Phase) {
	environments, named := []environment{j.env}, variablesIn(j.text)
	for _, added := range j.variants() {
		if isUsed := func(each *doc.Node) bool { return j.charge(each, len(named)/16) && slices.Contains(named, each.Key) }; slices.ContainsFunc(added, isUsed) &&
			j.charge(j.Node, variableWork*(len(j.Variables)+len(j.lines))+len(j.text)) {
			environments = append(environments, j.environmentOf(slices.Concat(j.Variables, added)))
		}
	}
	isWindows := slices.ContainsFunc(j.Get("tags").Items(), func(tag *doc.Node) bool { return mentions(tag, words("windows")) })
	ctx.Interpreting.Merge(subject, func(declared *fact.Subject) string { return declared.Label }, func() {
		for _, env := range environments {
			for _, lines := range j.shells {
				runLines(ctx, subject, j.script(lines, env, phase), isWindows)
			}
		}
	})
	if isWindows {
		subject.Add(&fact.Problem{Origin: j.lines[0].Origin(), Kind: fact.Unknown, Peripheral: true, Reason: flaw.StepNotPOSIX})
	}
}

// runLines also looks through a script that does not parse, since only the runner knows which shell it is for.
func runLines(ctx *analyzers.Context, subject *fact.Subject, script analyzers.Script, isWindows bool) {
	isSyntax := func(stated fact.Fact) bool {
		problem, isProblem := stated.(*fact.Problem)
		return isProblem && problem.Reason.Code == flaw.InvalidShell.Code
	}
	if isWindows || slices.ContainsFunc(subject.Collect(func() { ctx.Shell(subject, script) }), isSyntax) {
		readAgentLines(ctx, subject, script)
	}
}

var quoting = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "${", "${", "$", `\$`)
})

// script joins lines as the runner does. It starts by setting the variables that they name, so that a flag in one is found where it is written.
func (j *pipelineJob) script(lines []*doc.Node, env environment, phase fact.Phase) analyzers.Script {
	setting := analyzers.Setting{Dir: j.root, Phase: phase, Variables: map[string]string{"CI_PROJECT_DIR": string(fact.HostPath(".", j.root))}}
	written := func(text string, at fact.Position) doc.Stretch {
		return doc.Stretch{Text: text, Span: j.ctx.Sources.Text(text, at).Span}
	}
	var assignments, parts []doc.Stretch
	var named []string
	for _, line := range lines {
		parts, named = append(parts, written(line.Text()+"\n", line.At)), append(named, variablesIn(line.Text())...)
	}
	for _, name := range env.names {
		if given := env.value(name); !given.unknown && !secret.IsCredentialName(name) {
			setting.Variables[name] = given.text
		}
	}
	for _, name := range distinct.Of(named) {
		given := env.value(name)
		if given.node != nil && syntax.ValidName(name) && !secret.IsCredentialName(name) && strings.Count(given.text, "${") <= strings.Count(given.text, "}") {
			assignments = append(assignments, doc.Pinned(name+`="`, given.node.At), written(quoting().Replace(given.text)+"\"\n", given.node.At))
		}
	}
	return analyzers.Script{Source: j.ctx.Sources.Text("", lines[0].At).Joined(append(assignments, parts...)...), Setting: setting}
}
