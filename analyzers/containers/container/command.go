package container

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// maxGuestPath is longer than the path of any script worth following.
const maxGuestPath = 256

// lookupSteps is what looking for a script takes from the budget.
const lookupSteps = 200

// scriptExtensions are those of the scripts that are followed by their absolute path.
var scriptExtensions = []string{"", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl"}

// A Runner reads the commands that run inside a workload. It follows a path
// there back to the script of the checkout that was copied or mounted to it.
type Runner struct {
	analyzers.Setting
	ctx     *analyzers.Context
	subject *fact.Subject
	copies  map[string]string
	mounts  map[string]string
}

// Runner returns the reader of the workload's commands. Call it once the mounts are stated.
func (w Workload) Runner(ctx *analyzers.Context, phase fact.Phase) Runner {
	runner := Runner{ctx: ctx, subject: w.Subject, copies: w.Copies, mounts: map[string]string{}}
	runner.Dir, runner.Phase = w.Dir, phase
	for mount := range fact.Of[fact.Mount](w.Subject) {
		if name, inCheckout := mount.From.InCheckout(); inCheckout {
			runner.mounts[path.Clean(mount.Target)] = name
		}
	}
	return runner
}

// OnHost returns a runner for commands that run outside the workload, where its paths mean nothing.
func (r Runner) OnHost() Runner {
	r.copies, r.mounts = nil, nil
	return r
}

// Start reads an entrypoint and its arguments. Most entrypoints prepare and
// then run their arguments, which are therefore read as a command of their own.
func (r Runner) Start(entrypoint, arguments []shell.Word) {
	if len(entrypoint) > 0 && len(arguments) > 0 {
		_, isAgent := knowledge.AgentOfProgram(path.Base(entrypoint[0].Text))
		last := entrypoint[len(entrypoint)-1].Text
		if isAgent || strings.HasPrefix(last, "-") || strings.HasPrefix(arguments[0].Text, "-") {
			r.Exec(slices.Concat(entrypoint, arguments))
			return
		}
		if r.mayWrap(entrypoint[0].Text) {
			entrypoint = slices.Concat(entrypoint, arguments)
		}
	}
	r.Exec(entrypoint)
	r.Exec(arguments)
}

// mayWrap tells a program, which may confine its arguments or interpret them, from a script that prepares for them.
func (r Runner) mayWrap(program string) bool {
	_, isScript := r.script(program)
	return !isScript && path.Ext(program) != ".sh" && !strings.Contains(strings.ToLower(program), "entry")
}

// Exec reads a command that is given as words.
func (r Runner) Exec(words []shell.Word) {
	words = slices.Clone(words)
	for i, word := range words {
		if name, found := r.script(word.Text); found {
			words[i].Text = name
		}
	}
	r.ctx.Exec(r.subject, analyzers.Invocation{Words: words, Setting: r.setting()})
	r.AccountForRest()
}

// Shell reads a command that is given as text. place gives the text its positions.
func (r Runner) Shell(text string, at fact.Position, place func(string, fact.Position) *doc.Source) {
	var rewritten strings.Builder
	setting := r.setting()
	for piece := range strings.SplitAfterSeq(text, " ") {
		word := strings.TrimRight(piece, " ;\n")
		if name, found := r.script(word); found {
			piece = name + piece[len(word):]
		}
		rewritten.WriteString(piece)
	}
	if strings.Contains(rewritten.String(), string(fact.Checkout)) {
		setting.Variables = map[string]string{strings.TrimPrefix(string(fact.Checkout), "$"): string(fact.Checkout)}
		maps.Copy(setting.Variables, r.Variables)
	}
	r.ctx.Shell(r.subject, analyzers.Script{Source: place(rewritten.String(), at), Setting: setting})
	r.AccountForRest()
}

// RunNamed reads the scripts among some paths of the workload that start an agent, and that no command has led to.
func (r Runner) RunNamed(paths []shell.Word) {
	seen := map[string]bool{}
	for _, word := range paths {
		if seen[word.Text] || !r.ctx.Afford(word.At, lookupSteps) {
			continue
		}
		seen[word.Text] = true
		script, found := r.script(word.Text)
		name, _ := fact.Path(script).InCheckout()
		if !found || seen[name] || r.ctx.Sources.IsClaimed(name) {
			continue
		}
		seen[name] = true
		if file, err := analyzers.ReadFile(r.ctx.Tree, name); err == nil && r.ctx.Afford(word.At, len(file.Text)) {
			if _, namesAgent := knowledge.AgentOfName(file.Text); namesAgent {
				r.Exec([]shell.Word{word, {Text: "${@}", Origin: fact.Origin{At: word.At, State: fact.Unresolved}}})
				r.ctx.Sources.Claim(name)
			}
		}
	}
}

func (r Runner) setting() analyzers.Setting {
	setting := r.Setting
	setting.InGuest = r.script
	return setting
}

// script returns the checkout's path of the script that a word names inside the workload.
func (r Runner) script(word string) (string, bool) {
	extension := path.Ext(word)
	if len(word) > maxGuestPath || extension != ".sh" && (!slices.Contains(scriptExtensions, extension) || !path.IsAbs(word)) {
		return "", false
	}
	if !strings.Contains(word, "/") {
		word = "/usr/local/bin/" + word
	}
	word = path.Clean(word)
	for dir := word; path.IsAbs(dir) && dir != "/"; dir = path.Dir(dir) {
		for _, sources := range []map[string]string{r.mounts, r.copies} {
			source, found := sources[dir]
			if !found {
				continue
			}
			name := path.Join(source, word[len(dir):])
			if info, err := fs.Stat(r.ctx.Tree, name); err == nil && !info.IsDir() && !strings.ContainsAny(name, " \t\n\"'`$;&|<>()#\\") {
				return string(fact.HostPath("./"+name, ".")), true
			}
		}
	}
	return "", false
}
