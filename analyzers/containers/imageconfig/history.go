package imageconfig

import (
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A step is one entry of the history.
type step struct {
	keyword, text string
	// arguments are the build arguments that a RUN was given, as NAME=value.
	arguments []string
}

// Instruction turns the `created_by` of a history entry back into a Dockerfile instruction, without its build arguments.
func Instruction(createdBy string) string {
	parsed := parseStep(createdBy)
	return strings.TrimSpace(parsed.keyword + " " + parsed.text)
}

var shellPrefixes = []string{"/bin/sh -c ", "/bin/bash -c ", "-o pipefail -c "}

// parseStep reads BuildKit's "RUN |1 A=b /bin/sh -c make # buildkit", and the
// "|1 A=b /bin/sh -c make" and "/bin/sh -c #(nop) ENV A=b" of Buildah and Docker's older builder.
func parseStep(createdBy string) step {
	text := strings.TrimSpace(strings.TrimSuffix(createdBy, "# buildkit"))
	if _, instruction, isNoOp := strings.Cut(text, "#(nop)"); isNoOp {
		keyword, rest, _ := strings.Cut(strings.TrimSpace(instruction), " ")
		return step{keyword: keyword, text: rest}
	}
	text, isRun := strings.CutPrefix(text, "RUN ")
	if !isRun && !strings.HasPrefix(text, "|") && !strings.HasPrefix(text, "/bin/") {
		keyword, rest, _ := strings.Cut(text, " ")
		return step{keyword: keyword, text: rest}
	}
	run := step{keyword: "RUN", text: text}
	if first, rest, _ := strings.Cut(text, " "); strings.HasPrefix(first, "|") {
		count, _ := strconv.Atoi(first[1:])
		for run.text = rest; count > 0 && run.text != ""; count-- {
			var argument string
			argument, run.text, _ = strings.Cut(run.text, " ")
			run.arguments = append(run.arguments, argument)
		}
	}
	for _, prefix := range shellPrefixes {
		// What is left before the shell is the tail of an argument with spaces in it.
		if before, command, found := strings.Cut(run.text, prefix); found && (run.arguments != nil || !strings.Contains(strings.TrimSpace(before), " ")) {
			run.text = command
			break
		}
	}
	return run
}

func (i image) readHistory(history *doc.Node) {
	// An argument is repeated in every later step, and a variable in the configuration.
	seen := map[string]bool{}
	for _, entry := range i.config.Get("Env").Items() {
		seen[entry.Text()] = true
	}
	for _, entry := range history.Items() {
		createdBy := entry.Get("created_by")
		parsed := parseStep(createdBy.Text())
		if parsed.keyword == "ARG" || parsed.keyword == "ENV" {
			parsed.arguments = strings.Fields(parsed.text)
		}
		for _, assignment := range parsed.arguments {
			if name, value, assigns := strings.Cut(assignment, "="); assigns && !seen[assignment] {
				seen[assignment] = true
				i.ctx.Secrets.Assess(i.Subject, name, strings.Trim(value, `"'`), createdBy.Origin())
			}
		}
		if parsed.keyword == "RUN" {
			i.readRun(i.ctx.Sources.Text(parsed.text, createdBy.At))
		}
	}
}

// readRun keeps what only the history can tell. What a step left behind is
// read from the filesystem, and the scripts that it ran need not be there any more.
func (i image) readRun(command *doc.Source) {
	build := *i.Subject
	build.Facts = nil
	i.ctx.Shell(&build, analyzers.Script{Source: command, Setting: analyzers.Setting{Dir: ".", Phase: fact.PhaseBuild}})
	for _, each := range build.Facts {
		switch known := each.(type) {
		case *fact.Safeguard:
		case *fact.Problem:
			if known.Kind == fact.TooLarge {
				i.Subject.Add(known)
			}
		default:
			i.Subject.Add(each)
		}
	}
}
