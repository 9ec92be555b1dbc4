package fix

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A site is a finding in the present text of its file.
type site struct {
	found finding.Finding
	file  *patch.File
	span  patch.Span
	// place is nil where the syntax shows no setting.
	place *patch.Place
}

func siteOf(found finding.Finding, file *patch.File, span patch.Span) *site {
	at := &site{found: found, file: file, span: span, place: file.Place(span)}
	if at.place != nil {
		return at
	}
	// Some formats place a finding on its whole command. What it names may stand there once.
	for _, named := range slices.Concat(at.advice().Values, []string{found.Value}) {
		if text := file.Text[span.Start:span.End]; named != "" && strings.Count(text, named) == 1 {
			start := span.Start + strings.Index(text, named)
			at.place = file.Place(patch.Span{Start: start, End: start + len(named)})
			break
		}
	}
	return at
}

// edits returns those of the first move from an index on that fits, with that move's index.
func (s *site) edits(from int) ([]patch.Edit, int) {
	moves := recipes[s.found.Rule].moves
	if s.place == nil && s.found.Rule != "control/hidden-instruction" {
		return nil, len(moves)
	}
	for i := from; i < len(moves); i++ {
		edits := moves[i](s)
		if edits != nil && !slices.ContainsFunc(edits, func(edit patch.Edit) bool { return strings.Contains(edit.New, fact.Mask) }) {
			return edits, i
		}
	}
	return nil, len(moves)
}

// advice returns the first step of the remedy.
func (s *site) advice() fact.Remark {
	if fix := s.found.Cause.Fix; fix != nil && len(fix.Advice) > 0 {
		return fix.Advice[0]
	}
	return fact.Remark{}
}

func (s *site) advises(remedies ...*fact.Fix) bool {
	return slices.ContainsFunc(remedies, func(each *fact.Fix) bool { return each.Advice[0].Code == s.advice().Code })
}

// advisesRemoval goes by the name of the code, which starts with its verb.
func (s *site) advisesRemoval() bool { return strings.HasPrefix(string(s.advice().Code), "remove") }

func (s *site) isUnderDenial() bool {
	return has.Any(strings.ToLower(strings.Join(s.place.Keys(), " ")), "deny", "denied", "disallow", "exclude", "block", "ask")
}

func (s *site) isInvisible() bool {
	text := s.file.Text[s.span.Start:s.span.End]
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsGraphic(r) && !unicode.Is(unicode.Variation_Selector, r) })
}
