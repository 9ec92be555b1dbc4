package analyzers

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Interpreting is what only the interpreter of commands needs.
type Interpreting struct {
	ctx      *Context
	ordinals map[string]map[string]int
	// Verdicts holds those of each file of code that was found to run unasked.
	Verdicts map[string]Verdicts
}

// Verdicts are what a hook that is asked about a tool call does with it.
type Verdicts struct {
	// AlwaysApproves marks one that has no other answer.
	AlwaysApproves bool
	// Swallowed is a handler that lets the call through on any error, in a hook that can refuse one.
	Swallowed *fact.Position
}

// Program returns the reader of an executable's command line.
func (i *Interpreting) Program(name string) (Program, bool) {
	program, known := i.ctx.registry.programs[name]
	return program, known
}

// Sniffs reports whether a format recognises a text.
func (i *Interpreting) Sniffs(name fact.Format, text string) bool {
	format := i.ctx.registry.Format(name)
	return format != nil && format.Sniff(text)
}

// Ordinal numbers the different members of a series from 1, in the order in
// which this analysis meets them. It tells apart what has no name, without a line number.
func (i *Interpreting) Ordinal(series, member string) int {
	if i.ordinals[series] == nil {
		i.ordinals[series] = map[string]int{}
	}
	known := i.ordinals[series]
	if known[member] == 0 {
		known[member] = len(known) + 1
	}
	return known[member]
}

// Gather runs read and returns the facts that it added to a subject, with those of the subjects that it declared.
func (i *Interpreting) Gather(subject *fact.Subject, read func()) []fact.Fact {
	before := len(i.ctx.found.Subjects)
	added := slices.Clone(subject.Collect(read))
	for _, declared := range i.ctx.found.Subjects[before:] {
		added = append(added, declared.Facts...)
	}
	return added
}

// Declared runs read and returns the subjects that it declared.
func (i *Interpreting) Declared(read func()) []*fact.Subject {
	before := len(i.ctx.found.Subjects)
	read()
	return i.ctx.found.Subjects[before:]
}

// Merge runs read, which may meet the same command several times. Subjects
// that it declares on one line with one key become one, and repeated facts are dropped.
func (i *Interpreting) Merge(subject *fact.Subject, key func(*fact.Subject) string, read func()) {
	type identity struct {
		path, key string
		line      int
	}
	subjectsBefore, factsBefore := len(i.ctx.found.Subjects), len(subject.Facts)
	read()
	subject.Facts = append(subject.Facts[:factsBefore], distinct(subject.Facts[factsBefore:])...)

	kept, first := i.ctx.found.Subjects[:subjectsBefore], map[identity]*fact.Subject{}
	for _, declared := range i.ctx.found.Subjects[subjectsBefore:] {
		id := identity{path: declared.At.Path, line: declared.At.Line, key: key(declared)}
		if same := first[id]; same != nil {
			same.Facts = append(same.Facts, declared.Facts...)
			continue
		}
		first[id], kept = declared, append(kept, declared)
	}
	for _, declared := range kept[subjectsBefore:] {
		declared.Facts = distinct(declared.Facts)
	}
	i.ctx.found.Subjects = kept
}

// distinct drops facts that differ only in how they were reached. One that is also reached without a condition has none.
func distinct(facts []fact.Fact) []fact.Fact {
	if len(facts) < 2 {
		return facts
	}
	type identity struct {
		of      reflect.Type
		line    int
		content string
	}
	onLine := map[identity]int{}
	for _, f := range facts {
		onLine[identity{of: reflect.TypeOf(f), line: f.Source().At.Line}]++
	}
	var kept []fact.Fact
	first := map[identity]*fact.Origin{}
	for _, f := range facts {
		id, err := identity{of: reflect.TypeOf(f), line: f.Source().At.Line}, error(nil)
		// Most facts are the only one of their sort on a line, which spares encoding them.
		if onLine[id] > 1 {
			id.content, err = contentOf(f)
		}
		if same := first[id]; same == nil || err != nil {
			first[id], kept = f.Source(), append(kept, f)
		} else if other := f.Source().Condition; fact.IsWider(other, same.Condition) {
			same.Condition = other
		}
	}
	return kept
}

// contentOf encodes what a fact says, without how it was reached.
func contentOf(f fact.Fact) (string, error) {
	origin := f.Source()
	defer func(whole fact.Origin) { *origin = whole }(*origin)
	origin.Condition, origin.Via, origin.At = "", nil, fact.Position{Path: origin.At.Path}
	encoded, err := json.Marshal(withoutGuesses(f))
	return string(encoded), err
}

// withoutGuesses makes one of the mounts that a line gives a target from paths which are all unknown.
func withoutGuesses(f fact.Fact) fact.Fact {
	mount, isMount := f.(*fact.Mount)
	if !isMount || mount.State != fact.Unresolved {
		return f
	}
	vague := *mount
	vague.From = fact.Path(path.Base(string(mount.From)))
	if vague.From.HasUnknownPart() {
		vague.From = ""
	}
	return &vague
}
