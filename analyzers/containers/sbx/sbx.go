// Package sbx reads the commands of Docker Sandboxes, which runs an agent in a small virtual
// machine: `sbx`, and the `docker sandbox` that came before it. It is written from Docker's manual.
package sbx

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Plugin is the name under which `docker sandbox` is read, with its two words as one.
const Plugin = "docker-sandbox"

// Programs returns the readers of both commands.
func Programs() []analyzers.Program {
	return []analyzers.Program{{Names: []string{"sbx"}, ReadAll: read}, {Names: []string{Plugin}, ReadAll: read}}
}

const valued = `--name --template,-t --kit --kit-arg --kit-args-file --branch --cpus --memory,-m --env,-e --env-file --publish,-p --volume,-v --workspace,--workdir,-w --user,-u
	--credentials --pull-template --allow-network --deny-network --detach-keys --image-ref --platform --ttl --on-timeout --cloud-api-url
	--sandbox --method --path --protocol --query --policy --allow-host --allow-cidr --block-host --block-cidr --bypass-host --bypass-cidr`

// agents are those that a sandbox is made for, each with its program.
var agents = map[string]string{
	"claude": "claude", "codex": "codex", "copilot": "copilot", "cursor": "cursor-agent", "droid": "droid", "gemini": "gemini", "kiro": "kiro-cli", "opencode": "opencode",
	"cagent": "", "docker-agent": "", "devin": "", "shell": "bash",
}

// A script's sandboxes are one subject, since a sandbox that is not named gets its name from the directory.
type script struct {
	container.Machine
	ctx      *analyzers.Context
	isPlugin bool
	visits   []container.Visit
	// made holds the names of the sandboxes that the script makes, and denied counts the policies that deny by default.
	made     map[string]bool
	denial   *fact.Origin
	denials  int
	isGlobal bool
	runs     bool
}

func read(ctx *analyzers.Context, commands []analyzers.Invocation) {
	commands = slices.DeleteFunc(commands, func(command analyzers.Invocation) bool {
		_, words := argv.Leading(command.Words[1:], valued)
		isAsking := slices.Contains(shell.Texts(command.Words), "--help") || slices.Contains(shell.Texts(words[:min(len(words), 2)]), "ls")
		return len(words) == 0 || isAsking || !slices.Contains([]string{"run", "create", "exec", "policy", "network"}, words[0].Text)
	})
	if len(commands) == 0 {
		return
	}
	first := commands[0].Words[0]
	name := path.Base(first.At.Path)
	s := script{ctx: ctx, isPlugin: first.Text == Plugin, made: map[string]bool{}}
	s.Machine = container.DeclareMachine(ctx, fact.Subject{Name: name, Label: "Docker sandbox " + name, At: first.At, Role: fact.Guest}, &container.Fixes{
		Image: remedy.Pin.With("name:tag@sha256:DIGEST"), Port: remedy.PublishOnLoopback.With("127.0.0.1:HOST_PORT:PORT"),
		Guards: map[fact.GuardName]*fact.Fix{fact.EgressDenied: remedy.DenyInSandboxProxy},
	})
	s.Dir = commands[0].Dir
	for _, command := range commands {
		_, words := argv.Leading(command.Words[1:], valued)
		switch verb := words[0].Text; verb {
		case "run", "create":
			s.run(command, words[1:])
		case "exec":
			options, operands := argv.Leading(words[1:], valued)
			s.apply(options)
			s.visits = append(s.visits, container.Visit{Words: operands[min(len(operands), 1):], By: command})
		default:
			s.policy(argv.Anywhere(words[1:], valued))
		}
	}
	s.Enter(ctx, s.visits, commands[0].Condition)
	s.finish(first.At)
}

// run reads "AGENT [PATH...] [-- ARGUMENTS]", where the name of a sandbox may stand for the agent.
func (s *script) run(command analyzers.Invocation, words []shell.Word) {
	options, operands := argv.Leading(words, valued)
	var arguments []shell.Word
	if end := slices.Index(shell.Texts(words), "--"); end >= 0 || !s.isPlugin || !passesFlags(operands) {
		if end >= 0 {
			words, arguments = words[:end], words[end+1:]
		}
		options, operands = argv.Anywhere(words, valued)
	} else {
		// The first releases gave the agent all that follows its name.
		operands, arguments = operands[:1], operands[1:]
	}
	s.runs = true
	s.apply(options)
	s.stateExports(command)
	names := slices.Concat(operands, options.Values("--name"))
	if len(names) == 0 {
		return
	}
	program, isNew := agents[names[0].Text]
	if !isNew {
		agent, _, _ := strings.Cut(names[0].Text, "-")
		program = agents[agent]
	} else {
		s.made[strings.Join(shell.Texts(options.Values("--name")), "")] = true
	}
	if program == "" && slices.Contains(shell.Texts(arguments), "--dangerously-skip-permissions") {
		program = "claude"
	}
	if program != "" {
		s.visits = append(s.visits, container.Visit{Words: append([]shell.Word{{Text: program, Origin: container.Decided(names[0].Origin, "")}}, arguments...), By: command})
	}
	s.stateWorkspaces(slices.Concat(operands[min(len(operands), 1):], options.Values("--workspace")), options.Has("--clone"), names[0].Origin)
}

// passesFlags reports whether what follows an agent's name is for the agent.
func passesFlags(operands []shell.Word) bool {
	if len(operands) < 2 {
		return false
	}
	_, _, isOwn := argv.Flags{argv.OneValue: valued}.Lookup(operands[1].Text)
	return argv.IsFlag(operands[1]) && (!isOwn || operands[1].Text == "-p") || strings.Contains(operands[1].Text, " ")
}

func (s *script) stateWorkspaces(paths []shell.Word, isClone bool, agent fact.Origin) {
	if len(paths) == 0 {
		paths = []shell.Word{{Text: ".", Origin: agent}}
	}
	for i, each := range paths {
		source, isReadOnly := strings.CutSuffix(each.Text, ":ro")
		target := source
		if i == 0 {
			target = "/workspace"
		}
		if each.Text != "${@}" {
			s.Mount(container.MountSpec{Kind: container.Bind, Source: source, Target: target, ReadOnly: isReadOnly || isClone && i == 0}, each.Origin)
		}
	}
}

func (s *script) apply(options argv.Options) {
	for _, given := range options {
		switch value := given.Value(); given.Name {
		case "--env":
			s.Variable(s.ctx, value)
		case "--env-file":
			dotenv.Pass(s.ctx, s.Subject, fact.HostPath(value.Text, s.Dir), container.Decided(value.Origin, ""))
		case "--volume":
			s.Mount(container.ParseVolume(value.Text), value.Origin)
		case "--mount-docker-socket":
			s.EngineSocket(given.WithFix(remedy.Remove.With(given.Name)))
		case "--template", "--image-ref":
			s.Image(value.Text, value.Origin)
		case "--kit":
			s.Unknown(flaw.UnjudgedSandboxWord.With("--kit "+value.Text), given.Origin)
		case "--allow-network":
			s.allow(value, nil)
		}
	}
}

// stateExports states the tokens other than a model's key that the sandbox's proxy takes from the environment.
func (s *script) stateExports(command analyzers.Invocation) {
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		if value, isExported := command.Exported[name]; isExported && value.Text != "" {
			origin := container.Decided(value.Origin, "").WithFix(remedy.ExportNarrowToken)
			s.Subject.Add(&fact.Loophole{Origin: origin, Setting: name, Opens: hole.TokenLentByProxy.With(name)})
		}
	}
}
