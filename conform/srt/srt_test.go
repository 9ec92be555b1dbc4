package srt_test

import (
	"encoding/json"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

const command = conform.Modules + "/@anthropic-ai/sandbox-runtime/dist/cli.js"

// least has the keys that the program requires.
const least conform.Sample = `{"network": {"allowedDomains": [], "deniedDomains": []}, "filesystem": {"denyRead": [], "allowWrite": [], "denyWrite": []}}`

func install(settings conform.Sample) conform.Files {
	return conform.Files{conform.Home + "/.srt-settings.json": string(settings)}
}

// drive runs a script of this folder, which reads and prints JSON.
func drive[Output, Input any](t *testing.T, machine conform.Machine, script, task string, input Input) (output Output) {
	t.Helper()
	text, _ := json.Marshal(input)
	outcome := machine.Run(conform.Command{Args: []string{"node", conform.Scripts + "/" + script, task}, Stdin: string(text)})
	if err := json.Unmarshal([]byte(outcome.Stdout), &output); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, outcome.Stderr)
	}
	return output
}
