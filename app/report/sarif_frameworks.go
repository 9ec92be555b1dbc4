package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules/framework"
)

// addFrameworks relates the run's rules to their entries twice: by taxonomies, which
// are SARIF's way, and by tags, which are all that GitHub reads.
func (run *sarifRun) addFrameworks() {
	driver := &run.Tool.Driver
	for _, source := range framework.All() {
		component := sarifComponent{Name: source.Name, GUID: source.GUID}
		var taxa []sarifTaxon
		amend(driver.Rules, func(rule *sarifRule) {
			for _, entry := range framework.Of(finding.RuleID(rule.ID)).In(source) {
				// CWE's own ids are bare numbers.
				taxon := sarifTaxon{ID: strings.TrimPrefix(entry.ID, "CWE-"), Short: sarifText{Text: entry.Title}}
				if !slices.Contains(taxa, taxon) {
					taxa = append(taxa, taxon)
				}
				target := sarifTaxonReference{ID: taxon.ID, Index: slices.Index(taxa, taxon), Component: component}
				rule.Relationships = append(rule.Relationships, sarifRelationship{Target: target, Kinds: []string{"relevant"}})
				rule.Properties.Tags = append(rule.Properties.Tags, sarifTag(entry))
			}
		})
		if taxa != nil {
			driver.Taxonomies = append(driver.Taxonomies, component)
			run.Taxonomies = append(run.Taxonomies, sarifTaxonomy{component, source.Title, source.Version, source.Publisher, source.URL, taxa})
		}
	}
}

// sarifTag gives a CWE at least three digits, as CodeQL does, so that one filter finds the alerts of both.
func sarifTag(entry *framework.Entry) string {
	id := strings.ToLower(entry.ID)
	if number, isCWE := strings.CutPrefix(id, "cwe-"); isCWE {
		id = fmt.Sprintf("cwe-%03s", number)
	}
	return "external/" + entry.Framework.Key + "/" + id
}
