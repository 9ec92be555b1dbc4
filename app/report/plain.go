// Package report writes a result in each output format. Text from a target
// stays text in all of them.
package report

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Plain makes text safe to show on one line: control characters, escape
// sequences, invisible code points and commands to a CI runner are spelt out.
func Plain(text string) string {
	text = withoutRunnerCommands(text, "<U+0023>")
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || r == '\r':
			out.WriteByte(' ')
		case unicode.IsGraphic(r) && !unicode.Is(unicode.Variation_Selector, r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
		}
	}
	return out.String()
}

// runnerCommand matches what GitHub's, Azure's and TeamCity's runners obey anywhere in a line.
var runnerCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`##([A-Za-z]*\[)`) })

func withoutRunnerCommands(text, spelling string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return runnerCommand().ReplaceAllString(text, "#"+spelling+"$1")
}

// plainStart spells out the "::" with which a line would be a command to GitHub's runner.
func plainStart(line string) string {
	if name, isLed := strings.CutPrefix(line, "::"); isLed && strings.IndexFunc(name, unicode.IsLetter) == 0 {
		return "<U+003A>:" + name
	}
	return line
}
