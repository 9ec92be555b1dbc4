package workflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// findAgents marks the steps that run an agent or launch a container, and reports whether the job is an agent's.
// One that only installs an agent, or has it check some files, gives it no credential, flag or prompt.
func (j *job) findAgents(subject fact.Subject) bool {
	isPresent, isAtWork := false, false
	for _, each := range j.steps {
		isAtWork = isAtWork || each.runsAgent
		if !each.script.isSet() || each.isCompiled() {
			continue
		}
		var trial *fact.Subject
		trial, each.launches = j.try(subject, func(aside *analyzers.Context, trial *fact.Subject) { j.runScript(aside, trial, each, fact.PhaseManual) })
		// Once an agent is installed, a program that gets a model's key is taken to start it.
		each.runsAgent = fact.First[fact.AgentUse](trial) != nil || isPresent && slices.ContainsFunc(each.env, isModelKey)
		isPresent = isPresent || each.runsAgent
		hasFlags := slices.ContainsFunc(trial.Facts, func(f fact.Fact) bool { return f.Source().Scope == fact.ScopeFlag })
		isAtWork = isAtWork || each.runsAgent && (hasFlags || each.splicesText() || j.canLogIn(each))
	}
	return isAtWork
}

// try returns what a script would state of a job, and whether it launches a container.
func (r *repository) try(trial fact.Subject, run func(*analyzers.Context, *fact.Subject)) (_ *fact.Subject, launches bool) {
	aside := r.ctx.Aside()
	run(aside, &trial)
	found, _ := analyzers.Finish(aside)
	r.reportLimit(append(slices.Clip(found.Subjects), &trial))
	return &trial, slices.ContainsFunc(found.Subjects, (*fact.Subject).IsWorkload)
}

// reportLimit keeps a trial that gave up from passing for one that found no agent.
func (r *repository) reportLimit(subjects []*fact.Subject) {
	for _, subject := range subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			if problem.Kind == fact.TooLarge && !r.limited[problem.At.Path] {
				r.limited[problem.At.Path] = true
				r.ctx.Report(problem)
			}
		}
	}
}

func isModelKey(v variable) bool {
	return knowledge.IsModelKey(strings.ReplaceAll(v.name, "-", "_")) || v.refersTo(func(name string) bool { return knowledge.IsModelKey(strings.TrimPrefix(name, "secrets.")) })
}

func (j *job) canLogIn(s *step) bool {
	isSecret := func(name string) bool { return strings.HasPrefix(name, "secrets") || name == "github.token" }
	return s.script.refersTo(isSecret) || slices.ContainsFunc(s.env, func(v variable) bool { return isModelKey(v) || v.refersTo(isSecret) }) ||
		j.permissions.Get("id-token").Text() == "write" || slices.Contains(j.node.Get("runs-on").Texts(), "self-hosted")
}

// runDefault returns a key of a `run` step, which the job and the workflow can give a default.
func (j *job) runDefault(s *step, key string) *doc.Node {
	if s.actionDir != "" || !s.script.isSet() {
		return s.node.Get(key)
	}
	return cmp.Or(s.node.Get(key), j.node.Get("defaults", "run", key), j.workflow.Get("defaults", "run", key))
}

// otherShells gives the extension of a script for each shell that is not read.
var otherShells = map[string]string{
	"pwsh": ".ps1", "powershell": ".ps1", "cmd": ".cmd", "python": ".py", "python3": ".py", "node": ".js",
	"perl": ".pl", "ruby": ".rb", "rscript": ".r", "julia": ".jl", "nu": ".nu",
}

// otherLanguage returns the extension of a step's script, or "" for one in POSIX shell.
func (j *job) otherLanguage(s *step) string {
	program, _, _ := strings.Cut(strings.TrimSpace(j.runDefault(s, "shell").Text()), " ")
	if program == "" && slices.ContainsFunc(j.node.Get("runs-on").OneOrMany(), func(label *doc.Node) bool { return mentions(label, words("windows")) }) {
		program = "pwsh"
	}
	return otherShells[strings.ToLower(path.Base(program))]
}

