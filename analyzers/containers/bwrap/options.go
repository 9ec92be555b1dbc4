package bwrap

import (
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var flags = argv.Flags{
	0: `--help --version --level-prefix --unshare-all --share-net --unshare-user --unshare-user-try --unshare-ipc --unshare-pid --unshare-net
	--unshare-uts --unshare-cgroup --unshare-cgroup-try --disable-userns --assert-userns-disabled --clearenv --new-session --die-with-parent --as-pid-1
	--not-a-security-boundary`,
	1: `--args --argv0 --userns --userns2 --pidns --uid --gid --hostname --chdir --unsetenv --lock-file --sync-fd --remount-ro --exec-label
	--file-label --proc --dev --tmpfs --mqueue --dir --seccomp --add-seccomp-fd --block-fd --userns-block-fd --info-fd --json-status-fd
	--cap-add --cap-drop --perms --size --overlay-src --tmp-overlay --ro-overlay`,
	2: `--setenv --bind --bind-try --dev-bind --dev-bind-try --ro-bind --ro-bind-try --bind-fd --ro-bind-fd --file --bind-data --ro-bind-data --symlink --chmod`,
	3: `--overlay`,
}

var grammar = argv.Grammar{Flags: flags, Closed: true, StandsForFlags: leadsToFlag}

// maxUnknownRun is how many unknown words in a row may stand among the flags.
const maxUnknownRun = 8

// leadsToFlag reports whether words that could not be resolved are followed by a flag, and so stand for flags too.
func leadsToFlag(words []shell.Word) bool {
	for _, word := range words[:min(len(words), 1+maxUnknownRun)] {
		if word.State != fact.Unresolved {
			_, _, isKnown := flags.Lookup(word.Text)
			return isKnown || word.Text == "--"
		}
	}
	return false
}
