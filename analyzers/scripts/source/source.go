// Package source turns the calls of a Python, JavaScript, TypeScript or Go file into the
// command lines that they stand for, so that the readers of shell commands serve them too.
package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// FormatOf is the format under which a language's files are listed as examined.
func FormatOf(language code.Language) fact.Format {
	return fact.Format(strings.ToLower(string(language.Family)))
}

// A Reading is what a file does, as commands.
type Reading struct {
	Commands []*shell.Command
	// Unresolved are the places at which it runs what cannot be worked out.
	Unresolved []*fact.Problem
	// Lines are those whose strings went into a command or a guest.
	Lines []fact.Position
	// Triggers holds, for the lines of a command, the outsider's message that leads to it.
	Triggers map[fact.Position]*fact.Trigger

	*code.Program
	Options
	commandOf map[*code.Call]*shell.Command
	// files holds what is written to each path.
	files   map[string]*code.Data
	unnamed []unnamedFile
	guests  []*guest
	// packed are the paths that were read or archived since something was last copied to a guest.
	packed []*code.Data
	// homeFiles holds the path that each call reads, of those in the user's home.
	homeFiles map[*code.Call]*code.Data
	// inferred holds the lines of strays.
	inferred map[fact.Position]bool
	// matters tests whether a call is given a string of interest.
	matters func(*code.Call) bool
	pods    []*doc.Node
	// current is the call that is being read.
	current *code.Call
	heard   *audience
	// conditions holds that of each line, and respellings how an SDK writes the flags that a line stands for.
	conditions  map[fact.Position]string
	respellings map[fact.Position]*strings.Replacer
}

// Options say how a file is run.
type Options struct {
	Dir fact.Path
	// Unasked marks one that runs by itself on the host, of which every request and read counts too.
	Unasked bool
	// Launches reports whether a text names an agent or a sandbox.
	Launches func(text string) bool
}

// Read translates a program.
func Read(program *code.Program, options Options) *Reading {
	r := &Reading{
		Program: program, Options: options, commandOf: map[*code.Call]*shell.Command{}, files: map[string]*code.Data{},
		conditions: map[fact.Position]string{}, respellings: map[fact.Position]*strings.Replacer{},
		Triggers: map[fact.Position]*fact.Trigger{}, homeFiles: map[*code.Call]*code.Data{}, inferred: map[fact.Position]bool{},
	}
	r.matters = program.Holding(r.isOfInterest)
	r.findPods()
	for _, call := range program.Calls {
		before := len(r.Commands) + len(r.guests)
		r.current = call
		for _, inner := range call.Inner {
			r.read(inner)
		}
		if len(r.Commands)+len(r.guests) == before {
			r.read(call)
		}
	}
	r.current = nil
	for _, file := range r.unnamed {
		if _, isRead := r.conditions[r.Position(file.text.Pieces[0].Span).WholeLine()]; !isRead {
			r.writeAsCommand(file.call, file.name, file.text)
		}
	}
	for _, offer := range program.Offers {
		r.offered(offer)
	}
	r.readDefaults()
	r.adoptEngineFlags()
	return r
}

func (r *Reading) read(call *code.Call) {
	for _, reads := range []func(*code.Call) bool{r.agentSDK, r.engineSDK, r.hostedSDK, r.inGuest, r.process, r.fileAccess, r.request, r.evaluation, r.copying, r.guessed} {
		if reads(call) {
			return
		}
	}
}

// MayLaunch reports whether the file has anything to do with an agent or a sandbox, as far as it can be told by itself.
func (r *Reading) MayLaunch() bool {
	return len(r.guests)+len(r.pods) > 0 || slices.ContainsFunc(r.Commands, func(command *shell.Command) bool { return command.Lines[0][0].Text != "tee" }) ||
		slices.ContainsFunc(r.Calls, func(call *code.Call) bool {
			return nameHas(call.Name, runningWords+" "+placeWords) && r.matters(call)
		})
}

// word makes a word of a value, and notes its lines as read.
func (r *Reading) word(data *code.Data) shell.Word {
	if len(data.Pieces) > 1 {
		// A helper that only puts parts together is no place for a finding.
		data = data.Written()
	}
	return r.wordInPlace(data)
}

func (r *Reading) wordInPlace(data *code.Data) shell.Word {
	var commandOf func(*code.Call) *shell.Command
	if r.Unasked {
		commandOf = func(call *code.Call) *shell.Command { return r.producer(call, data) }
	}
	data.Walk(func(part *code.Data) {
		for _, piece := range part.Pieces {
			if piece.IsWritten() {
				r.note(r.Position(piece.Span), piece.When.String())
			}
		}
	})
	return r.Word(data, commandOf)
}

func (r *Reading) words(values []*code.Data) []shell.Word {
	words := make([]shell.Word, 0, len(values))
	isMount := func(i int) bool { return i > 0 && has.Field(mountOptions, values[i-1].Text()) }
	mounts, uses := map[int]int{}, map[int]int{}
	for i, each := range values {
		if each.Present() && isMount(i) {
			mounts[each.Start]++
			for _, piece := range each.Pieces {
				uses[piece.Start]++
			}
		}
	}
	for i, each := range values {
		switch {
		case !each.Present():
		case !isMount(i):
			words = append(words, r.word(each))
		case mounts[each.Start] == 1:
			words = append(words, r.wordInPlace(each))
		default:
			// A loop or a helper makes several, so each stands where it is spelt.
			words = append(words, r.wordInPlace(each.At(placeOfMount(each, uses))))
		}
	}
	if r.current != nil && !r.Unasked && len(words) > 0 {
		if trigger, _ := r.handlerOf(r.current); trigger != nil {
			for _, word := range words {
				r.Triggers[word.At.WholeLine()] = trigger
			}
		}
	}
	return words
}

