package report

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
)

func TestManualNamesEveryFormatAndField(t *testing.T) {
	manual, err := os.ReadFile("../../docs/output.md")
	must(t, err)
	names := append(Formats(), csvHeader...)
	for _, key := range regexp.MustCompile(`"(\w+)":`).FindAllStringSubmatch(rendered(t, JSON, filledWith("-")), -1) {
		names = append(names, key[1])
	}
	for _, name := range distinct.By(names, itself) {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/output.md does not mention `%s`", name)
		}
	}
}
