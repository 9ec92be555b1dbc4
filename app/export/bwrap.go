package export

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// systemDirs hold the host's programs, which stand in for an image.
var systemDirs = []string{"/usr", "/bin", "/sbin", "/lib", "/lib64"}

// networkFiles are what resolving a name and checking a certificate need.
var networkFiles = []string{"/etc/resolv.conf", "/etc/ssl/certs"}

func bwrap(p *plan) (string, error) {
	p.keepConfinement()
	var run launcher
	run.add("bwrap --unshare-all --unshare-user --die-with-parent --new-session")
	shared := systemDirs
	if !p.isolateNetwork() {
		run.add("--share-net")
		shared = slices.Concat(systemDirs, networkFiles)
	}
	if user := p.user(); madeOf(user, digits, "") {
		run.add("--uid", user, "--gid", user)
	} else if user != "" {
		p.loosen(promiseUser, "bubblewrap takes a uid, not the name `%s`", user)
	}
	run.add("--cap-drop ALL")
	for _, name := range p.capabilities() {
		if name != "ALL" {
			name = "CAP_" + name
		}
		run.add("--cap-add", shellQuote(name))
	}
	for _, dir := range shared {
		run.add("--ro-bind-try", dir, dir)
	}
	if !p.allowsAny(fact.Mounts) {
		p.loosen(promiseMounts, "in place of an image, the guest can read the host's %s", strings.Join(shared, ", "))
	}
	run.add("--proc /proc --dev /dev")
	bindMounts(p, &run)
	run.addIf(p.wants(fact.ReadOnlyRoot), "--remount-ro /")
	run.add("--clearenv --setenv PATH /usr/local/bin:/usr/bin:/bin")
	for _, name := range p.passable(p.variables(fact.Inherited)) {
		run.add("--setenv", name, `"${`+name+`-}"`)
	}
	for _, name := range p.credentialVariables() {
		p.deny(promiseCredentials, "`%s`, because its value would show in the list of processes", name)
	}
	run.add("--")
	return run.script(p), nil
}

func bindMounts(p *plan, run *launcher) {
	mounts := p.mounts(func(mount fact.Mount) string {
		if mount.From.IsVolume() {
			return "bubblewrap has no named volumes"
		}
		return ""
	})
	for _, mount := range mounts {
		switch target := shellQuote(mount.Target); {
		case mount.From == "" && mount.Access == fact.Read:
			run.add("--dir", target)
		case mount.From == "":
			run.add("--tmpfs", target)
		case mount.Access == fact.Read:
			run.add("--ro-bind", shellPath(mount.From), target)
		default:
			run.add("--bind", shellPath(mount.From), target)
		}
	}
	run.addIf(workdir(mounts) != "", "--chdir", shellQuote(workdir(mounts)))
}
