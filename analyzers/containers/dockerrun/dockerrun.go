// Package dockerrun reads the command lines with which Docker, Podman and nerdctl start a container.
package dockerrun

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Program reads an engine's command line.
func Program() analyzers.Program {
	return analyzers.Program{Names: []string{"docker", "podman", "nerdctl", "podman-remote"}, Read: new(engine).read}
}

// Fixes returns the remedies for flags. add gives the one that adds a flag.
func Fixes(add func(flag string) *fact.Fix) *container.Fixes {
	return &container.Fixes{
		User:        add("--user=10001"),
		Image:       remedy.Pin.With("name:tag@sha256:DIGEST"),
		Capability:  remedy.RemoveAddedCapability,
		Port:        remedy.PublishOnLoopback.With("127.0.0.1:HOST_PORT:PORT"),
		HostGateway: remedy.ProxyHostService,
		Guards: map[fact.GuardName]*fact.Fix{
			fact.Unprivileged:        remedy.Remove.With("--privileged"),
			fact.ReadOnlyRoot:        add("--read-only").And(remedy.GiveScratchSpace),
			fact.DroppedCapabilities: add("--cap-drop=ALL"),
			fact.NoNewPrivileges:     add("--security-opt=no-new-privileges"),
			fact.Seccomp:             remedy.RemoveOrNameProfile.With("seccomp=unconfined"),
			fact.AppArmor:            remedy.RemoveOrNameProfile.With("apparmor=unconfined"),
			fact.SELinux:             remedy.RelabelMounts,
			fact.MaskedSystemPaths:   remedy.RemoveSecurityOption,
			fact.PrivatePIDs:         remedy.Remove.With("--pid=host"),
			fact.PrivateIPC:          remedy.Remove.With("--ipc=host"),
			fact.PrivateUsers:        remedy.Remove.With("--userns=host"),
			fact.PrivateCgroups:      remedy.Remove.With("--cgroupns=host"),
			fact.PrivateNetwork:      remedy.LeaveHostForProxy,
			fact.ResourceLimits:      add("--memory=4g").And(remedy.LimitProcessesToo),
			fact.EgressDenied:        remedy.JoinInternalNetwork,
		},
	}
}

func (e *engine) read(ctx *analyzers.Context, runner *fact.Subject, command analyzers.Invocation) {
	isGlobal := func(words []shell.Word) bool { return len(words) > 1 }
	words := parse(argv.Grammar{Flags: globalFlags}, command.Words[1:], isGlobal).operands
	if len(words) > 1 && slices.Contains([]string{"container", "image", "buildx"}, words[0].Text) {
		words = words[1:]
	}
	if len(words) < 2 {
		return
	}
	switch verb, rest := words[0], words[1:]; verb.Text {
	case "run", "create":
		line := parse(argv.Grammar{Flags: runFlags}, relativeTo(verb, rest), precedesImage)
		if strings.HasPrefix(path.Base(command.Words[0].Text), "podman") {
			// Podman's default is the caller's user namespace, which is not the host's root unless the caller is.
			line.flags = slices.DeleteFunc(line.flags, func(given flag) bool { return given.name == "userns" && given.value == "host" })
		}
		if _, asksHelp := line.value("help"); !asksHelp {
			launch{engine: e, ctx: ctx, runner: runner, Setting: command.Setting, line: line, fed: command.Fed}.declare(command.Words[0], verb)
		}
	case "exec", "cp":
		visit{ctx: ctx, runner: runner, Invocation: command, door: fact.ContainerName}.read(words)
	case "compose":
		visit{ctx: ctx, runner: runner, Invocation: command}.compose(rest)
	case "build":
		recordBuild(runner, command.Dir, verb, rest)
	case "network":
		e.readNetworkCommand(ctx, runner, rest)
	}
}

// relativeTo drops the condition under which the whole command runs: a flag that shares it is always there.
func relativeTo(verb shell.Word, words []shell.Word) []shell.Word {
	words = slices.Clone(words)
	for i := range words {
		if words[i].Condition == verb.Condition {
			words[i].Condition = ""
		}
	}
	return words
}

// A launch is one run or create command.
type launch struct {
	analyzers.Setting
	engine *engine
	ctx    *analyzers.Context
	// runner is the subject of the script or setting that holds the command.
	runner *fact.Subject
	line   commandLine
	fed    []fact.Path
}

