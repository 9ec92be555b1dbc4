package instructions

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// stateSampleSecrets marks the made-up values in a tutorial's code, ahead of the
// search of the whole file. A provider's token, or a value that a variable such
// as API_KEY is set to, is left to that search: those do get pasted into skills.
func stateSampleSecrets(ctx *analyzers.Context, text *page) {
	for _, match := range secret.Find(text.Text) {
		found := match.In(text.Text)
		inCode := match.Start >= text.body && text.prose[match.Start] == ' '
		if inCode && (match.Name != strings.ToUpper(match.Name) || strings.Contains(found.Value, "abc123")) {
			sample := found.Fact(match.Name, fact.StatedAt(text.Span(match.Start, match.End)))
			sample.Strength, sample.InSample = fact.SecretStock, true
			ctx.FileSubject(text.Path).Add(sample)
		}
	}
}
