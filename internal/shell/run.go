package shell

import (
	"cmp"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// A Command is one simple command, or one statement of assignments, that a script may reach.
type Command struct {
	// Lines are the argument lists that it may have. Together they hold every
	// possible word, and each holds all the words that are certain.
	Lines [][]Word
	// Partial marks a command with more possible lines than are listed.
	Partial bool
	// Condition says when the command itself runs. Its words do not repeat it.
	Condition string
	// Reached says when no earlier `exit 0` or `exec` ends the script first. It matters only to what protects.
	Reached     string
	Trap        Trap
	Dir         fact.Path
	Assignments []Assignment
	// Reads and Writes are the files of its redirections.
	Reads, Writes []Word
	// Appends marks Writes that add to what the files hold.
	Appends bool
	// Sourced marks a `source` command whose file was read in place.
	Sourced bool
	// Offered marks one that code builds for a function or a caller which was not seen to run it.
	Offered bool
	// Printed marks a command whose output no file, substitution or pipe takes, other than one to tee.
	Printed bool

	isCaptured    bool
	stdin, stdout *Word
}

// Stdin is what a pipe, here-document or here-string feeds the command.
func (c *Command) Stdin() Word { return *cmp.Or(c.stdin, &Word{}) }

// Stdout is what echo, printf, cat or tee prints.
func (c *Command) Stdout() Word { return *cmp.Or(c.stdout, &Word{}) }

// Assignment gives a variable a value.
type Assignment struct {
	Name  string
	Value Word
	// Exported is set for `export`, and for an assignment before a command.
	Exported bool
}

// Environment is what surrounds a script.
type Environment struct {
	Dir       fact.Path
	Variables map[string]string
	// Arguments are the positional parameters. Nil leaves them unknown.
	Arguments []Word
	// Open returns the script that a `source` command names, or nil.
	Open func(name Word, dir fact.Path) *Script
	// OpenMatches, if set, returns the scripts that a name with a glob or an unknown part may stand for.
	OpenMatches func(pattern Word, dir fact.Path) []*Script
	// Exhaustive follows every call of a function, however costly, for a script that may be hiding something.
	Exhaustive bool
	// Unshadowed names the programs that are recorded even when a function or an
	// alias has their name, since its definition may be one that never takes effect.
	Unshadowed func(program string) bool
	// HideSecrets keeps a credential that is assigned to a variable out of the words that use the variable.
	HideSecrets bool
	// Budget is shared by scripts that call one another, and shows whether one was read to its end. Nil gives a new one.
	Budget *budget.Budget
}

// The limits of evaluation.
const (
	maxDepth      = 200
	maxScriptSize = 2 << 20
	maxWeight     = 1 << 20
	maxVariants   = 32
	// statementCost is what a statement or a command line costs beyond its words.
	statementCost = 16
	// maxFreeWeight is how much a statement may go through for that.
	maxFreeWeight = 4 << 10
	// pathWeight is the weight of each byte of a path that is resolved.
	pathWeight = 4
	// scriptCost is what setting out on a script costs, however short.
	scriptCost = 256
)

// Run returns the commands that a script may run, in order, and what kept it
// from being read in full. Every statement is reached at least once, even one
// that seems dead, so that no trick of control flow hides a command.
func Run(script *Script, environment Environment) ([]*Command, []*fact.Problem) {
	e := run(script, environment)
	return e.commands, e.problems
}

func run(script *Script, environment Environment) *evaluator {
	if environment.Budget == nil {
		environment.Budget = &budget.Budget{}
	}
	e := &evaluator{
		Environment: environment, script: script, state: &state{},
		functions: map[string]*function{}, aliases: map[string]value{}, skipped: map[omission]bool{},
		reached: map[*syntax.Stmt]bool{},
	}
	e.defineEnvironment()
	e.statements(e.parse(script))
	e.callUncalled()
	return e
}

// An evaluator walks a script with values that stand for all that a variable may hold.
type evaluator struct {
	Environment
	commands []*Command
	problems []*fact.Problem

	script    *Script
	state     *state
	streams   streams
	condition string
	// unskipped is the Reached of the next command.
	unskipped string
	// trap is the Trap of the next command.
	trap Trap
	// call and loop are the innermost constructs that `return` and `break` leave.
	call *frame
	loop *loop
	// doubt is above zero where variables may have changed unseen, so that no test is decided.
	doubt int
	// userSettings is the part of doubt that comes of files in which the user may override a default.
	userSettings int
	// pins are the arms that the tests around the next command have shown.
	pins []pin
	// hasReferences is set once a name reference has been declared.
	hasReferences bool

	functions map[string]*function
	declared  []*function
	aliases   map[string]value
	sourcing  []string
	reached   map[*syntax.Stmt]bool
	depth     int
	forks     int
	limited   bool
	// skipped holds the kinds of omission that have been reported.
	skipped map[omission]bool
}

func (e *evaluator) defineEnvironment() {
	for _, each := range [][2]string{
		{"HOME", "${HOME}"}, {"UID", "${UID}"}, {"$", "${PID}"}, {"PWD", string(e.Dir)}, {"CHECKOUT", string(fact.Checkout)},
	} {
		e.state.set(each[0], value{ambient(each[1])})
	}
	if e.script.File != "" {
		e.state.set("0", value{ambient(e.script.location())})
	}
	e.handle(spot{script: e.script}, len(e.Variables)*nodeWeight)
	for name, text := range e.Variables {
		e.state.set(name, value{ambient(text)})
	}
	arguments := anyArguments()
	if e.Arguments != nil {
		arguments = listOf(e.Arguments)
	}
	e.state.set(argumentsName, arguments)
}

func (e *evaluator) here(node syntax.Node) spot {
	return spot{script: e.script, offset: int(node.Pos().Offset()), end: int(node.End().Offset())}
}

// spend reports whether evaluation may go on.
func (e *evaluator) spend(at spot, units int) bool {
	if e.Budget.Spend(units) && !e.Budget.Exhausted() {
		return true
	}
	return e.Budget.Afford(at.position(), 0)
}

// handle charges for going through something that is far larger than the words which name it.
func (e *evaluator) handle(at spot, weight int) bool {
	return weight <= maxFreeWeight || e.spend(at, weight/nodeWeight)
}

// descend enters a nested construct. The caller lowers depth when it is done.
func (e *evaluator) descend(at spot) bool {
	if e.depth >= maxDepth {
		e.exceed(at, flaw.CallsTooDeep.With(strconv.Itoa(maxDepth)))
		return false
	}
	if !e.spend(at, statementCost) {
		return false
	}
	e.depth++
	return true
}

// maxTreeDepth bounds the walk of a syntax tree, in which each operator of a long sum is a level.
const maxTreeDepth = 20 * maxDepth

// walk is syntax.Walk within the limits.
func (e *evaluator) walk(at spot, root syntax.Node, visit func(syntax.Node) bool) {
	depth := 0
	syntax.Walk(root, func(part syntax.Node) bool {
		switch {
		case part == nil:
			depth--
		case depth == maxTreeDepth:
			e.exceed(at, flaw.ScriptTooDeep)
		case e.spend(at, 1) && visit(part):
			depth++
			return true
		}
		return false
	})
}

// exceed reports the first limit that is passed.
func (e *evaluator) exceed(at spot, reason fact.Remark) {
	if !e.limited {
		e.limited = true
		e.problems = append(e.problems, &fact.Problem{
			Origin: fact.StatedAt(at.position()), Kind: fact.TooLarge, Reason: reason,
		})
	}
}

// bounded replaces a value that has grown too large.
func (e *evaluator) bounded(at spot, v value) value {
	weight := v.weight()
	if weight > maxWeight {
		e.exceed(at, flaw.ValueTooLarge.With(strconv.Itoa(maxWeight>>20)))
	} else if e.spend(at, weight/nodeWeight) {
		return v
	}
	return value{at.unknown(unknownOutput)}
}
