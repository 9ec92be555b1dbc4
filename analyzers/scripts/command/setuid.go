package command

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// setsUID states each program that an image's build makes setuid, other than those that a distribution ships so.
func (c call) setsUID() {
	if c.phase != fact.PhaseBuild || c.program != "chmod" {
		return
	}
	_, operands := argv.Anywhere(c.words[1:], "")
	if len(operands) < 2 || !isSetuidMode(operands[0].Text) {
		return
	}
	for _, file := range operands[1:] {
		if !knowledge.IsStockSetuid(strings.TrimPrefix(file.Text, "/")) {
			c.subject.Add(&fact.Loophole{
				Origin: c.origin(file).WithFix(remedy.DropSetuid), Setting: "setuid " + file.Text,
				Opens: hole.MadeSetuid.With(file.Text),
			})
		}
	}
}

func isSetuidMode(mode string) bool {
	if digits := strings.TrimPrefix(mode, "0"); strings.Trim(digits, "01234567") == "" {
		return len(digits) == len("4755") && digits[0] >= '4'
	}
	for clause := range strings.SplitSeq(mode, ",") {
		who, bits, _ := strings.Cut(strings.Replace(clause, "=", "+", 1), "+")
		if bits, _, _ = strings.Cut(bits, "-"); strings.Contains(bits, "s") && (who == "" || strings.ContainsAny(who, "ua")) {
			return true
		}
	}
	return false
}
