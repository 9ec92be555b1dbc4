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

// Setting is what surrounds the layer's commands.
func (l Layer) Setting() analyzers.Setting {
	return analyzers.Setting{Dir: cmp.Or(l.Dir, "."), Phase: cmp.Or(l.Phase, fact.PhaseSession), Variables: l.Variables}
}

// Commands reads the keys whose value is a command that runs unasked.
func (l Layer) Commands(root *doc.Node, keys ...Key) {
	for _, key := range keys {
		l.Run(fmt.Sprintf("`%s` setting", key), l.Get(root, key), nil)
	}
}

// Run states that a command runs unasked, and reads it. A string without args
// is a shell script; a list, or a string with args, is run as words. The
// caller may amend the fact, which is nil when there is no command.
func (l Layer) Run(trigger string, command, args *doc.Node) *fact.AutoRun {
	if command.Is(doc.List) || args.Is(doc.List) {
		return l.RunWords(trigger, command.Origin(), l.Words(command, args))
	}
	script := command.Text()
	if l.References&(Editor|Curly) != 0 {
		script = l.Respell(script)
	}
	if strings.TrimSpace(script) == "" {
		return nil
	}
	return l.RunScript(trigger, command.Origin(), l.Ctx.Text(script, command.At))
}

// RunScript is Run for shell text.
func (l Layer) RunScript(trigger string, origin fact.Origin, script *doc.Source) *fact.AutoRun {
	run := &fact.AutoRun{Origin: origin, Trigger: trigger, Command: strings.TrimSpace(script.Text), Phase: l.Setting().Phase}
	l.Subject.Add(run)
	if l.Ctx.Afford(script.Start(), autoRunSteps) {
		l.Ctx.Shell(l.Subject, analyzers.Script{Source: script, Setting: l.Setting()})
	}
	return run
}

// RunWords is Run for a command that no shell reads.
func (l Layer) RunWords(trigger string, origin fact.Origin, words []shell.Word) *fact.AutoRun {
	if len(words) == 0 || words[0].Text == "" {
		return nil
	}
	run := &fact.AutoRun{Origin: origin, Trigger: trigger, Command: l.withoutSecrets(words), Phase: l.Setting().Phase}
	l.Subject.Add(run)
	if l.Ctx.Afford(words[0].At, autoRunSteps) {
		l.Ctx.Exec(l.Subject, analyzers.Invocation{Words: words, Setting: l.Setting()})
	}
	return run
}

// Words joins scalars and lists into one argument list, with references expanded.
func (l Layer) Words(parts ...*doc.Node) []shell.Word {
	var words []shell.Word
	for _, part := range parts {
		words = append(words, analyzers.Words(part.OneOrMany()...)...)
	}
	for i := range words {
		if words[i].Text = l.Expand(words[i].Text); strings.Contains(words[i].Text, "${") {
			words[i].State = fact.Unresolved
		}
	}
	return words
}

// withoutSecrets reports the credentials among a command's arguments, and returns the command with them masked.
func (l Layer) withoutSecrets(words []shell.Word) string {
	texts := shell.Texts(words)
	for i := 1; i < len(words); i++ {
		name, value := namedValue(words[i-1].Text, words[i].Text)
		if found, isSecret := l.Ctx.Secret(l.Subject, name, value, words[i].Origin); isSecret {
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

// Quote makes one word of a text for a shell.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// TaskArgument writes an argument as editors hand it to a shell: quoted only if it holds spaces and has no quotes yet.
func TaskArgument(word string) string {
	if strings.Contains(word, " ") && !has.AnyPrefix(word, "'", `"`) {
		return Quote(word)
	}
	return word
}
