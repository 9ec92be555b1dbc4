// Package policy reads bulkhead's own policies. A policy is one more source of
// facts, so grading, comparison and export treat it like any other format.
package policy

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
	"github.com/bulkhead-lint/bulkhead/schema"
)

const formatName fact.Format = "policy"

// Format reads every policy of a target together, since they refer to one another.
func Format() analyzers.Format {
	format := analyzers.Format{Name: formatName, Cues: []string{versionKey}, Sniff: sniff, AnalyzeGroup: analyze}
	for extension := range strings.FieldsSeq("yaml yml json toml cue") {
		format.Paths = append(format.Paths, "bulkhead."+extension, "*.bulkhead."+extension)
		format.Candidates = append(format.Candidates, "*."+extension)
	}
	return format
}

// A policy is the documents of one name in one directory.
type policy struct {
	name string
	// file is the first that holds a part of it.
	file    *analyzers.File
	binding fact.Binding
	// parts are the documents, until root is made of them. That is then validated, and given what it inherits.
	parts    []*doc.Node
	root     *doc.Node
	problems []*fact.Problem
	// strays are the members under unknown fields.
	strays []*doc.Node
	within []reference
	// incomplete marks a policy that failed its schema, or inherits from one that did.
	incomplete bool
	progress   progress
}

func (p *policy) isBaseline() bool { return p.root.Get("kind").Text() == "baseline" }

// reject records that the policy is invalid.
func (p *policy) reject(problem *fact.Problem) {
	p.incomplete = true
	p.problems = append(p.problems, problem)
}

func (p *policy) validate() {
	p.unifyParts()
	clean, violations := schema.Root("policy").Validate(p.root)
	p.root = clean
	for _, violation := range violations {
		p.reject(problemOf(fact.InvalidPolicy, violation))
		if violation.Stray != nil {
			p.strays = append(p.strays, violation.Stray)
		}
	}
}

func problemOf(kind fact.ProblemKind, violation schema.Violation) *fact.Problem {
	problem := &fact.Problem{Origin: fact.StatedAt(violation.At), Kind: kind, Reason: flaw.SchemaViolation.With(violation.Reason)}
	if violation.Fix != "" {
		problem.Fix = remedy.FollowSchema.With(violation.Fix)
	}
	return problem
}

func invalid(at fact.Position, reason fact.Remark, fix *fact.Fix) *fact.Problem {
	return &fact.Problem{Origin: fact.StatedAt(at).WithFix(fix), Kind: fact.InvalidPolicy, Reason: reason}
}

// maxValidators bounds the CUE contexts, each of which holds its own compiled schema.
const maxValidators = 4

func stepsToValidate(document *doc.Document) (steps int) {
	const stepsPerValue = 45
	if document != nil {
		for _, root := range document.Roots {
			root.Walk(func(*doc.Node) { steps += stepsPerValue })
		}
	}
	return steps
}

func analyze(ctx *analyzers.Context, files []*analyzers.File) {
	var evaluator schema.Evaluator
	defer evaluator.Close()
	loader := loader{ctx: ctx, evaluator: &evaluator, syntaxes: map[string]doc.Syntax{}, byPlace: map[place]*policy{}}
	// Only the context reports, and it serves one goroutine, so a file that does not parse is parsed again there.
	parsed := parallel.Map(files, func(file *analyzers.File) *doc.Document {
		document, _ := doc.Parse(file.Source, syntaxOf(file))
		return document
	})
	var constraints []*analyzers.File
	for i, file := range files {
		if file.Supply == analyzers.SuppliedConstraints {
			constraints = append(constraints, file)
		} else if ctx.Afford(file.Whole(), stepsToValidate(parsed[i])) {
			loader.load(file, parsed[i])
		}
	}
	loader.loadBeside(files)
	parallel.EachOn(maxValidators, len(loader.policies), func(i int) { loader.policies[i].validate() })
	resolveAll(loader.policies, loader.byPlace)
	for _, file := range constraints {
		constrainAll(ctx, &evaluator, file, loader.policies)
	}
	declareAll(ctx, loader.policies, loader.syntaxes)
}
