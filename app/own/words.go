package own

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/schema"
)

func (h holding) finding(rule rule, faults []fault) finding.Finding {
	first := faults[0]
	origin := first.origin()
	if first.Kind == doc.List && first.Origin == nil && first.entry() == nil && len(first.Children) > 0 {
		origin = first.child(first.Children[0]).origin()
	}
	found := finding.Finding{
		Rule: rule.ID, Severity: rule.Severity, Confidence: finding.ConfidenceIn(origin.State), Subject: h.subject.Label,
		Message: rule.Message + " " + detail(faults), Fix: rule.Fix,
		Location: origin.At, Excerpt: origin.Excerpt, Related: origin.Via,
		Value: identity(first.place), About: h.subject, Cause: origin,
	}
	if found.Location.Path == "" {
		found.Location = h.subject.At
	}
	// The subject's own line has no excerpt, unless a fact stands on it.
	isHere := func(each fact.Fact) bool {
		return found.Excerpt == "" && each.Source().At.Start() == found.Location.Start()
	}
	if i := slices.IndexFunc(h.subject.Facts, isHere); i >= 0 {
		found.Excerpt = h.subject.Facts[i].Source().Excerpt
	}
	if i := slices.IndexFunc(faults, func(each fault) bool { return each.words != "" }); i >= 0 {
		found.Message += " " + secret.Redact(faults[i].words)
	}
	if condition := fact.WithoutOptIn(origin.Condition); condition != "" {
		found.Message += " It applies only when " + condition + "."
	}
	// As under a baseline: managed settings change an agent's defaults, and a repository need not.
	if h.subject.Kind == fact.KindAgent && origin.State == fact.Defaulted && first.Gap != describe.Unshown {
		found.Severity = min(found.Severity, finding.Medium)
		found.Message += " This is the agent's own default."
	} else if origin.State == fact.Defaulted && first.Gap == "" && first.Value != "" {
		found.Message += " This is the default."
	}
	return found
}

// Unchecked is the value of the finding that a rule could not be evaluated.
const Unchecked = "unchecked"

func (h holding) unchecked(rule rule, failure *schema.Failure) finding.Finding {
	return finding.Finding{
		Rule: rule.ID, Severity: rule.Severity, Confidence: finding.Stated, Subject: h.subject.Label,
		Message: fmt.Sprintf("%s This could not be held to %s. %s", rule.Message, code(rule.at.Path), failure.Reason),
		Fix:     "Make the rules, or the guest's lists, smaller.", Location: h.subject.At,
		Value: Unchecked, About: h.subject, Cause: new(fact.StatedAt(h.subject.At)),
	}
}

// identity goes into fingerprints. It holds the field and its value, or the entry's name, and no index.
func identity(at *place) string {
	entry := at.entry()
	switch {
	case entry == nil:
		return at.name + "=" + at.Value
	case at.origin() == entry.origin():
		return entry.name + "=" + nameOf(entry)
	}
	return at.name + "=" + nameOf(entry)
}

// nameOf returns what an entry is known by.
func nameOf(entry *place) string {
	for _, key := range []string{"source", "host", "name", "url", "command", "target"} {
		if member := entry.Get(key); member != nil && member.Value != "" {
			return member.Value
		}
	}
	return entry.Value
}

func detail(faults []fault) string {
	entry := faults[0].entry()
	if entry == nil || entry.Kind != doc.Map && entry.Gap == describe.Absent {
		return "Here " + clause(faults[0].name, faults[0].place) + "."
	}
	text := fmt.Sprintf("Here %s has %s", code(entry.name), cmp.Or(valueOf(entry.name, nameOf(entry)), "an entry"))
	var clauses []string
	doubt := ""
	for _, each := range faults {
		switch isName := each.Value == nameOf(entry) && each.Value != "" || each.Field == entry.Field; {
		case !isName:
			clauses = append(clauses, clause(strings.TrimPrefix(each.name, entry.name+"."), each.place))
		case each.Gap == describe.Unresolved:
			doubt = unknown(each.Value)
		}
	}
	if len(clauses) > 0 {
		return text + doubt + ", where " + strings.Join(clauses, " and ") + "."
	}
	return text + doubt + "."
}

func clause(name string, at *place) string {
	isEntry := at.parent != nil && at.parent.Kind == doc.List
	name, value := cmp.Or(code(name), "the policy"), valueOf(at.name, at.Value)
	switch {
	case at.Gap == describe.Absent && isEntry:
		return "nothing limits " + name
	case at.Gap == describe.Absent && at.name == "sandbox.image" && at.Origin != nil && at.Origin.Via != nil:
		return "the image is built in place, so there is no " + name
	case at.Gap == describe.Absent:
		return "nothing sets " + name
	case at.Gap == describe.Unresolved && at.Value != "":
		return name + " is " + value + unknown(at.Value)
	case at.Gap == describe.Unresolved:
		return name + " is unresolved"
	case at.Gap != "":
		return "nothing shows " + name
	case isEntry:
		return name + " has " + value
	case at.Kind == doc.List && len(at.Children) == 0:
		return name + " is empty"
	case at.Value == "":
		return name + " does not meet it"
	}
	return name + " is " + value
}

func unknown(value string) string {
	if strings.HasSuffix(value, "*") || value == "ALL" {
		return ", which could be anything"
	}
	return ", which is unresolved"
}

// valueOf quotes what a field holds, without the parts of a command or an address that may be a password.
func valueOf(field, value string) string {
	if strings.Contains(value, " ") && has.Any(field, "hooks", "command", "mcpServers") {
		value = secret.Outline(value, func(string) bool { return false })
	}
	return code(secret.BareAddresses(value))
}

func code(text string) string {
	const longest = 160
	if text == "" {
		return ""
	}
	return "`" + secret.Shortened(text, longest) + "`"
}
