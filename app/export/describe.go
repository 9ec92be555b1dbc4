package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// A run is the subjects that one entry of appliesTo selects, with their facts together.
type run struct {
	*fact.Subject
	// several marks a run of more than one subject, of which no one's denials hold for the others.
	several bool
}

// Describe writes, for each guest among linked subjects, the policy that it
// keeps now. Paths in them start at the target's root.
func Describe(subjects []*fact.Subject) (string, error) {
	runs := runsOf(subjects)
	if len(runs) == 0 {
		return "", errors.New("there is no agent or workload to describe")
	}
	taken := map[string]bool{}
	for _, subject := range subjects {
		taken[subject.Name] = taken[subject.Name] || subject.Kind == fact.KindPolicy
	}
	var documents []*policyDocument
	for _, each := range runs {
		name := slug(each.Label)
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(slug(each.Label), "-", n)
		}
		taken[name] = true
		document := each.describe(name)
		if err := document.dropInexpressible(); err != nil {
			return "", fmt.Errorf("%s: %w", each.Label, err)
		}
		documents = append(documents, document)
	}
	text, err := yamlDocuments(documents...)
	return comment(
		"What each guest here can do now, written by bulkhead. Tighten a policy, and `bulkhead scan` shows which settings must follow.",
		"A section or field that is left out is one that the settings do not show, or do not limit.",
	) + text, err
}

// runsOf picks the guests, or every workload when none is recognised as one.
func runsOf(subjects []*fact.Subject) []*run {
	chosen := slices.DeleteFunc(slices.Clone(subjects), func(subject *fact.Subject) bool {
		return !subject.IsWorkload() && (subject.Kind != fact.KindAgent || subject.Agent == knowledge.AnyAgent)
	})
	anyGuest := slices.ContainsFunc(chosen, func(subject *fact.Subject) bool { return subject.Role == fact.Guest })
	selected := map[[2]string]bool{}
	for _, subject := range chosen {
		if subject.Role == fact.Guest || !anyGuest {
			selected[[2]string{subject.File, subject.Name}] = true
		}
	}
	var runs []*run
	byKey := map[[2]string]*run{}
	for _, subject := range chosen {
		switch key := [2]string{subject.File, subject.Name}; {
		case !selected[key]:
		case byKey[key] == nil:
			byKey[key] = &run{Subject: new(*subject)}
			runs = append(runs, byKey[key])
		default:
			byKey[key].several, byKey[key].Facts = true, slices.Concat(byKey[key].Facts, subject.Facts)
		}
	}
	return runs
}

var globEscapes = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]")

func (r *run) describe(name string) *policyDocument {
	applies := selection{Path: globEscapes.Replace(r.File)}
	if r.Name != "" {
		applies.Subjects = []string{globEscapes.Replace(r.Name)}
	}
	document := &policyDocument{Bulkhead: "v1", Name: name, AppliesTo: []selection{applies}, Sandbox: r.sandbox(), Egress: r.egress()}
	if credentials := r.credentials(); len(credentials) > 0 && document.Sandbox.Mounts != nil && document.Sandbox.Env != nil {
		document.Identity = &identitySection{Credentials: credentials}
	}
	return document
}

// wordFor spells a safeguard, or gives "" where the run's format does not show it.
func (r *run) wordFor(guard fact.GuardName, on, off string) string {
	switch {
	case r.Holds(guard):
		return on
	case r.Lacks(guard):
		return off
	}
	return ""
}

// dropInexpressible gives up each promise whose value a policy cannot spell,
// such as a host with a wildcard inside a label, and so stays true.
func (d *policyDocument) dropInexpressible() error {
	root, violations, err := d.validate()
	if err != nil || len(violations) == 0 {
		return err
	}
	for _, field := range []struct {
		section, key string
		drop         func()
	}{
		{"sandbox", "image", func() { d.Sandbox.Image = "" }},
		{"sandbox", "user", func() { d.Sandbox.User = "" }},
		{"sandbox", "capabilities", func() { d.Sandbox.Capabilities = nil }},
		{"sandbox", "mounts", func() { d.Sandbox.Mounts, d.Identity = nil, nil }},
		{"sandbox", "env", func() { d.Sandbox.Env, d.Identity = nil, nil }},
		{"sandbox", "commands", func() { d.Sandbox.Commands = nil }},
		{"sandbox", "hooks", func() { d.Sandbox.Hooks = nil }},
		{"sandbox", "mcpServers", func() { d.Sandbox.Servers = nil }},
		{"egress", "deny", func() { d.Egress.Deny = nil }},
		{"egress", "grants", func() { d.Egress.Default, d.Egress.Grants = fact.Allow, nil }},
		{"identity", "credentials", func() { d.Identity = nil }},
	} {
		root.Get(field.section, field.key).Walk(func(node *doc.Node) {
			if node.Is(schema.Invalid) {
				field.drop()
			}
		})
	}
	if _, violations, err = d.validate(); err == nil && len(violations) > 0 {
		err = errors.New(violations[0].Reason)
	}
	return err
}

func (d *policyDocument) validate() (*doc.Node, []schema.Violation, error) {
	text, err := yamlDocuments(d)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := doc.Parse(doc.NewSource(d.Name, text), doc.YAML)
	if err != nil {
		return nil, nil, err
	}
	root, violations := schema.Root("policy").Validate(parsed.Root())
	return root, violations, nil
}

func appendNew[S ~[]T, T comparable](list S, item T) S {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
