package bwrap

import (
	"cmp"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// An option is a flag with its values.
type option struct {
	shell.Word
	values []shell.Word
}

// flagsByArity lists the flags by how many values they take.
var flagsByArity = []string{
	`--help --version --level-prefix --unshare-all --share-net --unshare-user --unshare-user-try --unshare-ipc --unshare-pid --unshare-net
	--unshare-uts --unshare-cgroup --unshare-cgroup-try --disable-userns --assert-userns-disabled --clearenv --new-session --die-with-parent --as-pid-1`,
	`--args --argv0 --userns --userns2 --pidns --uid --gid --hostname --chdir --unsetenv --lock-file --sync-fd --remount-ro --exec-label
	--file-label --proc --dev --tmpfs --mqueue --dir --seccomp --add-seccomp-fd --block-fd --userns-block-fd --info-fd --json-status-fd
	--cap-add --cap-drop --perms --size --overlay-src --tmp-overlay --ro-overlay`,
	`--setenv --bind --bind-try --dev-bind --dev-bind-try --ro-bind --ro-bind-try --bind-fd --ro-bind-fd --file --bind-data --ro-bind-data --symlink --chmod`,
	`--overlay`,
}

var arities = sync.OnceValue(func() map[string]int {
	counts := map[string]int{}
	for count, flags := range flagsByArity {
		for flag := range strings.FieldsSeq(flags) {
			counts[flag] = count
		}
	}
	return counts
})

func arity(flag string) (count int, known bool) {
	count, known = arities()[flag]
	return count, known
}

// parse splits a command line into options and the command. An unknown word that a flag follows is an option too.
func parse(words []shell.Word) (options []option, command []shell.Word) {
	for len(words) > 0 {
		first := words[0]
		if first.Text == "--" {
			return options, words[1:]
		}
		if !strings.HasPrefix(first.Text, "--") && (first.State != fact.Unresolved || !leadsToFlag(words[1:])) {
			break
		}
		count, _ := arity(first.Text)
		if count >= len(words) {
			return options, nil
		}
		given := option{Word: first, values: words[1 : 1+count : 1+count]}
		for _, value := range given.values {
			given.Condition = cmp.Or(given.Condition, value.Condition)
		}
		options, words = append(options, given), words[1+count:]
	}
	return options, words
}

// maxUnknownRun is how many unknown words in a row may stand among the flags.
const maxUnknownRun = 8

func leadsToFlag(words []shell.Word) bool {
	for _, word := range words[:min(len(words), maxUnknownRun)] {
		if word.State != fact.Unresolved {
			_, known := arity(word.Text)
			return known || word.Text == "--"
		}
	}
	return false
}
