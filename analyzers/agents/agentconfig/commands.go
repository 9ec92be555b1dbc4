package agentconfig

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Runs states and reads the commands that run unasked.
type Runs struct{ layer Layer }

// Runs returns that part of the layer.
func (l Layer) Runs() Runs { return Runs{l} }

// Setting is what surrounds the layer's commands.
func (r Runs) Setting() analyzers.Setting {
	return analyzers.Setting{Dir: cmp.Or(r.layer.Dir, "."), Phase: cmp.Or(r.layer.Phase, fact.PhaseSession), Variables: r.layer.Variables}
}

// Keys reads the keys whose value is a command that runs unasked.
func (r Runs) Keys(root *doc.Node, keys ...Key) {
	for _, key := range keys {
		r.Command(fmt.Sprintf("`%s` setting", key), r.layer.Get(root, key), nil)
	}
}

// Command states that a command runs unasked, and reads it. A string without args
// is a shell script; a list, or a string with args, is run as words. The
// caller may amend the fact, which is nil when there is no command.
func (r Runs) Command(trigger string, command, args *doc.Node) *fact.AutoRun {
	if command.Is(doc.List) || args.Is(doc.List) {
		return r.Program(trigger, command.Origin(), r.Words(command, args))
	}
	script := command.Text()
	if r.layer.References&(Editor|Curly) != 0 {
		script = r.layer.Respell(script)
	}
	if strings.TrimSpace(script) == "" {
		return nil
	}
	return r.Script(trigger, command.Origin(), r.layer.Ctx.Sources.Text(script, command.At))
}

// State states something that runs unasked, without reading it.
func (r Runs) State(trigger string, origin fact.Origin, command string) *fact.AutoRun {
	run := &fact.AutoRun{Origin: origin, Trigger: trigger, Command: command, Phase: r.Setting().Phase}
	r.layer.Subject.Add(run)
	return run
}

// Script is Command for shell text.
func (r Runs) Script(trigger string, origin fact.Origin, script *doc.Source) *fact.AutoRun {
	run := r.State(trigger, origin, strings.TrimSpace(script.Text))
	if r.layer.Ctx.Afford(script.Start(), autoRunSteps) {
		r.layer.Ctx.Shell(r.layer.Subject, analyzers.Script{Source: script, Setting: r.Setting()})
	}
	return run
}

// Program is Command for a command that no shell reads.
func (r Runs) Program(trigger string, origin fact.Origin, words []shell.Word) *fact.AutoRun {
	if len(words) == 0 || words[0].Text == "" {
		return nil
	}
	run := r.State(trigger, origin, r.withoutSecrets(words))
	if r.layer.Ctx.Afford(words[0].At, autoRunSteps) {
		r.layer.Ctx.Exec(r.layer.Subject, analyzers.Invocation{Words: words, Setting: r.Setting()})
	}
	return run
}

// Words joins scalars and lists into one argument list, with references expanded.
func (r Runs) Words(parts ...*doc.Node) []shell.Word {
	var words []shell.Word
	for _, part := range parts {
		words = append(words, analyzers.Words(part.OneOrMany()...)...)
	}
	for i := range words {
		if words[i].Text = r.layer.Expand(words[i].Text); strings.Contains(words[i].Text, "${") {
			words[i].State = fact.Unresolved
		}
	}
	return words
}

// withoutSecrets reports the credentials among a command's arguments, and returns the command with them masked.
func (r Runs) withoutSecrets(words []shell.Word) string {
	texts := shell.Texts(words)
	for i := 1; i < len(words); i++ {
		name, value := namedValue(words[i-1].Text, words[i].Text)
		if found, isSecret := r.layer.Ctx.Secrets.Assess(r.layer.Subject, name, value, words[i].Origin); isSecret {
			texts[i] = strings.ReplaceAll(texts[i], found.Value, fact.Mask)
		}
	}
	return strings.Join(texts, " ")
}

// namedValue finds the name that an argument's value goes by: in "--key=value",
// "KEY=value", "Header: value", or the flag before it.
func namedValue(previous, argument string) (name, value string) {
	// In a script the value ends before the command does, and to mask it all would hide what runs.
	isScript := (previous == "--command" || len(previous) <= len("-lic") && strings.HasSuffix(previous, "c")) && strings.ContainsAny(argument, " \t\n;|&")
	if cut := strings.IndexAny(argument, "=:"); !isScript && cut > 0 && secret.IsCredentialName(strings.TrimLeft(argument[:cut], "-")) {
		return strings.TrimLeft(argument[:cut], "-"), strings.TrimSpace(argument[cut+1:])
	}
	if strings.HasPrefix(previous, "--") && !strings.Contains(previous, "=") && !strings.HasPrefix(argument, "-") {
		return previous[len("--"):], argument
	}
	return "", argument
}

// TaskArgument writes an argument as editors hand it to a shell: quoted only if it holds spaces and has no quotes yet.
func TaskArgument(word string) string {
	if strings.Contains(word, " ") && !has.AnyPrefix(word, "'", `"`) {
		return shell.Quote(word)
	}
	return word
}
