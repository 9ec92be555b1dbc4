package unread

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// commandOf returns the agent that a word would run: a name, a path to it, or a package with its version.
func commandOf(word string) (knowledge.AgentCommand, bool) {
	if version := strings.LastIndexByte(word, '@'); version > 0 {
		word = word[:version]
	}
	for _, name := range []string{word, strings.TrimLeft(word, "@-")} {
		if command, known := commands()[name]; known {
			return command, true
		}
	}
	dir, base := path.Split(word)
	if has.AnySuffix(base, ".exe", ".cmd") {
		base = strings.TrimSuffix(base, path.Ext(base))
	}
	command, known := commands()[base]
	return command, known && (dir == "" || dir == "/" || dir == "./" || has.AnySuffix(dir, "bin/", "/local/"))
}

// An argument is what the word after an agent's name says of the command.
type argument int

const (
	noArgument   argument = iota // the command ends, or the name is a string by itself
	putsToWork                   // a flag, a prompt or a subcommand that starts or configures it
	startsNoWork                 // --version, login, or a word of a sentence
)

var (
	// listedNext is the next string of a list or a builder, in code, YAML or a property list.
	listedNext = pattern(`^(?:["'` + "`" + `](?:\.\w+\(\))?(?:\s*,|\s+-ArgumentList|\)\s*\.args?\(|\s)\s*(?:(?:args|arguments)\s*[:=]\s*)?(?:&|vec!|\[\]string)?[\[{(]?\s*["']` +
		`|,\s*|["']?\s*\n\s*(?:args:\s*)?(?:- +|\[)["']?|</string>\s*<string>)([-\w]+)`)
	isFlag      = pattern(`^--?[a-zA-Z][-\w]*(?:=|$)`)
	idle        = set("--version -v -V --help -h -g --global version status login logout doctor update")
	configuring = []string{"mcp add", "config set", "plugin install", "plugin marketplace add", "extensions install"}
)

func argumentAfter(m mention, command knowledge.AgentCommand) (next argument, isListed bool) {
	rest := strings.TrimLeft(m.tail, " \t")
	word, _, _ := strings.Cut(rest, " ")
	// A comma alone goes on a list of YAML, or else a sentence.
	isSentence := strings.HasPrefix(m.after, ",") && !strings.HasSuffix(strings.TrimSpace(m.lead), "[")
	if listed := listedNext().FindStringSubmatch(m.after); listed != nil && !isSentence && !has.AnyPrefix(m.after[len(listed[0]):], `":`, `':`) {
		word, isListed = listed[1], true
	} else if rest == "" || rest == m.tail && strings.ContainsAny(rest[:1], "\"'`<);,]") || strings.ContainsAny(rest[:1], ";&") {
		if strings.HasPrefix(rest, `" `) && !m.isQuoted { // a quoted path
			word, _, _ = strings.Cut(rest[2:], " ")
		}
		if !strings.HasPrefix(word, "-") {
			return noArgument, false
		}
	} else if rest == m.tail {
		return startsNoWork, false
	}
	isOperand := !isListed && strings.ContainsAny(word[:1], `"'$\{%<`) && !strings.HasPrefix(word, `\n`)
	switch word = strings.TrimRight(word, "\"'`);,"); {
	case slices.Contains(command.Starts, word):
		return putsToWork, isListed
	case word == m.word: // execlp names its program twice
		return noArgument, false
	case command.IsShared, idle[word], len(commands()[word].Names) > 0:
		return startsNoWork, isListed
	case isFlag().MatchString(word), has.AnyPrefix(rest, configuring...), isListed && word == "mcp":
		return putsToWork, isListed
	case isListed, isOperand:
		return noArgument, false
	}
	return startsNoWork, false
}

