// Package script finds the files from which people start containers and
// agents: shell scripts, Makefiles, package.json scripts and source code. It also reads the
// scripts that run by themselves, .envrc and Husky's hooks.
package script

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/makefile"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// huskyHooks are the git hooks that Husky 9 installs.
const huskyHooks = "{pre-commit,pre-merge-commit,prepare-commit-msg,commit-msg,post-commit,applypatch-msg,pre-applypatch," +
	"post-applypatch,pre-rebase,post-rewrite,post-checkout,post-merge,pre-push,pre-auto-gc}"

// Formats returns the formats, which read their commands with an interpreter.
func Formats(interpreter *command.Interpreter) []analyzers.Format {
	r := reader{interpreter}
	return append([]analyzers.Format{
		{Name: "envrc", Paths: []string{".envrc"}, Analyze: r.envrc},
		{Name: "husky-hook", Paths: []string{".husky/" + huskyHooks}, Analyze: r.huskyHook},
		{Name: command.ManifestFormat, Candidates: []string{"package.json"}, Sniff: isLaunchingManifest, Analyze: r.manifest},
		{Name: makefile.Format, Candidates: append([]string{"*.mk", "Makefile.*"}, makefile.Names...), Sniff: isLaunchingMakefile, Analyze: r.makefile},
		{
			Name: command.ScriptFormat, Sniff: isLaunchingScript, Analyze: r.script,
			Candidates: []string{"*.sh", "*.bash", "*.zsh", "*.ksh", "*.command", ".bashrc", ".zshrc", ".profile", ".bash_profile", ".*aliases"},
		},
		r.settingsFormat(),
		{Name: command.ExecutableFormat, Candidates: []string{analyzers.NoExtension}, Sniff: isLaunchingProgram, Analyze: r.script},
	}, r.codeFormats()...)
}

type reader struct{ *command.Interpreter }

// launches reports cheaply whether a text may start a container or an agent, or set up a firewall.
func launches(text string) bool {
	return command.MentionsLauncher(text) || command.MentionsAgent(text) || command.MentionsAgentFiles(text) ||
		has.Any(text, "iptables", "\nservices:\n") || command.MentionsWord(text, "nft")
}

// isLaunchingProgram recognises a script that only its "#!" line shows to be one.
func isLaunchingProgram(text string) bool {
	_, isShell := command.Shebang(text)
	return isShell && launches(text)
}

// isLaunchingScript recognises a file that is named as a script, and so needs no "#!" line.
func isLaunchingScript(text string) bool {
	present, isShell := command.Shebang(text)
	return (isShell || !present && strings.IndexAny(text, "{<") != 0) && launches(text)
}

func isLaunchingMakefile(text string) bool {
	return has.Any(text, "\n\t", ";", ".RECIPEPREFIX") && !strings.HasPrefix(text, "#!") && launches(text)
}

func isLaunchingManifest(text string) bool {
	_, scripts, found := strings.Cut(text, `"scripts"`)
	return strings.HasPrefix(strings.TrimSpace(text), "{") && (found && launches(scripts) || dependsOnAgent(text))
}

func (r reader) script(ctx *analyzers.Context, file *analyzers.File) {
	ctx.Budget(file.Path).IsMild = true
	// People start a script from the project that they work on, wherever the script lies.
	r.File(ctx, ctx.FileSubject(file.Path), file, analyzers.Setting{Dir: ".", Phase: fact.PhaseManual})
}

func (r reader) makefile(ctx *analyzers.Context, file *analyzers.File) {
	ctx.Budget(file.Path).IsMild = true
	recipes := makefile.Read(ctx, file, ctx.Budget(file.Path)).AllRecipes()
	r.Texts(ctx, ctx.FileSubject(file.Path), recipes, analyzers.Setting{Dir: file.Dir(), Phase: fact.PhaseManual})
}

func (r reader) manifest(ctx *analyzers.Context, file *analyzers.File) {
	document, err := doc.Parse(file.Source, doc.JSON)
	if err != nil {
		ctx.Report(&fact.Problem{
			Origin: fact.StatedAt(file.Whole()), Kind: fact.Unreadable, Peripheral: true, Reason: flaw.InvalidPackageJSON,
		})
		return
	}
	readDependencies(ctx, file, document.Root())
	var scripts []shell.Word
	for _, script := range document.Root().Get("scripts").Members() {
		if launches(script.Text()) {
			scripts = append(scripts, shell.Word{Text: script.Text(), Origin: script.Origin()})
		}
	}
	r.Texts(ctx, ctx.FileSubject(file.Path), scripts, analyzers.Setting{Dir: file.Dir(), Phase: fact.PhaseManual})
}

// envrc reads a file that direnv runs on entering its directory, once the user has allowed it.
func (r reader) envrc(ctx *analyzers.Context, file *analyzers.File) {
	if subject, runs := autoRun(ctx, file, "direnv file"); runs {
		r.Profile(ctx, subject, file, analyzers.Setting{Dir: file.Dir(), Phase: fact.PhaseSession})
	}
}

// huskyHook reads a hook that runs once Husky has been installed, which the project's own setup does.
func (r reader) huskyHook(ctx *analyzers.Context, file *analyzers.File) {
	subject, runs := autoRun(ctx, file, "Husky "+path.Base(file.Path)+" hook")
	if runs {
		r.File(ctx, subject, file, analyzers.Setting{Dir: analyzers.Owner(file.Path, ".husky"), Phase: fact.PhaseSession})
	}
}

// autoRun states that a script runs unasked, on its first command.
func autoRun(ctx *analyzers.Context, file *analyzers.File, trigger string) (*fact.Subject, bool) {
	subject, offset := ctx.FileSubject(file.Path), 0
	for line := range strings.Lines(file.Text) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			// The line itself may hold a password, so the fact names the file.
			subject.Add(&fact.AutoRun{Origin: fact.StatedAt(file.At(offset)), Trigger: trigger, Command: file.Path, Phase: fact.PhaseSession})
			return subject, true
		}
		offset += len(line)
	}
	return subject, false
}
