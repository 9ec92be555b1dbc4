package code

import (
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An evaluator walks a file with values that stand for all that a variable may hold.
type evaluator struct {
	Environment
	program *Program
	script  *script
	family  Family

	scope *scope
	guard *guard
	frame *frame
	// time counts assignments and calls.
	time, depth int

	forks        map[question]*fork
	globals      map[string]*unknown
	foreignCalls []*Call
	// modules holds those of the target by their first file.
	modules map[string]*unknown
	// absent stands, for each object, for the members that nothing here gives it.
	absent map[*object]*unknown
	// declared holds a value for each function of the source, and followed how often each has been followed.
	declared []*function
	followed map[*syntax.Function]int
	running  map[*syntax.Function]bool
	usage
	// optionDefaults are those that the file gives its command-line options.
	optionDefaults map[string]value
}

// usage is what a walk of the whole file shows of its names.
type usage struct {
	// reassigned holds the variables, and after a dot the members, that a function may change at any time.
	reassigned map[string]bool
	// mentioned holds the names that are read.
	mentioned map[string]bool
}

func newEvaluator(program *Program, environment Environment) *evaluator {
	return &evaluator{
		Environment: environment, program: program, script: program.script, family: program.Language.Family,
		modules: map[string]*unknown{}, forks: map[question]*fork{}, globals: map[string]*unknown{}, absent: map[*object]*unknown{},
		followed: map[*syntax.Function]int{}, running: map[*syntax.Function]bool{}, optionDefaults: map[string]value{},
		usage: usage{reassigned: map[string]bool{}, mentioned: map[string]bool{}},
	}
}

// nodeCost is what evaluating one node takes from the budget.
const nodeCost = 4

func (e *evaluator) afford(steps int) bool { return e.script.afford(steps) }

func (e *evaluator) now() int {
	e.time++
	return e.time
}

// descend enters a nested construct, which ascend leaves.
func (e *evaluator) descend() bool {
	if e.depth >= maxDepth {
		e.script.isCutShort = true
		return false
	}
	if !e.afford(nodeCost) {
		return false
	}
	e.depth++
	return true
}

func (e *evaluator) ascend() { e.depth-- }

func (e *evaluator) run(statements []syntax.Node) {
	var siblings []*doc.Source
	if e.family == Go && e.Neighbours != nil {
		siblings = e.Neighbours(e.program.Path(), "")
	}
	e.scope = e.newModule(siblings, 0).scope
	e.frame = e.scope.frame
	e.survey(statements, false)
	e.block(statements)
	e.guard = nil
	// A function that nothing here names goes first, so that those which it calls get real arguments.
	for _, takesNamed := range []bool{false, true} {
		for i := 0; i < len(e.declared) && e.afford(1); i++ {
			if next := e.declared[i]; e.followed[next.node] == 0 && (takesNamed || !e.mentioned[next.name]) {
				e.offer(next.name, next.Span, e.callFromOutside(next))
			}
		}
	}
	for _, name := range e.scope.names {
		held := e.scope.read(e, name, syntax.Span{})
		if defined, isClass := held.(*class); isClass {
			held = &defined.object
		}
		e.offer(name, held.Place(), held)
	}
}

func (e *evaluator) offer(name string, at syntax.Span, held value) {
	if held != nil && !isForeign(held.Place()) && !e.isSetOfFlags(held) {
		e.program.Offers = append(e.program.Offers, &Call{
			Span: at, Name: name, script: e.script, time: e.now(), arguments: &list{items: []arm{{Span: held.Place(), value: held}}}, keywords: &object{},
		})
	}
}

func (e *evaluator) survey(nodes []syntax.Node, inFunction bool) {
	syntax.Walk(nodes, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Name:
			e.mentioned[node.ID] = true
		case *syntax.Member:
			e.mentioned[node.Name] = true
		case *syntax.Function:
			if !inFunction {
				e.survey(node.Body, true)
				return false
			}
		case *syntax.Assign:
			name := syntax.LastName(node.Target)
			if defined, isFunction := node.Value.(*syntax.Function); isFunction && name != "" {
				e.survey(defined.Body, !has.Field(constructors, name))
				return false
			}
			if _, isMember := node.Target.(*syntax.Member); isMember {
				name = "." + name
			}
			e.reassigned[name] = e.reassigned[name] || inFunction && !node.Declares
		}
		return true
	})
}

// isEntryTest recognises the test by which a file asks whether it is the program.
func isEntryTest(test string) bool {
	return len(test) < longestPath && has.Any(test, "__name__", "import.meta.main", "require.main", "import.meta.url")
}
