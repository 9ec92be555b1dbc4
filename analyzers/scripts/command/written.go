package command

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers/machine/sudoers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// written reads text that a command leaves behind to take effect later: an alias, a wrapper or a sudoers rule.
func (c call) written() {
	inner, _ := unwrap(c.command.Lines[0])
	files, text := c.command.Writes, c.command.Stdout()
	program := programOf(inner[0])
	var options argv.Options
	var operands []shell.Word
	if has.Field("tee sponge sed alias", program) {
		options, operands = argv.Anywhere(inner[1:], "")
	}
	switch program {
	case "tee", "sponge":
		files, text = append(operands, files...), c.command.Stdin()
	case "visudo":
		files, text = []shell.Word{{Text: "/etc/sudoers"}}, c.command.Stdin()
	case "sed":
		if len(operands) > 1 {
			c.sudoers(operands[len(operands)-1], operands[0])
		}
	case "docker", "podman":
		if input := c.command.Stdin(); slices.ContainsFunc(inner, func(word shell.Word) bool { return word.Text == "build" }) {
			c.draft(shell.Word{Text: "Dockerfile", Origin: input.Origin}, input, false)
		}
	case "cat":
		if c.command.Printed {
			c.offersFunctions(c.command.Stdin())
		}
	case "alias":
		for _, definition := range operands {
			if name, _, defines := strings.Cut(definition.Text, "="); defines {
				c.later(definition.From(len(name) + 1))
			}
		}
	}
	for _, file := range files {
		c.writers[shell.Resolve(file.Text, c.dir)] = c.command
		if !c.budget.Spend(len(text.Text) / bytesPerUnit) {
			return
		}
		c.sudoers(file, text)
		c.draft(file, text, c.command.Appends || options.Has("-a", "--append"))
		if file.Text == "${CLAUDE_ENV_FILE}" && c.onHost() {
			// Claude Code sources this file before each of the agent's commands.
			c.lasting, c.speculative = true, true
			c.text(text, nil)
		} else if strings.HasPrefix(text.Text, "#!") || isScriptName(file.Text) {
			c.later(text)
		}
	}
}

var functionStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(function )?[\w-]+ ?\(\) ?\{$`) })

// offersFunctions reads those that a script prints for the user to paste into a shell's profile.
func (c call) offersFunctions(text shell.Word) {
	end := strings.LastIndex(text.Text, "}\n")
	if end < 0 || !c.budget.Spend(len(text.Text)/bytesPerUnit) {
		return
	}
	if start := functionStart().FindStringIndex(text.Text[:end]); start != nil {
		c.later(text.Slice(start[0], end+1))
	}
}

func isScriptName(file string) bool {
	name := path.Base(file)
	return has.AnySuffix(name, "rc", ".sh") || has.Any(name, "profile", "aliases") || name == ".zshenv" || path.Base(path.Dir(file)) == "bin" ||
		strings.HasPrefix(name, "${") && (strings.Contains(strings.ToLower(name), "rc") || strings.Contains(name, "PROFILE"))
}

// later reads a script that someone may run afterwards, for what it launches.
func (r reader) later(text shell.Word) {
	if MentionsAgent(text.Text) || MentionsLauncher(text.Text) {
		r.phase, r.speculative = fact.PhaseManual, true
		r.text(text, nil)
	}
}

func (c call) sudoers(file, text shell.Word) {
	if c.phase == fact.PhaseManual || !strings.Contains(file.Text, "/sudoers") {
		return
	}
	locate := text.Locator()
	for offset := range sudoers.Passwordless(text.Text) {
		origin := c.origin(text)
		origin.At, origin.Via = locate(offset), nil
		origin.Fix = remedy.NameSudoScript
		c.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.NoSudo})
	}
}
