package analyzers

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const waiverMark = "bulkhead:ignore"

var commentOpeners = []string{"#", "//", "/*", "<!--", ";"}

// readWaivers states each `# bulkhead:ignore RULE reason`. After code it covers
// its own line; alone, it covers the next line that is no comment.
func (c ending) readWaivers(file *File) {
	if !strings.Contains(file.Text, waiverMark) {
		return
	}
	var waiting []*fact.Waiver
	number := 0
	for line := range strings.Lines(file.Text) {
		number++
		code, waiver := cutWaiver(strings.TrimSpace(line))
		if waiver != nil {
			waiver.At = fact.Position{Path: file.Path, Line: number}
			waiting = append(waiting, waiver)
			c.FileSubject(file.Path).Add(waiver)
		}
		if code != "" && !strings.HasPrefix(code, "#") && !strings.HasPrefix(code, "//") {
			for _, each := range waiting {
				each.Covers = number
			}
			waiting = nil
		}
	}
}

func cutWaiver(line string) (code string, waiver *fact.Waiver) {
	before, rest, found := strings.Cut(line, waiverMark)
	for _, opener := range commentOpeners {
		code, isComment := strings.CutSuffix(strings.TrimSpace(before), opener)
		// A quote or a backtick just before the opener shows text about a waiver, not one.
		if found && isComment && (code == "" || strings.HasSuffix(code, " ") || strings.HasSuffix(code, "\t") || strings.HasSuffix(code, ",")) {
			rule, reason, _ := strings.Cut(strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(rest, "-->"), "*/")), " ")
			return code, &fact.Waiver{Rule: rule, Reason: strings.TrimSpace(reason)}
		}
	}
	return line, nil
}
