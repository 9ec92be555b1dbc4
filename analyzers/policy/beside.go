package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// loadBeside adds the baselines that supplied policies name and that lie beside them. Their other neighbours stay out of the audit.
func (l *loader) loadBeside(supplied []*analyzers.File) {
	for _, file := range supplied {
		if file.Beside == nil {
			continue
		}
		// Each baseline that is loaded may name another.
		for i := 0; i < len(l.policies); i++ { //nolint:intrange // the list grows
			for _, name := range l.lackedBy(l.policies[i], path.Dir(file.Path)) {
				l.loadNamed(name, file.Beside())
			}
		}
	}
}

// lackedBy returns the baselines of a policy in a directory that are neither there nor imposed by --within.
func (l *loader) lackedBy(p *policy, dir string) []string {
	if path.Dir(p.file.Path) != dir {
		return nil
	}
	var names []string
	for _, part := range p.parts {
		for _, entry := range part.Get("within").OneOrMany() {
			isAtHand := slices.ContainsFunc(l.policies, func(other *policy) bool {
				return other.name == entry.Text() && (other.binding != fact.InTarget || path.Dir(other.file.Path) == dir)
			})
			if !isAtHand {
				names = append(names, entry.Text())
			}
		}
	}
	return names
}

func (l *loader) loadNamed(name string, neighbours []*analyzers.File) {
	for _, file := range neighbours {
		if _, isLoaded := l.syntaxes[file.Path]; isLoaded || !strings.Contains(file.Text, name) {
			continue
		}
		document, _ := doc.Parse(file.Source, syntaxOf(file))
		aside := loader{ctx: l.ctx.Aside(), evaluator: l.evaluator, syntaxes: map[string]doc.Syntax{}, byPlace: map[place]*policy{}}
		if aside.load(file, document); aside.byPlace[place{dir: path.Dir(file.Path), name: name}] != nil {
			l.ctx.Sources.Examine(file, formatName)
			l.load(file, document)
		}
	}
}
