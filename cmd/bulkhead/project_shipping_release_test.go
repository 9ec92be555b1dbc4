package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const hostTarget = runtime.GOOS + "_" + runtime.GOARCH

func (s origin) testRelease(t *testing.T) {
	needAll(t, "goreleaser syft jq")
	// The second build differs in its directory, the time, the time zone and the modes of its files.
	first, second := t.TempDir(), t.TempDir()
	build := "git clone -q " + s.dir + " . && make dist TARGETS=" + hostTarget
	mustShell(t, first, build, s.variables...)
	mustShell(t, second, "umask 077; "+build, s.with("TZ=Asia/Tokyo")...)
	dist := filepath.Join(first, "dist")
	mustShell(t, filepath.Join(second, "dist"), `sha256sum -c "$FIRST/SHA256SUMS" && cmp SHA256SUMS "$FIRST/SHA256SUMS"`, "FIRST="+dist)
	wantOutcome(t, shell(t, dist, "cat SHA256SUMS"), 0, ".tar.gz\n", ".deb\n", ".rpm\n", ".cdx.json\n")

	t.Run("archive", func(t *testing.T) {
		dir := t.TempDir()
		mustShell(t, dir, "tar -xzf "+dist+"/*.tar.gz && cd bulkhead_"+version+"_"+hostTarget+`
			ls LICENSE README.md docs/examples/ci.bulkhead.yaml share/man/man1/bulkhead-scan.1.gz share/completions/bulkhead.ps1`)
		wantExampleFindings(t, shell(t, copyOfExample(t), dir+"/*/bulkhead"))
	})
	t.Run("deb", func(t *testing.T) {
		needAll(t, "dpkg")
		dpkg := `dpkg --root="$PWD" --log=/dev/null `
		testPackage(t, "mkdir -p var/lib/dpkg && "+dpkg+"-i "+dist+"/*.deb", dpkg+"-r bulkhead", "zsh/vendor-completions/_bulkhead doc/bulkhead/copyright")
	})
	t.Run("rpm", func(t *testing.T) {
		needAll(t, "rpm")
		rpm := `rpm --root="$PWD" --dbpath=/var/lib/rpm `
		testPackage(t, rpm+"-i "+dist+"/*.rpm", rpm+"-e bulkhead", "zsh/site-functions/_bulkhead licenses/bulkhead/LICENSE")
	})
	t.Run("bill of materials", func(t *testing.T) { testBill(t, dist) })
}

// testPackage installs into an empty root, and scans from inside it as an ordinary user.
func testPackage(t *testing.T, install, remove, shared string) {
	t.Helper()
	needAll(t, "bwrap")
	root := t.TempDir()
	mustShell(t, root, install+`
		cd usr/share
		ls man/man1/bulkhead.1.gz fish/vendor_completions.d/bulkhead.fish doc/bulkhead/docs/examples/ci.bulkhead.yaml `+shared+`
		bash -ec '. bash-completion/completions/bulkhead; complete -p bulkhead'
		test -z "$(find .. ! -perm -o=r -o -perm /022)"`)
	wantExampleFindings(t, shell(t, root, `bwrap --unshare-all --uid 1000 --clearenv --setenv PATH /usr/bin --ro-bind usr /usr --proc /proc \
		--ro-bind "$EXAMPLE" /billing --chdir /billing bulkhead`, "EXAMPLE="+copyOfExample(t)))
	mustShell(t, root, remove+" && test ! -e usr/bin/bulkhead")
}

// testBill compares the bill with what the program says that it was built from.
func testBill(t *testing.T, dist string) {
	t.Helper()
	saved, err := os.ReadFile(filepath.Join(dist, "bulkhead_"+version+"_"+hostTarget+".cdx.json"))
	must(t, err)
	type component struct{ Name, Version string }
	var bill struct {
		Metadata   struct{ Component component }
		Components []component
	}
	must(t, json.Unmarshal(saved, &bill))
	if got := bill.Metadata.Component; got != (component{"bulkhead", version}) {
		t.Errorf("the bill is that of %v", got)
	}
	listed := map[component]bool{}
	for _, each := range bill.Components {
		listed[each] = true
	}
	built := shell(t, dist, "go version -m */bulkhead | grep -w dep")
	wantOutcome(t, built, 0, "cuelang.org/go")
	for line := range strings.Lines(built.stdout) {
		if words := strings.Fields(line); !listed[component{words[1], words[2]}] {
			t.Errorf("the bill lacks %s %s", words[1], words[2])
		}
	}
}
