package schema

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// Load reads one YAML or JSON document that must be free of mistakes, as the
// auditor's own files must. The error names them all, on one line.
func (d Definition) Load(source *doc.Source) (*doc.Node, error) {
	document, err := doc.Parse(source, doc.YAML)
	switch {
	case err != nil:
		return nil, err
	case document.Root() == nil:
		return nil, fmt.Errorf("%s: it is empty; it needs at least `version: 1`", source.Path)
	case len(document.Roots) > 1:
		return nil, fmt.Errorf("%s: it holds more than one YAML document", document.Roots[1].At)
	}
	var duplicates []Violation
	for _, duplicate := range document.Duplicates {
		duplicates = append(duplicates, Violation{At: duplicate.Kept.KeyAt, Reason: fmt.Sprintf("the key `%s` is written twice", duplicate.Kept.Key)})
	}
	root, violations := d.Validate(document.Root())
	if err := mistakesIn(append(duplicates, violations...)); err != nil {
		return nil, err
	}
	return root, nil
}

func mistakesIn(violations []Violation) error {
	if len(violations) == 0 {
		return nil
	}
	mistakes := make([]string, len(violations))
	for i, violation := range violations {
		mistakes[i] = strings.TrimSuffix(violation.Error(), ".")
	}
	return errors.New(strings.Join(mistakes, "; "))
}
