package rules

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var mountRules = []*Rule{
	{
		ID: "execution/host-socket", Usual: critical,
		Summary: "A container engine's socket, or a directory that holds one; D-Bus, X11, tmux and editor sockets are high, as is an engine behind a proxy or in a volume",
		Why:     "Whoever can talk to an engine can start a privileged container with the host's disk in it. Mounting the socket read-only changes nothing, because requests do not write to the file.",
		Bad:     "volumes: [/var/run/docker.sock:/var/run/docker.sock:ro]",
		Good:    "volumes: [./checkout:/workspace]",
		Fix:     "Keep the socket from the guest. Run builds through a service outside the sandbox.",
		Check:   checkHostSockets,
	},
	{
		ID: "execution/host-mount", Usual: critical,
		Summary: "/, the home directory, /etc, /proc, /sys, /dev or a disk; a level lower when read-only, and another when narrow; high for the checkout's parent",
		Why:     "These hold the host's credentials and the files that its shell and services run. Reading them leaks the first, and writing them takes over the second.",
		Bad:     `docker run -v "$HOME":/home/agent agent`,
		Good:    `docker run -v "$PWD":/workspace agent`,
		Fix:     "Mount only the checkout, and the single files that the task needs read-only.",
		Check:   checkHostMounts,
	},
	{
		ID: "execution/broad-write", Usual: medium,
		Summary: "Write access outside the checkout and scratch space; high for / or the whole home",
		Why:     "What the agent writes outside the checkout is never reviewed, outlives the run, and may be run by the user later.",
		Bad:     `"additionalDirectories": ["~/"]`,
		Good:    `"additionalDirectories": ["./docs"]`,
		Fix:     "Remove the path, make it read-only, or narrow it to a directory that is thrown away after the run.",
		Check:   checkBroadWrites,
	},
	{
		ID: "execution/writable-cache", Usual: medium,
		Summary: "A shared dependency cache mounted writable; low for a named volume",
		Why:     "A package planted in a shared cache runs in the next build that uses it, outside this sandbox.",
		Bad:     "volumes: [~/.npm:/home/agent/.npm]",
		Good:    "volumes: [~/.npm:/home/agent/.npm:ro]",
		Fix:     "Mount the cache read-only, or give each run its own.",
		Check: func(p *Pass) {
			for mount := range p.mounts(knowledge.CacheMount) {
				if mount.Access == fact.Write {
					p.Report(mount, lowIf(mount.From.IsVolume(), medium), string(mount.From),
						fmt.Sprintf("The cache `%s` is writable, so the agent can plant a package that other builds run.", mount.From))
				}
			}
			p.ReportOff(fact.PrivateCache, medium, "A build cache is shared and writable, so the agent can plant a package that other builds run.")
		},
	},
	{
		ID: "execution/shared-workspace", Usual: medium,
		Summary: "A workspace reused across runs or trust boundaries",
		Why:     "What one run leaves in a workspace, such as a hook or a changed script, runs in the next with that run's authority.",
		Bad:     "workspace: shared",
		Good:    "workspace: per-run",
		Fix:     "Start every run from a fresh checkout.",
		Check: func(p *Pass) {
			p.ReportOff(fact.FreshWorkspace, medium, "The workspace is reused, so one run can leave code for the next to run.")
		},
	},
	{
		ID: "execution/symlink-escape", Usual: high,
		Summary: "A link that leaves the workspace; medium when it leads to nothing sensitive and no agent loads it, or only on its author's machine, low for toolchains and scratch space",
		Why:     "A tool that checks a path before following links reads or writes the target. An instruction file that is a link puts an outside file in the prompt.",
		Bad:     "AGENTS.md -> ../../.aws/credentials",
		Good:    "CLAUDE.md -> AGENTS.md",
		Fix:     "Replace the link with a copy, or point it inside the workspace.",
		Check: func(p *Pass) {
			for link := range fact.Of[fact.Link](p.Subject) {
				if link.Outcome == fact.LinkEscapes {
					severity, context := linkContext(p.File, link.Target)
					p.Report(link, severity, link.Target,
						fmt.Sprintf("The link leads to `%s`, so a tool that follows it reads or writes outside the workspace.", link.Target)+context)
				}
			}
		},
	},
	{
		ID: "execution/leftover-state", Usual: low,
		Summary: "Transcripts, snapshots, worktrees or a whole agent home left behind",
		Why:     "An agent's state holds whatever passed through its sessions: source, command output, and often secrets.",
		Bad:     ".agent-home/.claude/projects/",
		Good:    "# the agent's home is a tmpfs that ends with the run",
		Fix:     "Delete it, and keep the agent's home on storage that ends with the run.",
		Check: func(p *Pass) {
			for left := range fact.Of[fact.Leftover](p.Subject) {
				p.Report(left, low, left.What, fmt.Sprintf("Left behind, for the next agent to read: %s%s.", left.What, extent(left)))
			}
		},
	},
}

func linkContext(name, target string) (finding.Severity, string) {
	switch {
	case knowledge.IsToolchainLink(name, target) || target == "/dev/null":
		return low, " It looks like a toolchain's own link."
	case knowledge.IsSensitiveTarget(name, target):
		return high, ""
	case knowledge.IsLoadedByAgent(name) && knowledge.IsOnOneMachine(target):
		return medium, " That is in one account's home, so on other machines it leads nowhere."
	case knowledge.IsLoadedByAgent(name):
		return high, ""
	case knowledge.IsScratch(fact.Path(target)):
		return low, " That is scratch space."
	}
	return medium, " No credential or system file is known there."
}

