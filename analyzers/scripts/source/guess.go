package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A project's own function in another file may start a process too. Its name and its arguments have to show that.
const (
	runningWords = "run runner exec execute spawn shell sh bash cmd command commands system launch start stream invoke popen process subprocess terminal tmux ssh keys pty"
	placeWords   = "sandbox container sbx docker vm pod"
	// listingWords name what only lists, shows or forbids a command, and talkingWords also what prints, compares or declares one.
	listingWords = "help usage example examples hint describe description message doc docs mock " +
		"deny denied block blocked forbidden dangerous disallowed unsafe reserved strip remove known allowed valid supported aliases pattern patterns"
	talkingWords = listingWords + " log logger logging console print println printf fprintf fprintln echo info warn warning error errorf debug fatal fatalf fail raise " +
		"len isinstance exception assert expect equal includes contains has index match test prefix suffix starts ends with some every find replace option argument flag flags"
	// holdingWords name a variable or a function that holds a command line.
	holdingWords = "cmd command commands args argv arguments flags launch script entrypoint invocation"
)

func nameHas(name, list string) bool {
	return slices.ContainsFunc(knowledge.WordsOf(name), func(word string) bool { return has.Field(list, word) })
}

// isOfInterest is asked of every string that goes to an unknown function, so it only sorts out those that cannot matter.
func (r *Reading) isOfInterest(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	_, isTelling := knowledge.ProgramOfFlag(first)
	_, isVariable := knowledge.AgentOfVariable(text)
	isHome := strings.HasPrefix(text, ".") && slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool { return slices.Contains(agent.Homes, text) })
	return isTelling || isVariable || isHome || isAgent(first) || isLauncher(first) || isMode(text) || has.Field(agentFlags, text) ||
		has.Field(engineFlags+" "+mountOptions+" --rm", text) || isLoginPath(text) ||
		strings.Contains(text, " -") && r.Launches(text)
}

func isLoginPath(text string) bool {
	return has.Any(text, "/.claude", "/.codex", "/.gemini", ".ssh", ".aws", "auth.json")
}

func isMode(text string) bool { return slices.Contains(knowledge.AgentSigns.Modes, text) }

func (r *Reading) guessed(call *code.Call) bool {
	name := call.Name[strings.LastIndexByte(strings.TrimSuffix(call.Name, "."+call.Method()), '.')+1:]
	if nameHas(name, talkingWords) && !nameHas(call.Method(), "run exec execute spawn") || !r.matters(call) {
		return false
	}
	runs := nameHas(call.Method(), runningWords) || call.Method() == "sendText"
	if !runs && (r.IsShort() || isModel(call) && len(r.pods) > 0) {
		return false
	}
	r.start(call, func(form code.Form) []*code.Data {
		r.looseOptions(form.Options())
		// What comes before the command says where it runs.
		for start := range min(len(form.Arguments)+1, 3) {
			rest := form
			rest.Arguments = form.Arguments[start:]
			if words := r.withProgram(withEngine(form, r.commandLine(rest))); r.looksLikeCommand(words, runs) {
				return r.placed(call, words)
			}
		}
		return nil
	})
	if command := r.commandOf[call]; command != nil {
		command.Offered = true
		for _, word := range slices.Concat(command.Lines...) {
			r.inferred[word.At.WholeLine()] = true
		}
	}
	return true
}

// withEngine completes the arguments that go to a wrapper which is named for an engine.
func withEngine(form code.Form, words []*code.Data) []*code.Data {
	if len(words) > 1 && has.Field("run create exec cp", words[0].Text()) && nameHas(form.Name+" "+form.Receiver.Text(), "docker podman") {
		return append(line(words[0], "docker"), words...)
	}
	return words
}

// placed puts a command in a container where it goes to something that is named as one.
func (r *Reading) placed(call *code.Call, words []*code.Data) []*code.Data {
	if nameHas(call.Name, placeWords) && !isLauncher(words[0].Text()) {
		return append(line(placeOf(call), "docker exec ${container}"), words...)
	}
	return words
}

