package analyzers

import (
	"errors"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Parse reads a file in a dialect. One that does not parse is reported, and gives nil.
func (c *Context) Parse(file *File, syntax doc.Syntax) *doc.Document {
	document, problem := parse(file.Source, syntax)
	if problem != nil {
		isTemplate := file.Sniffed && has.Any(file.Text, "{{", "{%", "<%", "\n${") || has.AnySuffix(file.Path, ".tmpl", ".j2", ".template")
		problem.Peripheral = problem.Kind == fact.Unreadable && isTemplate
		c.Report(problem)
	}
	return document
}

// ParseSettings reads an agent's own settings, which must be a mapping. When
// the agent would reject them that is reported on the subject, and ok is false.
// An empty file gives a nil root.
func (c *Context) ParseSettings(subject *fact.Subject, file *File, syntax doc.Syntax) (root *doc.Node, ok bool) {
	document, problem := parse(file.Source, syntax)
	if root = document.Root(); root.Present() && !root.Is(doc.Map) {
		problem = &fact.Problem{
			Origin: root.Origin(), Kind: fact.Unreadable,
			Reason: flaw.SettingsNotMapping.With(string(root.Kind)),
		}
	}
	if problem == nil {
		subject.Add(LostDuplicates(document)...)
		return root, true
	}
	if problem.Kind == fact.Unreadable && file.Sniffed {
		problem.Peripheral = true
	} else if problem.Kind == fact.Unreadable {
		problem.Kind = fact.Rejected
	}
	subject.Add(problem)
	return nil, false
}

// LostDuplicates reports each repeated key whose earlier value is silently dropped.
func LostDuplicates(document *doc.Document) []fact.Fact {
	var problems []fact.Fact
	// One more than is kept shows that the limit was passed.
	for _, duplicate := range document.Duplicates[:min(len(document.Duplicates), MaxFacts+1)] {
		origin := duplicate.Lost.Origin().WithFix(remedy.MergeEntries)
		origin.Via = []fact.Related{{Position: duplicate.Kept.Position(), Label: "the entry that counts"}}
		problems = append(problems, &fact.Problem{
			Origin: origin, Kind: fact.Ineffective,
			Reason: flaw.LostDuplicateKey.With(duplicate.Lost.Key),
			Moot:   len(duplicate.Lost.Children) == 0 && duplicate.Lost.Value == duplicate.Kept.Value,
		})
	}
	return problems
}

func parse(source *doc.Source, syntax doc.Syntax) (*doc.Document, *fact.Problem) {
	document, err := doc.Parse(source, syntax)
	refused, failed := errors.AsType[*doc.Error](err)
	switch {
	case !failed:
		return document, nil
	case refused.TooLarge:
		return nil, &fact.Problem{Origin: fact.StatedAt(refused.At), Kind: fact.TooLarge, Reason: flaw.NotRead.With(refused.Reason)}
	}
	reason := flaw.InvalidSyntax.With(string(syntax), refused.Reason)
	return nil, &fact.Problem{Origin: fact.StatedAt(refused.At), Kind: fact.Unreadable, Reason: reason}
}
