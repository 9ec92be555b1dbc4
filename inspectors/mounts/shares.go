package mounts

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// shareTypes are the filesystems by which a hypervisor hands a directory of its host to a virtual machine.
var shareTypes = words("virtiofs 9p drvfs vboxsf prl_fs fuse.prl_fsd fuse.vmhgfs-fuse")

func isShare(each entry) bool {
	// Lima and Multipass serve a directory over SSH from the host's end, which leaves the source without a host name.
	isServed := each.fsType == "fuse.sshfs" && strings.HasPrefix(each.source, ":")
	return each.target != "/" && (isServed || slices.Contains(shareTypes, each.fsType))
}

// shareSource returns the host's path for a share. Most are mounted where the host has them, and show no other name.
func shareSource(each entry) fact.Path {
	for option := range strings.SplitSeq(each.fsOption("aname"), ";") {
		if windowsPath, isDrive := strings.CutPrefix(option, "path="); isDrive {
			return fact.Path(strings.TrimSuffix(strings.ReplaceAll(windowsPath, `\`, "/"), "/"))
		}
	}
	switch {
	case !isShare(each), fact.Path(each.target).Within("/usr/lib/wsl"):
		return ""
	case each.fsType == "drvfs":
		return fact.Path(strings.TrimSuffix(strings.ReplaceAll(each.source, `\`, "/"), "/"))
	case strings.HasPrefix(strings.TrimPrefix(each.source, ":"), "/"):
		return fact.Path(path.Join(strings.TrimPrefix(each.source, ":"), each.root))
	}
	return fact.Path(each.target)
}
