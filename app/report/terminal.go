package report

import (
	"bytes"
	"io"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

const (
	minWidth = 60
	// maxWidth keeps sentences readable on a very wide terminal.
	maxWidth = 180
)

// A style is the parameters of an SGR escape sequence.
type style string

const (
	plainStyle style = ""
	bold       style = "1"
	faint      style = "2"
	green      style = "32"
)

var severityStyles = map[finding.Severity]style{
	finding.Critical: "1;35", finding.High: "1;31", finding.Medium: "33", finding.Low: "36", finding.Info: faint,
}

// A page is terminal output in the making. All text enters it through fit, which makes it plain.
type page struct {
	bytes.Buffer
	width  int
	colour bool
}

func newPage(options Options) *page {
	return &page{width: min(max(options.Width, minWidth), maxWidth), colour: options.Colour}
}

// fit wraps text to a width and styles each line.
func (p *page) fit(text string, width int, with style) string {
	lines := wrap(Plain(text), width)
	for i := range lines {
		if lines[i] = plainStart(lines[i]); p.colour && with != plainStyle {
			lines[i] = "\x1b[" + string(with) + "m" + lines[i] + "\x1b[0m"
		}
	}
	return strings.Join(lines, "\n")
}

// paragraph writes text after a lead, with later lines indented to match.
func (p *page) paragraph(lead, text string, with style) {
	indent := widthOf(lead)
	p.WriteString(lead + strings.ReplaceAll(p.fit(text, p.width-indent, with), "\n", "\n"+strings.Repeat(" ", indent)) + "\n")
}

// gap separates what follows from anything before it.
func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

func (p *page) heading(text string) {
	p.gap()
	p.paragraph("", text, bold)
}

func (p *page) flush(out io.Writer) error {
	_, err := p.WriteTo(out)
	return err
}
