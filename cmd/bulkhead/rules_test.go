package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/rules"
)

func TestEveryRuleIsExplained(t *testing.T) {
	validID := regexp.MustCompile(`^(execution|egress|identity|control|policy|route|events|verify|input)/[a-z]+(-[a-z]+)*$`)
	for _, rule := range rules.All() {
		if !validID.MatchString(string(rule.ID)) || rules.Find(rule.ID) != rule {
			t.Errorf("%s: the id is malformed or taken", rule.ID)
		}
		if slices.Contains([]string{rule.Summary, rule.Why, rule.Bad, rule.Good, rule.Fix}, "") || rule.Bad == rule.Good {
			t.Errorf("%s: the explanation is incomplete", rule.ID)
		}
	}
}

func TestEveryRuleHasAScenarioThatFiresAndANearMiss(t *testing.T) {
	fires, silent := map[string]bool{}, map[string]bool{}
	for _, s := range loadScenarios(t) {
		for _, rule := range s.firedRules() {
			fires[rule] = true
		}
		for _, rule := range s.directives["silent"] {
			// An own rule is one that the scenario's first file defines.
			if len(s.files) == 0 || !strings.Contains(string(s.files[0].Data), "rules: \""+rule+"\"") {
				silent[rule] = true
			}
		}
	}
	for _, id := range rules.IDs() {
		if !fires[id] || !silent[id] {
			t.Errorf("%s: fires in a scenario: %v; has a near miss: %v", id, fires[id], silent[id])
		}
		delete(silent, id)
	}
	for id := range silent {
		t.Errorf("a scenario expects silence of %s, which is no rule", id)
	}
}
