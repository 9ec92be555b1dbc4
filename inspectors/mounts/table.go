package mounts

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	words = strings.Fields
	// engineFiles are written by a container engine for each container.
	engineFiles = words(`/etc/hosts /etc/hostname /etc/resolv.conf /etc/passwd /etc/group /run/.containerenv /dev/termination-log
		/sbin/docker-init /usr/sbin/docker-init /run/podman-init`)
	// engineState marks the directories in which engines keep them.
	engineState = words("containers/ /pods/ /sandboxes/ /nerdctl/")
	layered     = words("overlay fuse.fuse-overlayfs fuse-overlayfs aufs")
	inMemory    = words("tmpfs ramfs rootfs")

	otherSystemDirs = words("tmp bin sbin lib lib64 srv nix")
	rootSubvolumes  = words("/@ /root /@root /@rootfs")
)

// A table holds the entries with what only all of them together can show.
type table struct {
	entries []entry
	// byTarget holds the uppermost mount at each place.
	byTarget map[string]entry
	root     entry
	// ownMemory are the sandbox's own tmpfs devices, and systemDisks those that hold the host's system directories.
	ownMemory, systemDisks map[string]bool
}

func newTable(entries []entry) *table {
	t := &table{entries: entries, byTarget: map[string]entry{}, ownMemory: map[string]bool{}, systemDisks: map[string]bool{}}
	for _, each := range entries {
		t.byTarget[each.target] = each
		if slices.Contains(inMemory, each.fsType) {
			t.ownMemory[each.device] = t.ownMemory[each.device] || each.root == "/" || each.target == "/"
		} else if isSystemPath(withoutSubvolume(each)) {
			t.systemDisks[each.device] = true
		}
	}
	t.root = t.byTarget["/"]
	return t
}

// isSystemPath reports whether a directory of a disk stands where it would in a
// machine's root. No disk holds /dev, so that is a user's home on a disk of homes.
func isSystemPath(dir string) bool {
	top, isSystem := knowledge.SystemDirOf(dir)
	return isSystem && top != "dev" || slices.Contains(otherSystemDirs, top)
}

func (t *table) view() View {
	_, masked := t.byTarget["/proc/sys"]
	view := View{Sandbox: t.sandbox(), Masked: masked}
	sys := t.byTarget["/sys"]
	view.Privileged = view.Sandbox == Container && !masked && sys.fsType == "sysfs" && !sys.isReadOnly()
	return view
}

func (t *table) sandbox() Sandbox {
	isEngineFile := func(each entry) bool {
		return slices.Contains(engineFiles, each.target) && (has.Any(each.root, engineState...) || each.root == "" && each.target == "/etc/hostname")
	}
	switch {
	case t.root.target == "":
		return Unseen
	case slices.ContainsFunc(t.entries, isEngineFile):
		return Container
	case t.root.has("nosuid"):
		// bubblewrap mounts everything so, and a machine could not run sudo from such a root.
		return Bubblewrap
	case t.byTarget["/dev"].fsType == "devtmpfs", isWholeDisk(t.root) && t.byTarget["/dev"].fsType != "tmpfs":
		if slices.ContainsFunc(t.entries, isShare) {
			return VirtualMachine
		}
		return BareHost
	}
	return Container
}

func isWholeDisk(each entry) bool {
	isOwn := slices.Contains(layered, each.fsType) || slices.Contains(inMemory, each.fsType)
	return !isOwn && (each.root == "" || each.root == "/" || each.root == each.fsOption("subvol"))
}

// withoutSubvolume turns the usual Btrfs layouts, such as /@/etc, /root/etc and /@home/dev, into the paths that the host sees.
func withoutSubvolume(each entry) string {
	subvolume := each.fsOption("subvol")
	rest, inside := strings.CutPrefix(each.root, subvolume)
	switch {
	case subvolume == "" || !inside:
		return each.root
	case slices.Contains(rootSubvolumes, subvolume):
		return "/" + strings.TrimPrefix(rest, "/")
	}
	return strings.Replace(each.root, "/@", "/", 1)
}
