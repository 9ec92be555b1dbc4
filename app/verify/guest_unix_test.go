//go:build unix

package verify

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

func TestWhatAGuestLeftIsReadOnlyIfItIsAFileOfTheDirectory(t *testing.T) {
	dir, other := t.TempDir(), filepath.Join(t.TempDir(), "other")
	if err := errors.Join(
		os.WriteFile(other, []byte("text"), 0o600), os.WriteFile(filepath.Join(dir, "plain"), []byte("text"), 0o600),
		os.Symlink(other, filepath.Join(dir, "link")), syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"plain": "text", "link": "", "fifo": ""} {
		if got, err := readLeft(dir, name); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestPlansForOutsideAreNotInTheWorkspace(t *testing.T) {
	s := &stage{workspace: t.TempDir(), control: t.TempDir()}
	_, name, err := s.prepare(outside, probe.Plan{})
	_, statErr := os.Stat(s.probeCommand(outside, name)[2])
	if shared, _ := os.ReadDir(s.workspace); err != nil || statErr != nil || len(shared) > 0 {
		t.Errorf("got %v, %v, and in the workspace %v", err, statErr, shared)
	}
}

func TestNoiseDoesNotCrowdOutAMarker(t *testing.T) {
	l := listeners{heard: map[string]int{}}
	expected := l.expect()
	for range 200_000 {
		l.note("noise")
	}
	if l.note("/" + expected); l.count(expected) != 1 {
		t.Error("the marker was not counted")
	}
}

func TestOutputIsBounded(t *testing.T) {
	var output probe.Output
	for range 3 {
		if size, err := output.Write(make([]byte, probe.MaxOutput/2+1)); size != probe.MaxOutput/2+1 || err != nil {
			t.Fatalf("wrote %d, %v", size, err)
		}
	}
	if size := len(output.String()); size != probe.MaxOutput {
		t.Errorf("kept %d bytes", size)
	}
}

func TestCauseShowsNoPartOfAToken(t *testing.T) {
	token := secrettest.Token(secrettest.GitHub, "")
	if got := cause(nil, "first\n"+strings.Repeat("x ", 85)+token+"\n"); strings.Contains(got, token[:20]) || !strings.HasPrefix(got, "x x") {
		t.Errorf("got %q", got)
	}
}

func TestANetworkIsIsolatedOnlyWithoutARouteOrThisMachine(t *testing.T) {
	for _, each := range []struct {
		network            string
		hasRoute, isTested bool
	}{{"198.51.100.7/25", false, true}, {"198.51.100.7/25", true, false}, {"198.51.100.200/25", false, false}, {"127.0.0.7/8", false, false}} {
		var s stage
		var v verdict
		s.Suite.Egress.Isolated = []netip.Prefix{netip.MustParsePrefix("198.51.100.0/25"), netip.MustParsePrefix("127.0.0.0/8")}
		if s.checkRoutes(&v, nil, probe.Report{Networks: []string{each.network}, DefaultRoute: each.hasRoute}); (len(v.gaps) == 0) != each.isTested {
			t.Errorf("%+v: %v", each, v.gaps)
		}
	}
}
