package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

func TestEachCommandHasAPageWithItsFlags(t *testing.T) {
	testtool.Need(t, "mandoc")
	dir := t.TempDir()
	mustShell(t, dir, `bulkhead __manual . 2025-01-31; for page in man/man1/*; do mandoc -T lint -W warning "$page"; done`)
	root := newRootCommand()
	for _, cmd := range append(documented(root), root) {
		shown := shell(t, dir, "mandoc -T ascii -O width=1000 man/man1/"+pageName(cmd)+".1.gz | sed 's/.\b//g'").stdout
		wanted := append(strings.Split(cmd.Example, "\n"), cmd.Short)
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if _, usage := pflag.UnquoteUsage(flag); !flag.Hidden {
				wanted = append(wanted, "--"+flag.Name, usage)
			}
		})
		for _, text := range wanted {
			if !strings.Contains(shown, text) {
				t.Errorf("%s lacks %q", pageName(cmd), text)
			}
		}
	}
	if hidden, _ := filepath.Glob(dir + "/man/man1/*__*"); len(hidden) > 0 {
		t.Errorf("hidden commands have pages: %v", hidden)
	}
}
