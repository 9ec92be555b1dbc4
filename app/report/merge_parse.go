package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

var errNoResult = errors.New("not a bulkhead result; save one with --format json")

// ParseResult reads a saved result.
func ParseResult(saved []byte) (finding.Result, error) {
	// A PowerShell redirection saves UTF-16.
	saved = []byte(doc.Decode(saved))
	var header struct {
		Version  *int            `json:"version"`
		Tool     finding.Tool    `json:"tool"`
		Findings json.RawMessage `json:"findings"`
	}
	var result finding.Result
	err := json.Unmarshal(saved, &header)
	if broken, isBroken := errors.AsType[*json.SyntaxError](err); isBroken {
		return result, fmt.Errorf("invalid JSON at byte %d, so %w", broken.Offset, errNoResult)
	}
	switch {
	case err != nil || header.Version == nil:
		return result, errNoResult
	case *header.Version != finding.ResultVersion && (header.Tool.Name == "bulkhead" || header.Findings != nil):
		return result, fmt.Errorf("the result has version %d, and this bulkhead reads version %d", *header.Version, finding.ResultVersion)
	case header.Tool.Name != "bulkhead" || header.Findings == nil:
		return result, errNoResult
	}
	if err := json.Unmarshal(saved, &result); err != nil {
		return result, fmt.Errorf("the result is damaged: %w", err)
	}
	if slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Rule == "" || found.Fingerprint == "" }) {
		return result, errors.New("the result is damaged: a finding has no rule or no fingerprint")
	}
	// A release that rated nothing held every finding to be sure, so no threshold hides one of its findings.
	rate := func(found *finding.Finding) { found.Confidence = cmp.Or(found.Confidence, finding.Stated) }
	amend(result.Findings, rate)
	amend(result.Gone, rate)
	amend(result.Accepted, func(accepted *finding.Accepted) { rate(&accepted.Finding) })
	// The release that saved it may have recognised fewer secrets.
	fact.Rewrite(&result, fact.Rewriter{Text: secret.Redact})
	return result, nil
}
