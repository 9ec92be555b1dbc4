package crush

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// entries are the commands of a crushrc that add an entry, with its table in crush.json.
var entries = map[string]string{"provider": "providers", "mcp": "mcp", "lsp": "lsp", "hook": "hooks"}

// analyzeScript reads a crushrc: a shell script that runs as Crush starts, and has commands for its settings.
func analyzeScript(ctx *analyzers.Context, file *analyzers.File) {
	layer := product.Open(ctx, file)
	layer.Runs().State("Crush", fact.StatedAt(file.Start()), file.Name())
	ctx.Shell(layer.Subject, analyzers.Script{Source: file.Source, Setting: layer.Runs().Setting()})
	// That reading has reported whatever cannot be parsed or found.
	commands, _ := shell.Run(shell.NewScript(file.Source), shell.Environment{
		Dir: layer.Project(), Budget: ctx.Budget(file.Path),
		Open: func(name shell.Word, dir fact.Path) *shell.Script {
			if inside, ok := shell.Resolve(name.Text, dir).InCheckout(); ok {
				if sourced := ctx.Sources.Optional(inside, "shell"); sourced != nil {
					return shell.NewScript(sourced.Source)
				}
			}
			return nil
		},
	})
	layer.Defaults().OnlyAsks()
	for _, command := range commands {
		for _, words := range command.Lines {
			if setting := settingOf(words); setting != nil {
				// The script may take any of its branches, and may undo a protection further on.
				layer.When(command.Condition, func() { readConfig(layer, mapping("", setting)) })
			}
		}
	}
}

// settingOf returns the member of crush.json that a command stands for, or nil.
func settingOf(words []shell.Word) *doc.Node {
	const operands = 2
	if len(words) <= operands {
		return nil
	}
	switch name, verb, rest := words[0].Text, words[1].Text, words[operands:]; {
	case name == "permissions" && verb == "allow":
		return mapping("permissions", list("allowed_tools", rest))
	case name == "option" && (verb == "context-path" || verb == "global-context-path"):
		return mapping("options", list("context_paths", rest))
	case entries[name] != "" && verb == "add":
		return mapping(entries[name], entryOf(rest[0], rest[1:]))
	}
	return nil
}

// entryOf reads flags, each of which has a value, or a name and a value.
func entryOf(name shell.Word, flags []shell.Word) *doc.Node {
	tables := map[string]*doc.Node{"--env": mapping("env"), "--header": mapping("headers"), "--extra-header": mapping("extra_headers")}
	entry := mapping(name.Text, tables["--env"], tables["--header"], tables["--extra-header"])
	entry.At, entry.KeyAt = name.At, name.At
	var arguments []shell.Word
	for ; len(flags) > 1; flags = flags[2:] {
		switch flag, value := flags[0].Text, flags[1]; {
		case flag == "--args":
			arguments = append(arguments, value)
		case tables[flag] != nil && len(flags) > 2:
			tables[flag].Children = append(tables[flag].Children, scalar(value.Text, flags[2]))
			flags = flags[1:]
		default:
			entry.Children = append(entry.Children, scalar(strings.ReplaceAll(strings.TrimPrefix(flag, "--"), "-", "_"), value))
		}
	}
	if len(arguments) > 0 {
		entry.Children = append(entry.Children, list("args", arguments))
	}
	return entry
}

func mapping(key string, members ...*doc.Node) *doc.Node {
	return &doc.Node{Kind: doc.Map, Key: key, Children: members}
}

func list(key string, words []shell.Word) *doc.Node {
	made := &doc.Node{Kind: doc.List, Key: key, At: words[0].At, KeyAt: words[0].At}
	for _, word := range words {
		made.Children = append(made.Children, scalar("", word))
	}
	return made
}

// scalar leaves a command's output as an unknown variable, since the script has run that command already.
func scalar(key string, word shell.Word) *doc.Node {
	made := &doc.Node{Kind: doc.String, Key: key, At: word.At, KeyAt: word.At, Value: strings.ReplaceAll(word.Text, "$(...)", "${OUTPUT}")}
	if made.Value == "true" && strings.HasPrefix(key, "disable") {
		made.Kind = doc.Bool
	}
	return made
}
