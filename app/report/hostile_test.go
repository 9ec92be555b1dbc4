package report

import (
	"encoding/csv"
	"regexp"
	"strings"
	"testing"
)

const hostile = "=x\x1b[2J\u202e\r\n::stop-commands::x ##[error] %0A</script><script>alert(1)</script>\"><img src=x> | [a](//example.com) `"

func TestNoFormatPassesControlCharacters(t *testing.T) {
	for _, format := range Formats() {
		if got := rendered(t, Format(format), filledWith(hostile)); strings.ContainsAny(got, "\x1b\u202e\r") {
			t.Errorf("%s passes a control character on", format)
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	for _, format := range []Format{"markdown", "html"} {
		got := rendered(t, format, filledWith(hostile))
		if !strings.Contains(got, "&lt;script&gt;alert") || strings.Contains(got, "<script>alert") || strings.Contains(got, "<img") {
			t.Errorf("%s lets markup through:\n%s", format, got)
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for _, text := range []string{hostile, "+1", "-1", "@SUM(A1)", "\t=1", "＝1"} {
		rows, err := csv.NewReader(strings.NewReader(rendered(t, "csv", filledWith(text)))).ReadAll()
		if err != nil || len(rows) != 4 {
			t.Fatalf("%q: %d rows, %v", text, len(rows), err)
		}
		if got := rows[1][6]; got != "'"+Plain(text) {
			t.Errorf("%q became %q", text, got)
		}
		if status := rows[2][9]; status != "accepted" {
			t.Errorf("an accepted finding has the status %q", status)
		}
	}
}

func TestEachAnnotationIsOneCommand(t *testing.T) {
	result := filledWith("a,b: 100%\n::error::c")
	lines := strings.Split(strings.TrimSpace(rendered(t, "github", result)), "\n")
	const property, message = "a%2Cb%3A 100%25 %3A%3Aerror%3A%3Ac", "a,b: 100%25 ::error::c"
	if want := "::notice file=" + property + ",line=1,title=" + property + " (info)::" + message + "%0AFix: " + message + "%0AConfidence: medium"; lines[0] != want {
		t.Errorf(" got %s\nwant %s", lines[0], want)
	}
	if len(lines) != 2 || !strings.HasPrefix(lines[1], "::notice title=bulkhead::") {
		t.Errorf("got %q", lines)
	}
}

func TestNoFormatHoldsACommandToARunner(t *testing.T) {
	obeyed := regexp.MustCompile(`(?m)##[a-z]*\[|^\s*::add-mask`)
	for _, text := range []string{"##[add-mask]high", "a###vso[task.complete]", "#`#[error]`", strings.Repeat(" ::add-mask::high", 20), strings.Repeat("/::add-mask::a", 20)} {
		for _, format := range Formats() {
			if got := obeyed.FindString(rendered(t, Format(format), filledWith(text))); got != "" {
				t.Errorf("%s lets %q through", format, got)
			}
		}
	}
}
