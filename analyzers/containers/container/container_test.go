package container

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func summary(read func(Workload)) string {
	w := Workload{Subject: &fact.Subject{}, Dir: "app", Fixes: &Fixes{}}
	read(w)
	var parts []string
	for _, stated := range w.Subject.Facts {
		var text string
		switch stated := stated.(type) {
		case *fact.Mount:
			text = fmt.Sprint(stated.From, " ", stated.Target, " ", stated.Access)
		case *fact.Safeguard:
			text = fmt.Sprintf("%s %t", stated.Name, stated.On)
		case *fact.Listener:
			text = stated.Address + " " + stated.Port
		case *fact.User:
			text = stated.Name
		case *fact.Capability:
			text = stated.Name
		default:
			text = fmt.Sprintf("%T", stated)
		}
		parts = append(parts, strings.TrimSpace(text+" "+string(stated.Source().State)))
	}
	return strings.Join(parts, "; ")
}

type grammar func(Workload, string, fact.Origin)

func volume(w Workload, spec string, origin fact.Origin) { w.Mount(ParseVolume(spec), origin) }
func mount(w Workload, spec string, origin fact.Origin)  { w.Mount(ParseMount(spec), origin) }

var grammarCases = []struct {
	read          grammar
	written, want string
}{
	{volume, "./src:/w", "$CHECKOUT/app/src /w write"},
	{volume, "~/.ssh:/root/.ssh:z,ro", "~/.ssh /root/.ssh read"},
	{volume, "cache:/c", "volume:cache /c write"},
	{volume, "v:/c:ro", "volume:v /c read"},
	{volume, "/scratch", "/scratch write"},
	{volume, `C:\Users\me:/h`, "C:/Users/me /h write"},
	{volume, "${DIR}:/w", "${DIR} /w write unresolved"},
	{volume, "${MOUNT}", "${MOUNT}  write unresolved"},
	{volume, "/etc:${TARGET}", "/etc ${TARGET} write"},
	{volume, "/dev/null:/w/.env", "/w/.env write"},
	{mount, "type=bind,src=/run/docker.sock,dst=/s,readonly", "/run/docker.sock /s read"},
	{mount, "Type=bind, source=/a, target=/b, ro=false", "/a /b write"},
	{mount, "source=home,target=/h", "volume:home /h write"},
	{mount, `dst=/h,volume-opt=device=/,"volume-opt=o=bind,ro"`, "/ /h read"},
	{mount, "type=tmpfs,target=/tmp", "/tmp write"},
	{Workload.Device, "/dev/sda:/dev/x:r", "/dev/sda /dev/x read"},
	{Workload.Device, "example.com/gpu=all", ""},
	{Workload.Publish, "8080:80/udp", "8080"},
	{Workload.Publish, "127.0.0.1::80", "127.0.0.1 80"},
	{Workload.Publish, "[::1]:8080:80", "::1 8080"},
	{Workload.Publish, "${BIND}:1:2", "${BIND} 1 unresolved"},
	{Workload.User, "10001:0", "10001"},
	{Workload.User, "$(...):$(...)", "non-root"},
	{Workload.User, "${WHO}", "${WHO} unresolved"},
	{Workload.AddCapabilities, "cap_net_admin,SYS_PTRACE", "NET_ADMIN; SYS_PTRACE"},
	{Workload.DropCapabilities, "all", "dropped-capabilities true"},
	{Workload.DropCapabilities, "NET_RAW", ""},
	{Workload.SecurityOption, "seccomp:unconfined", "seccomp false"},
	{Workload.SecurityOption, "seccomp=strict.json", "seccomp true"},
	{Workload.SecurityOption, "label=type:spc_t", "selinux false"},
	{Workload.SecurityOption, "label=level:s0", ""},
	{Workload.SecurityOption, "no-new-privileges", "no-new-privileges true"},
	{Workload.SecurityOption, "no-new-privileges:false", "no-new-privileges false"},
	{Workload.Network, "host", "private-network-namespace false"},
	{Workload.Network, "${NET}", "private-network-namespace true unresolved"},
	{Workload.ExtraHost, "gateway:host-gateway", "*fact.Destination"},
	{Workload.ExtraHost, "db:10.0.0.2", ""},
}

func TestGrammars(t *testing.T) {
	for _, c := range grammarCases {
		if got := summary(func(w Workload) { c.read(w, c.written, fact.Origin{}) }); got != c.want {
			t.Errorf("%s: got %q, want %q", c.written, got, c.want)
		}
	}
}

func TestConditionalProtectionKeepsTheDefault(t *testing.T) {
	got := summary(func(w Workload) {
		w.Guard(fact.ReadOnlyRoot, true, fact.Origin{Condition: "STRICT is set"})
		w.Guard(fact.NoNewPrivileges, true, fact.Origin{})
		w.Defaults(fact.Position{})
	})
	if !strings.Contains(got, "read-only-root false defaulted") || strings.Contains(got, "no-new-privileges false") {
		t.Errorf("got %s", got)
	}
}

func TestImageUser(t *testing.T) {
	for image, want := range map[string]string{
		"node:22":                    "root",
		"example.com/static:nonroot": fact.NonRoot,
		"example.com/chainguard/python@sha256:1234": fact.NonRoot,
		"example.com/chainguard/wolfi-base":         "root",
	} {
		if got := ImageUser(image); got != want {
			t.Errorf("%s: got %s, want %s", image, got, want)
		}
	}
}

func FuzzGrammars(f *testing.F) {
	for _, c := range grammarCases {
		f.Add(c.written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if joined := strings.Join(splitFields(written, ':'), ":"); joined != written {
			t.Errorf("splitting %q loses text: %q", written, joined)
		}
		for _, c := range grammarCases {
			summary(func(w Workload) { c.read(w, written, fact.Origin{}) })
		}
	})
}
