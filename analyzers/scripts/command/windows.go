package command

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func (c call) commandPrompt(arguments []shell.Word) {
	start := slices.IndexFunc(arguments, func(word shell.Word) bool {
		return strings.EqualFold(word.Text, "/c") || strings.EqualFold(word.Text, "/k")
	})
	if rest := arguments[start+1:]; start >= 0 && len(rest) == 1 {
		c.speculative = true
		c.text(rest[0], nil)
	} else if start >= 0 {
		c.run(rest)
	}
}

func (c call) powerShell(arguments []shell.Word) {
	for i, word := range arguments {
		name := strings.ToLower(word.Text)
		switch {
		case strings.HasSuffix(name, ".ps1") && !strings.Contains(name, " "):
			c.follow(word, "PowerShell", nil)
			return
		case has.Field("-e -ec -enc -encodedcommand", name) && c.onHost():
			c.unread(word, flaw.EncodedPowerShell)
			return
		case name == "-c" || name == "-command" || strings.Contains(name, " "):
			if argv.IsFlag(word) {
				i++
			}
			if code := shell.Join(arguments[i:]); !c.powerShellDownload(code) {
				// A plain command reads the same in both languages.
				c.speculative = true
				c.text(code, nil)
			}
			return
		}
	}
}

// invokedDownload matches the forms of PowerShell that are not also a shell pipeline.
var invokedDownload = sync.OnceValue(func() *regexp.Regexp {
	const fetch, invoke = `\b(?:iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b`, `(?:iex|invoke-expression)\b`
	return regexp.MustCompile(`(?i)(?:^|;)\s*(?:(?:` + invoke + `|&\s*\(\[scriptblock\]::create)[\s$"]*\(.*` + fetch + `|\(.*` + fetch + `.*\|\s*` + invoke + `)`)
})

// matchCost is what matching it takes from the budget for each byte.
const matchCost = 4

func (r reader) powerShellDownload(code shell.Word) bool {
	if !strings.Contains(code.Text, "(") || !strings.Contains(code.Text, "http") || strings.Contains(code.Text, "\n") ||
		!r.budget.Spend(len(code.Text)*matchCost) || !invokedDownload().MatchString(code.Text) {
		return false
	}
	_, rest, _ := strings.Cut(code.Text, "http")
	url := "http" + rest
	if end := strings.IndexAny(url, " '\")"); end >= 0 {
		url = url[:end]
	}
	r.remoteScript(download{url: url, origin: r.origin(code)})
	return true
}
