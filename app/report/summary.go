package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// summary returns the sentences that end a report: what was found, and just as plainly what was not looked at.
func summary(result finding.Result, options Options) []string {
	sentences := []string{
		findingsSentence(result, options), fixableSentence(result), acceptedSentence(result), examinedSentence(result),
		guestsSentence(result), unverifiedSentence(result),
	}
	sentences = slices.Concat(sentences, skippedSentences(result.Skipped), result.Notes)
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

// scopeSentences are the part of the summary that a first page leaves for later.
func scopeSentences(result finding.Result) []string {
	sentences := []string{cmp.Or(examinedSentence(result), "Nothing was examined."), guestsSentence(result), fixableSentence(result)}
	if ids := mapped(result.OwnRules, func(rule finding.OwnRule) string { return "`" + string(rule.ID) + "`" }); len(ids) > 0 {
		sentences = append(sentences, "The organisation's own rules: "+firstFew(ids)+".")
	}
	if len(result.Findings) > 0 && ownersOf(result.Findings) == nil {
		sentences = append(sentences, "No finding has an owner from a `CODEOWNERS` file.")
	}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

func findingsSentence(result finding.Result, options Options) string {
	shown, hidden := severityCounts(bySeverity(result.Findings)), severityCounts(bySeverity(options.hidden))
	switch {
	case len(result.Findings) > 0 && hidden != "":
		return fmt.Sprintf("%s: %s. Not shown: %s (see --min-severity).", counted(len(result.Findings), "finding"), shown, hidden)
	case len(result.Findings) > 0:
		return fmt.Sprintf("%s: %s.", counted(len(result.Findings), "finding"), shown)
	case hidden != "":
		return fmt.Sprintf("No findings at %s or above. Not shown: %s (see --min-severity).", result.Options.MinSeverity, hidden)
	case len(result.Examined) == 0:
		return "Nothing was examined: bulkhead recognised no input here, so this says nothing about containment."
	case result.Target.Kind == finding.TargetDiff:
		return "The change allows nothing new."
	}
	return "No findings."
}

func bySeverity(findings []finding.Finding) map[finding.Severity]int {
	return countBy(findings, func(found finding.Finding) finding.Severity { return found.Severity })
}

func severityCounts(counts map[finding.Severity]int) string { return levelsText(levelsOf(counts)) }

func levelsText(levels []levelCount) string {
	return strings.Join(mapped(levels, func(level levelCount) string { return fmt.Sprint(level.Count, " ", level.Severity) }), ", ")
}

func acceptedSentence(result finding.Result) string {
	if len(result.Accepted) == 0 {
		return ""
	}
	return fmt.Sprintf("Accepted: %s (%s).", counted(len(result.Accepted), "finding"),
		tally(result.Accepted, func(accepted finding.Accepted) string { return "by " + string(accepted.By) }))
}

func examinedSentence(result finding.Result) string {
	if len(result.Examined) == 0 {
		return ""
	}
	noun := "source"
	if result.Target.Kind == finding.TargetTree || result.Target.Kind == finding.TargetDiff {
		noun = "file"
	}
	return fmt.Sprintf("Examined %s: %s.", counted(len(result.Examined), noun),
		tally(result.Examined, func(examined fact.Examined) string { return string(examined.Format) }))
}

func guestsSentence(result finding.Result) string {
	others := counted(result.OtherWorkloads, "other workload")
	switch {
	case len(result.Guests) > 0 && result.OtherWorkloads > 0:
		return fmt.Sprintf("Guests: %s. Graded mildly: %s.", firstFew(result.Guests), others)
	case len(result.Guests) > 0:
		return "Guests: " + firstFew(result.Guests) + "."
	case result.OtherWorkloads > 0:
		return fmt.Sprintf("Nothing shows a coding agent in the %s found; --all-workloads grades each as a guest.", counted(result.OtherWorkloads, "workload"))
	}
	return ""
}

func unverifiedSentence(result finding.Result) string {
	if len(result.Unverified) == 0 {
		return ""
	}
	return fmt.Sprintf("Unverified: %s that the examined formats cannot express (listed by --format json).", counted(len(result.Unverified), "policy promise"))
}

func skippedSentences(skipped []fact.Skipped) []string {
	byReason := map[string][]string{}
	for _, each := range skipped {
		byReason[each.Reason] = append(byReason[each.Reason], each.Path)
	}
	var sentences []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		sentences = append(sentences, fmt.Sprintf("Not examined: %s (%s).", firstFew(byReason[reason]), strings.TrimSuffix(reason, ".")))
	}
	return sentences
}

// tally counts items by a label, most frequent first: "3 compose, 1 policy".
func tally[T any](items []T, label func(T) string) string {
	counts := countBy(items, label)
	labels := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	for i, each := range labels {
		labels[i] = fmt.Sprintf("%d %s", counts[each], each)
	}
	return strings.Join(labels, ", ")
}

func firstFew(names []string) string { return firstOf(names, 6) }

func firstOf(names []string, few int) string {
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

func counted(count int, noun string) string {
	switch {
	case count == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "x"):
		return fmt.Sprintf("%d %ses", count, noun)
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// overview is the summary, with what a comparison adds to it.
func overview(result finding.Result, options Options) []string {
	sentences := summary(result, options)
	if since := sinceSentence(result); since != "" {
		return slices.Insert(sentences, 1, since)
	}
	return sentences
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
