package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// secretWords are the parts of names that the default excludes look for.
var secretWords = []string{"KEY", "SECRET", "TOKEN"}

// readVariables states which variables reach the commands that the model runs.
func (c config) readVariables() {
	policy := c.get("shell_environment_policy")
	c.Values().Env(policy.Get("set"), "")
	var excluded []string
	exclude := func(pattern string, origin fact.Origin) {
		excluded = append(excluded, strings.ToUpper(strings.Trim(pattern, "*_")))
		c.Subject.Add(&fact.Variable{Origin: origin, Name: pattern, Supply: fact.Withheld})
	}
	listed := len(policy.Get("include_only").Items()) > 0
	for _, item := range policy.Get("exclude").Items() {
		exclude(item.Text(), item.Origin())
	}
	for _, filter := range policy.Get("filters").Members() {
		if listed = listed || filter.Text() == "include"; filter.Text() == "exclude" {
			exclude(filter.Key, filter.Origin())
		}
	}
	inherit, ignoresExcludes := policy.Get("inherit"), policy.Get("ignore_default_excludes")
	filtered := listed || ignoresExcludes.False() || inherit.Text() == "core" || inherit.Text() == "none" ||
		!slices.ContainsFunc(secretWords, func(word string) bool { return !slices.Contains(excluded, word) })
	origin := c.origin("shell_environment_policy.inherit")
	if decider := cmp.Or(inherit, ignoresExcludes); decider != nil {
		origin = decider.Origin()
	} else if filtered {
		origin = policy.Origin()
	}
	c.Guard(fact.FilteredVariables, filtered, origin.WithFix(remedy.SetUnder.With(`inherit = "core"`, "[shell_environment_policy]")))
}
