package rules

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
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
		// A key with escaped line ends is found in its variable, and as text.
		if found.What == secret.PrivateKey {
			keys[&found.Origin] = finding.Share{In: fmt.Sprint(found.What, found.At.WholeLine()), As: pick(found.Name == "", finding.Repeated, ""), Across: true}
		}
	}
	// A launcher takes the prompts away on each of its branches.
	bypasses := map[fact.Position]finding.Share{}
	for _, found := range findings {
		if found.Rule == "control/approval-bypass" && found.Cause.Condition != "" {
			bypasses[found.Location.Start()] = finding.Share{In: fmt.Sprint(found.Rule, found.Location.Path, found.Subject), As: "also when " + found.Cause.Condition, Across: true, Equal: true}
		}
	}
	hasWrite, logins := false, loginShares(subject, findings)
	for i := range findings {
		found := &findings[i]
		switch found.Rule {
		case "identity/secret-env":
			found.Share = keys[found.Cause]
		case "identity/credential-mount", "control/guest-writable-policy":
			found.Share = logins[i]
		case "identity/secret-literal":
			found.Share = keys[found.Cause]
			found.Share.Alone = isUncompared[found.Location.Start()]
		case "control/approval-bypass":
			found.Share = cmp.Or(bypasses[found.Location.Start()], finding.Share{In: found.Location.String()})
		case "control/untrusted-trigger":
			// One setting opens the job to each of its events, and for each of its callers.
			found.Share = finding.Share{In: fmt.Sprint(found.Rule, found.Location), As: "also with " + quoted(found.Value), Across: true, Equal: true}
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
		found.Share = cmp.Or(found.Share, repeatShare(subject, found))
	}
}

// repeatShare finds what a file says more than once, in other words or of other subjects.
func repeatShare(subject *fact.Subject, found *finding.Finding) finding.Share {
	switch {
	case found.Cause.Condition != "":
		// A launcher comes to one setting by several branches.
		claim, _, _ := strings.Cut(found.Message, ". ")
		return finding.Share{In: fmt.Sprint(found.Rule, found.Location.Path, found.Subject, claim), As: "also when " + found.Cause.Condition, Across: true, Equal: true}
	case found.Rule == "execution/host-socket":
		return finding.Share{In: fmt.Sprint(found.Rule, found.Location.Path, found.Value), As: finding.Repeated, Equal: true}
	case found.Rule.Group() == "route" && subject.Kind == fact.KindContainer:
		// Copies of one service have one way in, which a route's places start with.
		return finding.Share{In: fmt.Sprint(found.Rule, found.Location.Path, found.Related[0].Start()), As: finding.Repeated, Across: true, Equal: true}
	}
	return finding.Share{}
}

// markGrants names the grave mounts and sockets of a container, which its siblings and its tests often copy, and the kin of each grave finding.
func markGrants(subject *fact.Subject, findings []finding.Finding) {
	const granting = "identity/credential-mount identity/credential-socket control/guest-writable-policy execution/host-mount execution/host-socket egress/host-network"
	digests := map[*fact.Origin]string{}
	for found := range fact.Of[fact.Secret](subject) {
		digests[&found.Origin] = found.Digest
	}
	for i := range findings {
		found := &findings[i]
		if found.Severity < high {
			continue
		}
		found.Share.Kin = kinOf(subject, found, digests[found.Cause])
		if found.Rule == "control/approval-bypass" && subject.Kind == fact.KindContainer && found.Cause.Scope == fact.ScopeFlag {
			// An image does for each of its agents what it does for one.
			found.Share.Grant = fmt.Sprintln(found.Rule, found.Location.Path, subject.Label)
		}
		if subject.Kind == fact.KindContainer && has.Field(granting, string(found.Rule)) {
			found.Share.Grant = fmt.Sprintln(found.Rule, found.Value)
			found.Share.InTest = knowledge.IsTest(subject.File) || has.AnyPrefix(path.Base(subject.File), "test.", "test-")
		}
	}
}

