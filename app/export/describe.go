package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// A description is a policy as `init --from` writes it.
type description struct {
	Bulkhead  string      `yaml:"bulkhead"`
	Name      string      `yaml:"name"`
	AppliesTo []selection `yaml:"appliesTo,flow"`
	Sandbox   *yaml.Node  `yaml:"sandbox"`
	Egress    *yaml.Node  `yaml:"egress"`
	Identity  *yaml.Node  `yaml:"identity,omitempty"`
}

type selection struct {
	Path     string   `yaml:"path"`
	Subjects []string `yaml:"subjects,omitempty"`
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
	var documents []*description
	for _, run := range runs {
		name := slug(run[0].Label)
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(slug(run[0].Label), "-", n)
		}
		taken[name] = true
		document := &description{Bulkhead: "v1", Name: name, AppliesTo: []selection{selectionOf(run[0])}}
		if err := document.fill(describe.Policy(run...)); err != nil {
			return "", fmt.Errorf("%s: %w", run[0].Label, err)
		}
		documents = append(documents, document)
	}
	text, err := yamlDocuments(documents...)
	return comment(
		"What each guest here can do now, written by bulkhead. Tighten a policy, and `bulkhead scan` shows which settings must follow.",
		"A section or field that is left out is one that the settings do not show, or do not limit.",
	) + text, err
}

// runsOf picks the guests, or every workload when none is recognised as one. A run is the subjects that one entry of appliesTo selects.
func runsOf(subjects []*fact.Subject) (runs [][]*fact.Subject) {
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
	indexes := map[[2]string]int{}
	for _, subject := range chosen {
		key := [2]string{subject.File, subject.Name}
		if i, isKnown := indexes[key]; isKnown {
			runs[i] = append(runs[i], subject)
		} else if selected[key] {
			indexes[key], runs = len(runs), append(runs, []*fact.Subject{subject})
		}
	}
	return runs
}

var globEscapes = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]")

func selectionOf(subject *fact.Subject) selection {
	applies := selection{Path: globEscapes.Replace(subject.File)}
	if subject.Name != "" {
		applies.Subjects = []string{globEscapes.Replace(subject.Name)}
	}
	return applies
}

// fill gives up each promise whose value a policy cannot spell, such as a host with a wildcard inside a label, and so stays true.
func (d *description) fill(policy *describe.Field) error {
	root, violations, err := d.validate(policy)
	if err != nil || len(violations) == 0 {
		return err
	}
	for _, section := range root.Members() {
		for _, member := range section.Members() {
			member.Walk(func(node *doc.Node) {
				if node.Is(schema.Invalid) {
					giveUp(policy, section.Key, member.Key)
				}
			})
		}
	}
	if _, violations, err = d.validate(policy); err == nil && len(violations) > 0 {
		err = errors.New(violations[0].Reason)
	}
	return err
}

func giveUp(policy *describe.Field, section, key string) {
	switch policy.Get(section, key).Unwritten = true; key {
	case "mounts", "env", "credentials":
		policy.Get("identity").Unwritten = true
	case "grants":
		policy.Get(section, "default").Value = string(fact.Allow)
	}
}

func (d *description) validate(policy *describe.Field) (*doc.Node, []schema.Violation, error) {
	d.Sandbox, d.Egress, d.Identity = written(policy.Get("sandbox")), written(policy.Get("egress")), written(policy.Get("identity"))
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

// written returns nil for a field that a written policy leaves out. An entry that several settings give is written once.
func written(field *describe.Field) *yaml.Node {
	if !field.IsWritten() {
		return nil
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: field.Value}
	switch field.Kind {
	case doc.Map:
		node.Kind = yaml.MappingNode
	case doc.List:
		if node.Kind = yaml.SequenceNode; has.Field("capabilities tools ports methods paths actions", field.Key) {
			node.Style = yaml.FlowStyle
		}
	case doc.String:
		node.SetString(field.Value)
	}
	seen := map[string]bool{}
	for _, child := range field.Children {
		switch value := written(child); {
		case value == nil:
		case field.Kind == doc.Map:
			node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: child.Key}, value)
		case !seen[spelt(value)]:
			seen[spelt(value)], node.Content = true, append(node.Content, value)
		}
	}
	return node
}

func spelt(node *yaml.Node) string {
	parts := []string{node.Value}
	for _, child := range node.Content {
		parts = append(parts, spelt(child))
	}
	return strings.Join(parts, "\x00")
}

func appendNew[S ~[]T, T comparable](list S, item T) S {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
