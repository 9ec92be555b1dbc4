// Package config reads the settings of an audit: exclusions, overrides and exceptions.
package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/rules"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// Path is where a target keeps its own configuration.
const Path = ".bulkhead/config.yaml"

// Config is a parsed configuration. The zero value changes nothing.
type Config struct {
	Exclude           []Glob
	Severity          []Override
	Guests, NotGuests []Selector
	Hosts             []Glob
	SecretNames       []Glob
	Exceptions        []Exception
	MinConfidence     Threshold

	// foreign are the ids that it names outside bulkhead's groups.
	foreign []mention
}

type mention struct {
	id string
	at fact.Position
}

// CheckOwn refuses a configuration that names a rule which is neither built in nor among the auditor's own.
func (c Config) CheckOwn(own []finding.OwnRule) error {
	var r reader
	for _, each := range c.foreign {
		if _, err := FindRule(each.id, own); err != nil {
			r.refuse(each.at, err.Error())
		}
	}
	return r.err()
}

// Threshold is the least confidence that counts, with the line that states it.
type Threshold struct {
	finding.Confidence
	At fact.Position
}

// Glob is a pattern with the line that states it.
type Glob struct {
	Pattern string
	At      fact.Position
}

// MatchesPath reports whether the glob takes in a path, or a directory above it.
func (g Glob) MatchesPath(name string) bool {
	pattern := strings.TrimSuffix(strings.TrimPrefix(g.Pattern, "./"), "/")
	return pattern == name || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}

// Override gives every finding of a rule one severity.
type Override struct {
	Rule     finding.RuleID
	Severity finding.Severity
	At       fact.Position
}

// Selector picks workloads by file and name.
type Selector struct {
	Path     Glob
	Subjects []string
}

// Exception accepts the findings of one rule in one place.
type Exception struct {
	Rule                                finding.RuleID
	Path                                Glob
	Subject, Fingerprint, Reason, Owner string
	// Expires is the last day on which it holds, as YYYY-MM-DD.
	Expires string
	At      fact.Position
}

// Expired reports whether the exception's last day is before a time.
func (e Exception) Expired(now time.Time) bool {
	return e.Expires != "" && e.Expires < now.UTC().Format(time.DateOnly)
}

// Parse reads a configuration. The error names every mistake in it, on one line.
func Parse(source *doc.Source) (Config, error) {
	root, err := schema.Root("config").Load(source)
	if err != nil {
		return Config{}, err
	}
	fact.Rewrite(root, fact.Rewriter{Text: secret.Redact})
	var r reader
	r.read(root)
	if err := r.err(); err != nil {
		return Config{}, err
	}
	return r.config, nil
}

type reader struct {
	config   Config
	mistakes []string
}

func (r *reader) refuse(at fact.Position, reason string) {
	r.mistakes = append(r.mistakes, at.String()+": "+reason)
}

func (r *reader) err() error {
	if len(r.mistakes) == 0 {
		return nil
	}
	return errors.New(strings.Join(r.mistakes, "; "))
}

func (r *reader) read(root *doc.Node) {
	r.config = Config{
		Exclude: r.globs(root.Get("exclude")), Hosts: r.globs(root.Get("hosts")), SecretNames: r.globs(root.Get("secretNames")),
		Guests: r.selectors(root.Get("guests")), NotGuests: r.selectors(root.Get("notGuests")),
	}
	if least := root.Get("minConfidence"); least != nil {
		confidence, _ := finding.ParseConfidence(least.Text()) // the schema has checked it
		r.config.MinConfidence = Threshold{confidence, least.At}
	}
	for _, override := range root.Get("severity").Members() {
		severity, _ := finding.ParseSeverity(override.Text()) // the schema has checked it
		r.config.Severity = append(r.config.Severity, Override{Rule: r.rule(override.Key, override.KeyAt), Severity: severity, At: override.KeyAt})
	}
	for _, entry := range root.Get("exceptions").Items() {
		r.config.Exceptions = append(r.config.Exceptions, Exception{
			Rule: r.rule(entry.Get("rule").Text(), entry.Get("rule").At), Path: r.glob(entry.Get("path")),
			Subject: entry.Get("subject").Text(), Fingerprint: entry.Get("fingerprint").Text(),
			Reason: entry.Get("reason").Text(), Owner: entry.Get("owner").Text(), Expires: entry.Get("expires").Text(), At: entry.At,
		})
	}
}

func (r *reader) rule(id string, at fact.Position) finding.RuleID {
	if !rules.IsBuiltInGroup(finding.RuleID(id).Group()) {
		r.config.foreign = append(r.config.foreign, mention{id, at})
	} else if _, err := FindRule(id, nil); err != nil {
		r.refuse(at, err.Error())
	}
	return finding.RuleID(id)
}

func (r *reader) glob(node *doc.Node) Glob {
	if !doublestar.ValidatePattern(node.Text()) {
		r.refuse(node.At, "`"+node.Text()+"` is not a valid glob")
	}
	return Glob{Pattern: node.Text(), At: node.At}
}

func (r *reader) globs(list *doc.Node) []Glob {
	var globs []Glob
	for _, item := range list.Items() {
		globs = append(globs, r.glob(item))
	}
	return globs
}

func (r *reader) selectors(list *doc.Node) []Selector {
	var selectors []Selector
	for _, item := range list.Items() {
		selectors = append(selectors, Selector{Path: r.glob(item.Get("path")), Subjects: item.Get("subjects").Texts()})
	}
	return selectors
}

// FindRule returns the rule with an id that a user typed, or an error that names the nearest one.
func FindRule(id string, own []finding.OwnRule) (*rules.Rule, error) {
	if rule := rules.FindWith(own, finding.RuleID(id)); rule != nil {
		return rule, nil
	}
	ids := rules.IDs()
	for _, each := range own {
		ids = append(ids, string(each.ID))
	}
	near, found := doc.NearMiss(id, ids)
	name := id[strings.LastIndex(id, "/")+1:]
	if i := slices.IndexFunc(ids, func(known string) bool { return strings.HasSuffix(known, "/"+name) }); i >= 0 {
		near, found = ids[i], true
	}
	if found {
		return nil, fmt.Errorf("unknown rule `%s`; did you mean `%s`?", id, near)
	}
	if strings.Contains(id, "/") && !rules.IsBuiltInGroup(finding.RuleID(id).Group()) {
		return nil, fmt.Errorf("unknown rule `%s`; `bulkhead rules` lists them, and --rules adds your own", id)
	}
	return nil, fmt.Errorf("unknown rule `%s`; `bulkhead rules` lists them", id)
}
