package fact

import "testing"

func TestNewestRelease(t *testing.T) {
	for wanted, want := range map[string]Release{
		"2.1.100": "2.1.100", "v2.1.100": "2.1.100", "1": "1.x", "1.2.x": "1.2.x", "^1.0.100": "1.x", "^0.100.0": "0.100.x", "~2.0.30": "2.0.x",
		"": "", "*": "", "latest": "", ">=1.0.0": "", "${VERSION}": "",
	} {
		if got := NewestRelease(wanted); got != want {
			t.Errorf("%q gives %q, want %q", wanted, got, want)
		}
	}
}

func TestARangeIsItsNewestRelease(t *testing.T) {
	since := Releases{Since: "2.1.257"}
	for release, want := range map[Release]bool{"": true, "2.x": true, "2.1.x": true, "2.1.257": true, "2.1.99": false, "2.0.x": false, "1.x": false} {
		if since.Include(release) != want {
			t.Errorf("%q: want %v", release, want)
		}
	}
}
