package fence

import (
	"net"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var grammar = argv.Grammar{Clusters: true, Flags: argv.Flags{
	argv.OneValue: "--settings,-s --template,-t -c,--c --port,-p --expose-host-path --expose-host-path-rw --service-execution-model --shell --fence-log-file",
}}

// readCommand reads the sandbox that a command line sets up, and then the command in it, which earns no credit from that.
func readCommand(ctx *analyzers.Context, caller *fact.Subject, command analyzers.Invocation) {
	options, wrapped := grammar.Parse(command.Words[1:])
	scripts := options.Values("-c")
	if len(scripts) == 0 && (len(wrapped) == 0 || slices.Contains(knowledge.List("import config hooks completion help"), wrapped[0].Text)) {
		return
	}
	program := command.Words[0]
	draft := ctx.Aside().Agent(agentName, program.At.String(), fact.ScopeFlag, program.At)
	read := settings{Layer: agentconfig.Layer{Ctx: ctx, Subject: draft, Dir: command.Dir}}
	read.readFlags(options)
	if !read.readChosen(options) && slices.ContainsFunc(slices.Concat(scripts, wrapped), namesAgent) {
		// The user's own settings apply.
		origin := fact.Origin{At: program.At, Scope: fact.ScopeFlag, Condition: program.Condition}
		ctx.Report(&fact.Problem{Origin: origin, Kind: fact.NotUnderstood, Reason: flaw.UnknownWrapper.With(title)})
	}
	if len(draft.Facts) > 0 {
		ctx.Declare(*draft)
	}
	if len(scripts) > 0 {
		ctx.Shell(caller, analyzers.Script{Source: ctx.Sources.Text(scripts[0].Text, scripts[0].At), Setting: command.Setting})
	} else {
		ctx.Exec(caller, analyzers.Invocation{Words: wrapped, Setting: command.Setting})
	}
}

func namesAgent(word shell.Word) bool {
	first, _, _ := strings.Cut(word.Text, " ")
	_, isAgent := knowledge.AgentCommands()[path.Base(first)]
	return isAgent
}

func (s *settings) readFlags(options argv.Options) {
	for _, option := range options {
		switch value := option.Value().Text; option.Name {
		case "--expose-host-path":
			s.Grants().Path(s.Path(value), option.WithFix(remedy.NarrowDirectories), fact.Allow, fact.Read)
		case "--expose-host-path-rw":
			s.Grants().Path(s.Path(value), option.WithFix(remedy.NarrowDirectories), fact.Allow, fact.Write)
		case "--port":
			// A port alone is on loopback.
			if address, port, err := net.SplitHostPort(value); err == nil && address != "" {
				s.Subject.Add(&fact.Listener{Origin: option.WithFix(remedy.ListenOn.With("127.0.0.1")), Address: address, Port: port})
			}
		}
	}
}

// readChosen reads the template or file that the flags choose, and reports whether the settings are in the target.
func (s *settings) readChosen(options argv.Options) bool {
	if names := options.Values("--template"); len(names) > 0 {
		s.finish(s.readTemplate(names[len(names)-1].Text, names[len(names)-1].Origin))
		return true
	}
	if names := options.Values("--settings"); len(names) > 0 {
		name, inside := s.Path(names[len(names)-1].Text).InCheckout()
		file := s.Ctx.Sources.Optional(name, formatName)
		if !inside || file == nil || !s.Ctx.Afford(s.Subject.At, len(file.Text)) {
			return false
		}
		s.Ctx.Sources.Claim(name)
		s.finish(s.readFile(file, 0))
		return true
	}
	// The nearest file of the project is read by itself.
	for dir := s.Dir; ; dir = path.Dir(dir) {
		if len(s.Ctx.Sources.Recognise(path.Join(dir, "fence.json")))+len(s.Ctx.Sources.Recognise(path.Join(dir, "fence.jsonc"))) > 0 {
			return true
		} else if dir == path.Dir(dir) {
			return false
		}
	}
}
