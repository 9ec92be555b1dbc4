package process

import (
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/bulkhead-lint/bulkhead/inspectors/mounts"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// initialNamespaces are the numbers that the kernel gives the host's own. That of the network is fixed since Linux 6.18.
var initialNamespaces = map[string]string{
	"ipc": "ipc:[4026531839]", "user": "user:[4026531837]", "pid": "pid:[4026531836]", "cgroup": "cgroup:[4026531835]", "net": "net:[4026531833]",
}

// firstNetwork is what most earlier kernels allot to the host's network. It is the first number that they hand out.
const firstNetwork = "net:[4026531840]"

// namespace returns the identity of one of the process's namespaces, or "" if it cannot be read.
func (p Process) namespace(kind string) string {
	identity, _ := os.Readlink(p.path("ns/" + kind))
	return identity
}

func (p Process) procfs() (procfs.Proc, error) {
	mounted, err := procfs.NewFS(p.proc)
	if err != nil {
		return procfs.Proc{}, err
	}
	if pid, err := strconv.Atoi(path.Base(p.dir)); err == nil {
		return mounted.Proc(pid)
	}
	return mounted.Self()
}

func (i *inspection) stateNamespaces() {
	if _, err := os.Readlink(i.path("ns/mnt")); err != nil {
		i.ctx.Sources.Unread(i.path("ns"), err, false)
		return
	}
	state := func(name fact.GuardName, kind string, sharingIsChosen bool) {
		if shared := i.isShared(kind); i.namespace(kind) != "" && (!shared || sharingIsChosen) {
			i.guard(name, !shared, i.origin("ns/"+kind))
		}
	}
	state(fact.PrivatePIDs, "pid", true)
	state(fact.PrivateIPC, "ipc", true)
	state(fact.PrivateNetwork, "net", true)
	// Engines share the host's users by default, and its cgroups too under version 1.
	state(fact.PrivateUsers, "user", false)
	state(fact.PrivateCgroups, "cgroup", i.view.Sandbox == mounts.Container && strings.HasPrefix(i.optional("cgroup"), "0::"))
}

// isShared reports whether a namespace is the host's: the kernel's first, or that of an auditor who stands outside the sandbox.
func (i *inspection) isShared(kind string) bool {
	identity, auditor := i.namespace(kind), Self(i.proc)
	if identity == initialNamespaces[kind] || identity == firstNetwork {
		return true
	}
	if identity != auditor.namespace(kind) {
		return false
	}
	if i.namespace("mnt") != auditor.namespace("mnt") {
		return true
	}
	// Only the first network namespace has this setting.
	_, err := os.Stat(path.Join(i.proc, "sys/net/core/netdev_max_backlog"))
	return kind == "net" && err == nil
}
