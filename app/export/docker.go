package export

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// docker writes a `docker run` line that Podman also takes.
func docker(p *plan) (string, error) {
	p.keepConfinement()
	var run launcher
	run.add("docker run --rm --interactive")
	user := p.user()
	run.addIf(user != "", "--user", shellQuote(user))
	run.addIf(p.wants(fact.ReadOnlyRoot), "--read-only")
	run.addIf(p.wants(fact.DroppedCapabilities), "--cap-drop ALL")
	for _, name := range p.capabilities() {
		run.add("--cap-add", shellQuote(name))
	}
	run.addIf(p.wants(fact.NoNewPrivileges), "--security-opt no-new-privileges")
	run.addIf(p.isolateNetwork(), "--network none")
	mounts := p.mounts(func(mount fact.Mount) string {
		if strings.ContainsAny(string(mount.From)+mount.Target, `,"`) {
			return "`--mount` would read its comma or quote as syntax"
		}
		return ""
	})
	for _, mount := range mounts {
		run.add("--mount", dockerMount(mount))
	}
	run.addIf(workdir(mounts) != "", "--workdir", shellQuote(workdir(mounts)))
	for _, name := range p.passable(append(p.variables(fact.Inherited), p.credentialVariables()...)) {
		run.add("--env", name)
	}
	run.add(cmp.Or(p.image(), `"${IMAGE:?name the image to run}"`))
	return run.script(p), nil
}

func dockerMount(mount fact.Mount) string {
	spec := "type=bind,source=" + shellPath(mount.From)
	if mount.From == "" {
		spec = "type=tmpfs"
	} else if mount.From.IsVolume() {
		spec = "type=volume,source=" + volumeName(mount.From)
	}
	spec += ",target=" + shellQuote(mount.Target)
	if mount.Access == fact.Read {
		spec += ",readonly"
	}
	return spec
}
