package command

import (
	"path"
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
	// A bundle may use a whole allowance up. It is then named as not read, and costs the rest of the analysis only a part.
	allowance := budget.New(r.ctx.Interrupt())
	program = code.Run(language, text, code.Environment{Variables: r.variables, Exhaustive: r.onHost(), Budget: allowance})
	var reading *source.Reading
	if program.Failure == nil {
		reading = source.Read(program, source.Options{Dir: r.dir, Unasked: r.onHost(), Launches: func(text string) bool {
			return MentionsAgent(text) || MentionsLauncher(text)
		}})
	}
	const share = 4
	if !r.budget.Afford(text.Start(), allowance.Spent()/share) || reading == nil || allowance.Exhausted() || !program.IsWhole() {
		return nil, false
	}
	started := r.started
	r.isMain, r.speculative, r.inCode = false, true, true
	found := r.ctx.Interpreting.Gather(r.subject, func() {
		r.ctx.Interpreting.Merge(r.subject, func(declared *fact.Subject) string { return string(declared.Kind) + string(declared.Agent) }, func() {
			r.commands(reading.Commands)
			reading.Finish(r.ctx, r.subject)
		})
	})
	reading.Amend(found)
	for _, problem := range reading.Unresolved {
		r.subject.Add(problem)
	}
	r.ctx.Sources.Understand(reading.Lines...)
	for _, each := range found {
		if origin := each.Source(); origin.State != fact.Defaulted {
			r.ctx.Sources.Understand(lineOf(origin.At))
		}
	}
	return program, len(found) > 0 || r.started > started || reading.ImportsSDK()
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
	for _, each := range program.Imports {
		module := shell.Word{Text: each.Module, Origin: fact.StatedAt(program.Position(each.Span))}
		switch {
		case hasScheme(module):
			c.remoteScript(download{url: module.Text, origin: c.origin(module)})
		case has.AnyPrefix(module.Text, "npm:", "jsr:"):
			c.fetches(module, "@1.2.3")
		default:
			for _, local := range c.filesOfModule(program, name, each.Module) {
				if c.firstVisit(local) && !c.readCode(module, local) {
					c.unread(module, flaw.UnreadCode.With(local)).File.Path = local
				}
			}
		}
	}
}

func (c call) filesOfModule(program *code.Program, importer, module string) (found []string) {
	endings := []string{"", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts"}
	stem := strings.TrimSuffix(module, ".js")
	if program.Language.Family == code.Python {
		named := strings.TrimLeft(module, ".")
		endings, stem = []string{".py", "/__init__.py"}, strings.Repeat("../", max(len(module)-len(named)-1, 0))+strings.ReplaceAll(named, ".", "/")
	} else if !strings.HasPrefix(module, ".") {
		return nil
	}
	for _, ending := range endings {
		name := path.Join(path.Dir(importer), stem+ending)
		if _, isCode := code.LanguageOf(name, ""); isCode && analyzers.IsInside(name) && c.budget.Spend(lookupCost) && c.ctx.Exists(name) {
			found = append(found, name)
		}
	}
	return found
}

// inlineDependencies reads the block in which a Python script lists what uv or pipx is to fetch for it.
func (c call) inlineDependencies(file *analyzers.File) {
	firstLine, _, _ := strings.Cut(file.Text, "\n")
	before, block, hasBlock := strings.Cut(file.Text, "# /// script\n")
	isFetched := hasField("uv pipx", c.program) || has.Any(firstLine, "uv run", "pipx run") && strings.HasSuffix(c.words[0].Text, file.Name())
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
		c.fetches(spec, "==1.2.3")
	}
}