func (l launch) declare(program, verb shell.Word) {
	var image shell.Word
	if len(l.line.operands) > 0 {
		image = l.line.operands[0]
	}
	// The program's name may come from a variable that is set far above.
	at := verb.At
	if program.At.Path == at.Path && program.At.Line == at.Line {
		at = program.At
	}
	named, _ := l.line.value("name")
	name := cmp.Or(knownStart(named.value), knownStart(container.Repository(image.Text)), path.Base(at.Path))
	subject := l.ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: name, Label: "container " + name, At: at})
	if l.Phase == fact.PhaseSession {
		subject.Role = fact.Helper
	}
	workload := container.Workload{Subject: subject, Dir: l.Dir, Fixes: Fixes(func(flag string) *fact.Fix { return remedy.Add.With(flag) })}
	workload.NamedFor(named.value, named.Origin)
	if rootfs, _ := l.line.value("rootfs"); rootfs.isOn() {
		l.mountRoot(workload, image)
	} else if image.Text != "" {
		l.image(workload, image)
	}
	apply(l.ctx, l.runner, workload, l.line)
	answerTo(subject, l.line, verb.Text == "create")
	copyIn(workload, l.fed, "", fact.StatedAt(at), "")
	if key := (started{l.runner, named.value}); subject.Holds(fact.ExternalFilter) {
		enclosed := l.engine.memoryOf(l.ctx).enclosed
		enclosed[key] = append(enclosed[key], subject)
	}
	l.start(workload, image)
	if !asksVersion(l.line.operands) {
		workload.Defaults(at)
	}
}

// mountRoot reads the "DIRECTORY[:O]" that stands in place of an image after Podman's --rootfs.
func (l launch) mountRoot(workload container.Workload, root shell.Word) {
	source, options, _ := strings.Cut(root.Text, ":")
	readOnly, _ := l.line.value("read-only")
	isOverlay := slices.Contains(strings.Split(options, ":"), "O")
	workload.Mount(container.MountSpec{Kind: container.Bind, Source: source, Target: "/", ReadOnly: isOverlay || readOnly.isOn() && readOnly.Certain()}, root.Origin)
}

// asksVersion recognises a smoke test of an image, in which no agent goes to work.
func asksVersion(operands []shell.Word) bool {
	const imageProgramAndFlag = 3
	return len(operands) > 1 && len(operands) <= imageProgramAndFlag && slices.Contains([]string{"--version", "--help"}, operands[len(operands)-1].Text)
}

// knownStart cuts a name at its first unknown part, which is mostly a suffix that makes it unique.
func knownStart(name string) string {
	name, _, _ = strings.Cut(name, "$")
	return strings.TrimRight(name, "-_./")
}

// command reads the words after the image. Flags that come first are for the image's own entrypoint.
func (l launch) command(workload container.Workload, image shell.Word) (entrypoint, arguments []shell.Word) {
	if len(l.line.operands) > 0 {
		arguments = l.line.operands[1:]
	}
	if given, isGiven := l.line.value("entrypoint"); isGiven && given.value != "" {
		var texts []string
		if json.Unmarshal([]byte(given.value), &texts) != nil {
			texts = []string{given.value}
		}
		for _, text := range texts {
			entrypoint = append(entrypoint, shell.Word{Text: text, Origin: given.Origin})
		}
	} else if len(arguments) > 0 && strings.HasPrefix(arguments[0].Text, "-") {
		program, isKnown := agentProgram(workload.Subject, image.Text)
		// Only a shell takes these, and so the image starts one.
		if flag := arguments[0].Text; flag == "-lc" || flag == "-ic" || flag == "-c" && !isKnown {
			program, isKnown = "sh", true
		}
		if isKnown {
			entrypoint = []shell.Word{{Text: program, Origin: container.Decided(image.Origin, "")}}
		} else {
			arguments = nil
		}
	}
	return entrypoint, arguments
}

func (l launch) start(workload container.Workload, image shell.Word) {
	entrypoint, arguments := l.command(workload, image)
	runner := workload.Runner(l.ctx, fact.PhaseGuest)
	workload.Subject.OpensShell = len(entrypoint) == 1 && len(arguments) == 0 && knowledge.IsShell(entrypoint[0].Text) && entrypoint[0].Condition == ""
	runner.StartGiven(entrypoint, arguments)
	if check, _ := l.line.value("health-cmd"); check.value != "" && check.value[0] != '[' {
		runner.Shell(check.value, check.At, l.ctx.Sources.Text)
	}
}

func agentProgram(subject *fact.Subject, image string) (string, bool) {
	name, _ := knowledge.AgentOfName(image)
	if use := fact.First[fact.AgentUse](subject); use != nil && name == "" {
		name = use.Agent
	}
	program := knowledge.ProgramOf(name)
	return program, program != ""
}
