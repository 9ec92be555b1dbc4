// Package export writes settings that enforce a policy, and the policy that
// describes existing settings. It works from facts alone.
package export

import (
	_ "embed" // for Starter
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Target is a program whose settings can be written.
type Target string

type exporter struct {
	target Target
	write  func(*plan) (string, error)
}

var exporters = []exporter{
	{"docker", docker}, {"bwrap", bwrap}, {"compose", compose}, {"kubernetes", kubernetes},
	{"squid", squid}, {"claude", claude}, {"codex", codex},
	{"codex-requirements", codexRequirements}, {"cursor", cursor}, {"copilot", copilot},
}

// Targets lists what can be exported to.
func Targets() []string {
	names := make([]string, len(exporters))
	for i, each := range exporters {
		names[i] = string(each.target)
	}
	return names
}

// Options say how far an export may depart from the policy.
type Options struct {
	// ByHost opens a grant by its host where the target cannot see the rest of it, instead of denying it.
	ByHost bool
}

// Export is a policy as the settings of one program.
type Export struct {
	Text string
	Gaps []Gap
}

// A Gap is a place where the settings and the policy differ.
type Gap struct {
	// Field is as a policy spells it: "egress.grants".
	Field string
	// Denied marks something that the policy allows and the settings do not. Otherwise a promise is not enforced.
	Denied bool
	// Reason is a clause, or empty when the target simply has no such setting.
	Reason string
}

// To writes the settings of a target that enforce a policy.
func To(target Target, policy *fact.Subject, options Options) (Export, error) {
	i := slices.IndexFunc(exporters, func(each exporter) bool { return each.target == target })
	if i < 0 {
		return Export{}, fmt.Errorf("there is no target %q; choose from %s", target, strings.Join(Targets(), ", "))
	}
	p := &plan{Subject: policy, Options: options}
	text, err := exporters[i].write(p)
	return Export{Text: text, Gaps: p.gaps()}, err
}

// Notes puts gaps into sentences. Those with no reason of their own share one a section.
func Notes(gaps []Gap) []string {
	var notes, sections []string
	unsupported := map[string][]string{}
	for _, gap := range gaps {
		switch section, _, _ := strings.Cut(gap.Field, "."); {
		case gap.Denied:
			notes = append(notes, fmt.Sprintf("Denied (%s): %s.", gap.Field, gap.Reason))
		case gap.Reason != "":
			notes = append(notes, fmt.Sprintf("Not enforced (%s): %s.", gap.Field, gap.Reason))
		default:
			if unsupported[section] == nil {
				sections = append(sections, section)
			}
			unsupported[section] = append(unsupported[section], gap.Field)
		}
	}
	for _, section := range sections {
		notes = append(notes, "Not enforced: "+strings.Join(unsupported[section], ", ")+".")
	}
	return notes
}

// commentWidth also keeps a line under Squid's limit, past which the rest would be read as a directive.
const commentWidth = 100

// comment writes paragraphs as "#" lines, from which no text of a policy can break out.
func comment(paragraphs ...string) string {
	var text strings.Builder
	for _, paragraph := range paragraphs {
		line := "#"
		for _, word := range strings.FieldsFunc(paragraph, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }) {
			word = strings.ToValidUTF8(word[:min(len(word), 2*commentWidth)], "")
			if len(line)+len(word) >= commentWidth && line != "#" {
				text.WriteString(line + "\n")
				line = "#  "
			}
			// A last backslash would continue the comment over the next line.
			line += " " + strings.TrimRight(word, `\`)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// yamlDocuments writes values as one stream.
func yamlDocuments[T any](documents ...T) (string, error) {
	text, err := yaml.Dump(documents, yaml.WithV3Defaults(), yaml.WithIndent(2), yaml.WithAllDocuments())
	return string(text), err
}

func jsonDocument[T any](settings T) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(settings)
	return text.String(), err
}

// Starter is a commented policy that holds all four boundaries.
//
//go:embed starter.txt
var Starter string
