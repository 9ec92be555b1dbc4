package compose

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func (s *service) readVariables() {
	environment := entries(s.node.Get("environment"))
	overridden := make(map[string]bool, len(environment))
	for _, entry := range environment {
		overridden[entry.Key] = true
	}
	passed := &fact.Subject{}
	for _, entry := range s.node.Get("env_file").Items() {
		name := cmp.Or(entry.Get("path"), entry)
		if s.affordFile(Locate(name.Text(), s.dirOf(name)), name.At) {
			before := len(passed.Facts)
			dotenv.Pass(s.ctx, passed, fact.HostPath(name.Text(), s.dirOf(name)), s.origin(name))
			s.afford(len(passed.Facts)-before, name.At)
		}
	}
	for variable := range fact.Of[fact.Variable](passed) {
		if !overridden[variable.Name] {
			s.Subject.Add(variable)
		}
	}
	for _, entry := range environment {
		s.readVariable(entry)
	}
}

func (s *service) readVariable(entry *doc.Node) {
	origin := container.Decided(s.origin(entry), entry.Key)
	if !entry.Present() {
		s.Subject.Add(&fact.Variable{Origin: origin, Name: entry.Key, Supply: fact.Inherited})
		return
	}
	variable := s.ctx.Secrets.Variable(s.Subject, entry.Key, entry.Text(), origin)
	// The caller's environment wins over a default and over the env file, which stay as the value.
	if outer, isReference := s.references[entry]; isReference {
		variable.Inherit(outer)
	}
}
