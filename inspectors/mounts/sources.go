package mounts

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	// kernelDirs says where the host has each of the kernel's filesystems.
	kernelDirs = map[string]fact.Path{
		"proc": "/proc", "sysfs": "/sys", "devtmpfs": "/dev", "cgroup": "/sys/fs/cgroup", "cgroup2": "/sys/fs/cgroup",
		"debugfs": "/sys/kernel/debug", "tracefs": "/sys/kernel/tracing", "securityfs": "/sys/kernel/security", "bpf": "/sys/fs/bpf",
	}
	harmlessTypes = words("devpts mqueue hugetlbfs nsfs binfmt_misc autofs fusectl configfs pstore selinuxfs efivarfs fuse.lxcfs")
	usualDevices  = words("/null /zero /full /random /urandom /tty /console")
	// hostTargets are where a host's root is commonly mounted.
	hostTargets = words("host hostfs rootfs host-root hostroot host_root")
)

// sourceOf returns the host path behind a mount, or "" for the sandbox's own storage and what every sandbox has.
func (t *table) sourceOf(each entry, view View) fact.Path {
	if view.Sandbox == VirtualMachine {
		return shareSource(each)
	}
	if dir, isKernel := kernelDirs[each.fsType]; isKernel {
		return kernelSource(each, dir, view)
	}
	switch {
	case slices.Contains(harmlessTypes, each.fsType), each.target == "/" && (view.Sandbox != Bubblewrap || !isWholeDisk(each)):
		return ""
	case each.target == "/":
		return fact.Root
	case slices.Contains(engineFiles, each.target) && path.Dir(each.root) != "/etc":
		return ""
	case strings.HasPrefix(each.fsOption("aname"), "drvfs") && each.root != "":
		return fact.Path(path.Join(string(shareSource(each)), each.root))
	case each.root == "":
		return guessFromTarget(each)
	case slices.Contains(inMemory, each.fsType):
		return t.memorySource(each)
	}
	return t.diskSource(each)
}

func kernelSource(each entry, dir fact.Path, view View) fact.Path {
	// An engine mounts a fresh /sys, where bubblewrap can only bind the host's.
	isHosts := each.target == "/sys" && view.Sandbox == Bubblewrap
	target := fact.Path(each.target)
	if (target.Within("/proc") || target.Within("/sys")) && !isHosts || dir == "/dev" && (slices.Contains(usualDevices, each.root) || each.root == "" && target != dir) {
		return ""
	}
	return fact.Path(path.Join(string(dir), each.root))
}

// memorySource tells the host's /run, /run/user/UID and /tmp apart by how systemd mounts them.
func (t *table) memorySource(each entry) fact.Path {
	inRun := fact.Path(path.Join("/run", each.root))
	_, isSocket := knowledge.SocketAt(inRun)
	isUsers := each.fsOption("mode") == "700" && each.fsOption("uid") != ""
	switch {
	case isUsers && (each.root != "/" || strings.HasPrefix(each.target, "/run/user/")):
		return fact.Path(path.Join("/run/user", each.fsOption("uid"), each.root))
	case each.root == "/", t.ownMemory[each.device] && !isSocket, strings.Contains(each.root, "/userdata/"):
		return ""
	case isSocket, each.fsOption("mode") == "755":
		return inRun
	}
	return fact.Path(path.Join("/tmp", each.root))
}

func (t *table) diskSource(each entry) fact.Path {
	dir := strings.TrimPrefix(withoutSubvolume(each), "/host_mnt")
	if share := sharedDir(each); share != "" {
		dir = path.Join(share, dir)
	}
	if name, isVolume := volumeName(dir); isVolume {
		return fact.Volume(name)
	}
	_, belowUser, _ := strings.Cut(strings.TrimPrefix(dir, "/"), "/")
	switch {
	case dir == "/" && !t.systemDisks[each.device] && !slices.Contains(hostTargets, path.Base(each.target)):
		return fact.Volume(path.Base(each.source))
	case dir == "/", isSystemPath(dir), t.systemDisks[each.device]:
		return fact.Path(dir)
	case strings.HasSuffix(each.target, dir):
		// The disk is mounted somewhere on the host, and the guest has it at the same place.
		return fact.Path(each.target)
	case strings.HasPrefix(belowUser, "."), fact.Path(dir).Within("/dev"):
		return fact.Path("/home" + dir)
	}
	return fact.Path(dir)
}

// sharedDir returns the host directory that a source names, as Docker Desktop's file sharing does.
func sharedDir(each entry) string {
	if !strings.HasPrefix(each.source, "/") || strings.HasPrefix(each.source, "/dev/") {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(each.source, "/run/host_mark"), "/host_mnt")
}

// volumeName reads an engine's ".../volumes/NAME/_data", and a kubelet's ".../volumes/KIND/NAME".
func volumeName(dir string) (string, bool) {
	_, below, found := strings.Cut(dir, "/volumes/")
	first, rest, _ := strings.Cut(below, "/")
	second, _, _ := strings.Cut(rest, "/")
	if strings.HasPrefix(first, "kubernetes.io~") {
		return second, true
	}
	return first, found && second == "_data"
}

// guessFromTarget serves the forms that give no source directory.
func guessFromTarget(each entry) fact.Path {
	target := fact.Path(each.target)
	class := knowledge.ClassifyMount(&fact.Mount{From: target, Target: each.target, Access: fact.Write}).Class
	isRuntimeDir := path.Base(each.target) == "run" || each.target == "/run/user" || path.Dir(each.target) == "/run/user"
	switch {
	case sharedDir(each) != "":
		return fact.Path(sharedDir(each))
	case class == knowledge.SocketMount && !isRuntimeDir:
		return target
	case slices.Contains(inMemory, each.fsType):
		return ""
	case class == knowledge.CredentialMount, class == knowledge.PolicyMount, class == knowledge.CacheMount:
		return target
	case slices.Contains(hostTargets, path.Base(each.target)):
		return fact.Root
	}
	return fact.Volume(path.Base(each.source))
}
