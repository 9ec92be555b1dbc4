package analyzers

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Secrets finds the credentials that an analysis meets, and remembers them so that no output shows one.
type Secrets struct {
	ctx *Context
	// values are hidden in excerpts.
	values []string
	// stock are passwords that are also plain words, by their line. They are hidden only there.
	stock map[fact.Position][]string
	// stores are files that are expected to hold secrets, and are never quoted.
	stores map[string]bool
	// variables counts those of each file. Past MaxFacts they are not assessed, and so the file is not quoted.
	variables map[string]int
}

// reference matches a value that is one "${NAME}", perhaps after a scheme such as "Bearer".
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\w+ )?\$\{(\w+)\}$`) })

// Variable adds an environment variable or header whose value is written in a
// file, with outer variables spelt "${NAME}". A value that is only such a
// reference is inherited; a literal secret is reported and redacted.
func (s *Secrets) Variable(subject *fact.Subject, name, value string, origin fact.Origin) *fact.Variable {
	variable := &fact.Variable{Origin: origin, Name: name, Supply: fact.Literal, Value: value}
	if s.variables[origin.At.Path]++; s.ctx.Sources.files[origin.At.Path] != nil && s.variables[origin.At.Path] > MaxFacts {
		s.ctx.exceedFacts(origin.At)
		variable.Value = ""
		return variable
	}
	if parts := reference().FindStringSubmatch(value); parts != nil {
		variable.Supply, variable.Value = fact.Inherited, ""
		if parts[1] != name {
			variable.From = parts[1]
		}
	} else if found, isSecret := s.Assess(subject, name, value, origin); isSecret {
		variable.Value = strings.ReplaceAll(value, found.Value, fact.Mask)
	}
	subject.Add(variable)
	return variable
}

// Assess reports a named value if it is a credential, and keeps it out of
// every excerpt. Token shapes need no call: each examined file is searched.
func (s *Secrets) Assess(subject *fact.Subject, name, value string, origin fact.Origin) (secret.Found, bool) {
	judgedAs := name
	if s.isOwnName(name) {
		judgedAs = "secret"
	}
	found, isSecret := secret.Assess(judgedAs, value)
	if !isSecret {
		return found, false
	}
	if found.Strength != fact.SecretStock {
		s.values = append(s.values, strings.Split(found.Value, "\n")...)
	} else {
		s.stock[origin.At.WholeLine()] = append(s.stock[origin.At.WholeLine()], found.Value)
	}
	// A secret is exposed whether or not its setting takes effect.
	subject.Add(found.Fact(name, fact.Origin{At: origin.At, Scope: origin.Scope, Via: origin.Via}))
	return found, true
}

func (s *Secrets) isOwnName(name string) bool {
	return slices.ContainsFunc(s.ctx.SecretNames, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// markOwn flags the variables that only the organisation knows for credentials.
func (s *Secrets) markOwn() {
	if len(s.ctx.SecretNames) == 0 {
		return
	}
	for _, subject := range s.ctx.found.Subjects {
		for variable := range fact.Of[fact.Variable](subject) {
			variable.Sensitive = variable.Sensitive || s.isOwnName(variable.Name)
		}
	}
}

// ExpectIn marks a credential store: its values are not reported one by one, and its lines are never quoted.
func (s *Secrets) ExpectIn(name string) { s.stores[name] = true }

// Hide keeps a text out of every excerpt: the encoded form of a secret, which no search would recognise.
func (s *Secrets) Hide(text string) { s.values = append(s.values, text) }

// searchRules reports the passwords inside rules, where "always allow" saves whole commands.
// It leaves a value with a shape of its own to searchFiles.
func (s *Secrets) searchRules() {
	for _, subject := range s.ctx.found.Subjects {
		for _, rule := range fact.All[fact.CommandRule](subject) {
			shaped := secret.Find(rule.Written)
			for _, placed := range secret.PlacedIn(rule.Written) {
				overlaps := func(match secret.Match) bool {
					return match.Start < placed.Offset+len(placed.Value) && placed.Offset < match.End
				}
				if !slices.ContainsFunc(shaped, overlaps) {
					s.Assess(subject, placed.Name, placed.Value, rule.Origin)
				}
			}
		}
	}
}

// hidePlaced remembers the passwords in the files' commands, since the line or fact that repeats one may lack what gives it away.
func (s *Secrets) hidePlaced() {
	if !slices.ContainsFunc(s.ctx.found.Subjects, func(each *fact.Subject) bool { return len(each.Facts) > 0 || each.Kind != fact.KindFile }) {
		return // nothing can repeat one
	}
	for name, file := range s.ctx.Sources.files {
		if s.stores[name] {
			continue
		}
		for _, placed := range secret.PlacedIn(file.Text) {
			if secret.IsDistinctive(placed.Value) {
				s.Hide(placed.Value)
			}
		}
	}
}

// searchFiles reports the token shapes in every examined file that no analyzer
// has reported by name. One that a file repeats is one fact with a count.
func (s *Secrets) searchFiles() {
	type token struct{ path, digest string }
	reported, namedLines := map[token]*fact.Secret{}, map[fact.Position]bool{}
	for _, subject := range s.ctx.found.Subjects {
		for known := range fact.Of[fact.Secret](subject) {
			reported[token{known.At.Path, known.Digest}] = known
			namedLines[known.At.WholeLine()] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.ctx.Sources.files)) {
		if s.stores[name] {
			continue
		}
		file, counts := s.ctx.Sources.files[name], map[string]int{}
		matches, complete := secret.FindUpTo(file.Text, MaxFacts)
		if !complete {
			s.ctx.exceedFacts(file.At(matches[len(matches)-1].Start))
			s.ExpectIn(name)
		}
		for _, match := range matches {
			found := match.In(file.Text)
			s.values = append(s.values, strings.Split(found.Value, "\n")...)
			stated := found.Fact(match.Name, fact.StatedAt(file.Span(match.Start, match.End)))
			key := token{name, stated.Digest}
			if counts[key.digest]++; counts[key.digest] > 1 && reported[key] != nil {
				reported[key].Count = counts[key.digest]
			}
			if isNamed := match.Name != "" && namedLines[fact.Position{Path: name, Line: stated.At.Line}]; reported[key] == nil && !isNamed {
				reported[key] = stated
				s.ctx.FileSubject(name).Add(stated)
			}
		}
	}
}
