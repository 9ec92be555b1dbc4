package command

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// The formats under which shell scripts are listed as examined.
const (
	ScriptFormat fact.Format = "shell"
	// ExecutableFormat is for a script without an extension.
	ExecutableFormat fact.Format = "shell-executable"
)

// isInstalled reports whether a package manager put a program in its place, so that it is no script of the repository.
func isInstalled(file string) bool {
	return has.Any("/"+path.Clean(file), "/node_modules/", "/.venv/", "/venv/", "/vendor/")
}

// runsFile reads a command whose first word is a path, and reports whether that is a script.
func (c call) runsFile() bool {
	file := c.words[0]
	_, isScript := languageOfName(file.Text)
	if _, isCopied := c.copiedTo("/usr/local/bin/" + file.Text); isCopied && !strings.Contains(file.Text, "/") {
		file.Text = "/usr/local/bin/" + file.Text
	}
	if !strings.Contains(file.Text, "/") && !isScript {
		return false
	}
	// A downloaded binary that is tried out is an installation, not a script.
	if (isScript || c.onHost()) && c.runsFetched(file) {
		return false
	}
	_, found := c.locate(file, c.dir)
	if isScript = isScript || found || shell.Resolve(file.Text, c.dir).Within(fact.Checkout); isScript {
		c.follow(file, "", c.words[1:])
	}
	return isScript
}

// follow reads a script that a command runs. The language is empty when the file itself has to say.
func (c call) follow(file shell.Word, language string, arguments []shell.Word) {
	if _, isAgent := knowledge.AgentOfProgram(programOf(file)); isAgent && language != "" && !c.isInTarget(file) {
		// An agent's own program, given to its interpreter.
		c.run(append(renamed([]shell.Word{file}, programOf(file)), arguments...))
		return
	}
	by := carrier{at: max(len(c.words)-len(arguments)-1, 0), name: programOf(file)}
	by.isLikely, by.isRead = c.phase == fact.PhaseManual || c.ownCarrier().isLikely && by.at == 0, isCarrier(by.name)
	if c.phase != fact.PhaseManual {
		by.isRead = c.readFile(file, language, arguments) || by.isRead
	} else if slices.ContainsFunc(arguments, func(word shell.Word) bool { return MentionsAgent(word.Text + " -") }) {
		if name, found := c.locate(file, c.dir); found && cmp.Or(language, c.languageOfFile(name)) == shellLanguage {
			by.script = name
		}
	}
	if by.isRead && !isCarrier(by.name) {
		// The script has had its arguments, so any wrapper among them was met there.
		if c.speculative = true; by.isLikely {
			c.readNamedAgents()
		}
		return
	}
	c.handsOn(by)
}

func (c call) isInTarget(file shell.Word) bool {
	_, found := c.locate(file, c.dir)
	return found
}

// readFile reads a script that runs unasked or in a guest, and reports whether it is shell.
func (c call) readFile(file shell.Word, language string, arguments []shell.Word) bool {
	if isInstalled(file.Text) && !c.isCommitted(file) {
		return false
	}
	name, found := c.locate(file, c.dir)
	if !found {
		c.missing(file)
		return false
	}
	c.noteRun(file, name)
	if language == "" {
		language = c.languageOfFile(name)
	}
	switch {
	case !c.firstVisit(name + "\x00" + strings.Join(shell.Texts(arguments), "\x00")):
	case language == shellLanguage:
		c.readShell(file, name, arguments)
	case c.readCode(file, name):
	case c.onHost() && language == "":
		c.unread(file, flaw.ProgramNotShell.With(name)).File.Path = name
	case c.onHost() && (language == string(code.Python) || language == string(code.JavaScript)):
		c.unread(file, flaw.UnreadCode.With(name)).File.Path = name
	case c.onHost():
		c.unread(file, flaw.ScriptInOtherLanguage.With(name, language)).File.Path = name
	case c.phase == fact.PhaseGuest && language != "":
		c.subject.Add(&fact.RunsFile{Origin: c.origin(file), Path: fact.HostPath(name, "."), Phase: c.phase})
	}
	return language == shellLanguage
}

// maxRereading is how deep a script is followed into itself.
const maxRereading = 3

