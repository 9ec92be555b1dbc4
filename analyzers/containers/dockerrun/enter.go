package dockerrun

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// enterFlags join those of exec and cp, with and without Compose, of Compose's run, and of the Dev Container CLI's exec.
var enterFlags = argv.Flags{
	argv.NoValue: `--all --archive,-a --build --detach,-d --dry-run --follow-link,-L --interactive,-i --latest --no-deps --no-TTY,--no-tty,-T --privileged
		--quiet,-q --quiet-build --quiet-pull --remove-orphans --rm --service-ports,-P --tty,-t --use-aliases`,
	argv.OneValue: `--cap-add --cap-drop --config --container-id --default-user-env-probe --detach-keys --docker-compose-path --docker-path --entrypoint
		--env,-e,--remote-env --env-file,--env-from-file --id-label --index --label,-l --log-format --log-level --name --override-config
		--preserve-fds --publish,-p --pull --user,-u --user-data-folder --volume,-v --workdir,-w --workspace-folder`,
}

// composeValued are Compose's own options that take a value.
const composeValued = "-f -p --file --project-name --project-directory --env-file --profile --ansi --progress --parallel"

// Entering reads the other programs that run a command in a container which a file defines.
func Entering() analyzers.Program {
	return analyzers.Program{
		Names: []string{"docker-compose", "podman-compose", "devcontainer"},
		Read: func(ctx *analyzers.Context, runner *fact.Subject, command analyzers.Invocation) {
			v := visit{ctx: ctx, runner: runner, Invocation: command}
			if !strings.HasPrefix(path.Base(command.Words[0].Text), "devcontainer") {
				v.compose(command.Words[1:])
			} else if len(command.Words) > 2 && command.Words[1].Text == "exec" {
				v.devContainer(command.Words[1:])
			}
		},
	}
}

// A visit is a command that acts in a container which something else defines.
type visit struct {
	analyzers.Invocation
	ctx    *analyzers.Context
	runner *fact.Subject
	door   fact.Door
	// near is as in fact.Entrance.
	near string
}

func (v visit) compose(words []shell.Word) {
	options, rest := argv.Leading(words, composeValued)
	for len(rest) > 1 && rest[0].State == fact.Unresolved {
		_, rest = argv.Leading(rest[1:], composeValued)
	}
	v.door, v.near = fact.ComposeService, path.Join(v.Dir, "compose.yaml")
	for _, file := range slices.Backward(options.Values("-f", "--file")) {
		v.near = v.inTarget(file.Text, v.near)
	}
	if len(rest) > 1 {
		v.read(rest)
	}
}

func (v visit) devContainer(words []shell.Word) {
	line := parseEntering(words)
	folder, _ := line.value("workspace-folder")
	config, _ := line.value("config")
	v.door, v.near = fact.DevContainer, v.inTarget(config.value, path.Join(v.inTarget(folder.value, v.Dir), ".devcontainer/devcontainer.json"))
	v.run("", line, line.operands)
}

func (v visit) inTarget(written, otherwise string) string {
	if name, inCheckout := fact.HostPath(written, v.Dir).InCheckout(); inCheckout && !container.IsUnknown(name) {
		return name
	}
	return otherwise
}

// parseEntering takes a verb and its arguments. An unknown word stands for flags if its name says so, or if flags follow it.
func parseEntering(words []shell.Word) commandLine {
	return parse(argv.Grammar{Flags: enterFlags}, relativeTo(words[0], words[1:]), func(rest []shell.Word) bool {
		name := strings.ToUpper(rest[0].Text)
		return len(rest) > 1 && !has.Any(name, "CONTAINER}", "NAME}", "ID}", "SERVICE}", ":", "/") && (has.Any(name, flagHints...) || argv.IsFlag(rest[1]))
	})
}

// read takes a verb and its arguments.
func (v visit) read(words []shell.Word) {
	verb := words[0].Text
	if verb != "exec" && verb != "run" && verb != "cp" {
		return
	}
	switch line := parseEntering(words); {
	case len(line.operands) == 0:
	case verb != "cp":
		v.run(line.operands[0].Text, line, line.operands[1:])
	case len(line.operands) == 2:
		from, to := line.operands[0], container.ParseVolume(line.operands[1].Text)
		if to.Source == "" || to.Target == "" {
			return
		}
		workload := v.declare(to.Source)
		if from.Text != "-" {
			v.Fed = []fact.Path{fact.HostPath(from.Text, v.Dir)}
			workload.Sent(v.Fed[0], to.Target, from.Origin)
		}
		copyIn(workload, v.Fed, to.Target, from.Origin, v.Condition)
	}
}

func (v visit) declare(name string) container.Workload {
	at := v.Words[0].At
	file := path.Base(at.Path)
	subject := v.ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: file, Label: "container of " + file, At: at})
	subject.Add(&fact.Entrance{Origin: fact.StatedAt(at), Door: v.door, Name: name, Near: cmp.Or(v.near, at.Path)})
	return container.Workload{Subject: subject, Dir: v.Dir, Fixes: Fixes(func(flag string) *fact.Fix { return remedy.Add.With(flag) })}
}

func (v visit) run(name string, line commandLine, command []shell.Word) {
	workload := v.declare(name)
	command = slices.Clone(command)
	for i := range command {
		command[i].Condition = fact.Nested(command[i].Condition, v.Condition)
	}
	line.unread, line.operands = nil, append([]shell.Word{{Text: name, Origin: v.Words[0].Origin}}, command...)
	entrypoint, arguments := launch{line: line}.command(workload, line.operands[0])
	workload.Runner(v.ctx, fact.PhaseGuest).Start(entrypoint, arguments)
	uses := fact.All[fact.AgentUse](workload.Subject)
	if len(uses) == 0 {
		// What prepares a container often needs rights that its agent does not get.
		line.flags = slices.DeleteFunc(line.flags, func(given flag) bool { return given.name == "user" || given.name == "privileged" })
	}
	for _, use := range uses {
		workload.Subject.FormerLabels = append(workload.Subject.FormerLabels, knowledge.AgentTitle(use.Agent))
	}
	for i := range line.flags {
		line.flags[i].Condition = fact.Nested(line.flags[i].Condition, v.Condition)
	}
	line.flags = slices.DeleteFunc(line.flags, func(given flag) bool { return given.name == "name" })
	apply(v.ctx, v.runner, workload, line)
	copyIn(workload, v.Fed, "", v.Words[0].Origin, v.Condition)
}

// copyIn states that a container gets copies of files of the host.
func copyIn(workload container.Workload, files []fact.Path, target string, origin fact.Origin, condition string) {
	origin.Condition = fact.Nested(origin.Condition, condition)
	for _, file := range files {
		file = knowledge.InOwnHome(file)
		workload.Subject.Add(&fact.Mount{Origin: container.Decided(origin, string(file)), From: file, Target: target, Access: fact.Read, Copied: true})
	}
}

// answerTo states the names by which later commands find the container.
func answerTo(subject *fact.Subject, line commandLine, lasts bool) {
	named, _ := line.value("name")
	if detached, _ := line.value("detach"); named.value != "" || lasts || detached.isOn() {
		subject.Add(&fact.Handle{Origin: fact.StatedAt(subject.At), Door: fact.ContainerName, Name: named.value, Lasting: lasts || detached.isOn()})
	}
}