// placeOfMount returns the last path in a mount that no other mount has, or else its first literal.
func placeOfMount(mount *code.Data, uses map[int]int) syntax.Span {
	for _, piece := range slices.Backward(mount.Pieces) {
		if piece.IsWritten() && uses[piece.Start] == 1 && len(piece.Text) > len(":ro") && !strings.HasSuffix(piece.Text, "/") {
			return piece.Span
		}
	}
	if i := slices.IndexFunc(mount.Pieces, func(piece code.Piece) bool { return piece.IsWritten() && len(piece.Text) > len(":ro") }); i >= 0 {
		return mount.Pieces[i].Span
	}
	return mount.Span
}

func (r *Reading) note(at fact.Position, condition string) {
	if last := len(r.Lines) - 1; last < 0 || r.Lines[last].Line != at.Line || r.Lines[last].EndLine != at.EndLine {
		r.Lines = append(r.Lines, at)
	}
	if _, isKnown := r.conditions[at.WholeLine()]; !isKnown || condition == "" {
		r.conditions[at.WholeLine()] = condition
	}
}

// producer returns the command whose output a call's result is. used is the value that it has gone into.
func (r *Reading) producer(call *code.Call, used *code.Data) *shell.Command {
	if code.IsEnvironment(call.Name) {
		return r.add(nil, []*code.Data{code.TextAt(used.Span, "env")})
	}
	return r.commandOf[call]
}

// add states a command with its possible lines, unless it has none.
func (r *Reading) add(call *code.Call, lines ...[]*code.Data) *shell.Command {
	command := &shell.Command{Dir: r.Dir}
	for _, line := range lines {
		if words := r.words(line); len(words) > 0 && words[0].Text != "" {
			command.Lines = append(command.Lines, words)
		}
	}
	if len(command.Lines) == 0 {
		return command
	}
	if call != nil {
		command.Condition, r.commandOf[call] = call.When().String(), command
	}
	if function := r.hostedFunction(); function != nil {
		function.commands = append(function.commands, command)
	} else {
		r.Commands = append(r.Commands, command)
	}
	return command
}

// line spells out words at the place of a value.
func line(at *code.Data, words string, rest ...*code.Data) []*code.Data {
	var all []*code.Data
	for word := range strings.FieldsSeq(words) {
		all = append(all, at.Beside(word))
	}
	return append(all, rest...)
}

func placeOf(call *code.Call) *code.Data { return code.TextAt(call.Span, "") }

// unresolved names a value that decides what an agent may do. isAll says that nothing else is known of that.
func (r *Reading) unresolved(value *code.Data, isAll bool) {
	problem := &fact.Problem{Origin: fact.StatedAt(r.Position(value.Span)), Kind: fact.Unknown, Reason: flaw.ComputedAgentOptions}
	if isAll {
		problem.Kind = fact.NotUnderstood
	}
	if !slices.ContainsFunc(r.Unresolved, func(known *fact.Problem) bool { return known.At.Line == problem.At.Line }) {
		r.Unresolved = append(r.Unresolved, problem)
	}
}

// Finish declares the guests that no command line stands for.
func (r *Reading) Finish(ctx *analyzers.Context, runner *fact.Subject) {
	for _, each := range r.guests {
		if each.service != nil {
			r.declare(ctx, each)
		}
	}
	r.current = nil
	for _, pod := range r.pods {
		ctx.EmbedNode(kubernetesFormat, runner, pod)
	}
}

// Amend gives the facts that came of a reading what a command line could not carry:
// the conditions within a document, and fixes in the words of the SDK.
func (r *Reading) Amend(facts []fact.Fact) {
	for _, each := range facts {
		origin := each.Source()
		if origin.State == fact.Stated && r.inferred[origin.At.WholeLine()] {
			origin.State = fact.Implied
		}
		if _, isSecret := each.(*fact.Secret); !isSecret && origin.State != fact.Defaulted && r.respellings[origin.At.WholeLine()] != nil {
			origin.Condition = cmp.Or(origin.Condition, r.conditions[origin.At.WholeLine()])
		}
		if spelling := r.respellings[origin.At.WholeLine()]; spelling != nil && origin.Fix != nil {
			origin.Fix = respelt(origin.Fix, spelling)
		}
	}
}

func respelt(fix *fact.Fix, spelling *strings.Replacer) *fact.Fix {
	reworded := &fact.Fix{Advice: slices.Clone(fix.Advice)}
	for i, step := range reworded.Advice {
		reworded.Advice[i].Values = slices.Clone(step.Values)
		for j, value := range step.Values {
			reworded.Advice[i].Values[j] = spelling.Replace(value)
		}
	}
	return reworded
}

// respell has the fixes on the lines of some words written in another way.
func (r *Reading) respell(words []*code.Data, spelling *strings.Replacer) {
	for _, word := range words {
		r.respellings[r.Position(word.Span).WholeLine()] = spelling
		for _, piece := range word.Pieces {
			r.respellings[r.Position(piece.Span).WholeLine()] = spelling
		}
	}
}
