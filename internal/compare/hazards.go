package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// newHazards reports the facts that grant something although no policy has a field for them.
func (c *comparison) newHazards() {
	known := map[string]bool{}
	for _, old := range c.b.Facts {
		known[hazard(old)] = true
	}
	for _, each := range c.a.Facts {
		if witness := hazard(each); witness != "" && !known[witness] {
			known[witness] = true
			reported := c.exceed(each, nil, witness)
			if loophole, ok := each.(*fact.Loophole); ok {
				reported.Loophole = loophole.Opens.Code
			} else if link, ok := each.(*fact.Link); ok && knowledge.IsToolchainLink(c.a.File, link.Target) {
				reported.Narrow = "it looks like a toolchain's own link"
			}
		}
	}
}

// hazard words what a fact grants, or is empty.
func hazard(each fact.Fact) string {
	if origin := each.Source(); origin.Inert != "" || origin.State == fact.Defaulted {
		return ""
	}
	switch known := each.(type) {
	case *fact.Loophole:
		return "the loophole " + code(known.Setting)
	case *fact.Listener:
		return "connections to " + code(known.Address+":"+known.Port)
	case *fact.OwnRunner:
		return "running on the organisation's own runner " + code(strings.Join(known.Labels, ", "))
	case *fact.Import:
		return "importing " + code(string(known.Path))
	case *fact.HiddenText:
		return "the hidden text " + code(known.Decoded)
	case *fact.CredentialRead:
		return "a command that runs unasked to read " + known.What
	case *fact.RemoteScript:
		return when(known.Phase != fact.PhaseBuild, "running the download "+code(known.URL))
	case *fact.Link:
		return when(known.Outcome == fact.LinkEscapes, "following a link to "+code(known.Target))
	case *fact.ToolRule:
		return when(known.Effect == fact.Allow, fmt.Sprintf("calling the MCP tool `%s` of `%s` unasked", known.Tool, known.Server))
	case *fact.Endpoint:
		return when(known.Use == fact.ForProxy || known.Use == fact.ForRegistry || known.Use == fact.ForTelemetry, fmt.Sprintf("sending %s traffic to `%s`", known.Use, known.URL))
	case *fact.Secret:
		return when(known.Digest != "", "reading the "+known.What+" that is written here ("+known.Digest[:min(len(known.Digest), 6)]+")")
	case *fact.Variable:
		injection := knowledge.InjectionOf(known.Name, known.Value)
		return when(injection != knowledge.NoInjection && known.Scope.FromRepository(), "setting "+code(known.Name+"="+known.Value))
	case *fact.Waiver:
		return "the exception for " + code(known.Rule) + " (" + known.Reason + ")"
	}
	return ""
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// droppedBindings reports a policy that binds less, or is bound less, than before.
func (c *comparison) droppedBindings() {
	for old := range fact.Of[fact.Within](c.b) {
		if first(c.a, func(within *fact.Within) bool { return within.Name == old.Name }) == nil {
			c.exceed(&fact.Origin{}, old, "exceeding "+code(old.Name)+", by no longer being `within` it")
		}
	}
	for old := range fact.Of[fact.AppliesTo](c.b) {
		isKept := first(c.a, func(selector *fact.AppliesTo) bool {
			keepsSubjects := len(selector.Subjects) == 0 && len(old.Subjects) == 0 ||
				len(old.Subjects) > 0 && !slices.ContainsFunc(old.Subjects, func(name string) bool { return !slices.Contains(selector.Subjects, name) })
			return keepsSubjects && len(globList(old.Glob).beyond(globList(selector.Glob))) == 0
		}) != nil
		if !isKept {
			c.exceed(&fact.Origin{}, old, "drift in "+code(old.Glob)+", by no longer applying to it")
		}
	}
}
