package codex_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A setup gives the text of each of Codex's layers.
type setup map[layer]string

type layer string

const (
	user         layer = "user"
	project      layer = "project"
	managed      layer = "managed"
	requirements layer = "requirements"
	rules        layer = "rules"
	hooks        layer = "hooks"
	role         layer = "role"
	// flags are those of `codex exec`, between spaces.
	flags layer = "flags"
)

var places = map[layer]string{
	user: conform.Home + "/.codex/config.toml", project: conform.Project + "/.codex/config.toml", managed: "/etc/codex/managed_config.toml",
	requirements: "/etc/codex/requirements.toml", rules: conform.Home + "/.codex/rules/default.rules", hooks: conform.Home + "/.codex/hooks.json",
	role: conform.Home + "/.codex/agents/worker.toml",
}

// files is the machine as bulkhead sees it, with the flags in a script.
func (s setup) files() conform.Files {
	files := conform.Files{}
	for name, text := range s {
		if name == flags {
			files[conform.Project+"/run.sh"] = "#!/bin/sh\ncodex exec '" + strings.ReplaceAll(text, " ", "' '") + "' task\n"
		} else {
			files[places[name]] = text
		}
	}
	return files
}

// A request is a setup as the scripts of this folder take it.
type request struct {
	Files    conform.Files `json:"files"`
	Flags    []string      `json:"flags"`
	Commands []string      `json:"commands"`
}

func (s setup) request() request {
	files := s.files()
	if _, hasProject := s[project]; hasProject {
		files[places[user]] += "\n[projects.'" + conform.Project + "']\ntrust_level = 'trusted'\n"
	}
	return request{Files: files, Flags: strings.Fields(s[flags])}
}

func requestsOf(setups []setup) (requests []request) {
	for _, each := range setups {
		requests = append(requests, each.request())
	}
	return requests
}

// drive has a script of this folder answer each request.
func drive[Answer any](t *testing.T, requests []request, script string, args ...string) (answers []Answer) {
	t.Helper()
	input, _ := json.Marshal(requests)
	machine := conform.NewMachine(t, conform.Files{conform.Project + "/.git/HEAD": "ref: refs/heads/main\n", conform.Home + "/.codex/notes.md": "notes\n"})
	outcome := machine.Run(conform.Command{Args: append([]string{"node", conform.Scripts + "/" + script}, args...), Stdin: string(input)})
	if err := json.Unmarshal([]byte(outcome.Stdout), &answers); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, outcome.Stderr)
	}
	return answers
}

// sessions returns what a command could do in each setup, as words between spaces.
func sessions(t *testing.T, topic conform.Topic, setups []setup) []string {
	t.Helper()
	return conform.Ask(t, topic, setups, func(setups []setup) []string { return drive[string](t, requestsOf(setups), "session.mjs") })
}

// samples reads the small valid documents of a layer, which between them have every key that is checked.
func samples(t *testing.T, of layer) (all []conform.Sample) {
	t.Helper()
	var documents map[layer][]json.RawMessage
	if err := json.Unmarshal([]byte(conform.ReadSample(t, "samples")), &documents); err != nil {
		t.Fatal(err)
	}
	for _, document := range documents[of] {
		all = append(all, conform.Sample(document))
	}
	return all
}

// with is the setup in which one layer holds a sample.
func (l layer) with(sample conform.Sample) setup {
	if l == hooks {
		return setup{l: string(sample)}
	}
	var root map[string]any
	var text strings.Builder
	decoder := json.NewDecoder(strings.NewReader(string(sample)))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil || toml.NewEncoder(&text).SetMarshalJSONNumbers(true).Encode(root) != nil {
		panic("not TOML: " + sample)
	}
	return setup{l: text.String()}
}

// stated returns bulkhead's facts of one sort that are in force.
func stated[Sort any, Pointer interface {
	*Sort
	fact.Fact
}](of setup) (all []Pointer) {
	for _, subject := range of.files().Subjects() {
		for _, each := range subject.Facts {
			if found, isSort := each.(Pointer); isSort && each.Source().Certain() {
				all = append(all, found)
			}
		}
	}
	return all
}
