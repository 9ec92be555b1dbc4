package unread

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	settingValue = pattern(`^\\?["']?\]?\s*(?::|=>?)\s*\\?["']?([-\w]*)`)
	// serverEntry is a server that is defined, and not only named.
	serverEntry = pattern(`^(?:\\?"\s*:\s*\{[^}]*"(?:command|url)\\?"|\.[-\w]+\]\s*(?:command|url))`)
	allowRules  = pattern(`(?:allow|deny|ask|allowedTools|allowed_tools)\\?["']?\s*[:=]\s*\[[^\]]*$`)
)

// isSetting reports whether a word is a key of an agent's settings, with a value that shows it to be one.
func (p *page) isSetting(m mention) bool {
	if m.word == "Bash" {
		return allowRules().MatchString(m.before)
	}
	key, table, _ := strings.Cut(m.word, ".")
	if key != "mcp_servers" {
		key, table = m.word[strings.LastIndexByte(m.word, '.')+1:], ""
	}
	if !slices.Contains(knowledge.AgentSigns.Keys, key) {
		return false
	}
	value := settingValue().FindStringSubmatch(m.after)
	switch {
	case table != "":
		return !p.isSource && serverEntry().MatchString("."+table+m.after)
	case value == nil:
		return false
	case slices.Contains(knowledge.AgentSigns.Modes, value[1]):
		// The alternatives of a type set nothing.
		return !strings.HasPrefix(strings.TrimLeft(m.after[len(value[0]):], `"' `), "|")
	case has.Any(key, "angerously", "enableAll", "Sandboxed", "Unsandboxed"):
		return value[1] == "true" || value[1] == "True"
	case p.isSource:
		return false
	case key == "mcpServers":
		return serverEntry().MatchString(m.after)
	case key[0] < 'a': // a hook's event
		return strings.Contains(m.after, "hooks")
	}
	return key == "approval_policy" && slices.Contains(words("never on-request on-failure untrusted"), value[1]) || key == "apiKeyHelper" && value[1] == ""
}

// nixModule is how Home Manager and NixOS configure a program.
var nixModule = pattern(`^(?:programs|services)\.([-\w]+)`)

// holdsSetting finds an agent's settings in a template, a manifest or code.
func (p *page) holdsSetting(m mention) reason {
	if strings.HasSuffix(p.name, ".nix") {
		if module := nixModule().FindStringSubmatch(m.word); module != nil && knowledge.NamesAgentProduct(module[1]) {
			return holdsSettings
		}
	}
	// In source code a document in a string may be only an example.
	isShown := m.isQuoted && m.lead != "" && !p.holds(&writing)
	return when(p.isSetting(m) && !isShown && !p.isSaid(m), holdsSettings)
}

var (
	writing = vocabulary{
		"writeFile", "WriteFile", "write_text", "write_bytes", "json.dump(", "toml.dump(", "fs::write", "File.write", "writeText", "WriteAllText", "Files.write",
		"writeJson", "writeJSON", "outputJson", "file_put_contents", "Bun.write", "writeTextFile", "files.write", "copyFile", "shutil.copy", `, "w"`, `, 'w'`, ".write(to",
	}
	// joinedPath is what stands between two segments of a path that code puts together.
	joinedPath = pattern(`["']\s*\)?\s*(?:,|/|\.join\(|\.resolve\()\s*["']|\\+`)
	// copiesTo ends the text before the place that a command or a provisioner writes to.
	copiesTo = pattern(`(?i)(?:>|\btee(?: -a)?|\b(?:cp|mv|ln|install|copy-item|copy)\s+(?:-\w+\s+)*\S+\s|set-content|out-file|\b(?:dest|destination|target|mountPath)["']?\s*[:=]|` +
		`\.(?:file|configFile|etc)\.)\s*["']?[^\s"']*$`)
	provisioning = vocabulary{"write_files:", "content:", "contents:"}
)

// namesSettings reports whether a word starts the path of an agent's settings.
func namesSettings(m mention) bool {
	const longestJoin = 60
	joined := joinedPath().ReplaceAllString(m.word+m.after[:min(len(m.after), longestJoin)], "/")
	end := strings.IndexFunc(joined, func(r rune) bool { return r > '~' || !isWordByte(byte(r)) })
	if end >= 0 {
		joined = joined[:end]
	}
	return slices.ContainsFunc(knowledge.AgentSigns.Settings, func(settings string) bool { return strings.HasSuffix("/"+joined, "/"+settings) })
}

// writesSettings finds the path of an agent's settings in a file that writes there.
func (p *page) writesSettings(m mention) reason {
	switch {
	case !strings.Contains(m.word, ".") || p.isSource && !m.isQuoted || !namesSettings(m) || p.isSaid(m):
		return nil
	case p.isSource && strings.Contains(m.lead+m.tail, " "):
		return when(copiesTo().MatchString(m.lead) && p.runs(m), writesSettings)
	case p.isSource:
		return when(p.holds(&writing) && !isCompared(m) && p.isWrittenTo(m), writesSettings)
	}
	return when(copiesTo().MatchString(m.lead) || p.isRedirectedTo(m) || strings.HasSuffix(m.lead, "path: ") && p.holds(&provisioning), writesSettings)
}

var shellVariable = pattern(`(\w+)=["']?[^\s"']*$`)

// isRedirectedTo follows a path through one variable of a script to a redirection. A template doubles the dollar.
func (p *page) isRedirectedTo(m mention) bool {
	variable := shellVariable().FindStringSubmatch(m.lead)
	if variable == nil {
		return false
	}
	if p.written == nil {
		p.written = map[string]bool{}
		for _, redirection := range toVariable().FindAllStringSubmatch(p.code, -1) {
			p.written[redirection[1]] = true
		}
	}
	return p.written[variable[1]]
}

var toVariable = pattern(`> *"?\$+\{?(\w+)`)

// installsSettings leaves to writesGraveSetting the scripts, which mostly copy a file that is read where it lies.
func (p *page) installsSettings(m mention) reason {
	return when((!isScript(p.name) || p.isRedirectedTo(m)) && p.writesSettings(m) != nil, writesSettings)
}

var (
	writeCall    = pattern(`(?i)write|dump|save|copy|rename|symlink|upsert|open\(.*["'][wa]`)
	assignedTo   = pattern(`(\w+)(?:\s*:\s*\w+)?\s*:?=[^=]*$`)
	handedOnward = pattern(`^\s*(?:return |["']?\w+["']?:)`)
)

// isWrittenTo follows a path to a call that writes, through one variable. Where a table or a function hands it on, it is lost and taken to be written.
func (p *page) isWrittenTo(m mention) bool {
	line := lastLine(m.before)
	if writeCall().MatchString(line+firstLine(m.after)) || handedOnward().MatchString(line) {
		return true
	}
	if p.written == nil {
		p.written = map[string]bool{}
		for each := range strings.Lines(p.code) {
			if writeCall().MatchString(each) {
				for word := range strings.FieldsFuncSeq(each, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
					p.written[word] = true
				}
			}
		}
	}
	variable := assignedTo().FindStringSubmatch(line)
	return variable != nil && p.written[variable[1]]
}

// writesGraveSetting is for a script that is otherwise read. Many write only a theme or a mark that onboarding is done, so it takes a setting that matters.
func (p *page) writesGraveSetting(m mention) reason {
	if !p.isSetting(m) || p.isTest {
		return nil
	}
	if p.writes == nil {
		p.writes = new(slices.ContainsFunc(p.mentions(), func(other mention) bool { return p.writesSettings(other) != nil }))
	}
	return when(*p.writes, writesSettings)
}