func (c call) readShell(file shell.Word, name string, arguments []shell.Word) {
	opened := c.ctx.Sources.Optional(name, ScriptFormat)
	if opened == nil || !c.budget.Spend(len(opened.Text)/bytesPerSearch) {
		return
	}
	// A launcher is also read by itself, with any arguments. That is enough when only another launcher runs it.
	if isLauncher := MentionsLauncher(withoutCommentLines(opened.Text)); isLauncher && c.byHand {
		return
	} else if !isLauncher || len(arguments) == 0 {
		c.ctx.Sources.Claim(name)
	}
	// An entry point that starts itself again as another user may add to its arguments each time.
	if c.rereading[name] >= maxRereading && !c.onHost() {
		return
	}
	c.speculative = false
	c.rereading[name]++
	c.calledFrom(file, func() { c.script(c.scriptOf(opened), append([]shell.Word{}, arguments...)) })
	c.rereading[name]--
}

func withoutCommentLines(text string) string {
	isComment := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isComment), "\n")
}

// isCommitted reports whether a file among installed programs is a shell script that is really there, and so may be the repository's own.
func (c call) isCommitted(file shell.Word) bool {
	_, found := c.locate(file, c.dir)
	return found && strings.HasSuffix(file.Text, ".sh")
}

// calledFrom gives the facts that read finds their caller as a related place.
func (r reader) calledFrom(caller shell.Word, read func()) {
	for _, found := range r.ctx.Interpreting.Gather(r.subject, read) {
		if origin := found.Source(); origin.At.WholeLine() != caller.At.WholeLine() {
			origin.Via = append(slices.Clip(origin.Via), fact.Related{Position: caller.At, Label: "the command that runs it"})
		}
	}
}

func (c call) noteRun(file shell.Word, name string) {
	if c.onHost() && c.ctx.Place == analyzers.Repository {
		c.subject.Add(&fact.RunsFile{Origin: c.origin(file), Path: fact.HostPath(name, "."), Phase: c.phase})
	}
}

func (c call) missing(file shell.Word) {
	if !c.onHost() {
		return
	}
	place := shell.Resolve(file.Text, c.dir)
	name, inCheckout := place.InCheckout()
	switch {
	case place.HasUnknownPart():
		c.unread(file, flaw.UnresolvedScriptPath.With(file.Text))
	case inCheckout:
		c.noteRun(file, name)
		c.unread(file, flaw.MissingFile.With(name))
	default:
		c.unread(file, flaw.FileOutsideTarget.With(string(place)))
	}
}

// openSourced gives the evaluator the file that a `source` command names.
func (r reader) openSourced(file shell.Word, dir fact.Path) *shell.Script {
	script := r.openScript(file, dir)
	if script != nil && r.firstVisit("\x00"+script.File) {
		if formats := r.ctx.Sources.Recognise(script.File); slices.Contains(formats, ScriptFormat) || slices.Contains(formats, ExecutableFormat) {
			r.ctx.Sources.Claim(script.File)
		}
	}
	return script
}

func (r reader) openScript(file shell.Word, dir fact.Path) *shell.Script {
	name, found := r.locate(file, dir)
	if !found {
		return nil
	}
	// An env file is another analyzer's, and its values must stay out of facts.
	if base := path.Base(name); strings.HasPrefix(base, ".env") && base != ".envrc" && r.phase == fact.PhaseManual {
		return nil
	}
	opened := r.ctx.Sources.Optional(name, ScriptFormat)
	if opened == nil {
		return nil
	}
	return r.scriptOf(opened)
}

var unknownPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}]*\}|\$\([^)]*\)`) })

// openMatches gives the evaluator the libraries or profiles in one folder of the target.
func (r reader) openMatches(pattern shell.Word, dir fact.Path) (scripts []*shell.Script) {
	folder, base := path.Split(pattern.Text)
	glob := unknownPart().ReplaceAllString(base, "*")
	if folder == "" || !strings.Contains(glob, "*") {
		return nil
	}
	pattern.Text = folder
	folder, found := r.locateWhere(pattern, dir, r.ctx.IsDir)
	// Any file at all of a script's own folder is no profile.
	if !found || strings.Contains(base, "$") && (folder == "." || folder == path.Dir(pattern.At.Path) && strings.TrimSuffix(glob, path.Ext(glob)) == "*") {
		return nil
	}
	open := r.openSourced
	if strings.Contains(base, "$") {
		// Profiles define the same functions, and only one's are called. So each is judged by itself too.
		open = r.openScript
	}
	entries, _ := fs.ReadDir(r.ctx.Tree, r.ctx.Spelling(folder)) // the engine reports a directory that cannot be read
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if matches, _ := path.Match(analyzers.Fold(glob), analyzers.Fold(entry.Name())); !r.budget.Spend(analyzers.LookupCost) || !matches || entry.Name()[0] == '.' || path.Ext(name) == ".md" {
			continue
		}
		pattern.Text = string(fact.HostPath("./"+name, "."))
		if script := open(pattern, dir); script != nil {
			scripts = append(scripts, script)
		}
	}
	return scripts
}
