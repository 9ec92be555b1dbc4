package finding

import "slices"

// Accept moves each finding for which decide says yes to the accepted list, with decide's explanation.
func (r *Result) Accept(decide func(Finding) (Accepted, bool)) {
	r.Findings = slices.DeleteFunc(r.Findings, func(found Finding) bool {
		accepted, isAccepted := decide(found)
		if isAccepted {
			accepted.Finding = found
			r.Accepted = append(r.Accepted, accepted)
		}
		return isAccepted
	})
}

// AcceptKnown accepts the findings whose fingerprints are known, unless they have grown worse.
func (r *Result) AcceptKnown(known map[string]Severity, by AcceptedBy, reason string) {
	r.Accept(func(found Finding) (Accepted, bool) {
		covers := func(fingerprint string) bool {
			severity, isKnown := known[fingerprint]
			return isKnown && found.Severity <= severity
		}
		return Accepted{By: by, Reason: reason}, covers(found.Fingerprint) || slices.ContainsFunc(found.Aliases, covers)
	})
}

// Levels returns the severity of each finding by its fingerprint.
func Levels(findings []Finding) map[string]Severity {
	levels := map[string]Severity{}
	for _, found := range findings {
		levels[found.Fingerprint] = max(levels[found.Fingerprint], found.Severity)
	}
	return levels
}

// Every lists the findings, and then those that are accepted.
func (r Result) Every() []Finding {
	all := slices.Clone(r.Findings)
	for _, accepted := range r.Accepted {
		all = append(all, accepted.Finding)
	}
	return all
}

// Append adds another result. The caller sorts the findings and joins the inventory once it has them all.
func (r *Result) Append(other Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Accepted = append(r.Accepted, other.Accepted...)
	r.Routes = append(r.Routes, other.Routes...)
	r.Coverage = append(r.Coverage, other.Coverage...)
	r.Unverified = append(r.Unverified, other.Unverified...)
	r.Examined = append(r.Examined, other.Examined...)
	r.Skipped = append(r.Skipped, other.Skipped...)
	r.Guests = append(r.Guests, other.Guests...)
	r.Notes = append(r.Notes, other.Notes...)
	if r.Inventory == nil {
		r.Inventory = other.Inventory
	} else {
		r.Inventory = append(r.Inventory, other.Inventory...)
	}
	r.Options.MinConfidence = min(r.Options.MinConfidence, other.Options.MinConfidence)
	r.addOwnRules(other.OwnRules)
	r.OtherWorkloads += other.OtherWorkloads
}
