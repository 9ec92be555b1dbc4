// Package squid reads squid.conf, and works out what its access rules let out.
//
// Checked against Squid 5.7.
package squid

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const formatName fact.Format = "squid"

// Format reads Squid's configuration, by itself or for the guest that it serves.
func Format() analyzers.Format {
	return analyzers.Format{
		Name:       formatName,
		Paths:      []string{"squid.conf"},
		Candidates: []string{"*.conf", "*.conf.*", "squid*.cfg"},
		Sniff:      sniff,
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) {
			read(ctx, egress.Proxy(ctx, "Squid", fact.Bystander, file), file.Source)
		},
		Embed: read,
	}
}

func sniff(text string) bool {
	if !strings.Contains(text, "http_access") {
		return false
	}
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 2 && words[0] == "http_access" && (words[1] == "allow" || words[1] == "deny") {
			return true
		}
	}
	return false
}

func read(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
	c := &config{
		ctx: ctx, subject: subject, dir: path.Dir(source.Path), budget: ctx.Budget(source.Path),
		lists: builtInLists(), included: map[string]bool{},
	}
	c.read(source)
	// A file that others include does not hold the last rule.
	isFragment := strings.HasSuffix(c.dir, ".d")
	origin := fact.DefaultedAt(source.Start())
	if len(c.access) > 0 {
		origin = fact.StatedAt(c.access[len(c.access)-1].at)
	}
	closing := subject.Collect(func() {
		if !isFragment {
			egress.Closed(subject, origin)
		}
	})
	c.decide(isFragment)
	if len(closing) > 0 && c.budget.Exhausted() {
		closing[0].Source().Condition = "the rules that were left unread let nothing else out"
	}
}
