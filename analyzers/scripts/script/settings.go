package script

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/source"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var settingsSyntax = map[string]doc.Syntax{".json": doc.JSONC, ".yaml": doc.YAML, ".yml": doc.YAML, ".toml": doc.TOML}

// settingsFormat is for the configuration of an application that wraps an agent, whose keys are its own.
func (r reader) settingsFormat() analyzers.Format {
	format := analyzers.Format{
		Name: "application-settings", Cues: source.OpeningWords, Analyze: r.settings,
		Sniff: func(text string) bool { return has.Any(text, source.OpeningWords...) },
	}
	for _, stem := range []string{"*config", "config.default*", "settings", "default", "defaults"} {
		format.Candidates = append(format.Candidates, stem+".{json,yaml,yml,toml}")
	}
	return format
}

// settings leaves a file in which it finds no agent to the lookout.
func (r reader) settings(ctx *analyzers.Context, file *analyzers.File) {
	var lines [][]shell.Word
	if document, err := doc.Parse(file.Source, settingsSyntax[analyzers.Fold(path.Ext(file.Path))]); err == nil && !knowledge.IsForTrying(file.Path) {
		lines = agentLines(document.Root())
	}
	if len(lines) == 0 {
		ctx.Sources.GiveUp(file)
		return
	}
	r.Offers(ctx, ctx.FileSubject(file.Path), lines)
}

// agentLines returns the command lines that a table's members stand for.
func agentLines(table *doc.Node) (lines [][]shell.Word) {
	if line := commandOf(table); line != nil {
		lines = append(lines, line)
	}
	for _, member := range slices.Concat(table.Members(), table.Items()) {
		if agent, option, isMode := source.ModeOf(member.Text()); isMode && source.NamesMode(member.Key) {
			lines = append(lines, wordsAt(member, agent.SDK.Command+" "+option.Flag+" "+member.Text()))
		} else if !source.NamesChoice(member.Key) {
			lines = append(lines, agentLines(member)...)
		}
	}
	return lines
}

// commandOf puts a table's program before its arguments. A flag that only one agent has stands in for the program.
func commandOf(table *doc.Node) []shell.Word {
	var program, arguments []shell.Word
	for _, member := range table.Members() {
		words := analyzers.Words(member.Items()...)
		if len(words) == 0 {
			words = wordsAt(member, member.Text())
		}
		switch key := strings.ToLower(member.Key); {
		case has.AnySuffix(key, "command", "cmd", "binary", "executable") && program == nil:
			program = words
		case has.AnySuffix(key, "args", "arguments", "flags"):
			arguments = append(arguments, words...)
		}
	}
	line := slices.Concat(program, arguments)
	if !slices.ContainsFunc(line, func(word shell.Word) bool { return has.AnyPrefix(word.Text, source.OpeningWords...) }) {
		return nil
	}
	if len(program) > 0 {
		if _, isAgent := knowledge.AgentOfProgram(path.Base(program[0].Text)); isAgent {
			return line
		}
		return nil
	}
	for _, word := range arguments {
		if name, isTelling := knowledge.ProgramOfFlag(word.Text); isTelling {
			return append([]shell.Word{{Text: name, Origin: word.Origin}}, arguments...)
		}
	}
	return nil
}

func wordsAt(node *doc.Node, text string) (words []shell.Word) {
	for word := range strings.FieldsSeq(text) {
		words = append(words, shell.Word{Text: word, Origin: fact.StatedAt(node.At)})
	}
	return words
}
