package workflow

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// exactVersion matches a text that ends in a commit or a full version.
var exactVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[@#])([0-9a-f]{40}|v?\d+\.\d+\.\d+\S*)$`)
})

// readAction states what the inputs of an agent's action say.
func (j *job) readAction(s *step) {
	j.subject.Add(&fact.AgentUse{Origin: s.origin(), Agent: s.action.agent, Starts: true})
	j.statePackage(s.node.Get("uses").Text(), s.origin().WithFix(remedy.PinAction)).Registry = fact.GitHub
	for _, each := range s.action.Switches {
		j.readSwitch(each, s.input(string(each.Key)))
	}
	for _, name := range s.action.Packages {
		listed := s.input(name)
		for _, entry := range listed.entries() {
			if entry = strings.Trim(entry, `[]"'`); entry != "" && !strings.HasPrefix(entry, ".") && j.mayFinish(packageWork) {
				j.statePackage(entry, listed.origin().WithFix(remedy.CommitFetched.With(name)))
				j.ctx.List(fact.Component{Origin: listed.origin(), Kind: fact.PluginComponent, Spec: entry})
			}
		}
	}
	if s.action.Version != "" {
		j.readVersion(s)
	}
	if read := productReaders[s.action.agent]; read != nil {
		for _, stated := range j.subject.Collect(func() { read(j, s) }) {
			// Its flags are read as a command, which is no second start.
			if use, isUse := stated.(*fact.AgentUse); isUse {
				use.Starts = false
			}
		}
	}
}

func (j *job) readSwitch(setting agentconfig.Switch, given value) {
	if given.unknown {
		j.stateUnknown(string(setting.Key), given, setting.Guard == fact.PrivateSessions)
	} else {
		agentconfig.Layer{Ctx: j.ctx, Subject: j.subject}.Set(setting, strings.TrimSpace(given.text), given.origin())
	}
}

func (j *job) stateUnknown(input string, given value, minor bool) {
	if j.isNew(given.node.At, input) {
		reason := flaw.ComputedInput.With(input)
		j.subject.Add(&fact.Problem{Origin: given.origin(), Kind: fact.Unknown, Reason: reason, Peripheral: minor})
	}
}

func (j *job) statePackage(spec string, origin fact.Origin) *fact.Package {
	fetched := &fact.Package{Origin: origin, Spec: spec, Pinned: exactVersion().MatchString(spec), Phase: fact.PhaseGuest}
	j.subject.Add(fetched)
	return fetched
}

func (j *job) readVersion(s *step) {
	version, origin := s.input(s.action.Version), fact.DefaultedAt(s.origin().At)
	switch {
	case version.unknown:
		j.stateUnknown(s.action.Version, version, true)
		return
	case version.isSet():
		origin = version.origin()
		j.subject.Add(&fact.AgentUse{Origin: origin, Agent: s.action.agent, Release: fact.ExactRelease(strings.TrimSpace(version.text))})
	default:
		version.text = "latest"
	}
	j.statePackage(string(s.action.agent)+"@"+strings.TrimSpace(version.text), origin.WithFix(remedy.SetExactVersion.With(s.action.Version)))
}

// readArguments hands an input that holds flags to the reader of a program's command line.
func (j *job) readArguments(s *step, input string, command ...string) {
	given := s.input(input)
	if !given.isSet() {
		return
	}
	arguments, err := shell.Fields(j.source(given))
	if list := j.parseJSON(given); list.Is(doc.List) {
		arguments, err = analyzers.Words(list.Items()...), nil
	}
	if err != nil {
		j.subject.Add(&fact.Problem{Origin: given.origin(), Kind: fact.Unknown, Confining: true, Reason: flaw.PartlyReadInput.With(input, err.Error())})
	} else if len(arguments) > 0 && strings.HasPrefix(arguments[0].Text, "${") {
		j.stateUnknown(input, given, false)
	}
	j.exec(s, given, command, withWholeRules(arguments))
}

func (j *job) exec(s *step, given value, command []string, arguments []shell.Word) {
	var line []shell.Word
	for _, word := range command {
		line = append(line, shell.Word{Text: word, Origin: given.origin()})
	}
	j.nested(func() {
		j.ctx.Exec(j.subject, analyzers.Invocation{Words: append(line, arguments...), Setting: j.setting(s, fact.PhaseGuest)})
	})
}

// withWholeRules joins the words of a rule that was written without quotes, as in `--allowedTools Bash(gh api:*)`.
func withWholeRules(arguments []shell.Word) []shell.Word {
	// A line that was cut short is reported by its length.
	if len(arguments) >= shell.MaxWords {
		return arguments
	}
	var joined []shell.Word
	start, open := 0, 0
	for i, word := range arguments {
		open += strings.Count(word.Text, "(") - strings.Count(word.Text, ")")
		if next := i + 1; open <= 0 || next == len(arguments) || strings.HasPrefix(arguments[next].Text, "--") {
			rule := arguments[start]
			rule.Text = strings.Join(shell.Texts(arguments[start:next]), " ")
			joined, start, open = append(joined, rule), next, 0
		}
	}
	return joined
}

// nested runs another format's reader. A variable that it finds inherited comes
// from the job's own, which are stated where they are set.
func (j *job) nested(read func()) {
	before := len(j.subject.Facts)
	kept := slices.DeleteFunc(j.subject.Collect(read), func(added fact.Fact) bool {
		handed, isVariable := added.(*fact.Variable)
		return isVariable && handed.Supply == fact.Inherited && (handed.Receiver == "" || handed.From == runToken)
	})
	j.subject.Facts = j.subject.Facts[:before+len(kept)]
}

// readSettings reads an input that holds JSON, or the path of a file.
func (j *job) readSettings(s *step, input string, format fact.Format) {
	given := s.input(input)
	name, isPath := j.inCheckout(given)
	switch {
	case !given.isSet():
	case strings.HasPrefix(strings.TrimSpace(given.text), "{"):
		j.nested(func() { j.ctx.Embed(format, j.subject, j.jsonSource(given)) })
	case isPath:
		if file, _ := j.ctx.Sources.Require(j.subject, name, format, given.origin()); file != nil {
			j.nested(func() { j.ctx.Embed(format, j.subject, file.Source) })
		}
	default:
		j.stateUnknown(input, given, false)
	}
}

// jsonSource makes null of each expression that stands for a whole JSON value.
func (j *job) jsonSource(given value) *doc.Source {
	var text strings.Builder
	quoted := false
	for rest := given.text; rest != ""; {
		length := 1
		switch {
		case quoted && rest[0] == '\\':
			length = min(2, len(rest))
		case rest[0] == '"':
			quoted = !quoted
		case !quoted && strings.HasPrefix(rest, "${"):
			_, rest, _ = strings.Cut(rest, "}")
			text.WriteString("null")
			continue
		}
		text.WriteString(rest[:length])
		rest = rest[length:]
	}
	given.text = text.String()
	return j.source(given)
}

// parseJSON returns nil for a value that is not JSON.
func (j *job) parseJSON(given value) *doc.Node {
	if !given.isSet() {
		return nil
	}
	document, _ := doc.Parse(j.jsonSource(given), doc.JSONC)
	return document.Root()
}
