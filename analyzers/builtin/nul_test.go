package builtin_test

import (
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
)

func TestANulByteHidesNoLauncher(t *testing.T) {
	for name, text := range map[string]string{
		"run.js": "// \x00\nspawn('claude', ['--dangerously-skip-permissions'])\n",
		"run.rb": "# \x00\nsystem('claude --dangerously-skip-permissions')\n",
		"run":    "#!/bin/sh\n# \x00\nclaude --dangerously-skip-permissions\n",
	} {
		found, err := builtin.Registry().RecogniseOrName(fstest.MapFS{name: {Data: []byte(text)}}, analyzers.Entry{Name: name})
		if err != nil || len(found.Formats) == 0 {
			t.Errorf("%s is passed in silence: %v", name, err)
		}
	}
}

func TestABinaryFileIsNoLauncher(t *testing.T) {
	binary := &fstest.MapFile{Data: []byte("DIRC\x00\x00\nclaude --dangerously-skip-permissions\n")}
	for _, name := range []string{".git/index", "bin/tool", "cache.bin", "state.json"} {
		found, err := builtin.Registry().RecogniseOrName(fstest.MapFS{name: binary}, analyzers.Entry{Name: name})
		if err != nil || len(found.Formats) > 0 {
			t.Errorf("%s is taken for text: %v", name, err)
		}
	}
}
