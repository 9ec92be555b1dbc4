package report

import (
	"cmp"
	"fmt"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func fixableSentence(result finding.Result) string {
	fixable, safe := 0, 0
	for _, found := range result.Findings {
		if found.Mend != nil {
			if fixable++; found.Mend.Effect == "" {
				safe++
			}
		}
	}
	switch fixable {
	case 0:
		return ""
	case safe:
		return fmt.Sprintf("Fixable: %s; `bulkhead fix` prints the patch.", counted(fixable, "finding"))
	}
	return fmt.Sprintf("Fixable: %s; `bulkhead fix --all` prints the patch.", counted(fixable, "finding"))
}

type (
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent,omitzero"`
	}
)

func sarifFixes(found finding.Finding) []sarifFix {
	if found.Mend == nil || len(found.Mend.Edits) == 0 {
		return nil
	}
	fix := sarifFix{Description: sarifMessage(cmp.Or(found.Mend.Effect, found.Fix))}
	slots := map[string]int{}
	for _, edit := range found.Mend.Edits {
		if _, isKnown := slots[edit.Path]; !isKnown {
			slots[edit.Path] = len(fix.Changes)
			fix.Changes = append(fix.Changes, sarifChange{Artifact: sarifLocationOf(fact.Position{Path: edit.Path}, "").Physical.Artifact})
		}
		change := &fix.Changes[slots[edit.Path]]
		change.Replacements = append(change.Replacements, sarifReplacement{sarifRegion{edit.Line, edit.Column, edit.EndLine, edit.EndColumn}, sarifText{Text: edit.Text}})
	}
	return []sarifFix{fix}
}
