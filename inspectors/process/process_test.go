//go:build linux

package process

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	statusOf = "Uid:\t%d\nGid:\t1000\nGroups:\t998\nCapPrm:\t0\nCapBnd:\t%s\nNoNewPrivs:\t%d\nSeccomp:\t%d\n"
	inEngine = "2 1 0:60 / / ro - overlay overlay rw\n3 2 0:61 /sys /proc/sys ro - proc proc rw\n"
	header   = "a header\n"
)

// closedGuest is a made-up /proc in which process 7 is well confined. A text that starts with "->" is a link.
var closedGuest = map[string]string{
	"7/status": fmt.Sprintf(statusOf, 1000, "0", 1, 2), "7/environ": "PATH=/bin\x00", "7/mountinfo": inEngine, "7/cgroup": "0::/guest\n",
	"7/net/route": header, "7/net/tcp": header, "7/net/unix": "Num RefCount Protocol Flags Type St Inode Path\n",
	"7/root/etc/group": "users:x:998:\n", "7/root/sys/fs/cgroup/pids.max": "100\n",
	"7/ns/mnt": "->mnt:[2]", "7/ns/pid": "->pid:[2]", "7/ns/ipc": "->ipc:[2]", "7/ns/net": "->net:[2]", "7/ns/cgroup": "->cgroup:[2]",
	"7/ns/user": "->user:[4026531837]", "self/ns/user": "->user:[4026531837]", "self/ns/mnt": "->mnt:[1]", "self/ns/net": "->net:[1]",
}

func TestInspect(t *testing.T) {
	for want, changes := range map[string]map[string]string{
		"": {},
		"private-ipc-namespace private-network-namespace private-pid-namespace": {
			"7/ns/pid": "->pid:[4026531836]", "7/ns/ipc": "->ipc:[4026531839]", "7/ns/net": "->net:[1]",
		},
		"private-cgroup-namespace":                                      {"7/ns/cgroup": "->cgroup:[4026531835]"},
		"SYS_ADMIN dropped-capabilities no-new-privileges root seccomp": {"7/status": fmt.Sprintf(statusOf, 0, "a82425fb", 0, 0)},
		"root":            {"7/ns/user": "->user:[2]", "7/uid_map": "0 1000 1\n"},
		"apparmor":        {"7/attr/current": "unconfined\n"},
		"group docker":    {"7/root/etc/group": "docker:x:998:dev\n"},
		"resource-limits": {"7/root/sys/fs/cgroup/pids.max": "max\n"},
		"unprivileged":    {"7/mountinfo": "2 1 0:60 / / ro - overlay overlay rw\n3 2 0:61 / /sys rw - sysfs sysfs rw\n"},
		"isolated":        {"7/mountinfo": "2 1 8:1 / / rw - ext4 /dev/sda1 rw\n", "7/ns/pid": "->pid:[4026531836]"},
		"egress-denied pinned-dns": {
			"7/net/route": header + "eth0\t00000000\t010011AC\t0003\t0\t0\t0\t00000000\t0\t0\t0\n", "7/root/etc/resolv.conf": "nameserver 9.9.9.9\n",
		},
		"egress-denied": {"7/net/ipv6_route": "00 00 00 00 fe80 400 1 0 3 eth0\n"},
		"@/tmp/.X11-unix/X0 tcp:2375": {
			"7/net/unix": closedGuest["7/net/unix"] + "0: 2 0 00010000 0001 01 5 @/tmp/.X11-unix/X0\n0: 2 0 00010000 0001 01 6 @other\n",
			"7/net/tcp":  header + "0: 0100007F:0947 00000000:0000 0A 00000000:00000000 00:00000000 00000000 0 0 5 1 0 100 0 0 10 0\n",
		},
	} {
		files := maps.Clone(closedGuest)
		maps.Copy(files, changes)
		if got := weaknesses(t, files); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAProcessThatEndsIsReportedUnread(t *testing.T) {
	if got := weaknesses(t, map[string]string{"7/comm": ""}); !strings.Contains(got, "unreadable") {
		t.Errorf("got %q", got)
	}
	if _, err := Find(t.TempDir(), 7); err == nil {
		t.Error("found a process that is not there")
	}
}

func FuzzInspect(f *testing.F) {
	f.Add(closedGuest["7/status"], "0 1000 1\n", "docker:x:998:dev\n", "00 00 00 00 fe80 400 1 0 3 eth0\n", "nameserver 192.0.2.1\n")
	f.Fuzz(func(t *testing.T, status, ids, groups, routes, resolvers string) {
		files := maps.Clone(closedGuest)
		for name, text := range map[string]string{
			"status": status, "uid_map": ids, "gid_map": ids, "root/etc/group": groups, "net/ipv6_route": routes, "root/etc/resolv.conf": resolvers,
		} {
			files["7/"+name] = strings.TrimLeft(text, "->")
		}
		files["7/ns/user"], files["7/ns/pid"] = "->user:[2]", "->pid:[4026531836]"
		if got := weaknesses(t, files); !strings.Contains(got, string(fact.PrivatePIDs)) {
			t.Errorf("a shared namespace went unseen: %q", got)
		}
	})
}

func weaknesses(t *testing.T, files map[string]string) string {
	t.Helper()
	process, err := Find(layOut(t, files), 7)
	if err != nil {
		t.Fatal(err)
	}
	ctx := analyzers.NewContext(&analyzers.Target{}, nil)
	process.Inspect(ctx, ctx.Declare(fact.Subject{Kind: fact.KindHost}), nil, false)
	found, _ := analyzers.Finish(ctx)
	var names []string
	for _, subject := range found.Subjects {
		for _, each := range subject.Facts {
			names = append(names, weakness(each))
		}
	}
	slices.Sort(names)
	return strings.TrimSpace(strings.Join(slices.Compact(names), " "))
}

func weakness(each fact.Fact) string {
	switch known := each.(type) {
	case *fact.Safeguard:
		if !known.On {
			return string(known.Name)
		}
	case *fact.User:
		if known.IsRoot() {
			return known.Name
		}
	case *fact.Capability:
		return known.Name
	case *fact.Loophole:
		return known.Setting
	case *fact.Socket:
		return string(known.Path)
	case *fact.Problem:
		return string(known.Kind)
	}
	return ""
}

func layOut(t *testing.T, files map[string]string) string {
	t.Helper()
	proc := t.TempDir()
	for name, text := range files {
		name = filepath.Join(proc, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(text, "->"); isLink && err == nil {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return proc
}
