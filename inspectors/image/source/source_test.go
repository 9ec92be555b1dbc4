package source

import (
	"os"
	"testing"
	"time"
)

func TestLooksLikePath(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("build", 0o755); err != nil {
		t.Fatal(err)
	}
	for target, want := range map[string]bool{
		"": true, "image.tar": true, "out/IMAGE.TGZ": true, "./agent": true, "/agent": true, "~/agent": true, "layout/": true, `a\b`: true, "build/agent": true,
		"agent": false, "team/agent": false, "build/agent:1": false, "example.com/agent:1.2": false,
	} {
		if got := looksLikePath(target); got != want {
			t.Errorf("looksLikePath(%q) = %t", target, got)
		}
	}
}

func TestWithTag(t *testing.T) {
	for image, want := range map[string]string{
		"agent": "agent:latest", "example.com:5000/agent": "example.com:5000/agent:latest", "agent:1": "agent:1", "0123456789ab": "0123456789ab",
	} {
		if got := withTag(image); got != want {
			t.Errorf("withTag(%q) = %q", image, got)
		}
	}
}

func TestPauseIsWhatTheRegistryAsks(t *testing.T) {
	now := time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{"7": 7 * time.Second, "Tue, 01 Dec 2026 09:00:30 GMT": 30 * time.Second, "": time.Second, "-1": time.Second} {
		if got := pauseIn(header, now); got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}
