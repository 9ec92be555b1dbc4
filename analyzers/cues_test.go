package analyzers_test

import (
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

func TestAFormatIsAskedOnlyAboutFilesWithItsCues(t *testing.T) {
	always := func(string) bool { return true }
	registry := analyzers.NewRegistry([]analyzers.Format{
		{Name: "cued", Candidates: []string{"*.a"}, Cues: []string{"sandbox_mode"}, Sniff: always},
		{Name: "short", Candidates: []string{"*.b"}, Cues: []string{"sandbox_mode", "on"}, Sniff: always},
	}, nil, nil)
	wide := "\xff\xfe"
	for _, letter := range "sandbox_mode" {
		wide += string(letter) + "\x00"
	}
	for name, each := range map[string]struct {
		text    string
		formats int
	}{
		"with.a": {"x\r\nSandbox_Mode", 1}, "without.a": {"sandbox mode", 0}, "wide.a": {wide, 1}, "short.b": {"on", 1},
	} {
		found, err := registry.Recognise(fstest.MapFS{name: {Data: []byte(each.text)}}, name)
		if err != nil || len(found.Formats) != each.formats {
			t.Errorf("%s is read by %d formats (%v), want %d", name, len(found.Formats), err, each.formats)
		}
	}
}
