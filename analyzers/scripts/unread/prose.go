package unread

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var (
	// saying ends the code before a string that is shown to someone.
	saying = pattern(`(?i)(?:print\w*|\blog\w*|console\.\w+|puts|echo|warn\w*|error\w*|exception|info|debug|fatal\w*|panic|bail|anyhow|writeline|std(?:out|err)\.write|` +
		`chalk[.\w]*|\bdim|\bbold|cyan|gr[ae]y|green|yellow|help\w*|usage\w*|\bdesc\w*|example\w*|epilog|message|\bmsg|hint\w*|\btips?|label|title|placeholder|\blong|\bshort|` +
		`notice|prompt|instructions?|\bdocs?|readme|snippet)["']?!?\s*[(:=]*\s*(?:(?:os\.Std\w+|\w{1,6}),\s*|(?:textwrap\.)?dedent\(\s*)?[frb$@#]*(?:["'` + "`" + `]+|<<\S+)$`)
	// printing is a command that only shows its arguments.
	printing = pattern(`(?i)(?:^|[\s@;&|("'])(?:echo|printf|print|write-\w+|log\w*|info|warn|die|error|fail)\s+(?:[^|;&"']*|[^|;&"']*"[^"]*|[^|;&"']*'[^']*)$`)
	// comparing ends the code before a string that is looked for, or declared as an option.
	comparing = pattern(`(?i)(?:[=!]=|\bcase|\bwhen|(?:includes|contains\w*|indexof|equals?\w*|(?:starts|ends)_?with|has\w*|match\w*|\btest|assert\w*|expect|option|add_argument|flag|remove)\((?:\w+,)?)\s*["'` + "`" + `]$`)
	compared  = pattern(`^["']\s*(?:[=!]=|=>|(?:not )?in\b)`)
	// english is a word that sentences have and command lines do not.
	english = set("the a an to is are was be not no with without and or of for your you use using try see please via by when that this it will must should can failed found")
)

// isSaid reports whether a word stands in a sentence or a message.
func (p *page) isSaid(m mention) bool {
	isRedirected := has.Any(m.tail, " >", `">`, "'>", "|")
	if m.isQuoted && saying().MatchString(m.opening) || !isRedirected && printing().MatchString(m.lead) {
		return true
	}
	// Backticks within text are Markdown's.
	if strings.Count(m.lead, "`")%2 == 1 {
		return true
	}
	return hasEnglish(m.lead[strings.LastIndexAny(m.lead, `"';&|`)+1:]) || m.lead == "" && startsWithEnglish(m.tail)
}

func hasEnglish(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if english[strings.ToLower(word)] {
			return true
		}
	}
	return false
}

// startsWithEnglish looks at the words before the first quote, past which a prompt may stand.
func startsWithEnglish(text string) bool {
	if quote := strings.IndexAny(text, `"'`); quote >= 0 {
		text = text[:quote]
	}
	return hasEnglish(text)
}

func isCompared(m mention) bool {
	return comparing().MatchString(m.before) || compared().MatchString(m.after)
}
