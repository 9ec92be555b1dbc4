// Package command reads every command that a target holds, wherever it stands:
// it sees through wrappers, hands known programs to their readers, follows the
// repository's scripts, and states what the rest downloads, reads and sends.
package command

import (
	"cmp"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/firewall"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Interpreter is the analyzers.Interpreter. The zero value is ready for concurrent use.
type Interpreter struct {
	// traces holds a *trace for each context that is in the middle of a
	// command, so that commands which a Program hands back share its limits.
	traces sync.Map
}

// A trace is what is remembered while one command or script is read, with all that it starts.
type trace struct {
	// file holds the outermost command, and budget is shared by all the commands there.
	file      string
	budget    *budget.Budget
	exhausted bool
	depth     int
	// byHand is set when the outermost script runs only when someone starts it.
	byHand bool
	// followed holds the scripts, package scripts and make targets that were read, so that each is read once.
	followed map[visit]bool
	// running holds the scripts and targets that are being read, which a container that they start may run again.
	running map[string]bool
	// rereading counts the readings of each shell script that are under way.
	rereading map[string]int
	// filled holds the temporary places that may have content.
	filled  map[fact.Path]bool
	scripts map[string]*shell.Script
	// parsedManifests holds nil for a package.json that is missing.
	parsedManifests map[string]*doc.Node
	// writers holds the command that last wrote each file.
	writers map[fact.Path]*shell.Command
	drafts  []*draft
	// exported holds the last value of each variable that was exported, and deferred the commands that wait for the end of the script.
	exported map[string]shell.Word
	deferred map[string][]analyzers.Invocation
	// downloads holds the commands that fetch a URL, until a checksum is verified.
	downloads map[*shell.Command]download
	// agentLines holds the lines whose words were given to an agent.
	agentLines map[fact.Position]bool
	// triggers holds those of the code that is being read, by the lines of their commands.
	triggers map[fact.Position]*fact.Trigger
	// started counts the agents' commands.
	started int
}

func newTrace(file string, byHand bool) *trace {
	return &trace{
		file: file, byHand: byHand,
		running: map[string]bool{}, rereading: map[string]int{}, filled: map[fact.Path]bool{},
		exported: map[string]shell.Word{}, deferred: map[string][]analyzers.Invocation{},
		followed: map[visit]bool{}, scripts: map[string]*shell.Script{}, writers: map[fact.Path]*shell.Command{},
		downloads: map[*shell.Command]download{}, agentLines: map[fact.Position]bool{}, parsedManifests: map[string]*doc.Node{},
	}
}

type visit struct {
	subject *fact.Subject
	what    string
	isAsked bool
}

// A reader reads commands on behalf of one subject. It is copied to change its surroundings.
type reader struct {
	*trace
	ctx     *analyzers.Context
	subject *fact.Subject
	phase   fact.Phase
	dir     fact.Path
	// variables are what the format, or a calling script, puts in the environment.
	variables map[string]string
	// inGuest is as in analyzers.Setting.
	inGuest func(path string) (string, bool)
	// redirects are the exported variables that an agent started from here would obey.
	redirects []shell.Assignment
	condition string
	// reached is the condition under which no script ends before the command.
	reached string
	// rules gathers the firewall commands of the subject.
	rules *firewall.Ruleset
	// lasting is set where exports reach the agent's own environment.
	lasting bool
	// speculative is set for text that only may be a script, whose syntax errors mean nothing.
	speculative bool
	// asRoot is set behind sudo or doas.
	asRoot bool
	// isMain is set for the command that a script, a container or a launch exists to run.
	isMain bool
	// isWrapped is set behind a program that only its arguments show to be a wrapper.
	isWrapped bool
	// isUnplaced is set for a command that something else runs, in a place that was not seen.
	isUnplaced bool
	// isNamed is set behind a wrapper that has been named as not read.
	isNamed bool
	// inCode is set for what Python, JavaScript or Go runs.
	inCode bool
	// importsUntil is how much of the budget may be spent before the imports of the running program are left unread.
	importsUntil int
	// skimming is set in a wrapper's script, of which only the further wrappers are wanted.
	skimming bool
}

// Script reads shell text.
func (in *Interpreter) Script(ctx *analyzers.Context, subject *fact.Subject, script analyzers.Script) {
	in.read(ctx, subject, script.Source.Start(), script.Setting, func(r reader) {
		if !r.powerShellDownload(shell.Word{Text: script.Source.Text, Origin: fact.StatedAt(script.Source.Start())}) {
			r.script(shell.NewScript(script.Source), nil)
		}
	})
}

// Command reads words that are run without a shell.
func (in *Interpreter) Command(ctx *analyzers.Context, subject *fact.Subject, command analyzers.Invocation) {
	in.read(ctx, subject, command.Words[0].At, command.Setting, func(r reader) {
		r.isMain = !r.onHost()
		var commands []*shell.Command
		for _, words := range append([][]shell.Word{command.Words}, command.Then...) {
			commands = append(commands, &shell.Command{Lines: [][]shell.Word{words}, Dir: r.dir})
		}
		r.commands(commands)
	})
}

// Offers reads command lines that something else is taken to run, in a place that was not seen.
func (in *Interpreter) Offers(ctx *analyzers.Context, subject *fact.Subject, lines [][]shell.Word) {
	found := ctx.Interpreting.Gather(subject, func() {
		in.read(ctx, subject, lines[0][0].At, analyzers.Setting{Phase: fact.PhaseManual}, func(r reader) {
			for _, words := range lines {
				r.commands([]*shell.Command{{Lines: [][]shell.Word{words}, Dir: r.dir, Offered: true}})
			}
		})
	})
	for _, each := range found {
		if origin := each.Source(); origin.State == fact.Stated {
			origin.State = fact.Implied
		}
	}
}

// File reads a whole script, which is shell unless its "#!" line names a language that is read.
func (in *Interpreter) File(ctx *analyzers.Context, subject *fact.Subject, file *analyzers.File, setting analyzers.Setting) {
	in.read(ctx, subject, file.Start(), setting, func(r reader) {
		language, isCode := code.LanguageOf("", file.Text)
		if !isCode {
			r.script(r.scriptOf(file), nil)
		} else if program, _ := r.code(language, file.Source); program == nil {
			r.unread(shell.Word{Origin: fact.StatedAt(file.Start())}, flaw.UnreadCode.With(file.Path)).File.Path = file.Path
		}
	})
}

// Profile reads a shell script whose exports become the subject's environment.
func (in *Interpreter) Profile(ctx *analyzers.Context, subject *fact.Subject, file *analyzers.File, setting analyzers.Setting) {
	in.read(ctx, subject, file.Start(), setting, func(r reader) {
		r.lasting = true
		r.script(r.scriptOf(file), nil)
	})
}

// Texts reads scripts that another format put together, such as the recipes of a Makefile.
func (in *Interpreter) Texts(ctx *analyzers.Context, subject *fact.Subject, texts []shell.Word, setting analyzers.Setting) {
	if len(texts) == 0 {
		return
	}
	in.read(ctx, subject, texts[0].At, setting, func(r reader) {
		for _, text := range texts {
			r.text(text, nil)
		}
	})
}

func (in *Interpreter) read(ctx *analyzers.Context, subject *fact.Subject, at fact.Position, setting analyzers.Setting, read func(reader)) {
	shared, nested := in.traces.LoadOrStore(ctx, newTrace(at.Path, setting.Phase == fact.PhaseManual))
	r := reader{
		trace: shared.(*trace), ctx: ctx, subject: subject, phase: setting.Phase,
		dir: fact.HostPath(cmp.Or(setting.Dir, "."), "."), variables: setting.Variables, inGuest: setting.InGuest,
	}
	readAll := func() {
		r.rules = firewall.New(r.budget)
		if read(r); !nested {
			r.readDeferred()
			r.readDrafts()
			r.readDeferred()
		}
		switch r.phase {
		case fact.PhaseGuest:
			r.rules.StateInGuest(subject)
		case fact.PhaseManual:
			r.rules.StateAlone(ctx)
		}
	}
	if nested {
		readAll()
		return
	}
	defer in.traces.Delete(ctx)
	if r.budget = ctx.Budget(at.Path); r.budget.Afford(at, 0) {
		for _, declared := range ctx.Interpreting.Declared(func() { ctx.Interpreting.Merge(subject, knownLabel, readAll) }) {
			declared.Launched = r.byHand
		}
	}
}

// knownLabel tells apart what one line starts on different calls. A name that is not known tells nothing apart.
func knownLabel(declared *fact.Subject) string {
	if strings.Contains(declared.Label, "$") {
		return string(declared.Kind)
	}
	return declared.Label + "\x00" + declared.Dir
}

// onHost reports whether the commands run unasked, outside any sandbox.
func (r reader) onHost() bool {
	return r.phase == fact.PhaseSession || r.phase == fact.PhaseOpen || r.phase == fact.PhaseGit
}

// origin is that of a fact which rests on a word being run, whatever is unknown within it.
func (r reader) origin(word shell.Word) fact.Origin {
	return fact.Origin{At: word.At, Via: word.Via, Condition: fact.Nested(word.Condition, r.condition)}
}

// once reads something unless the subject has been led to it, or it has led to itself.
func (r reader) once(what string, read func()) {
	if !r.running[what] && r.firstVisit(what) {
		r.running[what] = true
		read()
		delete(r.running, what)
	}
}

// firstVisit reports whether the subject has not yet been led to something. A visit on request does not stand for one by default.
func (r reader) firstVisit(what string) bool {
	key := visit{subject: r.subject, what: what, isAsked: fact.IsOptIn(r.condition)}
	if r.followed[key] || r.followed[visit{subject: r.subject, what: what}] {
		return false
	}
	r.followed[key] = true
	return true
}
