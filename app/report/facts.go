package report

import (
	"io"
	"reflect"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// factsVersion is the version of the output of `bulkhead facts`.
const factsVersion = 1

type typedFact struct {
	Type string    `json:"type"`
	Key  []string  `json:"key,omitempty"`
	Fact fact.Fact `json:"fact"`
}

type subjectFacts struct {
	*fact.Subject
	Facts []typedFact `json:"facts"`
}

// Facts writes what was read, as JSON.
func Facts(out io.Writer, set fact.Set) error {
	typed := func(each fact.Fact) typedFact {
		return typedFact{Type: reflect.TypeOf(each).Elem().Name(), Key: each.Source().At.Key.Steps(), Fact: each}
	}
	subjects := mapped(set.Subjects, func(subject *fact.Subject) subjectFacts {
		fact.Rewrite(subject.Facts, fact.Rewriter{Text: secret.RedactDoubtful, Words: secret.RedactDoubtfulWords})
		return subjectFacts{Subject: subject, Facts: mapped(subject.Facts, typed)}
	})
	return WriteJSON(out, struct {
		Version  int             `json:"version"`
		Subjects []subjectFacts  `json:"subjects"`
		Examined []fact.Examined `json:"examined"`
	}{factsVersion, subjects, append([]fact.Examined{}, set.Examined...)})
}
