package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

const (
	indent = "  "
	// pinnedDigits is enough of a fingerprint to notice a change, and too little to look like a token.
	pinnedDigits = 8
)

// fileDate is the day on which the test wrote a file.
var fileDate = regexp.MustCompile(`last changed \d{4}-\d\d-\d\d`)

// firedRules are the rules that the scenario expects a finding of.
func (s scenario) firedRules() (ids []string) {
	for _, want := range s.wants {
		ids = append(ids, strings.Fields(want)[1])
	}
	return ids
}

// observed spells the findings that a scenario answers for: all of the rules it names, and any other from medium up.
func (s scenario) observed(result finding.Result, dir string) (wants []string) {
	named := slices.Concat(s.directives["silent"], s.firedRules())
	for _, found := range result.Findings {
		if found.Severity >= finding.Medium || slices.Contains(named, string(found.Rule)) {
			wants = append(wants, fileDate.ReplaceAllLiteralString(strings.ReplaceAll(spellWant(found), filepath.ToSlash(dir), "$ROOT"), "last changed $TODAY"))
		}
	}
	slices.Sort(wants)
	return wants
}

func spellWant(found finding.Finding) string {
	var want strings.Builder
	fmt.Fprintf(&want, "want: %s %s %s\n", found.Rule, spellPlace(found.Location), found.Severity)
	field := func(name, value string) {
		if value = strings.TrimSpace(report.Plain(value)); value != "" {
			fmt.Fprintf(&want, "%s%s: %s\n", indent, name, value)
		}
	}
	field("subject", found.Subject)
	field("message", found.Message)
	field("fix", found.Fix)
	field("excerpt", found.Excerpt)
	for _, related := range found.Related {
		field("related", spellPlace(related.Position)+" "+related.Label)
	}
	field("fingerprint", found.Fingerprint[:pinnedDigits])
	return want.String()
}

func spellPlace(at fact.Position) string {
	switch {
	case at.Column == 0:
		return at.String()
	case at.EndLine == 0:
		return fmt.Sprintf("%s:%d", at, at.Column)
	}
	return fmt.Sprintf("%s:%d-%d:%d", at, at.Column, at.EndLine, at.EndColumn)
}

func (s scenario) rewriteWants(t *testing.T, wants []string) {
	t.Helper()
	archive, err := txtar.ParseFile(s.path)
	must(t, err)
	header := slices.DeleteFunc(slices.Collect(strings.Lines(string(archive.Comment))), func(line string) bool {
		return strings.HasPrefix(line, "want: ") || strings.HasPrefix(line, indent)
	})
	archive.Comment = []byte(strings.Join(append(header, wants...), ""))
	writeFile(t, s.path, txtar.Format(archive))
}
