package finding

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Repeated labels a related place at which a finding holds just as it does at its own.
const Repeated = "the same here"

// OnlyWhen leads a finding's condition in its message, and amongOthers does once it stands for findings under others.
const OnlyWhen, amongOthers = " It applies only when ", " It applies in several cases, as when "

// A Share says that several findings of a subject are one matter, such as the variables of one credential.
type Share struct {
	// In names the matter.
	In string
	// As labels the finding's place once it is folded. It is empty for the finding that stands for the matter.
	As string
	// Across makes it a matter of every subject that has it.
	Across bool
	// Equal marks a matter for which any of its findings can stand. The first of the gravest does.
	Equal bool
	// Alone marks a finding that may read just like another and still be another matter, as two passwords do.
	Alone bool
	// Grant names what a container is given, where other containers may be given just the same.
	Grant string
	// InTest marks the grant of a test, for which a launcher's can stand.
	InTest bool
	Kin    Kin
}

// Kin joins findings that have one cause, though each adds something that a baseline must know by itself.
type Kin struct {
	// Of names the cause.
	Of string
	// As labels the finding's place once it is folded.
	As string
	// Follows marks a finding that cannot stand for the others.
	Follows bool
	// HasOwnFix marks one that a smaller change ends. It stays in sight, at medium.
	HasOwnFix bool
}

// Fold leaves one finding for each cause, with the places of the others as related. It comes
// after whatever accepts by place, so that accepting one place says nothing about the rest.
func (r *Result) Fold() {
	r.Findings = foldBy(foldBy(foldBy(r.Findings, guesses), wholes), firsts)
}

// FoldOpen folds the findings that are more than repeats, such as the same mount in another container.
// It comes after a baseline, so that knowing one does not accept the next.
func (r *Result) FoldOpen() {
	for i := range r.Findings {
		share := &r.Findings[i].Share
		share.As = cmp.Or(share.Kin.As, share.As)
	}
	r.Findings = foldBy(foldBy(foldBy(foldBy(r.Findings, kin), siblings), rehearsals), copies)
	slices.SortStableFunc(r.Findings, Compare)
}

// Fingerprints lists its own and those that are folded into it.
func (f Finding) Fingerprints() []string { return append([]string{f.Fingerprint}, f.Folded...) }

// StandFor notes the guests and the condition of another finding, which is left out in favour of this one.
func (f *Finding) StandFor(other Finding) {
	if other.Rule == f.Rule && other.Severity == f.Severity && other.Cause.Condition != f.Cause.Condition && f.OptIn == "" {
		f.Message = strings.Replace(f.Message, OnlyWhen, amongOthers, 1)
	}
	note := func(guest string, severity Severity) {
		if guest == f.Subject {
			return
		}
		if f.OtherGuests == nil {
			f.OtherGuests = map[string]Severity{}
		}
		f.OtherGuests[guest] = max(f.OtherGuests[guest], severity)
	}
	if other.About != nil && other.About.Role == fact.Guest {
		note(other.Subject, other.Severity)
	}
	for guest, severity := range other.OtherGuests {
		note(guest, severity)
	}
}

// foldBy folds each finding into the one at the index that leadsOf gives it.
func foldBy(findings []Finding, leadsOf func([]Finding) []int) []Finding {
	leads, places := leadsOf(findings), map[int][]fact.Related{}
	for i, found := range findings {
		if leads[i] == i {
			continue
		}
		lead, label := &findings[leads[i]], Repeated
		if found.Share.As != "" && found.Message != lead.Message {
			label = found.Share.As
		}
		places[leads[i]] = append(places[leads[i]], fact.Related{Position: found.Location, Label: label})
		places[leads[i]] = append(places[leads[i]], found.Related[:len(found.Folded)]...)
		lead.StandFor(found)
		lead.Mend = lead.Mend.with(found.Mend)
		lead.Folded = append(lead.Folded, found.Fingerprints()...)
		lead.Aliases = append(append(lead.Aliases, found.Fingerprint), found.Aliases...)
	}
	var kept []Finding
	for i, found := range findings {
		if leads[i] == i {
			found.Related = slices.Insert(slices.Clone(found.Related), len(found.Folded)-len(places[i]), places[i]...)
			kept = append(kept, found)
		} else if lead := findings[leads[i]]; found.Share.Kin.HasOwnFix && found.Rule != lead.Rule {
			found.Severity = min(found.Severity, Medium)
			found.Message += " Lowered, because " + string(lead.Rule) + " reports the same cause."
			kept = append(kept, found)
		}
	}
	return kept
}

type matter struct {
	subject *fact.Subject
	name    string
}

func matterOf(found Finding) matter {
	if found.Share.Across {
		return matter{name: found.Share.In}
	}
	return matter{found.About, found.Share.In}
}

