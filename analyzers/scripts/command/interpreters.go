package command

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/source"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A language is a family of programs that run code from a file, an option or standard input.
type language struct {
	name       string
	programs   string
	extensions string
	// inline are the options whose value is code, and other those that say what to run instead of a file.
	inline, other string
	valued        string
}

const shellLanguage = "shell"

var languages = []language{
	{name: shellLanguage, programs: "sh bash zsh dash ash ksh mksh", extensions: ".sh .bash .zsh .ksh", valued: "-o -O --rcfile --init-file"},
	{name: "Python", programs: "python py pypy", extensions: ".py", inline: "-c", other: "-m", valued: "-W -X"},
	{
		name: "JavaScript", programs: "node nodejs tsx ts-node bun deno zx", extensions: ".js .mjs .cjs .ts .mts .cts",
		inline: "-e -p --eval --print", valued: "-r --require --import --loader --env-file",
	},
	{name: "Ruby", programs: "ruby", extensions: ".rb", inline: "-e", valued: "-r -I"},
	{name: "Perl", programs: "perl", extensions: ".pl", inline: "-e -E", valued: "-M -I"},
	{name: "PHP", programs: "php", extensions: ".php", inline: "-r", valued: "-d"},
	{name: "fish", programs: "fish", extensions: ".fish", inline: "-c"},
	{name: "PowerShell", programs: "iex Invoke-Expression", extensions: ".ps1"},
	{name: "batch", extensions: ".bat .cmd"},
}

func languageOfProgram(program string) (language, bool) {
	program = strings.TrimRight(program, "0123456789.")
	return languageWhere(func(known language) bool { return has.Field(known.programs, program) })
}

func languageWhere(matches func(language) bool) (language, bool) {
	if i := slices.IndexFunc(languages, matches); i >= 0 {
		return languages[i], true
	}
	return language{}, false
}

// interprets reads a command that runs code which it is given.
func (c call) interprets() bool {
	arguments := c.words[1:]
	switch c.program {
	case "eval":
		if code := shell.Join(arguments); code.IsOutput() {
			c.runsOutput(code)
		}
	case "source", ".", "source_env", "source_env_if_exists":
		c.sources(arguments)
	case "source_url":
		if len(arguments) == 1 {
			c.remoteScript(download{url: arguments[0].Text, origin: c.origin(c.words[0])})
		}
	case "su", "runuser", "sg", "script", "nix-shell":
		found, _ := argv.Anywhere(arguments, "-c --command --run -s -u -g")
		for _, code := range found.Values("-c", "--command", "--run") {
			c.runsCode(code, nil)
		}
		return found.Has("-c", "--command", "--run")
	case "cmd":
		c.commandPrompt(arguments)
	case "powershell", "pwsh":
		c.powerShell(arguments)
	default:
		known, interprets := languageOfProgram(c.program)
		if interprets {
			c.interpret(known, arguments)
		}
		return interprets
	}
	return true
}

func (c call) interpret(known language, arguments []shell.Word) {
	if c.program == "deno" || c.program == "bun" {
		arguments = slices.DeleteFunc(slices.Clone(arguments), func(word shell.Word) bool { return word.Text == "run" })
	}
	found, operands := argv.Leading(arguments, known.inline+" "+known.other+" "+known.valued)
	isShell := known.name == shellLanguage
	switch {
	case found.Has("--version", "--help"), isShell && found.Has("-n"):
	case found.Has(set(known.other)...):
		if module := slices.IndexFunc(c.words, func(word shell.Word) bool { return word.Text == known.other }) + 1; module > 0 && module < len(c.words) {
			c.handsOn(carrier{at: module, name: c.words[module].Text})
		}
	case isShell && found.Has("-c") && len(operands) > 0:
		c.runsCode(operands[0], operands[min(len(operands), 2):])
	case found.Has(set(known.inline)...):
		if code := found.Values(set(known.inline)...)[0]; code.IsOutput() {
			c.runsOutput(code)
		} else {
			c.inlineCode(known, code)
		}
	case len(operands) == 0 || isStandardInput(operands[0]) || isShell && found.Has("-s"):
		c.runsInput(known)
	case !isShell && strings.Contains(operands[0].Text, "bin/") && namesAgent(operands[0]):
		c.run(operands)
	case !c.runsFetched(operands[0]):
		c.follow(operands[0], known.name, operands[1:])
	}
}

func (c call) inlineCode(known language, text shell.Word) {
	name, embedded := "inline"+set(known.extensions)[0], c.ctx.Sources.Word(text)
	if grammar, isCode := code.LanguageOf(name, ""); isCode && (c.onHost() || MentionsAgent(text.Text) || source.NamesSDK(text.Text)) {
		if program, launches := c.code(grammar, embedded); launches || program != nil && c.onHost() && text.State != fact.Unresolved {
			return
		}
	}
	showsAgent := c.budget.Spend(len(text.Text)) && c.ctx.NameUnreadPart(embedded, name)
	if !showsAgent && c.onHost() {
		c.unread(c.words[0], flaw.CodeInOtherLanguage.With(known.name))
	}
}

func isStandardInput(file shell.Word) bool { return file.Text == "-" || file.Text == "/dev/stdin" }

// runsCode reads the string of `sh -c`.
func (c call) runsCode(code shell.Word, arguments []shell.Word) {
	if code.IsOutput() {
		c.runsOutput(code)
	}
	c.text(code, slices.Clip(arguments))
}

func (c call) runsInput(known language) {
	input := c.command.Stdin()
	switch {
	case input.IsOutput():
		c.runsOutput(input)
	case input.Text == "" || len(c.command.Reads) > 0:
	case known.name == shellLanguage:
		c.text(input, nil)
	default:
		c.inlineCode(known, input)
	}
	for _, file := range c.command.Reads {
		if !c.runsFetched(file) {
			c.follow(file, known.name, nil)
		}
	}
}

// sources reads a `source` command. The evaluator has already read a file of the repository in place.
func (c call) sources(arguments []shell.Word) {
	switch {
	case len(arguments) == 0:
	case isStandardInput(arguments[0]):
		c.runsInput(languages[0])
	case c.runsFetched(arguments[0]):
	case c.command.Sourced:
		if name, found := c.locate(arguments[0], c.dir); found {
			c.noteRun(arguments[0], name)
		}
	default:
		c.follow(arguments[0], shellLanguage, nil)
	}
}

func (r reader) unread(word shell.Word, reason fact.Remark) *fact.Problem {
	problem := &fact.Problem{Origin: r.origin(word), Kind: fact.Unknown, Reason: reason}
	r.subject.Add(problem)
	return problem
}
