// Package own reads the auditor's own rules, and holds the policy that describes each guest to them.
package own

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/rules"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// Rules are those of the files that --rules names. Nil holds none. They are safe for concurrent use.
type Rules struct {
	files     []*file
	evaluator schema.Evaluator
	// idle ends the evaluator's process between audits. It starts again when it is needed.
	idle *time.Timer
}

const idleAfter = 2 * time.Second

type file struct {
	*doc.Source
	rules []rule
	// isIndirect marks a file that may reach a field without spelling its name.
	isIndirect bool
	// outcomes spares evaluating a policy again, since guests are much alike and rescans repeat them.
	outcomes sync.Map
}

// indirection finds a pattern or a computed name as a label, an escape, a loop, and a validator of a whole struct.
var indirection = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\])][?!]?\s*:|\\#*[(uU]|\b(?:for|close|struct)\b`) })

func (f *file) mayName(key string) bool { return f.isIndirect || strings.Contains(f.Text, key) }

type rule struct {
	finding.OwnRule
	at fact.Position
}

// Read returns nil for no files. The error names the line of each mistake.
func Read(sources []*doc.Source) (*Rules, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	all := &Rules{}
	all.idle = time.AfterFunc(idleAfter, all.evaluator.Close)
	for _, source := range sources {
		if slices.ContainsFunc(all.files, func(read *file) bool { return read.Text == source.Text }) {
			continue
		}
		if err := all.read(source); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (r *Rules) read(source *doc.Source) error {
	defer r.idle.Reset(idleAfter)
	root, err := r.evaluator.ReadRules(source)
	if err != nil {
		return err
	}
	read := &file{Source: source, isIndirect: indirection().MatchString(source.Text)}
	r.files = append(r.files, read)
	for _, stated := range root.Get("rules").Members() {
		id := finding.RuleID(stated.Key)
		if mistake := r.mistakeIn(id); mistake != "" {
			return fmt.Errorf("%s: the id `%s` %s", stated.At, id, mistake)
		}
		text := func(key string) string {
			return secret.Redact(strings.Join(strings.Fields(stated.Get(key).Text()), " "))
		}
		severity, _ := finding.ParseSeverity(text("severity")) // the schema has checked it
		read.rules = append(read.rules, rule{at: stated.At, OwnRule: finding.OwnRule{
			ID: id, Severity: severity, Message: sentence(text("message")), Why: sentence(text("why")),
			Fix:     cmp.Or(sentence(text("fix")), "Change the setting so that it meets the rule."),
			Require: secret.Redact(stated.Get("require").Text()),
		}})
	}
	return nil
}

func sentence(text string) string {
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".?!") {
		return text
	}
	return text + "."
}

func (r *Rules) mistakeIn(id finding.RuleID) string {
	group, name, _ := strings.Cut(strings.ToLower(string(id)), "/")
	isWord := func(text string) bool {
		return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
	}
	switch {
	case !isWord(group) || !isWord(name):
		return "must be GROUP/NAME in letters, digits and `._-`, such as `acme/own-registry`"
	case rules.IsBuiltInGroup(group):
		return "is in a group of bulkhead's; use your organisation's name, as in `acme/" + name + "`"
	case slices.ContainsFunc(r.List(), func(known finding.OwnRule) bool { return known.ID == id }):
		return "is taken by an earlier file"
	}
	return ""
}

// List describes the rules, in the order written.
func (r *Rules) List() (list []finding.OwnRule) {
	if r == nil {
		return nil
	}
	for _, each := range r.files {
		for _, rule := range each.rules {
			list = append(list, rule.OwnRule)
		}
	}
	return list
}

func (r *Rules) evaluate(rules *file, policy *doc.Node) schema.Outcome {
	digest := sha256.New()
	policy.Walk(func(node *doc.Node) {
		fmt.Fprintf(digest, "%q %s %q %s %d %d;", node.Key, node.Kind, node.Value, node.Tag, node.At.Line, len(node.Children))
	})
	outcome, _ := rules.outcomes.LoadOrStore(string(digest.Sum(nil)), sync.OnceValue(func() schema.Outcome {
		defer r.idle.Reset(idleAfter)
		return r.evaluator.HoldToRules(rules.Source, policy)
	}))
	return outcome.(func() schema.Outcome)()
}
