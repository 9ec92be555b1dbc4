package copilot_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	userFile       = conform.Home + "/.copilot/settings.json"
	stateFile      = conform.Home + "/.copilot/config.json"
	repositoryFile = conform.Project + "/.github/copilot/settings.json"
	hookFile       = conform.Project + "/.github/hooks/guard.json"
	managedFile    = "/etc/github-copilot/managed-settings.json"
)

var places = map[string]string{"user": userFile, "repository": repositoryFile, "managed": managedFile, "hooks": hookFile}

// drive runs a topic of ask.mjs as the made-up machine's root, who must own the managed settings.
func drive[Answer, Question any](t *testing.T, topic string, questions []Question) (answers []Answer) {
	t.Helper()
	input, _ := json.Marshal(questions)
	outcome := conform.NewMachine(t, nil).Run(conform.Command{
		Args: []string{"unshare", "--map-root-user", "node", conform.Scripts + "/ask.mjs", topic}, Stdin: string(input),
	})
	if err := json.Unmarshal([]byte(outcome.Stdout), &answers); err != nil {
		t.Fatalf("%v\n%s", err, outcome.Stderr)
	}
	return answers
}

// A session is one run of `copilot -p`, in which the model tries some commands and URLs.
type session struct {
	Files   conform.Files     `json:"files,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Actions []string          `json:"actions,omitempty"`
}

type outcome struct {
	Decisions []fact.Effect `json:"decisions,omitempty"`
	// Started names the marks that hooks, servers and extensions left.
	Started []string `json:"started,omitempty"`
}

func runSessions(t *testing.T, topic conform.Topic, sessions []session) []outcome {
	t.Helper()
	return conform.Ask(t, topic, sessions, func(sessions []session) []outcome { return drive[outcome](t, "sessions", sessions) })
}

// launched returns a machine with a script that starts the agent with some arguments.
func launched(files conform.Files, args ...string) conform.Files {
	machine := conform.Files{}
	maps.Copy(machine, files)
	if len(args) > 0 {
		machine[conform.Project+"/run.sh"] = "#!/bin/sh\ncopilot -p go '" + strings.Join(args, "' '") + "'\n"
	}
	return machine
}

// inForce returns the facts of one type that bulkhead takes to hold for the agent without conditions.
func inForce[Fact any, Pointer interface {
	*Fact
	fact.Fact
}](subjects []*fact.Subject) (facts []Pointer) {
	for _, subject := range subjects {
		for _, each := range subject.Facts {
			stated, isWanted := each.(Pointer)
			if isWanted && subject.Agent == knowledge.Copilot && each.Source().Inert == "" && each.Source().Condition == "" {
				facts = append(facts, stated)
			}
		}
	}
	return facts
}
