package systemd

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// The keys of [Container], each with the flag of `podman run` that Quadlet makes of it.
const (
	valuedKeys = `ContainerName:--name= Volume:--volume= Mount:--mount= Tmpfs:--tmpfs= Network:--network= Pod:--pod= PublishPort:--publish= User:--user= UserNS:--userns=
	EnvironmentFile:--env-file= Secret:--secret= AddDevice:--device= AddHost:--add-host= Entrypoint:--entrypoint= Memory:--memory= PidsLimit:--pids-limit= Sysctl:--sysctl=
	SeccompProfile:--security-opt=seccomp= AppArmor:--security-opt=apparmor= Unmask:--security-opt=unmask= SecurityLabelType:--security-opt=label=type:`
	listKeys   = `Environment:--env= AddCapability:--cap-add= DropCapability:--cap-drop= PodmanArgs:`
	switchKeys = `ReadOnly:--read-only NoNewPrivileges:--security-opt=no-new-privileges SecurityLabelDisable:--security-opt=label=disable EnvironmentHost:--env-host`
)

// readQuadlet hands Podman's reader the command line that a .container file stands for.
func (u *unit) readQuadlet() {
	word := func(text string, origin fact.Origin) shell.Word {
		return shell.Word{Text: text, Origin: container.Decided(origin, text)}
	}
	start := fact.StatedAt(u.at)
	words := []shell.Word{word("podman", start), word("run", start), word("--name="+strings.TrimSuffix(u.name, ".container"), start)}
	for pair := range strings.FieldsSeq(valuedKeys) {
		key, flag, _ := strings.Cut(pair, ":")
		for _, given := range u.settings["Container."+key] {
			words = append(words, word(flag+u.resolved(key, given.value), given.Origin))
		}
	}
	for pair := range strings.FieldsSeq(listKeys) {
		key, flag, _ := strings.Cut(pair, ":")
		for _, item := range u.words("Container." + key) {
			words = append(words, word(flag+item.Text, item.Origin))
		}
	}
	for pair := range strings.FieldsSeq(switchKeys) {
		if key, flag, _ := strings.Cut(pair, ":"); u.isOn("Container." + key) {
			words = append(words, word(flag, u.last("Container."+key).Origin))
		}
	}
	image := u.last("Container.Image")
	words = slices.Concat(words, []shell.Word{word(image.value, image.Origin)}, u.words("Container.Exec"))
	u.ctx.Exec(u.ctx.FileSubject(u.at.Path), analyzers.Invocation{Words: words, Setting: analyzers.Setting{Dir: path.Dir(u.at.Path), Phase: fact.PhaseManual}})
}

// resolved takes a network whose own file makes it internal for none at all.
func (u *unit) resolved(key, value string) string {
	name, _, _ := strings.Cut(value, ":")
	if key != "Network" || len(u.settings["Container.Network"]) > 1 || path.Ext(name) != ".network" {
		return value
	}
	network := &unit{ctx: u.ctx, at: u.at, settings: map[string][]setting{}}
	if file := u.ctx.Sources.Optional(path.Join(path.Dir(u.at.Path), name), FormatName); file != nil {
		network.parse(file.Source)
	}
	if network.isOn("Network.Internal") {
		return "none"
	}
	return value
}
