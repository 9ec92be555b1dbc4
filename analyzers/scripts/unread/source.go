package unread

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// spawning is how programs start other programs, here or in a sandbox.
var spawning = pattern(`subprocess|child_process|[sS]pawn|\bexeca|\bexec(?:Sync|File|[vl]p?e?\(|_run)|exec\.Command|[eE]xec\(\s*["'\[` + "`" + `]|syscall\.Exec|ContainerExec|` +
	`Command\w*::new|\.Command\(|\bProcess(?:\(|Builder|StartInfo|\.\w+\()|[pP]open|Open3|proc_open|passthru|shell_exec|System\.cmd|Port\.open|os\.execute|` +
	`jobstart|termopen|(?:start|call|make)-process|shell.command|do shell script|(?:^|[^.\w]|os\.|Kernel\.|vim\.(?:fn\.)?)(?:system|exec|sh|bat|pwsh|shell)(?:\(|\s+["'%<]|\s+script:)|` +
	`\$` + "`" + `|%x[({]|commands\.run|(?:run|execute)_?[cC]ommand|createTerminal|sendText|send.keys|\.provision|containers\.run|createContainer|commandLine|Sandbox`)

const (
	spawnCall = `(?:\b(?i:spawn\w*|exec(?:a\w*|sync|file\w*|[vl]p?e?)?|popen\w*|system|shell_exec|passthru|proc_open|jobstart|termopen|sh|cmd|sendText)|` +
		`subprocess\.\w+|create_subprocess_\w+|os\.execute|exec\.Command\w*|syscall\.Exec|(?:Deno\.|new )Command|Command\w*::new|Process(?:Builder|StartInfo|\.\w+)?|Open3\.\w+|commands\.run|\$)`
	// toFirstArgument leads from the name of a call to the start of the program that it runs.
	toFirstArgument = `[\s(\[{]*(?:(?:ctx|context\.\w+\(\)),\s*|(?:cmd|args|command)\s*[:=]\s*\[?|(?:listOf|arrayOf|List\.of|str)\(|new \w+\[\]\s*\{)?[\s&*]*`
)

var (
	spawnsNext = pattern(spawnCall + toFirstArgument + `(?:f?["'` + "`" + `]+)?$`)
	// spawnsWrapper is a call, still open, that runs a container engine or another wrapper.
	spawnsWrapper = pattern(spawnCall + toFirstArgument + `["'][\w/]*(?:docker|podman|npx|bunx|env|sudo|tmux|bwrap|sandbox-exec|firejail|kubectl|ssh|sh)["'][^;\n]*$`)
	assigned      = pattern(`(\w+)["']?(?:\s*:\s*[&\w\[\]]+| string)?\s*(?::?=|:)((?:[^=:]|::)*)$`)
	// programName is that of a variable which holds a program or its command line.
	programName = pattern(`(?i)(?:command|cmd|bin|binary|exe|executable|program|entrypoint|argv|^cli|cli_?path|filename|arguments|shellpath|launchpath|executableurl)(?:_?(?:name|path))?$`)
	// agentVariable is named for the agent that it holds.
	agentVariable = pattern(`(?i)^(?:\w+\.)*_?(?:get|find|resolve|resolved|default)?_?(?:claude|codex|gemini|opencode|aider|copilot|cursor_?agent|qwen)_?(?:code|cli)?_?(?:bin|binary|path|cmd|command|exe|executable|args)?_?(?:path)?$`)
)

// runs reports whether the code may run a string: it starts programs, or the string is in the backticks that do.
func (p *page) runs(m mention) bool { return p.isBackticked(m) || p.matches(spawning()) }

func (p *page) isBackticked(m mention) bool {
	return has.AnySuffix(p.name, ".rb", ".rake", ".pl", ".php") && strings.HasSuffix(m.opening, "`")
}

// isSpawned reports whether a string that starts with an agent's name is run, at once or through one variable.
func (p *page) isSpawned(m mention) bool {
	if p.isBackticked(m) || spawnsNext().MatchString(m.opening) || spawnsWrapper().MatchString(m.opening) {
		return true
	}
	variable := assigned().FindStringSubmatch(lastLine(m.opening))
	if variable == nil || strings.Contains(variable[2], ",") && !strings.Contains(strings.ToLower(variable[2]), "env") {
		return false
	}
	return m.tail == "" && programName().MatchString(variable[1]) || p.spawnedVariables()[variable[1]]
}

