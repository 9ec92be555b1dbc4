package builtin

import (
	"os"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

func TestEveryFormatIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	var firstCells strings.Builder
	for line := range strings.Lines(string(page)) {
		if cells := strings.Split(line, "|"); cells[0] == "" && len(cells) > 1 {
			firstCells.WriteString(cells[1])
		}
	}
	for _, format := range Registry().Formats() {
		if format.Name != analyzers.NotRead && !strings.Contains(firstCells.String(), "`"+string(format.Name)+"`") {
			t.Errorf("docs/formats.md has no row for %s", format.Name)
		}
	}
}