// looksLikeCommand asks more of words where nothing says that they are run.
func (r *Reading) looksLikeCommand(words []*code.Data, runs bool) bool {
	if len(words) < 2 {
		return false
	}
	if has.Field("sh bash zsh", path.Base(words[0].Text())) && has.Field("-c -lc", words[1].Text()) && len(words) == 3 {
		// The shell is written in the source, or else only stands for a string that goes to a function.
		return (runs || words[0].Pieces[0].IsWritten()) && r.Launches(words[2].Text())
	}
	isFlag := func(word *code.Data) bool { return strings.HasPrefix(word.Text(), "-") }
	first := words[0].Text()
	if isAgent(first) {
		return slices.ContainsFunc(words, isFlag) && !isAgent(words[1].Text())
	}
	return (isLauncher(first) || runs && words[0].IsKnown() && !isFlag(words[0])) && slices.ContainsFunc(words, isFlag)
}

// offered reads the command lines and options that a file builds for others to run.
func (r *Reading) offered(offer *code.Call) {
	if r.Unasked || knowledge.IsTest(r.Path()) || r.IsShort() || !r.matters(offer) {
		return
	}
	forms, _ := offer.Forms()
	byPlace := map[int][][]*code.Data{}
	var places []int
	for _, form := range forms {
		r.walkOffer(offer.Name, form.Arguments[0], func(at *code.Data, words []*code.Data) {
			if byPlace[at.Start] == nil {
				places = append(places, at.Start)
			}
			byPlace[at.Start] = append(byPlace[at.Start], words)
		})
	}
	for _, place := range places {
		if !r.wasRead(byPlace[place]) {
			r.add(nil, byPlace[place]...).Offered = true
		}
	}
}

func (r *Reading) walkOffer(name string, value *code.Data, found func(at *code.Data, words []*code.Data)) {
	if nameHas(name, listingWords) {
		r.Lines = append(r.Lines, r.Position(value.Span))
		return
	}
	var words []*code.Data
	switch holdsCommand := nameHas(name, holdingWords); {
	case value.Is(code.Object):
		r.looseOptions(value)
		if words = r.commandLine(code.Form{Call: &code.Call{Span: value.Span}, Keywords: value}); !value.Get("args").Is(code.List) {
			words = nil
		}
	case value.Is(code.List) && (holdsCommand || len(value.Items) > 1 && value.Items[0].IsKnown() && !strings.HasPrefix(value.Items[0].Text(), "-")):
		words = value.Items
	case value.Is(code.Text) && holdsCommand && (isAgent(firstWord(value)) || isLauncher(firstWord(value)) || has.AnyPrefix(value.Text(), "#!", "cd ")):
		found(value, script(value))
		return
	}
	if words = r.withProgram(r.withUnknownProgram(words)); r.looksLikeCommand(words, false) {
		found(value, words)
		return
	}
	for _, item := range value.Items {
		if value.Is(code.List) {
			r.walkOffer("", item, found)
		} else {
			r.walkOffer(item.Name(), item, found)
		}
	}
}

func firstWord(text *code.Data) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text.Text()), " ")
	return first
}

// withUnknownProgram puts a program before arguments that come without one.
func (r *Reading) withUnknownProgram(words []*code.Data) []*code.Data {
	if len(words) == 0 || isAgent(words[0].Text()) || isLauncher(words[0].Text()) || !words[0].IsKnown() {
		return words
	}
	if program := r.programOfFlags(words); program != "" && (strings.HasPrefix(words[0].Text(), "-") || has.Field("exec run create", words[0].Text())) {
		return append(line(words[0], program), words...)
	}
	return words
}

// wasRead reports whether all the flags of some lines have already gone into a command.
func (r *Reading) wasRead(lines [][]*code.Data) bool {
	for _, words := range lines {
		for _, word := range words {
			for _, piece := range word.Pieces {
				if _, isRead := r.conditions[r.Position(piece.Span).WholeLine()]; !isRead && piece.IsWritten() && strings.Contains(" "+piece.Text, " -") {
					return false
				}
			}
		}
	}
	return true
}
