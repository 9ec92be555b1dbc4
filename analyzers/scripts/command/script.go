package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const (
	// maxDepth bounds scripts within scripts.
	maxDepth = 32
	// wordCost is what reading one word of a command line takes from the budget, besides a unit for every few bytes.
	wordCost, bytesPerUnit = 16, 4
	// bytesPerSearch is how much of a file can be searched for a unit.
	bytesPerSearch = 64
	// launchCost is what a container or an agent takes from it, for all the facts that it gives.
	launchCost = 2000
	// downloadCost is the same for a request.
	downloadCost = 100
	// redirectCost is the same for each variable that an agent obeys.
	redirectCost = 200
)

func (r reader) scriptOf(file *analyzers.File) *shell.Script {
	if r.scripts[file.Path] == nil {
		r.scripts[file.Path] = shell.NewScript(file.Source)
		r.scripts[file.Path].File = file.Path
	}
	return r.scripts[file.Path]
}

// text reads a word as a script.
func (r reader) text(word shell.Word, arguments []shell.Word) {
	r.speculative = r.speculative || word.State == fact.Unresolved
	r.script(word.Script(r.ctx.Sources.Text), arguments)
}

func (r reader) script(script *shell.Script, arguments []shell.Word) {
	environment := shell.Environment{
		Dir: r.dir, Variables: r.variables, Arguments: arguments, Budget: r.budget,
		Open: r.openSourced, Exhaustive: r.onHost(), HideSecrets: r.phase != fact.PhaseManual,
	}
	if r.onHost() {
		environment.Unshadowed = isTelling
	} else {
		environment.OpenMatches = r.openMatches
	}
	commands, problems := shell.Run(script, environment)
	for _, problem := range problems {
		r.report(problem, script.File != "")
	}
	r.isMain = false
	r.commands(commands)
}

// isTelling reports whether running a program can fetch, run, read or send something.
func isTelling(program string) bool {
	_, isClient := clientOf(program)
	_, interprets := languageOfProgram(program)
	return isClient || interprets || strings.Contains(program, "/") || has.Field("eval trap sudo env exec command builtin npx uvx", program) ||
		slices.Contains(launchers, program) || slices.Contains(rawSenders, program) || slices.Contains(fileReaders, program)
}

// report grades a syntax error. Only a file that runs unasked must be shell: a command string may be meant for another one.
func (r reader) report(problem *fact.Problem, inFile bool) {
	switch {
	case problem.Kind == fact.TooLarge:
		if r.exhausted {
			return
		}
		r.exhausted = true
	case r.speculative:
		return
	case r.phase == fact.PhaseManual:
		problem.Peripheral = true
	case !inFile || !r.onHost():
		problem.Kind = fact.Unknown
	}
	r.subject.Add(problem)
}

// affordable reports whether the limits leave room for a command line.
func (r reader) affordable(words []shell.Word) bool {
	if r.depth >= maxDepth || len(words) >= shell.MaxWords {
		r.report(&fact.Problem{
			Origin: fact.StatedAt(words[0].At), Kind: fact.TooLarge,
			Reason: flaw.CommandsTooCostly,
		}, false)
		return false
	}
	return r.budget.Spend(costOf(words) + len(r.variables))
}

func costOf(words []shell.Word) int {
	cost := 0
	for _, word := range words {
		cost += wordCost + len(word.Text)/bytesPerUnit
	}
	return cost
}

func (r reader) commands(commands []*shell.Command) {
	r.depth++
	defer func() { r.depth-- }()
	r.variables = maps.Clone(r.variables)
	sent, hasUsualLaunch := r.sentOutputs(commands), slices.ContainsFunc(commands, isUsualLaunch)
	for _, command := range commands {
		if !r.budget.Spend(0) {
			return
		}
		within := r
		within.condition, within.reached = fact.Nested(command.Condition, r.condition), cmp.Or(r.reached, command.Reached)
		if len(command.Lines) == 0 {
			r.variables, r.redirects = within.assign(command.Assignments)
			continue
		}
		if len(command.Assignments) > 0 {
			within.variables, within.lasting = maps.Clone(r.variables), false
			within.variables, within.redirects = within.assign(command.Assignments)
		}
		within.dir, within.lasting, within.isUnplaced = command.Dir, false, r.isUnplaced || command.Offered
		next := call{reader: within, command: command, sent: sent[command]}
		if hasUsualLaunch && fact.IsOptIn(command.Condition) && startsContainer(command) {
			next.onRequest()
		} else {
			next.eachLine()
		}
	}
	if slices.ContainsFunc(commands, func(command *shell.Command) bool { return command.Trap == shell.AtExit }) {
		r.leaveScript(commands)
	}
	r.unusedAgentCommands(commands)
}

// assign reads assignments, and returns the environment that they leave.
func (r reader) assign(assignments []shell.Assignment) (map[string]string, []shell.Assignment) {
	for _, each := range assignments {
		if r.lasting && each.Exported && !extendsPath(each) {
			r.ctx.Secrets.Variable(r.subject, each.Name, each.Value.Text, r.origin(each.Value))
		} else {
			r.literalSecret(each.Name, each.Value)
		}
		if !each.Exported {
			continue
		}
		r.exported[each.Name] = each.Value
		if redirectsAgent(each.Name, each.Value.Text) && r.budget.Spend(2*len(r.redirects)) {
			r.redirects = append(slices.Clip(r.redirects), each)
		}
		if each.Value.Certain() && r.condition == "" {
			if r.variables == nil {
				r.variables = map[string]string{}
			}
			r.variables[each.Name] = each.Value.Text
		} else {
			delete(r.variables, each.Name)
		}
	}
	return r.variables, r.redirects
}

// extendsPath reports whether an assignment only adds installed tools to PATH, and nothing of the checkout.
func extendsPath(each shell.Assignment) bool {
	if each.Name != "PATH" {
		return false
	}
	dirs := strings.Split(each.Value.Text, ":")
	return slices.Contains(dirs, "${PATH}") &&
		!slices.ContainsFunc(dirs, func(dir string) bool { return shell.Resolve(dir, fact.Checkout).Within(fact.Checkout) })
}
