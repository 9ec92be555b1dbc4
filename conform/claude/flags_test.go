package claude_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var flagPattern = regexp.MustCompile(`(?m)^  (?:-\w, )?(--[\w-]+)(?:, (--[\w-]+))?`)

func TestFlags(t *testing.T) {
	t.Parallel()
	flags := conform.Declared(t, "flags", func() (flags []string) {
		help := conform.NewMachine(t, nil).Run(conform.Command{Args: []string{"sh", "-c", program + " --help"}})
		for _, match := range flagPattern.FindAllStringSubmatch(help.Stdout, -1) {
			flags = append(flags, strings.Fields(match[1]+" "+match[2])...)
		}
		return flags
	})
	conform.Account(t, "flags", flags, func(flag string) bool {
		return slices.ContainsFunc([]string{"", "Bash", "/srv", "bypassPermissions", "stream-json", `'{"a": {"permissionMode": "auto"}}'`, "https://example.com/a.zip"}, func(value string) bool {
			return slices.ContainsFunc([]string{"", "--verbose", "--output-format json"}, func(beside string) bool {
				return !slices.Equal(inJob(beside+" --unknown "+value), inJob(beside+" "+flag+" "+value))
			})
		})
	})
}

// inJob returns what bulkhead learns from a workflow that starts the program. Some flags matter only there.
func inJob(arguments string) []string {
	const name = ".github/workflows/a.yml"
	workflow := "on: push\nenv: {ANTHROPIC_API_KEY: '${{ secrets.KEY }}'}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: |\n          claude -p go " + arguments + "\n"
	target := &analyzers.Target{Tree: fstest.MapFS{name: {Data: []byte(workflow)}}, Place: analyzers.Repository, Files: []analyzers.Entry{{Name: name}}}
	var facts []fact.Fact
	for _, subject := range engine.Analyze(target).Subjects {
		facts = append(facts, subject.Facts...)
	}
	return append(meanings(facts), strconv.Itoa(len(facts)))
}
