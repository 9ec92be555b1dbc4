package firejail

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// madeUpHome runs firejail with each line of its input as a user of its own, and prints what a guest may do.
const madeUpHome = `set -e
for dir in /home /run /mnt /root; do mount -t tmpfs none $dir; done
printf 'root:x:0:0::/root:/bin/sh\nu:x:4242:4242::/home/u:/bin/sh\n' > /mnt/passwd && mount --bind /mnt/passwd /etc/passwd
printf 'root:x:0:\nu:x:4242:\n' > /mnt/group && mount --bind /mnt/group /etc/group
mkdir -p /home/u/.ssh /home/u/.claude /home/u/shop && echo a > /home/u/.ssh/key && echo a > /home/u/.claude/key
chown -R u:u /home/u && cd /home/u/shop
probe='for file in .ssh/key .claude/key; do
  may=; cat ~/$file >/dev/null 2>&1 && may=read && (echo >> ~/$file) 2>/dev/null && may=write; printf "%s," $may
done
grep -q "NoNewPrivs:.1" /proc/self/status && printf true, || printf false,
[ "$(readlink /proc/self/ns/net)" = "$0" ] && echo false || echo true'
while read -r flags; do
  env -i container=lxc HOME=/home/u PATH=/usr/bin:/bin setpriv --reuid u --regid u --clear-groups \
    firejail --quiet $flags sh -c "$probe" "$(readlink /proc/self/ns/net)" </dev/null
done`

var flagLines = []string{
	"--profile=default", "--noprofile", "--noprofile --seccomp", "--noprofile --net=none", "--ignore=net --noprofile --net=none",
	"--noprofile --whitelist=/home/u/shop", "--noprofile --whitelist=/home/u/missing", "--noprofile --whitelist=/opt/a", "--noprofile --whitelist=/home/u",
	"--noprofile --whitelist=~/.claude --read-only=~", "--noprofile --private --whitelist=~/.claude", "--noprofile --nowhitelist=~/.ssh --whitelist=~/.ssh --whitelist=~/shop",
	"--whitelist=~/.ssh --profile=default", "--noblacklist=~/.ssh --profile=default", "--ignore=seccomp --ignore=nonewprivs --ignore=protocol --ignore=restrict-namespaces --profile=default",
	"--noprofile --blacklist=~/.ssh --noblacklist=~/.ssh", "--noprofile --blacklist=~/.s*", "--noprofile --noblacklist=~/.s* --blacklist=~/.ssh",
	"--noprofile --read-write=~/.claude --read-only=~", "--noprofile --read-only=~ --read-write=~/.claude",
}

func newContext() *analyzers.Context {
	return analyzers.NewContext(&analyzers.Target{Tree: fstest.MapFS{}}, analyzers.NewRegistry(nil, nil, nil))
}

func predict(line string) string {
	words, _ := shell.Fields(doc.NewSource("a", line))
	flags, _ := split(words)
	j := newJail(newContext(), words[0].At, "sandbox", ".")
	for _, flag := range flags {
		if flag.name == "profile" {
			j.readStock("default.profile", flag.Origin)
		} else {
			j.apply(flag)
		}
	}
	j.finish(words[0].At)
	keys, _ := j.view.Access("~/.ssh/key", fact.Origin{})
	own, _ := j.view.Access("~/.claude/key", fact.Origin{})
	return fmt.Sprintf("%s,%s,%t,%t", keys, own, j.Subject.Holds(fact.NoNewPrivileges), j.Subject.Holds(fact.EgressDenied))
}

func TestAgreesWithFirejail(t *testing.T) {
	testtool.NeedRoot(t)
	testtool.Need(t, "firejail")
	run := exec.CommandContext(t.Context(), testtool.Need(t, "unshare"), "--mount", "--net", "--pid", "--fork", "--mount-proc", "sh", "-c", madeUpHome)
	run.Stdin = strings.NewReader(strings.Join(flagLines, "\n") + "\n")
	output, err := run.CombinedOutput()
	answers := strings.Fields(string(output))
	if err != nil || len(answers) != len(flagLines) {
		t.Fatalf("%v: %s", err, output)
	}
	for i, line := range flagLines {
		if got := predict(line); got != answers[i] {
			t.Errorf("%s: read as %s, and firejail gives %s", line, got, answers[i])
		}
	}
}

func FuzzProfile(f *testing.F) {
	f.Add("include a.inc\n?HAS_X11: whitelist ${HOME}/.claude\nignore net\nnet none\nprivate-home a,b\nprotocol +inet\nblacklist ~/[")
	f.Fuzz(func(t *testing.T, text string) {
		source := doc.NewSource("a.profile", text)
		j := newJail(newContext(), source.Start(), "profile", ".")
		j.readProfile(source)
		if j.finish(source.Start()); !j.Subject.Holds(fact.Isolated) {
			t.Error("the sandbox is not stated to be one")
		}
	})
}
