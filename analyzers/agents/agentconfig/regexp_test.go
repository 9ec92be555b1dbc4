package agentconfig

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestParseExpression(t *testing.T) {
	for _, test := range []struct {
		written, patterns string
		chains            bool
	}{
		{`.*`, "*", true},
		{`^.+$`, "*", true},
		{`^\S+`, "*", true},
		{`^git (status|log)\b`, "git status *, git log *", true},
		{`^(rm|rg)\s+`, "rg *, rm *", true},
		{`^go`, "go* *", true},
		{`^make test$`, "make test", false},
		{`^npm\s+(run\s+)?test$`, "npm test, npm run test", false},
		{`^cat \S+$`, "cat **", false},
		{`^ls [^;&|]*$`, "ls *", false},
		{`^git(\s+-C\s+\S+)*\s+diff\b`, "git * diff *", true},
		{`(?i)^Get-Date$`, "get-date", false},
		{`status`, "* status* *", true},
	} {
		parsed, ok := ParseExpression(test.written)
		var patterns []string
		for _, pattern := range parsed.Patterns {
			patterns = append(patterns, pattern.String())
		}
		if got := strings.Join(patterns, ", "); !ok || got != test.patterns || parsed.Chains != test.chains {
			t.Errorf("%s: got %q, chains %v, ok %v; want %q, chains %v", test.written, got, parsed.Chains, ok, test.patterns, test.chains)
		}
	}
}

func TestParseExpressionRefuses(t *testing.T) {
	for _, written := range []string{`^git (?!push)`, `(`, strings.Repeat(`(ab|cd)`, 20), strings.Repeat("a", maxExpression+1)} {
		if _, ok := ParseExpression(written); ok {
			t.Errorf("%.40s was accepted", written)
		}
	}
}

func TestColonPattern(t *testing.T) {
	for rule, want := range map[string]string{
		"": "*", "git": "git *", "git:*": "git *", "git push:*": "git push *", "npm:install*": "npm install* *",
		"npm:test": "npm test", "npm run test:unit": "npm run test:unit *",
	} {
		if got := ColonPattern(rule).String(); got != want {
			t.Errorf("%q: got %q, want %q", rule, got, want)
		}
	}
}

func FuzzParseExpression(f *testing.F) {
	f.Add(`^git(\s+-C\s+\S+)*\s+(diff|log)\b`)
	f.Add(`^[a-c]{2,5}|.*$`)
	f.Fuzz(func(t *testing.T, written string) {
		parsed, _ := ParseExpression(written)
		if len(parsed.Patterns) > maxSpellings || slices.ContainsFunc(parsed.Patterns, func(pattern fact.CommandPattern) bool { return len(pattern) == 0 }) {
			t.Errorf("%q gives %q", written, parsed.Patterns)
		}
	})
}
