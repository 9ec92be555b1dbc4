package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// MountClass is the most important thing that a mount hands over. Each mount has one, so none is reported twice.
type MountClass string

// The classes.
const (
	OrdinaryMount   MountClass = "ordinary" // the checkout, scratch space, a volume, a harmless system file
	SocketMount     MountClass = "socket"
	CredentialMount MountClass = "credential"
	BroadMount      MountClass = "broad"  // a whole system directory, a home, a disk
	SystemMount     MountClass = "system" // a part of a system directory
	PolicyMount     MountClass = "policy" // settings or logs that govern the guest
	CacheMount      MountClass = "cache"
	OutsideMount    MountClass = "outside" // any other host path
	UnknownMount    MountClass = "unknown"
)

// Exposure says what a mount hands over.
type Exposure struct {
	Class MountClass
	// What is a noun phrase.
	What   string
	Socket Socket
	Store  CredentialStore
	// ByTarget marks a store that only its place in the guest shows, while the source may hold anything.
	ByTarget bool
}

var (
	broadPaths = map[fact.Path]string{
		"/": "the host's whole filesystem", "/home": "every home directory", "/Users": "every home directory",
		"/etc": "the host's /etc", "/proc": "the host's /proc", "/sys": "the host's /sys", "/dev": "the host's /dev",
		"/var": "the host's /var", "/var/lib": "the host's /var/lib", "/boot": "the host's boot files",
		"/var/lib/docker": "every container's files", "/var/lib/containers": "every container's files",
		"/mnt/c": "the Windows drive", "C:": "the Windows drive",
	}
	broadHomeDirs       = words(".config .local .local/share Library")
	disks               = words("/dev/[shv]d[a-z]* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/dm-* /dev/mapper/* /dev/disk* /dev/mem /dev/kmem")
	kernelAndConfigDirs = []fact.Path{"/etc", "/proc", "/sys", "/dev", "/boot"}
	// programDirs are harmless to read and are how a process sandbox gets its tools.
	programDirs     = []fact.Path{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix"}
	harmlessDevices = words("/dev/null /dev/zero /dev/*random /dev/tty /dev/pts /dev/shm /dev/dri /dev/dri/* /dev/nvidia* /dev/kfd /dev/fuse /dev/net/tun /dev/kvm /dev/snd /etc/localtime /etc/timezone")
	harmlessToRead  = words(`/etc/resolv.conf /etc/hosts /etc/hostname /etc/passwd /etc/group /etc/nsswitch.conf /etc/host.conf /etc/gai.conf /etc/ssl /etc/ssl/cert* /etc/ssl/certs/*
		/etc/pki /etc/pki/* /etc/ca-certificates* /etc/alternatives /etc/ld.so.* /etc/fonts /etc/os-release /etc/machine-id /etc/profile* /etc/bash*
		/etc/gitconfig /etc/mime.types /etc/services /etc/protocols /etc/terminfo /sys/fs/cgroup /sys/devices/system/cpu`)
	// policyPaths hold what an agent or its proxy obeys, or the record of what it did.
	policyPaths = words(`etc/openshell etc/squid
		managed-settings.json managed-mcp.json requirements.toml squid.conf bulkhead.* *.bulkhead.* .bulkhead var/log/audit var/log/squid
		.claude/hooks .srt-settings.json`)
	cachePaths      = words(".cache cache caches Caches *[-_]cache .npm .pnpm-store .yarn .bun .m2 .gradle .cargo .rustup .nuget .ivy2 .gem pkg/mod")
	packageManagers = words("*pip* *npm* *yarn* *cargo* *gradle* *maven* .m2 uv go-build")
	checkoutNames   = words("workspace* workdir work app src code repo project projects sandbox checkout")
	scratchDirs     = []fact.Path{"/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/tmp", "/private/var/folders", "/dev/shm", "${TMPDIR}", "$TMPDIR", "${RUNNER_TEMP}"}
)

// ClassifyMount judges a mount by its source. Its target speaks only for a source that is unknown or unremarkable.
func ClassifyMount(mount *fact.Mount) Exposure {
	from, target := mount.From, fact.Path(mount.Target)
	if exposure, ok := classifySource(from, mount.Access); ok {
		return exposure
	}
	isHostPath := from != "" && !from.IsVolume()
	if socket, ok := SocketAt(target); ok && isHostPath && !from.Within(fact.Checkout) {
		return Exposure{Class: SocketMount, What: socket.What, Socket: socket}
	}
	// A project's own folder mounted as an agent's home holds that guest's login, not the host's.
	if store, ok := CredentialStoreAt(target); ok && isHostPath && (store.Purpose == "" || isWhollyUnknown(from)) {
		return Exposure{Class: CredentialMount, What: store.What, Store: store, ByTarget: !store.isNamedIn(from)}
	}
	switch {
	case from == "":
		return Exposure{Class: OrdinaryMount}
	case isHostPath && (holdsAny(target, policyPaths) || holdsAny(from, policyPaths)):
		return Exposure{Class: PolicyMount}
	case isCache(mount):
		return Exposure{Class: CacheMount}
	case !isHostPath || IsCheckoutMount(mount) && !from.HasUnknownPart() || mount.Role == fact.RoleScratch || IsScratch(from):
		return Exposure{Class: OrdinaryMount}
	case from.HasUnknownPart() && !from.Within(fact.Checkout) && !from.Within(fact.Home):
		return Exposure{Class: UnknownMount}
	case from.Within(fact.Checkout):
		return Exposure{Class: OrdinaryMount}
	}
	return Exposure{Class: OutsideMount}
}

func classifySource(from fact.Path, access fact.Access) (Exposure, bool) {
	if socket, ok := SocketAt(from); ok {
		return Exposure{Class: SocketMount, What: socket.What, Socket: socket}, true
	}
	if store, ok := CredentialStoreAt(from); ok && store.mayHoldLoginAt(from) {
		return Exposure{Class: CredentialMount, What: store.What, Store: store}, true
	}
	if what, ok := BroadPath(from); ok {
		return Exposure{Class: BroadMount, What: what}, true
	}
	isProgramDir := slices.ContainsFunc(programDirs, from.Within) && !from.Within("/opt") || from == "/opt"
	switch {
	case matchesAny(harmlessDevices, string(from)), IsScratch(from) && from.Within("/dev"),
		access == fact.Read && (isProgramDir || matchesAny(harmlessToRead, string(from)) || holdsAny(from, policyPaths)):
		return Exposure{Class: OrdinaryMount}, true
	case holdsAny(from, policyPaths):
		return Exposure{Class: PolicyMount}, true
	case isProgramDir || slices.ContainsFunc(kernelAndConfigDirs, from.Within):
		return Exposure{Class: SystemMount, What: "the host's " + string(from)}, true
	}
	return Exposure{}, false
}

// isNamedIn reports whether a path spells the store below some folder, as that of a home which is not known does.
func (s CredentialStore) isNamedIn(p fact.Path) bool {
	return strings.Contains(strings.ReplaceAll(string(p), `\`, "/")+"/", path.Clean("/"+s.Path)+"/")
}

// isCache asks more of a part of the checkout, where a folder called "cache" is usually the project's own data.
func isCache(mount *fact.Mount) bool {
	bySource, byTarget := holdsAny(mount.From, cachePaths), holdsAny(fact.Path(mount.Target), cachePaths)
	if mount.From.Within(fact.Checkout) {
		return mount.Role == fact.RoleCache || bySource && byTarget && holdsAny(fact.Path(mount.Target), packageManagers)
	}
	return mount.Role == fact.RoleCache || bySource || byTarget
}

// IsHarmlessSource reports whether a mount is of a device, system file or program directory that any guest may have.
func IsHarmlessSource(mount *fact.Mount) bool {
	exposure, known := classifySource(mount.From, mount.Access)
	return known && exposure.Class == OrdinaryMount && !holdsAny(mount.From, policyPaths)
}

// BroadPath describes a path, or a glob, that takes in a whole system directory, a home, a disk or the checkout's parent.
func BroadPath(p fact.Path) (string, bool) {
	p = WithoutGlob(p)
	if what, ok := broadPaths[p]; ok {
		return what, true
	}
	inHome, isInHome := InHome(p)
	above, isAbove := strings.CutPrefix(string(p), string(fact.Checkout)+"/..")
	switch {
	case isInHome && inHome == "." && !isNobodysHome(p):
		return "the whole home directory", true
	case isInHome && slices.Contains(broadHomeDirs, inHome):
		return "~/" + inHome + ", where tools keep their logins", true
	case isAbove && strings.Trim(above, "/.") == "":
		return "the checkout's parent, with every project beside it,", true
	case matchesAny(disks, string(p)):
		return "a host disk", true
	}
	return "", false
}

// isNobodysHome reports whether a folder among the homes is set aside for an agent or for sharing, so that no person's logins lie in it.
func isNobodysHome(home fact.Path) bool {
	account := path.Base(string(home))
	_, isAgents := AgentOfName(account)
	// Claude is also a given name.
	return !home.HasUnknownPart() && (isAgents && !strings.EqualFold(account, "claude") && NamesAgentProduct(account) || matchesAny(words("Shared Public linuxbrew agent sandbox"), account))
}

// WithoutGlob drops a final "/*" or "/**".
func WithoutGlob(p fact.Path) fact.Path {
	for base := path.Base(string(p)); (base == "*" || base == "**") && strings.Contains(string(p), "/"); base = path.Base(string(p)) {
		p = fact.Path(path.Dir(string(p)))
	}
	return p
}

// IsScratch reports whether a path lies below a temporary directory, which itself holds other programs' sockets.
func IsScratch(p fact.Path) bool {
	return slices.ContainsFunc(scratchDirs, func(dir fact.Path) bool { return p.Within(dir) && p != dir })
}

// IsMadeForOneRun reports whether a path lies in a directory that mktemp or its like has made.
func IsMadeForOneRun(p fact.Path) bool { return p.Within("/tmp/tmp.XXXXXX") }

// IsTemporary reports whether a path is a temporary directory or lies below one.
func IsTemporary(p fact.Path) bool { return slices.ContainsFunc(scratchDirs, p.Within) }

// IsCheckoutMount reports whether a mount is the project that the guest works on.
func IsCheckoutMount(mount *fact.Mount) bool {
	if mount.Role != "" {
		return mount.Role == fact.RoleCheckout
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(mount.Target, "/"), "/")
	return mount.From == fact.Checkout || matchesAny(checkoutNames, first) || matchesAny(checkoutNames, path.Base(mount.Target))
}

// IsGuestDir reports whether a path lies in a folder such as /workspace, which guests have at their root and hosts do not.
func IsGuestDir(p fact.Path) bool {
	rest, isAbsolute := strings.CutPrefix(string(p), "/")
	first, _, _ := strings.Cut(rest, "/")
	return isAbsolute && matchesAny(checkoutNames, first)
}

// protectedPaths are the parts of a checkout that agents' sandboxes keep read-only.
var protectedPaths = words(".claude .codex .agents .git .vscode .gemini .mcp.json")

// IsSandboxProtected reports whether an agent's sandbox keeps a file of the checkout read-only.
func IsSandboxProtected(p fact.Path) bool { return holdsAny(p, protectedPaths) }

func isWhollyUnknown(p fact.Path) bool {
	return p.HasUnknownPart() && !strings.Contains(string(p), "/")
}