var (
	// wrappers run a command that stands among their arguments.
	wrappers = set(`exec sudo doas su runuser gosu env nohup nice time timeout xargs caffeinate stdbuf setsid flock script watch ssh tmux screen zellij
		npx bunx pnpx uvx pipx uv pnpm yarn bun npm mise nix nix-shell direnv dotenv op doppler python python3 sh bash zsh cmd wsl powershell pwsh call start start-process
		docker podman nerdctl kubectl limactl vagrant incus lxc sbx bwrap firejail sandbox-exec nsjail systemd-run srt fence
		run entrypoint sandbox spawn`)
	// handlers take an agent's name as that of a package, a user, a container or a file.
	handlers = set(`install i add uninstall remove update upgrade view info show list ls rm rmi logs stop kill pull push build tag inspect attach use
		cp mv ln mkdir chown chmod useradd adduser usermod groupadd which grep pkill pgrep systemctl test has-session kill-session`)
	namingFlags = set("-u --user --name -t -s -n -g -v -f -x -e --label --hostname --package")
	// preamble is what stands before a program without being one: a variable, a schedule, a list's dash, a path's start.
	preamble = pattern(`^(?:if|then|else|do|while|until|and|or|\w+=\S*|[-@!^+&]+|[\d*/,-]+|@\w+|[$%{(]\S*|\S*[\\}]|\S+\.(?:sh|exe)|/\S+)$`)
	// separator ends what comes before a command on its line.
	separator = pattern(`^.*(?:[;|]|&&|\$\(|\\n|(?:^|[\s=:(\[,])\\?["']+|<\w+>|:\s*\[| -- |\bCOMMAND )`)
	keyed     = pattern(`^[\s-]*[\w.-]+(?::\s+|\s+=\s*|=)`)
	schedule  = pattern(`^\s*(?:(?:[\d*/,-]+\s+){4}\S+|@\w+)\s+(?:[a-z]+\s+$)?`)
	// commandKey ends the text before a value that is run.
	commandKey = pattern(`(?i)(?:command|cmds?|entry(?:point)?|exec\w*|script|\brun|shell|program\w*|binary|\bbin|\bargv|\bargs|filename|start-process(?: -filepath)?)s?` +
		`(?:</key>|<array>|<string>|[\s"':=\[(|>-])*$`)
)

// standsAsProgram reports whether a shell would take a word for a program, and whether more than its place says so.
func standsAsProgram(m mention) (stands, isRun bool) {
	lead := m.lead[len(separator().FindString(m.lead)):]
	if !m.isQuoted {
		lead = lead[len(keyed().FindString(lead)):]
		lead = lead[len(schedule().FindString(lead)):]
	}
	before := words(strings.ToLower(lead))
	first := slices.IndexFunc(before, func(word string) bool {
		return wrappers[path.Base(strings.TrimLeft(word, "@-"))] || !preamble().MatchString(word)
	})
	if first < 0 {
		return true, has.AnySuffix(strings.TrimSpace(m.lead), " |", "&&", "$(") || strings.HasSuffix(m.lead, " -- ") && (strings.Contains(m.lead, "Exec") || has.AnyPrefix(m.tail, ` "$`, " $")) || strings.Contains(m.word, "bin/") && strings.HasPrefix(m.tail, " ")
	}
	stands = wrappers[path.Base(strings.TrimLeft(before[first], "@-"))] && !namingFlags[before[len(before)-1]] && !has.AnySuffix(lead, "(", "=", ":", ",") &&
		!slices.ContainsFunc(before, func(word string) bool { return handlers[word] })
	return stands, stands
}

// starts finds an agent's command line, as one string or as a list.
func (p *page) starts(m mention) reason {
	command, known := commandOf(m.word)
	if p.isSource && !m.isQuoted {
		// Python's sh module makes a function of any program.
		_, isCalled := commands()[strings.TrimPrefix(m.word, "sh.")]
		return when(p.spawnsVariable(m) || isCalled && strings.HasPrefix(m.word, "sh.") && strings.HasPrefix(m.after, "("), startsAgent)
	}
	if !known {
		return nil
	}
	next, isListed := argumentAfter(m, command)
	if next == startsNoWork || next == noArgument && command.IsShared {
		return nil
	}
	return when(p.isPutToUse(m, command, next, isListed) && !p.isSaid(m) && !isCompared(m), startsAgent)
}

// isPutToUse judges an agent's name by where it stands and by what follows it.
func (p *page) isPutToUse(m mention, command knowledge.AgentCommand, next argument, isListed bool) bool {
	stands, isRun := standsAsProgram(m)
	// Behind any wrapper, the agent's own way of being put to work gives it away.
	stands = stands || !p.isSource && !p.isData && isDriven(m, command)
	if stands && isRun && next == putsToWork && hasScriptBefore(m) && !isDriven(m, command) {
		return false
	}
	switch {
	case !stands:
		return false
	case p.isSource && next == putsToWork:
		// A page that tells people how to install a plugin has such values too.
		isHandedOn := isCommandValue(m) && !has.AnyPrefix(strings.TrimSpace(m.tail), configuring...)
		return isListed && !isOthersArgument(m) || !isListed && (isHandedOn || p.runs(m))
	case p.isSource:
		// A name in quotes within a string is a value of another language, such as SQL.
		return (isRun && m.tail == "" || !strings.ContainsAny(m.lead, `"'`) && p.isSpawned(m)) && p.runs(m)
	}
	return next == putsToWork || isRun || p.isRunByPlace(m)
}

