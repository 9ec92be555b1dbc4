package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/has"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// requestOptions take a header or a body, which may have a credential among other words.
const requestOptions = "-H --header -d --data --data-raw --data-binary --json"

// argumentSecrets reports credentials that are written into a command line, or piped into one that takes a password so.
func (c call) argumentSecrets() {
	// A hook that guards against leaks prints, and searches for, things that look like one.
	if c.phase == fact.PhaseManual || has.Field("echo printf test [ [[", c.program) || slices.Contains(searchers, c.program) {
		return
	}
	words := c.words
	if input := c.command.Stdin(); input.Text != "" {
		input.Text = strings.TrimSpace(input.Text)
		words = slices.Concat([]shell.Word{{Text: "echo"}, input, {Text: "|"}}, words)
	}
	line, starts := spell(words)
	for _, placed := range secret.PlacedIn(line) {
		next, _ := slices.BinarySearch(starts, placed.Offset+1)
		word, before := words[next-1], words[max(next-2, 0)].Text
		isText := strings.ContainsAny(strings.Replace(word.Text, placed.Value, "", 1), " \n")
		isTask := strings.HasSuffix(line[:placed.Offset], placed.Name+":") // npm run secrets:scan-all
		if !isText && !isTask || has.Field(requestOptions, before) {
			c.ctx.Secrets.Assess(c.subject, placed.Name, placed.Value, c.origin(word))
		}
	}
}

// spell writes words as a line, and returns where each starts. Quotes keep a value with spaces or operators whole.
func spell(words []shell.Word) (string, []int) {
	var line strings.Builder
	starts := make([]int, len(words))
	for i, word := range words {
		starts[i] = line.Len()
		// A dash keeps the word after an empty one from being taken for the value.
		flag, value := "", cmp.Or(word.Text, "-")
		if argv.IsFlag(word) {
			end := strings.Index(value, "=") + 1
			flag, value = value[:end], value[end:]
		}
		if value != "|" && strings.ContainsAny(value, " ,;&|<>") {
			value = "'" + value + "'"
		}
		line.WriteString(flag + value + " ")
	}
	return line.String(), starts
}

func (r reader) literalSecret(name string, value shell.Word) {
	if r.phase != fact.PhaseManual && value.State != fact.Unresolved && secret.IsCredentialName(name) {
		r.ctx.Secrets.Assess(r.subject, name, value.Text, r.origin(value))
	}
}
