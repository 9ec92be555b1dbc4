package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// GitHub refuses a file with more results, and keeps no more locations of one.
	maxSARIFResults   = 25_000
	maxSARIFLocations = 100
)

// sarifGrades put each severity in the band of GitHub's that has the same name.
var sarifGrades = map[finding.Severity]struct{ level, score string }{
	finding.Critical: {"error", "9.5"}, finding.High: {"error", "8.0"}, finding.Medium: {"warning", "5.5"},
	finding.Low: {"note", "2.0"}, finding.Info: {"note", "0.1"},
}

func writeSARIF(out io.Writer, result finding.Result, options Options) error {
	run := sarifRun{Results: []sarifResult{}, Properties: sarifRunDetails{Target: Plain(result.Target.ID), Totals: totalsOf(result)}}
	run.Properties.Date, run.Properties.Revision = Plain(result.Date), Plain(result.Target.Revision)
	descriptors, index := sarifRules(result)
	run.Tool.Driver = sarifDriver{Name: "bulkhead", Version: result.Tool.Version, Rules: descriptors}
	run.addFrameworks()
	flows := sarifFlows(result.Routes)
	// GitHub ignores `suppressions`, so an accepted finding would become an open alert.
	for _, found := range result.Findings {
		entry := sarifResultOf(found)
		entry.RuleIndex, entry.CodeFlows = index[found.Rule], flows[keyOf(found)]
		run.Results = append(run.Results, entry)
	}
	invocation := sarifInvocation{Successful: true}
	for _, sentence := range overview(result, options) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{Level: "note", Message: sarifMessage(sentence)})
	}
	if len(run.Results) > maxSARIFResults {
		warning := sarifMessage("GitHub code scanning refuses more than 25,000 results; raise --min-severity.")
		invocation.Notifications = append(invocation.Notifications, sarifNotification{Level: "warning", Message: warning})
	}
	run.Invocations = []sarifInvocation{invocation}
	return WriteJSON(out, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

// sarifRules describes the rules that have a result. GitHub grades by rule,
// not by result, so each rule takes the severity of its worst finding here.
func sarifRules(result finding.Result) ([]sarifRule, map[finding.RuleID]int) {
	worst, surest := map[finding.RuleID]finding.Severity{}, map[finding.RuleID]finding.Confidence{}
	for _, found := range result.Findings {
		worst[found.Rule] = max(worst[found.Rule], found.Severity)
		surest[found.Rule] = max(surest[found.Rule], found.Confidence)
	}
	descriptors, index := []sarifRule{}, map[finding.RuleID]int{}
	for i, id := range slices.Sorted(maps.Keys(worst)) {
		descriptor := sarifHelp(rules.FindWith(result.OwnRules, id))
		descriptor.ID, descriptor.Configuration.Level = Plain(string(id)), sarifGrades[worst[id]].level
		tags := distinct.By([]string{"security", Plain(id.Group())}, itself)
		descriptor.Properties = sarifRuleDetails{Tags: tags, Precision: surest[id].String(), SecuritySeverity: sarifGrades[worst[id]].score}
		descriptors, index[id] = append(descriptors, descriptor), i
	}
	return descriptors, index
}

func sarifHelp(rule *rules.Rule) sarifRule {
	if rule == nil {
		unknown := sarifText{Text: "A rule of another version of bulkhead."}
		return sarifRule{Short: unknown, Full: unknown, Help: unknown}
	}
	examples := mapped(rule.Examples(), func(each rules.Example) string { return each.Title + ": " + plainLines(each.Code, "") })
	return sarifRule{Short: sarifText{Text: Plain(titleOf(rule))}, Full: sarifText{Text: Plain(rule.Summary + ". " + rule.Why)}, Help: sarifText{
		Text:     fmt.Sprintf("%s\n\n%s\n\nFix: %s", Plain(rule.Why), strings.Join(examples, "\n"), Plain(rule.Fix)),
		Markdown: fmt.Sprintf("%s\n\n%s**Fix:** %s", markdownProse(rule.Why), markdownExamples(rule), markdownProse(rule.Fix)),
	}}
}

func sarifResultOf(found finding.Finding) sarifResult {
	entry := sarifResult{
		RuleID: Plain(string(found.Rule)), Level: sarifGrades[found.Severity].level, Message: sarifMessage(found.Message + " Fix: " + found.Fix),
		Locations:    []sarifLocation{sarifLocationOf(found.Location, "")},
		Fingerprints: map[string]string{"bulkhead/v1": found.Fingerprint},
		Fixes:        sarifFixes(found),
		Properties: sarifResultDetails{
			Severity: found.Severity.String(), Confidence: found.Confidence.String(), Subject: Plain(found.Subject), Excerpt: Plain(found.Excerpt), Target: Plain(found.Target), Layer: Plain(found.Location.Layer),
			Owners: mapped(found.Owners, Plain),
		},
	}
	if found.Status == finding.StatusNew || found.Status == finding.StatusUnchanged {
		entry.BaselineState = string(found.Status)
	}
	for i, related := range found.Related[:min(len(found.Related), maxSARIFLocations)] {
		location := sarifLocationOf(related.Position, related.Label)
		location.ID = i + 1
		entry.Related = append(entry.Related, location)
	}
	return entry
}

// sarifFlows gives each route's finding its steps.
func sarifFlows(routes []finding.Route) map[findingKey][]sarifCodeFlow {
	flows := map[findingKey][]sarifCodeFlow{}
	for _, route := range routes {
		var thread sarifThread
		for _, step := range route.Steps[:min(len(route.Steps), maxSARIFLocations)] {
			thread.Steps = append(thread.Steps, sarifStep{sarifLocationOf(step.Location, string(step.Stage)+": "+step.Message)})
		}
		if len(thread.Steps) > 0 {
			key := findingKey{route.Target, route.Fingerprint}
			flows[key] = append(flows[key], sarifCodeFlow{Threads: []sarifThread{thread}})
		}
	}
	return flows
}

// sarifLocationOf always gives a relative URI and a region, which is the first character of a whole line or file.
func sarifLocationOf(at fact.Position, label string) sarifLocation {
	artifact := sarifArtifact{Base: "%SRCROOT%"}
	if strings.HasPrefix(at.Path, "/") {
		artifact.Base = "FILESYSTEM"
	}
	artifact.URI = (&url.URL{Path: cmp.Or(strings.TrimLeft(at.Path, "/"), ".")}).String()
	line, column := max(at.Line, 1), max(at.Column, 1)
	region := sarifRegion{line, column, cmp.Or(at.EndLine, line), cmp.Or(at.EndColumn, column+1)}
	return sarifLocation{Physical: sarifPhysical{artifact, region}, Message: sarifMessage(label)}
}

// In a SARIF message, braces are placeholders and "[text](target)" is a link.
var (
	placeholderEscapes = strings.NewReplacer("{", "{{", "}", "}}")
	linkEscapes        = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func sarifMessage(text string) sarifText {
	if text = Plain(text); strings.Contains(text, "](") {
		text = linkEscapes.Replace(text)
	}
	return sarifText{Text: placeholderEscapes.Replace(text)}
}
