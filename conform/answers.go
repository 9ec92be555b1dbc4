// Package conform holds bulkhead to the real programs that it describes. Each folder below asks one
// program, and keeps its answers in testdata. Tests replay those; `make conform` asks again.
package conform

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	live   = flag.Bool("live", false, "ask the real programs; conform/run sets it")
	update = flag.Bool("update", false, "rewrite the rates, and with -live the recorded answers")
)

// NeedLive skips a test whose answers are too many to record, unless `make conform` runs it.
func NeedLive(t *testing.T) {
	t.Helper()
	if !*live {
		t.Skip("only `make conform` runs it")
	}
}

// A Topic names one set of questions, and its files in testdata: "acceptance".
type Topic string

func (t Topic) file(extension string) string { return filepath.Join("testdata", string(t)+extension) }

// Ask returns the program's answer to each question. Both must be the same, as JSON, on every run.
// Only a live run calls ask, and it fails where an answer is not the recorded one.
func Ask[Question, Answer any](t *testing.T, topic Topic, questions []Question, ask func([]Question) []Answer) []Answer {
	t.Helper()
	recorded := readTable(t, topic.file(".tsv"))
	if *live {
		return askAgain(t, topic, questions, ask(questions), recorded)
	}
	answers := make([]Answer, len(questions))
	for i, question := range questions {
		answer, isRecorded := recorded[encode(t, question)]
		if !isRecorded {
			t.Fatalf("no answer is recorded for %s; run `make conform UPDATE=1`", encode(t, question))
		}
		must(t, json.Unmarshal([]byte(answer), &answers[i]))
	}
	return answers
}

func askAgain[Question, Answer any](t *testing.T, topic Topic, questions []Question, answers []Answer, recorded map[string]string) []Answer {
	t.Helper()
	if len(answers) != len(questions) {
		t.Fatalf("%d answers to %d questions", len(answers), len(questions))
	}
	var table strings.Builder
	for i := range questions {
		question, answer := encode(t, questions[i]), encode(t, answers[i])
		table.WriteString(question + "\t" + answer + "\n")
		if !*update && answer != recorded[question] {
			t.Errorf("changed: %s\n was %s\n now %s", question, recorded[question], answer)
		}
	}
	if *update {
		write(t, topic.file(".tsv"), table.String())
	}
	return answers
}

// Declared returns the names that the program lists, such as its keys or flags, in order.
func Declared(t *testing.T, topic Topic, list func() []string) []string {
	t.Helper()
	saved, _ := os.ReadFile(topic.file(".txt"))
	recorded := strings.Fields(string(saved))
	if !*live {
		return recorded
	}
	names := sortedSet(list())
	if *update {
		write(t, topic.file(".txt"), strings.Join(names, "\n")+"\n")
	} else if added, gone := without(names, recorded), without(recorded, names); len(added)+len(gone) > 0 {
		t.Errorf("changed: %s\n new  %v\n gone %v", topic, added, gone)
	}
	return names
}

// readTable reads lines of two columns. A missing file is an empty table.
func readTable(t *testing.T, name string) map[string]string {
	t.Helper()
	saved, err := os.ReadFile(name)
	if !os.IsNotExist(err) {
		must(t, err)
	}
	table := map[string]string{}
	for line := range strings.Lines(string(saved)) {
		if key, value, isEntry := strings.Cut(strings.TrimRight(line, "\r\n"), "\t"); isEntry {
			table[key] = value
		}
	}
	return table
}

func encode[Value any](t *testing.T, value Value) string {
	t.Helper()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	must(t, encoder.Encode(value))
	return strings.TrimSuffix(text.String(), "\n")
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
