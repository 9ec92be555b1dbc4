package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

const module = "github.com/bulkhead-lint/bulkhead/"

// layers is the table in docs/architecture.md. An import points down it, or stays within a row.
var layers = [][]string{
	{"cmd", "conform"},
	{"app"},
	{"inspectors"},
	{"analyzers"},
	{"rules"},
	{"schema"},
	{"internal/describe", "internal/link", "internal/compare", "internal/route"},
	{"internal/doc", "internal/shell", "internal/code", "internal/argv", "internal/spell", "internal/secret", "internal/knowledge", "internal/progress", "internal/testtool", "internal/bench"},
	{"internal/fact", "internal/finding", "internal/budget"},
	{"internal/has", "internal/distinct", "internal/parallel"},
}

// forbidden lists what a folder may not import, although the table would allow it.
var forbidden = map[string][]string{
	"rules":     {"os", "io", module + "schema", module + "internal/doc", module + "internal/shell"},
	"analyzers": {"os", module + "rules", module + "internal/finding"},
}

func isIn(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(row []string) bool {
		return slices.ContainsFunc(row, func(folder string) bool { return isIn(name, module+folder) })
	})
}

func TestImportsPointDown(t *testing.T) {
	listed, err := exec.Command(testtool.Need(t, "go"), "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../../...").Output()
	must(t, err)
	for line := range strings.Lines(string(listed)) {
		name, imports := strings.Fields(line)[0], strings.Fields(line)[1:]
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		folder, _, _ := strings.Cut(strings.TrimPrefix(name, module), "/")
		for _, imported := range imports {
			pointsUp := strings.HasPrefix(imported, module) && layerOf(imported) < layerOf(name)
			isForbidden := slices.ContainsFunc(forbidden[folder], func(banned string) bool { return isIn(imported, banned) })
			if pointsUp || isForbidden || isIn(imported, "cuelang.org") && folder != "schema" || isIn(imported, "mvdan.cc/sh/v3/interp") {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
	}
}