// wholes leads each part to the finding that stands for its matter, unless that one is milder.
func wholes(findings []Finding) []int {
	standsFor := map[matter]int{}
	for i, found := range slices.Backward(findings) {
		later, hasLater := standsFor[matterOf(found)]
		if found.Share.Equal && hasLater && findings[later].Severity > found.Severity {
			continue
		}
		if found.Share.In != "" && (found.Share.As == "" || found.Share.Equal) {
			standsFor[matterOf(found)] = i
		}
	}
	leads := make([]int, len(findings))
	for i, found := range findings {
		leads[i] = i
		if whole, isKnown := standsFor[matterOf(found)]; isKnown && found.Share.As != "" && findings[whole].Severity >= found.Severity {
			leads[i] = whole
		}
	}
	return leads
}

// guesses leads what was inferred from a line by itself to the finding of a subject that was seen to use that line.
func guesses(findings []Finding) []int {
	type use struct {
		rule        RuleID
		file, value string
		line        int
	}
	useAt := func(found Finding, at fact.Position) use { return use{found.Rule, at.Path, found.Value, at.Line} }
	seen := map[use]int{}
	for i, found := range slices.Backward(findings) {
		if found.Cause.State == fact.Stated {
			seen[useAt(found, found.Location)] = i
			for _, related := range found.Related {
				seen[useAt(found, related.Position)] = i
			}
		}
	}
	leads := make([]int, len(findings))
	for i, found := range findings {
		leads[i] = i
		if lead, isSeen := seen[useAt(found, found.Location)]; isSeen && found.Cause.State == fact.Implied && findings[lead].About != found.About && findings[lead].Severity >= found.Severity {
			leads[i] = lead
		}
	}
	return leads
}

// siblings leads the containers that one file gives the same to the first, or to the first that always has it.
func siblings(findings []Finding) []int {
	return leadByName(findings, func(found Finding) (name string, leads, follows bool) {
		isGrant := found.Share.Grant != ""
		return found.Share.Grant + found.Location.Path + found.Severity.String(), isGrant, isGrant
	})
}

// rehearsals leads what a test gives its container to the launcher that gives the same.
func rehearsals(findings []Finding) []int {
	return leadByName(findings, func(found Finding) (name string, leads, follows bool) {
		return found.Share.Grant, found.Share.Grant != "" && !found.Share.InTest, found.Share.InTest
	})
}

// copies leads what a copy of a file says, such as a template of it, to the first file that says so. Under another name it has another use.
func copies(findings []Finding) []int {
	leads := leadByName(findings, func(found Finding) (name string, leads, follows bool) {
		if found.Severity < High || found.Cause.FileHash == 0 {
			return "", false, false
		}
		return fmt.Sprintln(found.Rule, found.Cause.FileHash, path.Base(found.Location.Path), found.Location.Line, found.Location.Column, found.Message), true, true
	})
	for i, lead := range leads {
		if findings[i].Location.Path == findings[lead].Location.Path {
			leads[i] = i
		}
	}
	return leads
}

func kin(findings []Finding) []int {
	return leadByName(findings, func(found Finding) (name string, leads, follows bool) {
		own := found.Share.Kin
		return own.Of, own.Of != "" && !own.Follows, own.Of != ""
	})
}

// leadByName leads each finding that follows to the gravest that leads under its name, unless that one is milder.
func leadByName(findings []Finding, partOf func(Finding) (name string, leads, follows bool)) []int {
	outranks := func(a, b Finding) bool {
		return a.Severity > b.Severity || a.Severity == b.Severity && a.Cause.Condition == "" && b.Cause.Condition != ""
	}
	gravest := map[string]int{}
	for i, found := range findings {
		if name, leads, _ := partOf(found); leads {
			if earlier, hasEarlier := gravest[name]; !hasEarlier || outranks(found, findings[earlier]) {
				gravest[name] = i
			}
		}
	}
	leads := make([]int, len(findings))
	for i, found := range findings {
		leads[i] = i
		name, _, follows := partOf(found)
		if lead, hasLead := gravest[name]; follows && hasLead && findings[lead].Severity >= found.Severity {
			leads[i] = lead
		}
	}
	return leads
}

// A statement is all that a finding says of a file, apart from the line.
type statement struct {
	rule                               RuleID
	severity                           Severity
	file, subject, value, message, fix string
}

func statementOf(found Finding, file string) statement {
	return statement{found.Rule, found.Severity, file, found.Subject, found.Value, found.Message, found.Fix}
}

// firsts leads each finding to the first that says the same of its file. What an overlay leaves unset, it has from the file that it builds on.
func firsts(findings []Finding) []int {
	first := map[statement]int{}
	for i, found := range slices.Backward(findings) {
		first[statementOf(found, found.Location.Path)] = i
	}
	leads := make([]int, len(findings))
	for i, found := range findings {
		base, hasBase := first[statementOf(found, overlaid(found.Location.Path))]
		switch {
		case found.Share.Alone:
			leads[i] = i
		case hasBase && found.Cause.State == fact.Defaulted:
			leads[i] = base
		default:
			leads[i] = first[statementOf(found, found.Location.Path)]
		}
	}
	return leads
}

// overlaid returns the file that one such as compose.build.yaml builds on. Any other comes back as it is.
func overlaid(name string) string {
	dir, file := path.Split(name)
	if stem, rest, _ := strings.Cut(file, "."); stem != "" && strings.Contains(rest, ".") {
		return dir + stem + path.Ext(rest)
	}
	return name
}
