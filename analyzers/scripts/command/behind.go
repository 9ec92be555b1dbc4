package command

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/firewall"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// evidence is how plainly some arguments are an agent's command, and not only its name.
type evidence int

const (
	mentioned evidence = iota
	placed             // the name stands where a command would
	flagged            // it has flags that the agent's reader knows
)

// agentCommand returns the argument at which an agent's command most plainly starts, or 0.
func (c call) agentCommand(by carrier) int {
	found := 0
	for i := by.at + 1; i < len(c.words) && c.budget.Spend(1); i++ {
		switch start, shown := c.weigh(by, i); {
		case shown == flagged:
			return start
		case shown == placed && found == 0:
			found = start
		}
	}
	return found
}

func (c call) weigh(by carrier, i int) (start int, shown evidence) {
	word := c.words[i]
	if isScriptText(word) {
		return i, c.weighText(by, i)
	}
	_, isAgent := knowledge.AgentOfProgram(programOf(word))
	_, isPackage := knowledge.AgentOfPackage(packageName(word.Text))
	if _, isShared := sharedNames()[programOf(word)]; !isAgent && !isPackage && !isShared {
		return 0, mentioned
	}
	start, rest := c.startOf(by, i), c.words[i+1:]
	if len(rest) > 0 && (namesAgent(rest[0]) || has.Field("--version --help", rest[0].Text)) {
		return 0, mentioned
	}
	// In `incus exec claude -- bash` it names where another command runs.
	if len(rest) > 1 && rest[0].Text == "--" && !argv.IsFlag(rest[1]) && c.words[i-1].Text != "--" {
		return 0, mentioned
	}
	command, isName := c.words[start:], c.takesName(by, start)
	if isName {
		// A short flag, as in `install gemini -y`, may be anyone's.
		if command = slices.DeleteFunc(slices.Clone(command), isShortOption); len(command) == 1 {
			return 0, mentioned
		}
	}
	starts, hasFlags := c.try(func(trial call) { trial.run(command) })
	isData := strings.Contains(word.Text, "/") && !isPackage && !has.Any(word.Text, "bin/", "./")
	switch {
	case starts && (hasFlags || !isAgent && !isName):
		return start, flagged
	case starts && !isName && !isData && (start < i || c.standsAsCommand(by, i)):
		return start, placed
	}
	return 0, mentioned
}

func isScriptText(word shell.Word) bool {
	return strings.Contains(word.Text, " ") && MentionsAgent(word.Text)
}

func (c call) weighText(by carrier, i int) evidence {
	before, word := c.words[i-1].Text, withoutLabel(c.words[i])
	if label := strings.TrimSuffix(c.words[i].Text, word.Text); has.Field(namingOptions, strings.TrimSuffix(label, "=")) {
		return mentioned
	}
	isCode := before == "--" || has.Field(commandWords, before) || looksConfining(by.name) && i == by.at+1
	if !isCode && (c.takesName(by, i) || isProse(word.Text)) {
		return mentioned
	}
	switch starts, hasFlags := c.try(func(trial call) { trial.text(word, nil) }); {
	case starts && hasFlags:
		return flagged
	case starts && !isProse(word.Text) && (isCode || has.Any(word.Text, " -p ", " --print ")):
		return placed
	}
	return mentioned
}

// withoutLabel returns the command in "--command=TEXT", or in socat's "EXEC:TEXT,OPTIONS".
func withoutLabel(word shell.Word) shell.Word {
	label, _, _ := strings.Cut(word.Text, " ")
	if has.AnyPrefix(label, "EXEC:", "SYSTEM:") {
		word = word.From(strings.Index(label, ":") + 1)
		word.Text, _, _ = strings.Cut(word.Text, ",")
	} else if argv.IsFlag(word) {
		word = word.From(strings.Index(label, "=") + 1)
	}
	return word
}

// isProse recognises a sentence by words that a command has only within quotes.
func isProse(text string) bool {
	text = text[:strings.IndexAny(text+`"`, `"'`)]
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return has.Field("is are was not the to has with should must will failed found use", word)
	})
}

// maxPrefix bounds the words of a known wrapper or a package runner before an agent's name.
const maxPrefix = 8

// startOf takes in the known programs right before an agent's name, as in `env A=b claude` and `npx -y PACKAGE`.
func (c call) startOf(by carrier, name int) int {
	for i := max(name-maxPrefix, by.at+1); i < name; i++ {
		inner, _ := unwrap(c.words[i : name+1])
		if len(inner) == 1 || isRunnerOfLast(inner) {
			return i
		}
	}
	return name
}

func isRunnerOfLast(words []shell.Word) bool {
	return slices.ContainsFunc(runners, func(known runner) bool {
		return slices.ContainsFunc(known.phrases, func(phrase string) bool {
			rest, _ := cutPhrase(phrase, programOf(words[0]), words[1:])
			_, command := argv.Leading(rest, known.valued)
			return len(command) == 1
		})
	})
}

// takesName reports whether an argument is the value of an option such as --name, or the object of a verb such as "install".
func (c call) takesName(by carrier, i int) bool {
	before := c.words[i-1].Text
	// In `systemd-run --user claude` nothing else is left to be the command.
	if slices.ContainsFunc(c.words[by.at:i], isConfiner) && (i == len(c.words)-1 || has.Field(sessionWords, c.words[i+1].Text)) {
		return false
	}
	return before != "--" && (has.Field(namingOptions, before) || programHas(by.name, managingVerbs) ||
		slices.ContainsFunc(c.words[by.at+1:i], func(word shell.Word) bool { return has.Field(managingVerbs, word.Text) }))
}

// standsAsCommand judges an agent's name by the words around it.
func (c call) standsAsCommand(by carrier, i int) bool {
	before, after := c.words[i-1], ""
	if i+1 < len(c.words) {
		after = c.words[i+1].Text
	}
	mayBeValue := argv.IsFlag(before) && !strings.Contains(before.Text, "=")
	switch {
	case before.Text == "--":
		return true
	case isCarrier(by.name):
		// Its operands name tasks, hosts and sessions.
		return slices.ContainsFunc(c.words[by.at+1:i], isConfiner)
	case has.Field(sessionWords, after) && (!mayBeValue || after != "--model"), has.Field(commandWords, before.Text) && !isShortOption(before):
		return true
	}
	isFirstOperand := i == by.at+1 || mayBeValue || argv.IsFlag(before) || argv.IsFlag(c.words[i-2])
	if looksConfining(by.name) || c.isMain {
		return isFirstOperand
	}
	return isFirstOperand && !mayBeValue && strings.HasPrefix(c.words[by.at+1].Text, "--")
}

func isShortOption(word shell.Word) bool { return argv.IsFlag(word) && word.Text[1] != '-' }

func isConfiner(word shell.Word) bool { return has.Field(confiners, programOf(word)) }

// try reads a command aside, and reports whether it starts an agent, and whether with flags that say something.
func (c call) try(read func(call)) (starts, hasFlags bool) {
	aside := newTrace(c.file, true)
	aside.budget, aside.depth = c.budget, c.depth
	c.trace, c.ctx, c.subject = aside, c.ctx.Aside(), &fact.Subject{Kind: fact.KindContainer}
	c.phase, c.redirects, c.speculative, c.skimming, c.rules = fact.PhaseManual, nil, true, false, firewall.New(c.budget)
	read(c)
	return c.started > 0, slices.ContainsFunc(c.subject.Facts, func(each fact.Fact) bool { return each.Source().Scope == fact.ScopeFlag })
}