var (
	spawningCallee = pattern(spawnCall + `$`)
	firstVariable  = pattern(`^` + toFirstArgument + `(?:\w+\.)?\$?(\w+)`)
)

// spawnedVariables asks once about each callee, since matching all of the code is slow.
func (p *page) spawnedVariables() map[string]bool {
	if p.spawned != nil {
		return p.spawned
	}
	p.spawned = map[string]bool{}
	spawns, end := map[string]bool{}, 0
	for lead := range strings.SplitSeq(p.code, "(") {
		if end += len(lead) + 1; end > len(p.code) {
			break
		}
		callee := calleeAtEnd(lead)
		if _, isKnown := spawns[callee]; !isKnown {
			spawns[callee] = spawningCallee().MatchString(callee)
		}
		if !spawns[callee] {
			continue
		}
		if variable := firstVariable().FindStringSubmatch(p.code[end:min(end+reach, len(p.code))]); variable != nil {
			p.spawned[variable[1]] = true
		}
	}
	return p.spawned
}

// calleeAtEnd returns the name that ends some code, with the "new " before it.
func calleeAtEnd(code string) string {
	start := strings.LastIndexFunc(code, func(r rune) bool { return r >= utf8.RuneSelf || !isWordByte(byte(r)) && r != ':' && r != '$' }) + 1
	return code[len(strings.TrimSuffix(code[:start], "new ")):]
}

// spawnsVariable finds spawn(claudePath, ...), unless it only asks for a version.
func (p *page) spawnsVariable(m mention) bool {
	return agentVariable().MatchString(m.word) && spawnsNext().MatchString(m.before) && p.matches(spawning()) && !has.Any(firstLine(m.after), "--version", "--help")
}

var mocking = vocabulary{"mock", "Mock", "monkeypatch", "fake", "Fake", "stub", "Stub"}

// spawnsInTest finds a test that starts the real agent.
func (p *page) spawnsInTest(m mention) reason {
	var why reason
	_, isCommand := commandOf(m.word)
	switch {
	case p.holds(&mocking), !p.isSource && strings.ContainsAny(m.lead, `"'`):
	case !p.isSource, isCommand && m.isQuoted && spawnsNext().MatchString(m.opening):
		why = p.starts(m)
	default:
		why = p.importsSDK(m)
	}
	return why
}

var (
	importing = pattern(`(?:^\s*(?:from|import(?: static)?|use|using|alias|extern crate)\s+|(?:\bfrom|\bimport|\brequire)\s*\(?\s*["'])$`)
	// importedAlone is a line in Go's block of imports.
	importedAlone = pattern(`^\s*(?:import\s+)?(?:\w+\s+)?"$`)
	// sdkEntry is a call that starts or sets up an agent. A file that only names an SDK's types has none.
	sdkEntry = pattern(`\b(?:[qQ]uery(?:Async|Stream)?|\w*Client|\w*Options|Codex|Agent|Conversation|Coder\.create|\w*Agent|create\w*(?:Opencode|Session|ClaudeCode|Codex)\w*|` +
		`Opencode|Auggie\.create|claudeCode|codex\w*|execute|main|run_controller|unstable_v2_\w+)(?:\.new\b|::|\.builder|\.create|\s*[({])`)
)

// importsSDK finds the import of an agent's SDK, in a file that calls it.
func (p *page) importsSDK(m mention) reason {
	if slices.Contains(knowledge.AgentSigns.SDKTypes, m.word) && !m.isQuoted && strings.HasPrefix(m.after, "(") {
		return when(p.isSource && !has.AnySuffix(m.before, "class ", "def "), usesSDK)
	}
	isModule := func(module string) bool {
		_, rest, found := strings.Cut(m.word, module)
		return found && !strings.HasPrefix(rest, "_")
	}
	// An installer leaves a stub, such as bin/aider, that imports the agent itself.
	_, isStub := commands()[path.Base(p.name)]
	if isStub || !slices.ContainsFunc(knowledge.AgentSigns.SDKs, isModule) || m.isQuoted && m.lead != "" {
		return nil
	}
	line := lastLine(m.before)
	isImport := importing().MatchString(line) || strings.HasSuffix(p.name, ".go") && strings.HasPrefix(m.word, "github.com/") && importedAlone().MatchString(line)
	return when(isImport && !strings.Contains(line, "import type ") && p.matches(sdkEntry()), usesSDK)
}
