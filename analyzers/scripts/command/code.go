package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/source"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Code reads a file in Python, JavaScript, TypeScript or Go, and reports whether it was seen to start or set up anything.
func (in *Interpreter) Code(ctx *analyzers.Context, file *analyzers.File, language code.Language, setting analyzers.Setting) (launches bool) {
	subject := ctx.FileSubject(file.Path)
	// What it writes is read last.
	found := ctx.Interpreting.Gather(subject, func() {
		in.read(ctx, subject, file.Start(), setting, func(r reader) { _, launches = r.code(language, file.Source) })
	})
	return launches || len(found) > 0
}

// code returns nil for a text that could not be read to its end.
func (r reader) code(language code.Language, text *doc.Source) (program *code.Program, launches bool) {
	reading := r.evaluate(language, text, nil)
	if reading == nil {
		return nil, false
	}
	// Only for a launcher is it worth reading what it imports.
	neighbours := source.Neighbours{Ctx: r.ctx, Family: language.Family, Opened: map[string]*analyzers.File{}}
	if !r.onHost() && reading.MayLaunch() && neighbours.Serve(reading.Program) {
		reading = cmp.Or(r.evaluate(language, text, neighbours.Sources), reading)
	}
	for _, at := range reading.Lines {
		if imported := neighbours.Opened[at.Path]; imported != nil {
			r.ctx.Sources.Examine(imported, analyzers.NotRead)
		}
	}
	reading.HearFromOtherFiles(r.ctx)
	started, outer := r.started, r.triggers
	r.triggers = reading.Triggers
	defer func() { r.triggers = outer }()
	r.isMain, r.speculative, r.inCode = false, true, true
	found := r.ctx.Interpreting.Gather(r.subject, func() {
		r.ctx.Interpreting.Merge(r.subject, func(declared *fact.Subject) string { return string(declared.Kind) + string(declared.Agent) }, func() {
			r.commands(reading.Commands)
			reading.Finish(r.ctx, r.subject)
			r.commands(reading.Strays(r.ctx, r.subject))
		})
	})
	reading.Amend(found)
	r.markRequests(found)
	for _, problem := range reading.Unresolved {
		r.subject.Add(problem)
	}
	r.ctx.Sources.Understand(reading.Lines...)
	for _, each := range found {
		if origin := each.Source(); origin.State != fact.Defaulted {
			r.ctx.Sources.Understand(origin.At.WholeLine())
		}
	}
	return reading.Program, len(found) > 0 || r.started > started || reading.ImportsSDK()
}

// codeShare divides what evaluating code costs the rest of the analysis.
const codeShare = 4

// evaluate gives each text an allowance of its own, since a bundle may use one up.
func (r reader) evaluate(language code.Language, text *doc.Source, neighbours func(importer, module string) []*doc.Source) (reading *source.Reading) {
	allowance := budget.New(r.ctx.Interrupt())
	program := code.Run(language, text, code.Environment{Variables: r.variables, Exhaustive: r.onHost(), Budget: allowance, Neighbours: neighbours})
	if program.Failure == nil {
		reading = source.Read(program, source.Options{Dir: r.dir, Unasked: r.onHost(), Launches: func(text string) bool {
			return MentionsAgent(text) || MentionsLauncher(text)
		}})
	}
	if !r.budget.Afford(text.Start(), allowance.Spent()/codeShare) || allowance.Exhausted() || !program.IsWhole() {
		return nil
	}
	return reading
}

// readCode reads a file that a command runs, and reports whether that leaves nothing to be said of it.
func (c call) readCode(file shell.Word, name string) bool {
	language, isCode := code.LanguageOf(name, c.headOf(name))
	if !isCode {
		language, isCode = code.LanguageOfInterpreter(c.program)
	}
	if !isCode || !c.onHost() && (c.phase != fact.PhaseGuest || !slices.Contains(c.ctx.Sources.Recognise(name), source.FormatOf(language))) {
		return false
	}
	opened := c.ctx.Sources.Optional(name, source.FormatOf(language))
	if opened == nil {
		return false
	}
	var program *code.Program
	var launches bool
	c.calledFrom(file, func() {
		if program, launches = c.code(language, opened.Source); program != nil && c.onHost() {
			c.ctx.Interpreting.Verdicts[name] = source.VerdictsOf(program)
			c.inlineDependencies(opened)
			c.imports(program, name)
		}
	})
	if program == nil || !launches && !c.onHost() {
		c.ctx.Sources.GiveUp(opened)
		return false
	}
	c.ctx.Sources.Claim(name)
	return true
}

// imports reads the modules that are run along with a file.
func (c call) imports(program *code.Program, name string) {
	// All of them share one allowance, so that a whole application leaves room for the commands after it.
	c.importsUntil = cmp.Or(c.importsUntil, c.budget.Spent()+budget.Steps/codeShare)
	for _, each := range program.Imports {
		module := shell.Word{Text: each.Module, Origin: fact.StatedAt(program.Position(each.Span))}
		switch {
		case hasScheme(module):
			c.remoteScript(download{url: module.Text, origin: c.origin(module)})
		case has.AnyPrefix(module.Text, "npm:", "jsr:"):
			c.fetches(module, fact.NPM)
		default:
			for _, local := range (source.Neighbours{Ctx: c.ctx, Family: program.Language.Family}).Names(name, each.Module) {
				if c.firstVisit(local) && (c.budget.Spent() > c.importsUntil || !c.readCode(module, local)) {
					c.unread(module, flaw.UnreadCode.With(local)).File.Path = local
				}
			}
		}
	}
}

// inlineDependencies reads the block in which a Python script lists what uv or pipx is to fetch for it.
func (c call) inlineDependencies(file *analyzers.File) {
	firstLine, _, _ := strings.Cut(file.Text, "\n")
	before, block, hasBlock := strings.Cut(file.Text, "# /// script\n")
	isFetched := has.Field("uv pipx", c.program) || has.Any(firstLine, "uv run", "pipx run") && strings.HasSuffix(c.words[0].Text, file.Name())
	if !hasBlock || !isFetched || c.ctx.Exists(file.Path+".lock") {
		return
	}
	block, _, _ = strings.Cut(block, "# ///")
	text := strings.ReplaceAll("\n"+block, "\n#", "\n")
	document, err := doc.Parse(file.Embed(text, file.At(len(before)+len("# /// script\n"))), doc.TOML)
	if err != nil {
		return // uv refuses to run it
	}
	for _, spec := range analyzers.Words(document.Root().Get("dependencies").Items()...) {
		spec.Text, _, _ = strings.Cut(strings.ReplaceAll(spec.Text, " ", ""), ";")
		c.fetches(spec, fact.PyPI)
	}
}
