package tinyproxy

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

var hosts = []string{"a.test", "b.test", "x.a.test", "a.test.stranger.test"}

// ask prints the status of a tunnel to each host. With no network, one that the filter lets through fails with 500.
const ask = `ip link set lo up
tinyproxy -d -c tinyproxy.conf >/dev/null 2>&1 &
for host; do printf 'CONNECT %s:443 HTTP/1.0\r\n\r\n' "$host" | socat -t5 - TCP:127.0.0.1:8888,retry=100,interval=0.05 | head -1 | cut -c10-12; done
kill $!`

func analyse(config, filter string) *fact.Subject {
	subject := &fact.Subject{Kind: fact.KindProxy}
	tree := fstest.MapFS{"list": {Data: []byte(filter)}}
	read(analyzers.NewContext(&analyzers.Target{Tree: tree}, nil), subject, doc.NewSource("tinyproxy.conf", config))
	return subject
}

func TestAgreesWithTinyproxy(t *testing.T) {
	testtool.NeedRoot(t)
	testtool.Need(t, "tinyproxy")
	testtool.Need(t, "socat")
	const denies = "FilterDefaultDeny Yes\n"
	for _, each := range []struct {
		directives, filter string
		// isWider marks a filter that lets out hosts of anyone's choice, and so is read as letting out all.
		isWider bool
	}{
		{denies, `^a\.test$`, false}, {denies, "  ^a\\.test$ junk # b.test\r", false}, {denies, "", false}, {denies, "a.test", true},
		{denies, `^(a|b)\.test$`, false}, {denies, `^\(a\|b\)\.test$`, false}, {denies, `*.a.test`, false}, {denies, `\.a\.test$`, false},
		{denies + "FilterType ere", `^(.*\.)?a\.test$`, false}, {denies + "FilterExtended On\nFilterType bre", `^(a|b)\.test$`, false},
		{denies + "FilterType fnmatch", `*.a.test`, false}, {denies + "FilterType fnmatch", `a.test`, false},
		{denies + "FilterURLs On", `^a\.test$`, false}, {denies + "FilterURLs On", `^a\.test:443$`, false},
		{denies + "filterdefaultdeny no", `^a\.test$`, false}, {"", `^c\.test$`, false},
	} {
		dir, config := t.TempDir(), "Port 8888\nFilter \"list\"\n"+each.directives+"\n"
		for name, text := range map[string]string{"tinyproxy.conf": config, "list": each.filter + "\n"} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		run := exec.CommandContext(t.Context(), testtool.Need(t, "unshare"), append([]string{"--net", "sh", "-c", ask, "sh"}, hosts...)...)
		run.Dir = dir
		output, err := run.Output()
		statuses := strings.Fields(string(output))
		if err != nil || len(statuses) != len(hosts) {
			t.Fatalf("%v: %v: %s", each, err, output)
		}
		subject := analyse(config, each.filter)
		for i, host := range hosts {
			isRead := subject.Lacks(fact.EgressDenied) || slices.ContainsFunc(fact.All[fact.Destination](subject), func(grant *fact.Destination) bool { return grant.Host.Matches(host) })
			if passes := statuses[i] != "403"; isRead != (passes || each.isWider) || each.isWider && statuses[len(hosts)-1] == "403" {
				t.Errorf("%v: tinyproxy answers %s for %s, which is read as allowed: %t", each, statuses[i], host, isRead)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("FilterURLs On", "^https\\?://a\\.test/.*\n#\n\\")
	f.Fuzz(func(t *testing.T, directives, filter string) {
		for grant := range fact.Of[fact.Destination](analyse("Filter list\nFilterDefaultDeny Yes\n"+directives, filter)) {
			if grant.At.Line == 0 {
				t.Errorf("%q has no place", grant.Host)
			}
		}
	})
}