// isCommandValue reports whether a string of source code is the value of a key which says that it is run.
func isCommandValue(m mention) bool {
	return commandKey().MatchString(strings.TrimRight(m.opening, "`f"))
}

// driving are flags by which agents are given a task or freed from prompts.
var driving = set("-p --print --prompt --yolo -y --yes --message -m --continue --resume")

// isDriven reports whether an agent's name is followed by what only an agent would be given, and follows no word that handles names.
func isDriven(m mention, command knowledge.AgentCommand) bool {
	before, after := words(m.lead), words(m.tail)
	if len(after) == 0 || len(before) > 0 && namingFlags[before[len(before)-1]] || slices.ContainsFunc(before, func(word string) bool { return handlers[word] }) {
		return false
	}
	return !command.IsShared && (driving[after[0]] || slices.Contains(knowledge.AgentSigns.Flags, after[0]) || after[0] == "exec" && slices.Contains(command.Starts, "exec"))
}

// hasScriptBefore finds `uv run bench.py claude`, where the name is the script's argument.
func hasScriptBefore(m mention) bool {
	return has.AnySuffix(strings.TrimSpace(m.lead), ".py", ".js", ".mjs", ".ts", ".rb")
}

var listHead = pattern(`[\[({]\s*["']([a-z][-\w]*)["'],\s*["']$`)

// isOthersArgument finds ["report", "codex", "--json"], where the flag is the report's.
func isOthersArgument(m mention) bool {
	head := listHead().FindStringSubmatch(m.before)
	return head != nil && !wrappers[head[1]]
}

var scriptNames = set(".ps1 .psm1 .bat .cmd .fish .nu .xsh .elv .csh .sh .bash .zsh .bats .just justfile .justfile procfile")

func isScript(name string) bool {
	base := strings.ToLower(path.Base(withoutTemplateSuffix(name)))
	return scriptNames[base] || scriptNames[path.Ext(base)]
}

// isRunByPlace judges an agent's name that has no flags after it, outside source code.
func (p *page) isRunByPlace(m mention) bool {
	isAlone := strings.Trim(m.lead, " \t@-&") == ""
	return commandKey().MatchString(m.before) || isAlone && (isScript(p.name) && !strings.HasPrefix(m.tail, ")") || commandKey().MatchString(p.keyAbove(m))) ||
		path.Base(p.name) == "Procfile" || schedule().MatchString(m.lead)
}

// startsUnread finds the command line of an agent whose flags no analyzer reads.
func (p *page) startsUnread(m mention) reason {
	command, _ := commandOf(m.word)
	return when(command.IsUnread && p.starts(m) != nil, startsUnread)
}

// startsByKey finds a command line that is the value of a key which says so.
func (p *page) startsByKey(m mention) reason {
	_, known := commandOf(m.word)
	isCommand := known && (has.Any(m.before, `"scripts"`, "SCRIPT_TEXT") || commandKey().MatchString(m.before))
	return when(isCommand && p.starts(m) != nil, startsAgent)
}

// passesFlag finds a flag that only agents take, for when the program's name is built elsewhere.
func (p *page) passesFlag(m mention) reason {
	if !slices.Contains(knowledge.AgentSigns.Flags, m.word) || p.isSource && !m.isQuoted || p.isSaid(m) || isCompared(m) || startsWithEnglish(m.tail) {
		return nil
	}
	// Help lists a flag with a gap before its meaning, and a parser of flags with a bracket after it.
	isListedAsOption := has.AnyPrefix(m.tail, "  ", "\t", ")", "|", "]", ",", ":") && !strings.Contains(m.lead, "[") || strings.HasSuffix(m.lead, "[") && m.isQuoted
	// A whole command line in source code may be only an example, unless the file runs something.
	isIdle := p.isSource && strings.TrimSpace(m.lead) != "" && !p.matches(spawning()) && !isCommandValue(m)
	return when(!isListedAsOption && !isIdle, startsAgent)
}

func when(shows bool, why reason) reason {
	if shows {
		return why
	}
	return nil
}
