package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

// obey is an analyzer whose files say what it does: "panic", or "claim NAME".
func obey(ctx *analyzers.Context, file *analyzers.File) {
	if file.Text == "panic" {
		panic("a text that may hold a secret")
	}
	if name, claims := strings.CutPrefix(file.Text, "claim "); claims {
		ctx.Sources.Claim(name)
	}
	ctx.Declare(fact.Subject{Kind: fact.KindContainer, At: file.Whole()})
}

// analyzed returns the files that declared a workload, and the problems found.
func analyzed(format analyzers.Format, files ...string) (declared, problems []string) {
	tree := fstest.MapFS{}
	target := &analyzers.Target{Tree: tree}
	for i, text := range files {
		name := string(rune('a' + i))
		tree[name], target.Files = &fstest.MapFile{Data: []byte(text)}, append(target.Files, analyzers.Entry{Name: name})
	}
	if format.Name, format.Candidates = "test", []string{"*"}; format.Sniff == nil {
		format.Paths = format.Candidates
	}
	for _, subject := range analyzeWith(analyzers.NewRegistry([]analyzers.Format{format}, nil, nil), target, nil).Subjects {
		if subject.IsWorkload() {
			declared = append(declared, subject.File)
		}
		for problem := range fact.Of[fact.Problem](subject) {
			problems = append(problems, problem.At.Path+": "+wording.Flaw(problem.Reason))
		}
	}
	return declared, problems
}

func TestAPanicIsAFindingForItsFileAndTheRestGoesOn(t *testing.T) {
	obeyAll := func(ctx *analyzers.Context, files []*analyzers.File) {
		for _, file := range files {
			obey(ctx, file)
		}
	}
	sniff := func(text string) bool { return text[len("panic")] != 0 }
	for _, format := range []analyzers.Format{{Analyze: obey}, {AnalyzeGroup: obeyAll}, {Sniff: sniff, Analyze: obey}} {
		declared, problems := analyzed(format, "harmless", "panic", "harmless")
		if !slices.Equal(declared, []string{"a", "c"}) || len(problems) == 0 || !strings.HasPrefix(problems[0], "b: The test analyzer failed") ||
			strings.Contains(strings.Join(problems, ""), "secret") {
			t.Errorf("got %v and %v", declared, problems)
		}
	}
}

func TestClaimsNeverLoseAFile(t *testing.T) {
	for _, test := range []struct{ files, want []string }{
		{[]string{"", "claim a"}, []string{"b"}},
		{[]string{"claim b", "claim a"}, []string{"a"}},
		{[]string{"claim a"}, []string{"a"}},
		// What a dropped reading claims is read by nobody else, and so stands alone.
		{[]string{"claim b", "claim c", ""}, []string{"a", "c"}},
	} {
		if declared, _ := analyzed(analyzers.Format{Analyze: obey}, test.files...); !slices.Equal(declared, test.want) {
			t.Errorf("%q: got %v, want %v", test.files, declared, test.want)
		}
	}
}

func TestAnInterruptedScanEndsWithNoReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	workspace := &Workspace{Root: t.TempDir(), Dirs: []string{"."}}
	files := fstest.MapFS{"compose.yaml": {Data: []byte("services: {}")}}
	if reading, err := (Scan{Until: ctx}).ReadTree(workspace, files); reading != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", reading, err)
	}
}
