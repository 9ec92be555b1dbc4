package workflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/analyzers/workflow"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// pipelineProblems reads a pipeline that can include itself by three other names.
func pipelineProblems(text string) (kinds []fact.ProblemKind) {
	file := &fstest.MapFile{Data: []byte(text)}
	tree := fstest.MapFS{"a.yml": file, "b.yml": file, "c.yml": file}
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, builtin.Registry())
	workflow.GitLabFormat().AnalyzeGroup(ctx, []*analyzers.File{ctx.Sources.Optional("a.yml", "gitlab-ci")})
	found, _ := analyzers.Finish(ctx)
	for _, subject := range found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			kinds = append(kinds, problem.Kind)
		}
	}
	return kinds
}

// chain repeats a text with a number and the next one.
func chain(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("<n>", fmt.Sprint(i), "<next>", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

func TestPipelinesThatMultiplyEndInAFinding(t *testing.T) {
	for name, text := range map[string]string{
		"references": "a: {script: !reference [.0, s]}\n" + chain(50, ".<n>: {s: [!reference [.<next>, s], !reference [.<next>, s]]}\n"),
		"own name":   "a: {script: [!reference [a, script], !reference [a, script]]}",
		"variables":  "a: {script: claude $V0}\nvariables:\n" + chain(50, "  V<n>: x$V<next>$V<next>\n"),
		"includes":   "include: [" + strings.Repeat("b.yml, c.yml, ", 1000) + "]",
		"children":   chain(30, "j<n>: {trigger: {include: b.yml}}\n"),
		"jobs":       "variables:\n" + chain(5000, "  V<n>: x\n") + chain(5000, "j<n>: {script: claude -p x}\n"),
		"rules":      "workflow: {rules: [" + strings.Repeat("{if: $A, when: never},", 5000) + "]}\n" + chain(5000, "j<n>: {script: claude -p x}\n"),
		"matrix":     "a:\n  parallel: {matrix: [{V: [" + chain(20_000, "<n>,") + "]}]}\n  script: [" + chain(2000, "claude $V<n> $V,") + "]",
	} {
		t.Run(name, func(t *testing.T) {
			if got := pipelineProblems(text); !slices.Contains(got, fact.TooLarge) {
				t.Errorf("got the problems %q", got[:min(len(got), 5)])
			}
		})
	}
}

func FuzzPipeline(f *testing.F) {
	f.Add("spec: {inputs: {a: {default: [b]}}}\n---\ninclude: ['*.yml', {project: a}]\n.a: {script: '$[[ inputs.a ]]'}\nb: {extends: .a, after_script: !reference [.a, script]}")
	f.Add("a: {rules: [{if: '$A =~ /b/i && \"c\" != null', variables: {A: $B}}], only: {refs: [api]}, timeout: 1h, script: 'claude -p $A $AI_FLOW_INPUT'}")
	f.Add("image: a\ncommands: [claude -p a]\nvariables: [A]")
	f.Fuzz(func(t *testing.T, text string) {
		if slices.Contains(pipelineProblems(text), "") {
			t.Error("a problem has no kind")
		}
	})
}
