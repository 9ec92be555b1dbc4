package instructions

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A page is Markdown, split as far as agents and renderers treat its parts differently.
type page struct {
	*doc.Source
	// body is the offset after the front matter.
	body int
	// prose is the text with front matter, code blocks and code spans blanked, so that offsets agree.
	prose string
	// fences are the fenced code blocks.
	fences []fence
}

type fence struct {
	info       string
	start, end int
}

func newPage(source *doc.Source) *page {
	p := &page{Source: source, body: frontMatterEnd(source.Text)}
	prose := []byte(source.Text)
	blank(prose[:p.body])
	offset, opener, inComment := p.body, "", false
	for line := range strings.Lines(source.Text[p.body:]) {
		end := offset + len(line)
		marker, info := fenceMarker(line)
		switch {
		case opener != "":
			blank(prose[offset:end])
			if strings.HasPrefix(marker, opener) && info == "" {
				opener, p.fences[len(p.fences)-1].end = "", offset
			}
		case marker != "" && !inComment:
			blank(prose[offset:end])
			opener, p.fences = marker, append(p.fences, fence{info: info, start: end, end: len(source.Text)})
		default:
			// Backticks in a comment make no code, and cannot take its text out of sight of the checks.
			if !inComment && !strings.HasPrefix(strings.TrimSpace(line), commentOpen) {
				blankSpans(prose[offset:end])
			}
			seen := string(prose[offset:end])
			if opened, closed := strings.LastIndex(seen, commentOpen), strings.LastIndex(seen, commentClose); opened != closed {
				inComment = opened > closed
			}
		}
		offset = end
	}
	p.prose = string(prose)
	return p
}

// fenceMarker returns the run of backticks or tildes that makes a line a fence, and what follows it.
func fenceMarker(line string) (marker, info string) {
	line = strings.TrimLeft(line, " \t>")
	if !has.AnyPrefix(line, "```", "~~~") {
		return "", ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(rest, "`") {
		return "", ""
	}
	return line[:len(line)-len(rest)], strings.TrimSpace(rest)
}

// blankSpans blanks the code spans of one line. A span ends at a run of as many backticks as began it.
func blankSpans(line []byte) {
	start, width := -1, 0
	for i := 0; i < len(line); i++ {
		if line[i] != '`' {
			continue
		}
		from := i
		for i+1 < len(line) && line[i+1] == '`' {
			i++
		}
		if start < 0 {
			start, width = from, i-from
		} else if width == i-from {
			blank(line[start : i+1])
			start = -1
		}
	}
}

func blank(text []byte) {
	for i, char := range text {
		if char != '\n' {
			text[i] = ' '
		}
	}
}
