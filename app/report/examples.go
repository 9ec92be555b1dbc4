package report

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/rules"
)

// plainLines is Plain for code, which keeps its lines.
func plainLines(code, indent string) string {
	return strings.Join(mapped(strings.Split(code, "\n"), func(line string) string { return indent + Plain(line) }), "\n")
}

func markdownExamples(rule *rules.Rule) string {
	return strings.Join(mapped(rule.Examples(), func(each rules.Example) string {
		// An own rule comes from a file, and may hold a fence itself.
		fence := "```" + strings.Repeat("```", strings.Count(each.Code, "```"))
		return each.Title + ":\n\n" + fence + "\n" + plainLines(each.Code, "") + "\n" + fence + "\n\n"
	}), "")
}
