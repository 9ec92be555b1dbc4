package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// markShares says which of a subject's findings are one matter, though they are worded apart.
func markShares(subject *fact.Subject, findings []finding.Finding) {
	keys, isUncompared := map[*fact.Origin]finding.Share{}, map[fact.Position]bool{}
	for variable := range fact.Of[fact.Variable](subject) {
		if pair, isSecret, ok := knowledge.KeyPairOf(variable.Name); ok {
			keys[&variable.Origin] = finding.Share{In: pair + variable.Receiver, As: pick(isSecret, "", quoted(variable.Name)+" is part of the same credential")}
		}
	}
	for found := range fact.Of[fact.Secret](subject) {
		if found.Digest == "" {
			isUncompared[found.At.Start()] = true
		}
	}
	// A launcher takes the prompts away on each of its branches.
	bypasses := map[fact.Position]finding.Share{}
	for _, found := range findings {
		if found.Rule == "control/approval-bypass" && found.Cause.Condition != "" {
			bypasses[found.Location.Start()] = finding.Share{In: fmt.Sprint(found.Rule, found.Location.Path, found.Subject), As: "also when " + found.Cause.Condition, Across: true, Equal: true}
		}
	}
	hasWrite := false
	for i := range findings {
		found := &findings[i]
		switch found.Rule {
		case "identity/secret-env":
			found.Share = keys[found.Cause]
		case "identity/secret-literal":
			found.Share.Alone = isUncompared[found.Location.Start()]
		case "control/approval-bypass":
			found.Share = cmp.Or(bypasses[found.Location.Start()], finding.Share{In: found.Location.String()})
		case "control/untrusted-trigger":
			// One setting opens the job to each of its events.
			found.Share = finding.Share{In: fmt.Sprint(found.Rule, found.Location), As: "also with " + quoted(found.Value), Equal: true}
		case "execution/broad-write":
			// A profile lists the directories of every tool that an agent may run.
			if _, isBroad := knowledge.BroadPath(fact.Path(found.Value)); subject.Kind == fact.KindProxy && !isBroad && found.Value != string(fact.ConfinedWrites) {
				found.Share = finding.Share{In: "writes", As: pick(hasWrite, quoted(found.Value)+" is writable too", "")}
				hasWrite = true
			}
		case "execution/uncovered-path":
			// The setting that takes the prompts away is what leaves the paths open.
			bypass := bypasses[found.Location.Start()]
			found.Share = finding.Share{In: cmp.Or(bypass.In, found.Location.String()), Across: bypass.Across, As: "so nothing stands before its " + found.Value}
		}
		if found.Share == (finding.Share{}) && found.Cause.Condition != "" {
			// A launcher comes to one setting by several branches.
			claim, _, _ := strings.Cut(found.Message, ". ")
			found.Share = finding.Share{In: fmt.Sprint(found.Rule, found.Location.Path, found.Subject, claim), As: "also when " + found.Cause.Condition, Across: true, Equal: true}
		}
	}
}
