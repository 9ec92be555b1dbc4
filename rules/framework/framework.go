// Package framework relates each rule to the catalogues that auditors ask about.
// It goes by a rule's id alone, so it serves a result that any release saved.
package framework

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A Framework is one catalogue, at the version against which its entries were checked.
type Framework struct {
	// Key names it for programs, Name in a heading, and Title in full.
	Key, Name, Title string
	Version          string
	Publisher        string
	URL              string
	// GUID is how SARIF refers to it. It is bulkhead's own.
	GUID string
}

// The frameworks.
var (
	CWE = &Framework{
		Key: "cwe", Name: "CWE", Title: "Common Weakness Enumeration", Version: "4.19.1",
		Publisher: "The MITRE Corporation", URL: "https://cwe.mitre.org/", GUID: "837aafe0-e5cd-442d-97ee-b07c6e1138ec",
	}
	OWASP = &Framework{
		Key: "owasp-agentic", Name: "OWASP Agentic", Title: "OWASP Top 10 for Agentic Applications", Version: "2026",
		Publisher: "OWASP Gen AI Security Project", URL: "https://genai.owasp.org/", GUID: "7042d596-6344-41c2-8724-36628b24f783",
	}
	ATLAS = &Framework{
		Key: "atlas", Name: "MITRE ATLAS", Title: "MITRE ATLAS", Version: "2026.11",
		Publisher: "The MITRE Corporation", URL: "https://atlas.mitre.org/", GUID: "31dd12c3-4c21-4611-af61-8793aa57306b",
	}
	NIST = &Framework{
		Key: "nist-800-53", Name: "NIST SP 800-53", Title: "NIST Special Publication 800-53", Version: "5.1.1",
		Publisher: "National Institute of Standards and Technology", URL: "https://doi.org/10.6028/NIST.SP.800-53r5", GUID: "f9fc8b28-e3ac-4694-846e-97b406c2a822",
	}
)

// All lists the frameworks in the order in which they are shown.
func All() []*Framework { return []*Framework{CWE, OWASP, ATLAS, NIST} }

// An Entry is a weakness, risk, technique or control. No two frameworks share an id.
type Entry struct {
	Framework *Framework
	ID, Title string
}

// Entries are in the order of All.
type Entries []*Entry

// Of returns the entries that fit a rule: none for one with no fit, or that is not bulkhead's. The list is shared.
func Of(rule finding.RuleID) Entries {
	if i := slices.IndexFunc(mappings, func(each mapping) bool { return each.rule == rule }); i >= 0 {
		return mappings[i].entries
	}
	return nil
}

// In keeps the entries of one framework.
func (e Entries) In(framework *Framework) Entries {
	return slices.DeleteFunc(slices.Clone(e), func(entry *Entry) bool { return entry.Framework != framework })
}

// IDs lists the entries' ids.
func (e Entries) IDs() []string {
	var ids []string
	for _, entry := range e {
		ids = append(ids, entry.ID)
	}
	return ids
}