// kinOf names the cause that a finding may have in common with one of another rule, setting or file.
func kinOf(subject *fact.Subject, found *finding.Finding, digest string) finding.Kin {
	own := fmt.Sprintln(found.Location.Path, subject.Label)
	switch found.Rule {
	case "identity/secret-literal":
		return finding.Kin{Of: digest}
	case "execution/confinement-disabled":
		return finding.Kin{Of: own + string(found.Rule), As: "another filter is off"}
	case "execution/privileged":
		return finding.Kin{Of: own + string(found.Rule), As: "this makes it privileged too"}
	case "control/untrusted-trigger":
		return finding.Kin{Of: own + string(found.Rule), As: "this lets outsiders in too"}
	case "control/approval-bypass":
		return finding.Kin{Of: fmt.Sprint(own, "unchecked", found.Location.Line), As: "approvals are off here too"}
	case "execution/sandbox-disabled":
		return finding.Kin{Of: fmt.Sprint(own, "unchecked", found.Location.Line), As: "its sandbox is off too", Follows: true, HasOwnFix: true}
	case "identity/credential-mount":
		return finding.Kin{Of: fmt.Sprintln(own, found.Location.Line, found.Value)}
	case "control/guest-writable-policy":
		return finding.Kin{Of: fmt.Sprintln(own, found.Location.Line, found.Value), As: "it is writable too", Follows: true, HasOwnFix: true}
	}
	return finding.Kin{}
}

// joinFullAccess makes one matter of a sandbox that is off and the prompts that go with it.
func joinFullAccess(findings []finding.Finding) {
	off := map[fact.Position]*finding.Share{}
	for i := range findings {
		if found := &findings[i]; found.Rule == "execution/sandbox-disabled" {
			off[found.Location.Start()] = &found.Share
		}
	}
	moved := map[fact.Position]*finding.Share{}
	for _, found := range findings {
		if whole := off[found.Location.Start()]; whole != nil && found.Rule == "control/approval-bypass" && found.Cause.State == fact.Implied {
			whole.In, moved[found.Location.Start()] = cmp.Or(whole.In, "full access"+found.Location.String()), whole
		}
	}
	for i := range findings {
		found := &findings[i]
		if whole := moved[found.Location.Start()]; whole != nil && found.Rule == "control/approval-bypass" {
			found.Share = finding.Share{In: whole.In, Across: whole.Across, As: "so it asks for nothing"}
		} else if whole != nil && found.Rule == "execution/uncovered-path" {
			found.Share.In, found.Share.Across = whole.In, whole.Across
		}
	}
}

// loginShares makes one matter of all the ways in which a guest gets one login, or one agent's settings: its folder, the
// files in and beside that, and their copies. The folder stands for them. What is added only on request stays apart.
func loginShares(subject *fact.Subject, findings []finding.Finding) map[int]finding.Share {
	mounts := map[*fact.Origin]*fact.Mount{}
	for mount := range fact.Of[fact.Mount](subject) {
		mounts[&mount.Origin] = mount
	}
	shares, hasFolder, isGrave := map[int]finding.Share{}, map[string]bool{}, map[string]bool{}
	for i, found := range findings {
		mount := mounts[found.Cause]
		if mount == nil || found.Rule != "identity/credential-mount" && found.Rule != "control/guest-writable-policy" {
			continue
		}
		if store := knowledge.ClassifyMount(mount).Store; store.What != "" {
			in := fmt.Sprint(found.Rule, subject.File, subject.Label, store.Owner())
			shares[i] = finding.Share{In: in, As: "also " + quoted(found.Value) + pick(found.Cause.Condition == "", "", " when "+found.Cause.Condition), Across: true, Equal: store.IsAgentHome()}
			if found.Severity >= high {
				isGrave[in+found.Value], hasFolder[in] = true, hasFolder[in] || store.IsAgentHome()
			}
		}
	}
	for i, share := range shares {
		share.Equal = share.Equal || !hasFolder[share.In]
		if shares[i] = share; !isGrave[share.In+findings[i].Value] {
			delete(shares, i)
		}
	}
	return shares
}
