package plan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A doubt is a stretch of a file that counts only on a condition which is not known.
type doubt struct {
	span      fact.Position
	condition string
}

// conditionLength is as much of a condition as a message quotes.
const conditionLength = 80

// clause words a condition.
func (s scope) clause(condition hcl.Expression, whenFalse bool) string {
	written := condition.Range()
	text := s.files[written.Filename].Text
	text = text[written.Start.Byte:min(written.End.Byte, len(text), written.Start.Byte+8*conditionLength)]
	outcome := "` is true"
	if whenFalse {
		outcome = "` is false"
	}
	clause := "`" + secret.Shortened(secret.Redact(strings.Join(strings.Fields(text), " ")), conditionLength) + outcome
	if offered := s.eval(condition); !offered.IsUnknown() && offered.True() == whenFalse {
		return fact.OptIn(clause)
	}
	return clause
}

// Condition says when a resource whose count is not known is made, or is empty.
func (r *Resource) Condition() string {
	count := r.declaration.attribute("count")
	if !r.Maybe || count == nil {
		return ""
	}
	open, isChoice := count.Expr.(*hclsyntax.ConditionalExpr)
	if !isChoice {
		return ""
	}
	within := scope{module: r.declaration.module}
	return within.clause(open.Condition, within.eval(open.TrueResult).Text() == "0")
}

func (s scope) doubt(span hcl.Range, condition hcl.Expression, whenFalse bool) {
	if added := (doubt{span: s.at(span), condition: s.clause(condition, whenFalse)}); s.Afford(added.span, len(s.doubts)) && !slices.Contains(s.doubts, added) {
		s.doubts = append(s.doubts, added)
	}
}

// choose takes, on an open condition, whatever either branch adds.
func (s scope) choose(e *hclsyntax.ConditionalExpr, at fact.Position) *Value {
	condition := s.eval(e.Condition)
	if condition.IsCertain() && condition.True() {
		return s.eval(e.TrueResult)
	} else if condition.IsCertain() {
		return s.eval(e.FalseResult)
	}
	yes, no := s.eval(e.TrueResult), s.eval(e.FalseResult)
	addsNothing := func(branch *Value) bool {
		return branch.IsEmpty() || branch.Text() == "0" || branch.certainty == failed
	}
	switch {
	case addsNothing(no) && !addsNothing(yes):
		s.doubt(e.TrueResult.Range(), e.Condition, false)
		return yes.atMost(likely)
	case addsNothing(yes):
		s.doubt(e.FalseResult.Range(), e.Condition, true)
		return no.atMost(likely)
	case equal(yes, no):
		return yes
	case yes.Kind == doc.List && no.Kind == doc.List:
		s.doubt(e.TrueResult.Range(), e.Condition, false)
		s.doubt(e.FalseResult.Range(), e.Condition, true)
		return list(at, slices.Concat(yes.Children, no.Children)).atMost(likely)
	case condition.False():
		return no.atMost(likely)
	case condition.True(), yes.Kind == doc.Map, yes.decoded != nil, strings.Contains(yes.Text(), "\n"):
		return yes.atMost(likely)
	}
	either := derived("unknown", at, yes, no, condition)
	either.certainty = unknown
	return either
}

func (d doubt) holds(at fact.Position) bool {
	isAfter := at.Line > d.span.Line || at.Line == d.span.Line && max(at.Column, at.EndColumn-1) >= d.span.Column
	return at.Path == d.span.Path && isAfter && (at.Line < d.span.EndLine || at.Line == d.span.EndLine && at.Column < d.span.EndColumn)
}

// Qualify makes conditional the facts of a workload that were written under an open condition.
func (p *Plan) Qualify(subject *fact.Subject) {
	for _, each := range subject.Facts {
		origin := each.Source()
		if _, isSecret := each.(*fact.Secret); isSecret || origin.State == fact.Defaulted || !p.Afford(origin.At, len(p.doubts)) {
			continue
		}
		for _, open := range p.doubts {
			if origin.Condition == "" && open.holds(origin.At) && !open.holds(subject.At) {
				origin.Condition = open.condition
			}
		}
	}
}
