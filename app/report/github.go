package report

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

var annotationLevels = map[finding.Severity]string{
	finding.Critical: "error", finding.High: "error", finding.Medium: "warning", finding.Low: "notice", finding.Info: "notice",
}

// writeAnnotations writes GitHub Actions workflow commands. A runner obeys a
// command anywhere in a line that is not itself one, so every line is.
func writeAnnotations(out io.Writer, result finding.Result, options Options) error {
	buffered := bufio.NewWriter(out)
	for _, found := range result.Findings {
		properties, lines := []string{}, []string{found.Message, "Fix: " + found.Fix, "Confidence: " + found.Confidence.String()}
		if others := otherPlaces(found); len(others) > 0 {
			lines = append(lines, "Also at "+firstFew(others))
		}
		if at := found.Location; isInCheckout(result, found) {
			properties = append(properties, "file="+annotationProperty(at.Path), fmt.Sprintf("line=%d", max(at.Line, 1)))
			if at.Column > 0 {
				properties = append(properties, fmt.Sprintf("col=%d", at.Column))
			}
		} else {
			lines = append(lines, "In "+strings.TrimSpace(found.Target+" "+at.String()))
		}
		properties = append(properties, "title="+annotationProperty(fmt.Sprintf("%s (%s)", found.Rule, found.Severity)))
		fmt.Fprintf(buffered, "::%s %s::%s\n", annotationLevels[found.Severity], strings.Join(properties, ","), annotationMessage(lines))
	}
	lines := overview(result, options)
	if counted := totalsOf(result); counted != nil {
		for _, row := range append(counted.ByTarget, counted.ByBoundary...) {
			if row.Total > 0 {
				lines = append(lines, row.Name+": "+severityCounts(row.Severity))
			}
		}
	}
	fmt.Fprintf(buffered, "::notice title=bulkhead::%s\n", annotationMessage(lines))
	return buffered.Flush()
}

// isInCheckout reports whether a finding's path can be a file of the repository that the job checked out.
func isInCheckout(result finding.Result, found finding.Finding) bool {
	return len(result.Targets) <= 1 && found.Location.Path != "" && found.Location.Layer == "" && !path.IsAbs(found.Location.Path) && !filepath.IsAbs(found.Location.Path)
}

func annotationMessage(lines []string) string {
	amend(lines, func(line *string) { *line = strings.ReplaceAll(Plain(*line), "%", "%25") })
	return strings.Join(lines, "%0A")
}

var propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

func annotationProperty(text string) string { return propertyEscapes.Replace(Plain(text)) }