func checkHostSockets(p *Pass) {
	isBare := p.Lacks(fact.Isolated)
	for _, socket := range p.sockets() {
		severity, effect := critical, "start a privileged container and take over that host"
		switch socket.Class {
		case knowledge.CredentialSocket:
			continue
		case knowledge.DesktopSocket:
			severity, effect = pick(socket.byName || isBare, medium, high), "run commands or read input in the user's own session"
			if socket.IsNarrow {
				severity, effect = medium, "show windows and use the clipboard in the user's own session"
			}
		case knowledge.EngineSocket:
		}
		message := fmt.Sprintf("%s is within reach, so the agent can %s.", sentence(socket.What), effect)
		if socket.byName {
			message = fmt.Sprintf("`%s` points at %s, so the agent can %s.", socket.value, socket.What, effect)
		}
		if note := p.standsBetween(socket); note != "" && severity == critical {
			severity, message = high, message+note
		}
		if mount, ok := socket.by.(*fact.Mount); ok && mount.Access == fact.Read {
			message += " Read-only does not limit a socket."
		}
		if socket.by.Source().State == fact.Defaulted {
			severity, message = low, message+" The editor forwards it by default."
		}
		p.Report(socket.by, severity, socket.value, message)
	}
}

// standsBetween says what keeps a variable from pointing straight at the host's engine, or returns "".
func (p *Pass) standsBetween(socket handedSocket) string {
	variable, isVariable := socket.by.(*fact.Variable)
	isShared := func(mount *fact.Mount) bool { return mount.From.IsVolume() && pointsInto(variable, mount) }
	switch {
	case !isVariable:
	case has.Any(string(knowledge.HostOf(variable.Value)), "proxy", "filter"):
		return " A proxy seems to stand before it, whose rules are not read."
	case anyOf(p, isShared):
		return " It lies in a volume, so that host is another container, which is mostly privileged."
	}
	return ""
}

// stockParentTarget is where the dev container templates for Compose mount the checkout's parent.
const stockParentTarget = "/workspaces"

const nixDaemon = "/nix/var/nix/daemon-socket"

func checkHostMounts(p *Pass) {
	for _, class := range []knowledge.MountClass{knowledge.BroadMount, knowledge.SystemMount} {
		for mount, exposure := range p.mounts(class) {
			severity, message := critical, sentence(exposure.What)+" is mounted writable, so the agent can change what the host runs and read what it keeps there."
			if mount.Access == fact.Read {
				severity, message = high, sentence(exposure.What)+" is mounted, so the agent can read what the host keeps there."
			}
			if class == knowledge.SystemMount {
				severity = severity.Lower()
			}
			switch isRead := mount.Access == fact.Read; {
			case isRead && p.around().runsAsCaller && slices.Contains([]fact.Path{"/etc", "/sys"}, mount.From):
				severity, message = medium, message+" Files that only root can read stay closed."
			case isRead && mount.From == fact.Root && mount.Target == "/" && p.coversHomeAndSockets():
				severity, message = medium, message+" Later mounts cover the home directory and `/run`."
			case mount.From.Within(nixDaemon):
				severity, message = medium, "The Nix daemon is within reach, so the agent can build in the host's store, and change it if the daemon trusts its user."
			case mount.From == fact.Checkout+"/.." && mount.Target == stockParentTarget:
				severity, message = medium, message+" The stock dev container template does this."
			case mount.From == fact.Checkout+"/..":
				severity = high
			}
			p.Report(mount, severity, string(mount.From), message)
		}
	}
}

// coversHomeAndSockets reports whether other mounts lie over the two parts of the host's root that hand over the user's rights.
func (p *Pass) coversHomeAndSockets() bool {
	covers := func(places ...string) bool {
		return anyOf(p, func(mount *fact.Mount) bool {
			return mount.Certain() && mount.From != fact.Path(mount.Target) && slices.Contains(places, mount.Target)
		})
	}
	return covers("/home", string(fact.Home)) && covers("/run")
}

func checkBroadWrites(p *Pass) {
	const effect = "so the agent can leave changes that no review of the checkout shows."
	for mount := range p.mounts(knowledge.OutsideMount) {
		if mount.Access == fact.Write {
			p.Report(mount, medium, string(mount.From), fmt.Sprintf("`%s` is mounted writable, %s", mount.From, effect))
		}
	}
	for rule := range fact.Of[fact.PathRule](p.Subject) {
		isOutside := !rule.Path.Within(fact.Checkout) && !knowledge.IsTemporary(rule.Path) && rule.Path != "/dev/null"
		if rule.Effect != fact.Allow || rule.Access != fact.Write || !isOutside || rule.Path.HasUnknownPart() && !rule.Path.Within(fact.Home) {
			continue
		}
		whole := knowledge.WithoutGlob(rule.Path)
		inHome, _ := knowledge.InHome(whole)
		p.Report(rule, pick(whole == fact.Root || inHome == ".", high, medium), string(rule.Path),
			fmt.Sprintf("`%s` is writable, %s", rule.Path, effect))
	}
	p.ReportOff(fact.ConfinedWrites, medium, "Any path is writable, "+effect)
}

func extent(left *fact.Leftover) string {
	if left.Files == 0 {
		return ""
	}
	const mebibyte = 1 << 20
	size := pick(left.Bytes >= mebibyte, fmt.Sprintf("%d MiB", left.Bytes/mebibyte), fmt.Sprintf("%d bytes", left.Bytes))
	return fmt.Sprintf(" (%d %s, %s%s)", left.Files, pick(left.Files == 1, "file", "files"), size, pick(left.Modified == "", "", ", last changed "+left.Modified))
}
