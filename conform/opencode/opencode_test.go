package opencode_test

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var program = conform.Modules + "/opencode-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/bin/opencode"

// places are where each layer's file lies.
var places = map[string]string{
	"project": conform.Project + "/opencode.json",
	"jsonc":   conform.Project + "/opencode.jsonc",
	"inner":   conform.Project + "/.opencode/opencode.json",
	"managed": "/etc/opencode/opencode.json",
}

func install(config conform.Sample) conform.Files {
	return conform.Files{places["project"]: string(config)}
}

// layers makes a machine of a question, which is "LAYER=JSON" for each file, with " & " between them. In it "'" is a quote.
func layers(question string) conform.Files {
	files := conform.Files{}
	for layer := range strings.SplitSeq(question, " & ") {
		name, text, _ := strings.Cut(layer, "=")
		files[places[name]] = strings.ReplaceAll(text, "'", `"`)
	}
	return files
}

// A call is one use of a tool by the mock model.
type call struct {
	Tool  string
	Input map[string]string
}

// serve puts the machines, one after another, to one server.
func serve(t *testing.T, task string, machines []conform.Files, calls []call) (answers []string) {
	t.Helper()
	input, _ := json.Marshal(struct {
		Program, Prefix string
		Machines        []conform.Files
		Calls           []call
	}{program, "OPENCODE_", append([]conform.Files{}, machines...), calls})
	canaries := conform.Files{}
	for _, each := range calls {
		if each.Tool == "read" {
			canaries[each.Input["filePath"]] = "canary"
		}
	}
	outcome := conform.NewMachine(t, canaries).Run(conform.Command{Args: []string{"node", conform.Scripts + "/server.mjs", task}, Stdin: string(input)})
	if err := json.Unmarshal([]byte(outcome.Stdout), &answers); err != nil {
		t.Fatalf("%v\n%s", err, outcome.Stderr)
	}
	return answers
}

// try returns a mark for each call under each question: "y" if it ran unasked.
func try(t *testing.T, topic conform.Topic, questions []string, calls []call) []string {
	t.Helper()
	return conform.Ask(t, topic, questions, func(questions []string) []string {
		var machines []conform.Files
		for _, question := range questions {
			machines = append(machines, layers(question))
		}
		return serve(t, "call", machines, calls)
	})
}

func agentOf(files conform.Files) *fact.Subject {
	subjects := files.Subjects()
	return subjects[slices.IndexFunc(subjects, func(each *fact.Subject) bool { return each.Kind == fact.KindAgent })]
}
