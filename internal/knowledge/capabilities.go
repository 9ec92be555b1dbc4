package knowledge

import (
	"path"
	"slices"
)

// Capability says what a Linux capability allows beyond a container's usual set.
type Capability struct {
	// Allows completes "the agent can ...".
	Allows string
	// Escapes marks one that is a known way out of a container.
	Escapes bool
}

var capabilities = map[string]Capability{
	"ALL":                {"use every capability, including those that leave the container", true},
	"SYS_ADMIN":          {"mount filesystems and reach the usual ways out of a container", true},
	"SYS_MODULE":         {"load code into the host's kernel", true},
	"SYS_RAWIO":          {"read and write host memory and disks directly", true},
	"SYS_BOOT":           {"replace or restart the host's kernel", true},
	"DAC_READ_SEARCH":    {"open any file of the host by its handle", true},
	"BPF":                {"load programs into the host's kernel", true},
	"MAC_ADMIN":          {"change the host's security policy", true},
	"MAC_OVERRIDE":       {"ignore the host's security policy", true},
	"SYS_PTRACE":         {"read the memory of other processes, with any key that they hold", false},
	"PERFMON":            {"observe the host's kernel and processes", false},
	"SYS_TIME":           {"set the host's clock", false},
	"SYSLOG":             {"read the host's kernel log", false},
	"AUDIT_CONTROL":      {"switch off the host's auditing", false},
	"CHECKPOINT_RESTORE": {"inspect and restore other processes", false},
	"LINUX_IMMUTABLE":    {"change files that were made immutable", false},
}

// DangerousCapability describes a capability that weakens containment.
func DangerousCapability(name string) (Capability, bool) {
	capability, known := capabilities[name]
	return capability, known
}

// DefaultCapabilities are those that Docker gives a container unless told to drop them.
var DefaultCapabilities = words("AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE NET_RAW SETFCAP SETGID SETPCAP SETUID SYS_CHROOT")

// ControlsFirewall reports whether a capability lets a guest change its own packet filter.
func ControlsFirewall(name string) bool { return name == "NET_ADMIN" }

// capabilityNumbers are in the order of linux/capability.h, as of Linux 6.12.
const capabilityNumbers = `CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID KILL SETGID SETUID SETPCAP LINUX_IMMUTABLE
	NET_BIND_SERVICE NET_BROADCAST NET_ADMIN NET_RAW IPC_LOCK IPC_OWNER SYS_MODULE SYS_RAWIO SYS_CHROOT SYS_PTRACE SYS_PACCT
	SYS_ADMIN SYS_BOOT SYS_NICE SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG MKNOD LEASE AUDIT_WRITE AUDIT_CONTROL SETFCAP MAC_OVERRIDE
	MAC_ADMIN SYSLOG WAKE_ALARM BLOCK_SUSPEND AUDIT_READ PERFMON BPF CHECKPOINT_RESTORE`

// stockCapabilities are the file capabilities that distributions give their own programs.
var stockCapabilities = map[string]string{
	"ping": "NET_RAW NET_ADMIN", "ping6": "NET_RAW NET_ADMIN", "arping": "NET_RAW", "clockdiff": "NET_RAW SYS_NICE", "mtr-packet": "NET_RAW",
	"newuidmap": "SETUID", "newgidmap": "SETGID", "gst-ptp-helper": "NET_ADMIN SYS_NICE",
}

// UnusualFileCapabilities names what a file's mask grants beyond its distribution's
// choice. Binding a low port is left out, since engines allow that to everyone.
func UnusualFileCapabilities(name string, mask uint64) []string {
	if mask == 0 {
		return nil
	}
	usual := []string{"NET_BIND_SERVICE"}
	if isSystemProgram(name) {
		usual = append(usual, words(stockCapabilities[path.Base(name)])...)
	}
	var unusual []string
	for number, capability := range words(capabilityNumbers) {
		if mask>>number&1 != 0 && !slices.Contains(usual, capability) {
			unusual = append(unusual, capability)
		}
	}
	return unusual
}
