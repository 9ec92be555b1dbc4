package source

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// variables returns an environment that is given as an object, or as a list of "NAME=value".
func variables(environment *code.Data) []*code.Data {
	if !environment.Is(code.List) {
		if environment.Is(code.Unknown) {
			return append(spread(environment), environment.Items...)
		}
		return environment.Members()
	}
	var members []*code.Data
	for _, item := range environment.Items {
		name, _, hasValue := strings.Cut(item.Text(), "=")
		switch {
		case item.IsSpread:
			members = append(members, item)
		case hasValue:
			members = append(members, item.From(len(name)+1).With(name))
		case item.IsKnown():
			members = append(members, item.Beside("${"+name+"}").With(name))
		}
	}
	return members
}

func (r *Reading) assignments(environment *code.Data) (all []shell.Assignment) {
	for _, variable := range variables(environment) {
		if variable.Key.IsKnown() && variable.Present() {
			value := r.word(variable)
			value.At = r.Position(variable.Span)
			all = append(all, shell.Assignment{Name: variable.Name(), Value: value, Exported: true})
		}
	}
	return all
}
