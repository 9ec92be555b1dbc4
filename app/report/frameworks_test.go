package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
	"github.com/bulkhead-lint/bulkhead/rules/framework"
)

func TestJSONMapsEachFindingByItsRuleWhateverWasSaved(t *testing.T) {
	link, stale := sampleFinding("execution/symlink-escape", finding.High, "a"), sampleFinding("input/unreadable", finding.High, "b")
	stale.Frameworks = []string{"CWE-20"}
	result := sampleAudit("billing", link, stale)
	result.Accepted, result.Gone = []finding.Accepted{{Finding: link}}, []finding.Finding{link}
	saved, err := ParseResult([]byte(rendered(t, JSON, result)))
	must(t, err)
	for _, found := range []finding.Finding{saved.Findings[0], saved.Accepted[0].Finding, saved.Gone[0]} {
		if !slices.Equal(found.Frameworks, []string{"CWE-61", "AML.T0037", "AC-3"}) {
			t.Errorf("got %v", found.Frameworks)
		}
	}
	if got := saved.Findings[1].Frameworks; got != nil {
		t.Errorf("a rule with no fit has %v", got)
	}
}

func TestTheCatalogueShowsARulesEntries(t *testing.T) {
	link, unmapped := rules.Find("execution/symlink-escape"), rules.Find("input/unreadable")
	var explained, bare, listed strings.Builder
	must(t, Explanation(&explained, link, Options{Width: 100}))
	must(t, Explanation(&bare, unmapped, Options{Width: 100}))
	if !strings.Contains(explained.String(), "  NIST SP 800-53  AC-3 Access Enforcement\n") || strings.Contains(bare.String(), "Frameworks") {
		t.Errorf("got\n%s\n%s", &explained, &bare)
	}
	must(t, RuleListJSON(&listed, []*rules.Rule{link}))
	var list []struct{ Frameworks []listedEntry }
	must(t, json.Unmarshal([]byte(listed.String()), &list))
	if got := list[0].Frameworks; len(got) != 3 || got[2] != (listedEntry{"nist-800-53", "AC-3", "Access Enforcement"}) {
		t.Errorf("got %v", got)
	}
}

func TestSARIFTagsARuleAsGitHubReadsIt(t *testing.T) {
	run := validSARIF(t, sampleAudit("billing", sampleFinding("execution/symlink-escape", finding.High, "a")))
	want := []string{"security", "execution", "external/cwe/cwe-061", "external/atlas/aml.t0037", "external/nist-800-53/ac-3"}
	if got := run.Tool.Driver.Rules[0].Properties.Tags; !slices.Equal(got, want) || len(run.Taxonomies) != 3 {
		t.Errorf("got %v and %+v", got, run.Taxonomies)
	}
}

func TestSARIFRelationshipsLeadToTheirTaxa(t *testing.T) {
	findings := mapped(rules.All(), func(rule *rules.Rule) finding.Finding { return sampleFinding(rule.ID, rule.Usual, "a") })
	run := validSARIF(t, sampleAudit("billing", findings...))
	taxa := map[string][]sarifTaxon{}
	for _, taxonomy := range run.Taxonomies {
		taxa[taxonomy.GUID] = taxonomy.Taxa
	}
	for _, rule := range run.Tool.Driver.Rules {
		entries := framework.Of(finding.RuleID(rule.ID))
		// GitHub keeps ten tags of a rule.
		if len(rule.Relationships) != len(entries) || len(rule.Properties.Tags) > 10 {
			t.Fatalf("%s has %+v and %v", rule.ID, rule.Relationships, rule.Properties.Tags)
		}
		for i, each := range rule.Relationships {
			if taxon := taxa[each.Target.Component.GUID][each.Target.Index]; taxon.ID != each.Target.ID || taxon.Short.Text != entries[i].Title {
				t.Errorf("%s: %s leads to %+v", rule.ID, entries[i].ID, taxon)
			}
		}
	}
}
