package engine

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// usualPath returns a name that the first of a format's globs matches.
func usualPath(format *analyzers.Format) (string, bool) {
	globs := slices.Concat(format.Paths, format.Candidates)
	if len(globs) == 0 || format.Analyze == nil && format.AnalyzeGroup == nil {
		return "", false
	}
	name := regexp.MustCompile(`\{([^,}]*)[^}]*\}`).ReplaceAllString(globs[0], "$1")
	return path.Clean(strings.NewReplacer(analyzers.NoExtension, "run", "**", "a", "*", "a").Replace(strings.TrimPrefix(name, "/"))), true
}

// A reader is a format that reads files, with a name for one.
type reader struct {
	format *analyzers.Format
	name   string
}

func readers() []reader {
	var all []reader
	for _, format := range builtin.Registry().Formats() {
		if name, readsFiles := usualPath(format); readsFiles {
			all = append(all, reader{format, name})
		}
	}
	return all
}

// survives gives a text to an analyzer, whether or not it would recognise it, and judges what that states.
func (r reader) survives(t *testing.T, saved []byte) {
	t.Helper()
	file := analyzers.NewFile(r.name, saved)
	if r.format.Sniff != nil {
		r.format.Sniff(file.Text)
	}
	target := &analyzers.Target{Tree: fstest.MapFS{r.name: {Data: saved}}, Place: analyzers.Repository}
	found := Analyze(target, Supplied{File: file, Format: r.format})
	for _, subject := range found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			if problem.Reason.Code == flaw.AnalyzerFailed.Code {
				t.Errorf("%s: %s", r.name, problem.Reason)
			}
		}
	}
	result := Judge(found, Options{AllWorkloads: true})
	Conclude(&result, config.Baseline{})
}

func scenarios(tb testing.TB) []*txtar.Archive {
	tb.Helper()
	names, err := filepath.Glob("../../fixtures/scenarios/*/*.txtar")
	if err != nil || len(names) == 0 {
		tb.Fatalf("no scenarios: %v", err)
	}
	archives := make([]*txtar.Archive, len(names))
	for i, name := range names {
		if archives[i], err = txtar.ParseFile(name); err != nil {
			tb.Fatal(err)
		}
	}
	return archives
}

func TestEveryFormatSurvivesTheFilesOfTheOthers(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes under the race detector")
	}
	archives := scenarios(t)
	for _, each := range readers() {
		t.Run(string(each.format.Name), func(t *testing.T) {
			t.Parallel()
			for _, archive := range archives {
				for _, file := range archive.Files[:min(len(archive.Files), 1)] {
					each.survives(t, file.Data)
				}
			}
		})
	}
}

// FuzzEveryFormat starts from the scenarios' files, each with the format that reads it.
func FuzzEveryFormat(f *testing.F) {
	all, registry := readers(), builtin.Registry()
	for _, archive := range scenarios(f) {
		for _, file := range archive.Files {
			found, _ := registry.Recognise(fstest.MapFS{file.Name: {Data: file.Data}}, file.Name)
			if i := slices.IndexFunc(all, func(each reader) bool { return slices.Contains(found.Formats, each.format) }); i >= 0 {
				f.Add(uint8(i), file.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, saved []byte) { all[int(choice)%len(all)].survives(t, saved) })
}
