package source

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A bot often takes its messages in one file and starts the agent in another, through objects that cannot be followed.
// That the first imports the second, however indirectly, has to stand for the way between them.

var manifests = map[code.Family]string{
	code.Python: "pyproject.toml requirements.txt Pipfile setup.py", code.JavaScript: "package.json", code.Go: "go.mod",
}

// importedName also finds the imports of types, which a parsed program leaves out.
var importedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:from |import[ (]|require\(|^\t(?:\w+ )?)["']([\w@~./-]+)["']|^\s*(?:from|import) ([\w.]+)(?: import (\w+))?`)
})

const bytesPerStep = 16

type bot struct {
	Neighbours
	allowance *budget.Budget
}

// HearFromOtherFiles gives the commands the chat handler of another file that leads to them.
func (r *Reading) HearFromOtherFiles(ctx *analyzers.Context) {
	if r.Unasked || len(r.Commands) == 0 || len(r.Triggers) > 0 || knowledge.IsTest(r.Path()) {
		return
	}
	b := bot{Neighbours{Ctx: ctx, Family: r.Language.Family, Opened: map[string]*analyzers.File{}}, budget.New(ctx.Interrupt())}
	root, event := b.project(path.Dir(r.Path()))
	var files []*analyzers.File
	if event != "" {
		files = b.sources(root)
	} else if event = r.chatOfImports(); event != "" && b.open(r.Path()) != nil {
		files = append(files, b.open(r.Path()))
	} else {
		return
	}
	trigger, file := b.openGate(files, event)
	if trigger == nil && !mayCheckSender(r.Text()) {
		trigger, file = b.handlerFor(r.Path(), files)
	}
	if trigger == nil || b.allowance.Exhausted() {
		return
	}
	if file.Path != r.Path() {
		ctx.Sources.Examine(file, FormatOf(r.Language))
	}
	for _, command := range r.Commands {
		for _, word := range slices.Concat(command.Lines...) {
			r.Triggers[word.At.WholeLine()] = trigger
		}
	}
	for _, at := range r.Lines {
		r.Triggers[at.WholeLine()] = trigger
	}
}

// openGate finds a bot's list of allowed senders that lets everyone in while it is empty.
func (b bot) openGate(files []*analyzers.File, event string) (trigger *fact.Trigger, in *analyzers.File) {
	for _, file := range files {
		opens, isRefused := emptyList(file.Text)
		if isRefused || !b.allowance.Spend(len(file.Text)/bytesPerStep) {
			return nil, nil
		}
		if opens != nil && trigger == nil {
			test, _, _ := strings.Cut(file.Text[opens[0]:opens[1]], "\n")
			if strings.Contains(strings.ToLower(test), "channel") && slices.ContainsFunc(files, func(other *analyzers.File) bool { return checksBeyondChannels(other.Text) }) {
				continue
			}
			origin := fact.Origin{At: file.Span(opens[0], opens[0]+len(test)), State: fact.Implied, Fix: remedy.CheckSender, Condition: "its list of allowed senders is left empty"}
			trigger, in = &fact.Trigger{Origin: origin, Event: event, Gate: fact.GateRelayed}, file
		}
	}
	return trigger, in
}

// handlerFor finds none if any file of the chat library may check the sender, as middleware does for all.
func (b bot) handlerFor(launcher string, files []*analyzers.File) (*fact.Trigger, *analyzers.File) {
	files = slices.DeleteFunc(files, func(file *analyzers.File) bool {
		return chatEventOf(file.Text) == "" || chatEventOf(strings.Join(importsIn(file.Text), " ")) == ""
	})
	if slices.ContainsFunc(files, func(file *analyzers.File) bool { return mayCheckSender(file.Text) }) {
		return nil, nil
	}
	for _, file := range files {
		if trigger := b.handlerIn(file); trigger != nil && file.Path != launcher && b.leads(file.Path, launcher) {
			return trigger, file
		}
	}
	return nil, nil
}

// open returns nil for a file that is not there, and once the search has cost too much.
func (b bot) open(name string) *analyzers.File {
	if _, isKnown := b.Opened[name]; !isKnown && b.allowance.Spend(analyzers.LookupCost) {
		if b.Opened[name], _ = analyzers.ReadFile(b.Ctx.Tree, name); b.Opened[name] != nil { // the engine reports a file that cannot be read
			b.allowance.Spend(len(b.Opened[name].Text) / bytesPerStep)
		}
	}
	return b.Opened[name]
}

// project returns the nearest directory with a manifest, and the event of a chat service that it names.
func (b bot) project(dir string) (root, event string) {
	for hasManifest := false; ; dir = path.Dir(dir) {
		for name := range strings.FieldsSeq(manifests[b.Family]) {
			if file := b.open(path.Join(dir, name)); file != nil {
				hasManifest, event = true, cmp.Or(event, chatEventOf(file.Text))
			}
		}
		if hasManifest || dir == path.Dir(dir) {
			return dir, event
		}
	}
}

func (b bot) sources(root string) (files []*analyzers.File) {
	_ = fs.WalkDir(b.Ctx.Tree, root, func(name string, entry fs.DirEntry, err error) error { // the engine reports a directory that cannot be read
		if err != nil || !b.allowance.Spend(analyzers.LookupCost) || entry.IsDir() && name != root && (entry.Name()[0] == '.' || knowledge.IsDependency(name+"/")) {
			return fs.SkipDir
		}
		if language, _ := code.LanguageOf(name, ""); language.Family == b.Family && !knowledge.IsTest(name) && b.open(name) != nil {
			files = append(files, b.open(name))
		}
		return nil
	})
	return files
}

func importsIn(text string) (modules []string) {
	for _, match := range importedName().FindAllStringSubmatch(text, -1) {
		modules = append(modules, match[1]+match[2])
		if match[3] != "" {
			// What Python takes from a package may be a module.
			modules = append(modules, strings.TrimSuffix(match[2], ".")+"."+match[3])
		}
	}
	return modules
}

func (b bot) handlerIn(file *analyzers.File) *fact.Trigger {
	language, _ := code.LanguageOf(file.Path, file.Text)
	program := code.Run(language, file.Source, code.Environment{Budget: b.allowance})
	if program.Failure != nil {
		return nil
	}
	handlers := &Reading{Program: program}
	for _, call := range program.Calls {
		// A client also has handlers for when it is ready, or fails.
		if trigger, head := handlers.handlerOf(call); trigger != nil && trigger.Event == handlers.audience().chat && has.Any(strings.ToLower(head), "message", "msg", "update", "ctx", "mention") {
			trigger.Gate = fact.GateRelayed
			return trigger
		}
	}
	return nil
}

// leads reports whether one file imports another, by way of files that show no check of the sender.
func (b bot) leads(from, to string) bool {
	seen := map[string]bool{from: true}
	for queue := []string{from}; len(queue) > 0 && !seen[to]; queue = queue[1:] {
		file := b.open(queue[0])
		if file == nil || !b.allowance.Spend(len(file.Text)) || mayCheckSender(file.Text) {
			continue
		}
		modules := importsIn(file.Text)
		if b.Family == code.Go {
			modules = append(modules, "")
		}
		for _, module := range modules {
			for _, name := range b.Names(file.Path, module) {
				if !seen[name] {
					seen[name], queue = true, append(queue, name)
				}
			}
		}
	}
	return seen[to]
}