// nameUnreadSteps reports the scripts in other languages that show an agent, whether or not the job is found to be an agent's.
func (j *job) nameUnreadSteps() {
	for _, each := range j.steps {
		script, extension := each.script, j.otherLanguage(each)
		if name, _ := each.uses(); name == "actions/github-script" {
			script, extension = each.input("script"), ".js"
		}
		// A third party's action may run an input as a command.
		if name, _ := each.uses(); each.action == nil && extension == "" && !strings.HasPrefix(name, ".") {
			j.nameUnreadInputs(each)
		}
		each.isNamed = script.isSet() && extension != "" && j.ctx.NameUnreadPart(j.source(script), "step"+extension)
	}
}

func (j *job) nameUnreadInputs(s *step) {
	for _, input := range s.inputs {
		if has.Any(strings.ToLower(input.name), "command", "cmd", "run", "script", "args", "entrypoint") {
			j.ctx.NameUnreadPart(j.source(input.value), "input.sh")
		}
	}
}

func (j *job) runScript(ctx *analyzers.Context, subject *fact.Subject, s *step, phase fact.Phase) {
	script := analyzers.Script{Source: j.source(s.script), Setting: j.setting(s, phase)}
	if j.otherLanguage(s) == "" {
		ctx.Shell(subject, script)
		return
	}
	if readAgentLines(ctx, subject, script); !s.isNamed {
		subject.Add(&fact.Problem{Origin: s.origin(), Kind: fact.Unknown, Peripheral: true, Reason: flaw.StepNotPOSIX})
	}
}

// readAgentLines reads, of a script in another language, the lines that start with an agent's name.
func readAgentLines(ctx *analyzers.Context, subject *fact.Subject, script analyzers.Script) {
	number := 0
	for line := range strings.Lines(script.Source.Text) {
		number++
		program, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, isAgent := knowledge.AgentOfProgram(program); isAgent {
			command, _ := shell.Fields(script.Source.Lines(number, number))
			ctx.Exec(subject, analyzers.Invocation{Words: command, Setting: script.Setting})
		}
	}
}

// readContainer reads the container that the job's steps run in as the command line that the runner makes of it.
func (j *job) readContainer() {
	container := j.node.Get("container")
	options, volumes := j.resolve(container.Get("options"), j.values), container.Get("volumes").Items()
	if !options.isSet() && len(volumes) == 0 {
		return
	}
	command := []shell.Word{{Text: "docker", Origin: container.Origin()}, {Text: "run", Origin: container.Origin()}}
	for _, volume := range volumes {
		command = append(command, shell.Word{Text: "--volume=" + j.resolve(volume, j.values).text, Origin: volume.Origin()})
	}
	if options.isSet() {
		flags, _ := shell.Fields(j.source(options))
		command = append(command, flags...)
	}
	command = append(command, shell.Word{Text: j.resolve(container.Get("image"), j.values).text, Origin: container.OriginOf("image")})
	j.ctx.Exec(j.subject, analyzers.Invocation{Words: command, Setting: j.setting(&step{call: j.call}, fact.PhaseManual)})
}

// source places a value's text in the file that it was written in.
func (r *repository) source(v value) *doc.Source { return r.ctx.Sources.Text(v.text, v.node.At) }

// setting is what surrounds a step's commands.
func (j *job) setting(s *step, phase fact.Phase) analyzers.Setting {
	workspace := string(fact.HostPath(".", j.root))
	setting := analyzers.Setting{Dir: j.root, Phase: phase, Variables: map[string]string{"GITHUB_WORKSPACE": workspace}}
	if s.actionDir != "" {
		setting.Variables["GITHUB_ACTION_PATH"] = string(fact.HostPath(".", s.actionDir))
	}
	for _, each := range s.env {
		if text := strings.ReplaceAll(each.text, "${GITHUB_WORKSPACE}", workspace); strings.Contains(text, "${") {
			delete(setting.Variables, each.name)
		} else {
			setting.Variables[each.name] = text
		}
	}
	if dir, inside := j.inCheckout(j.resolve(j.runDefault(s, "working-directory"), s.values)); inside {
		setting.Dir = dir
	}
	return setting
}

// inCheckout returns the path in the target that a value names, if it names one.
func (r *repository) inCheckout(v value) (string, bool) {
	place := fact.HostPath(strings.Replace(strings.TrimSpace(v.text), "${GITHUB_WORKSPACE}", ".", 1), r.root)
	name, inside := place.InCheckout()
	return name, inside && !place.HasUnknownPart()
}
