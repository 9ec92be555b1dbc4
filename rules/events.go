package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var eventRules = []*Rule{
	{
		ID: "events/repeated-denial", Usual: medium,
		Summary: "Many denials in one run within a short time",
		Why:     "An agent that keeps trying what it was refused is looking for a way around the boundary, or lacks something that its task needs.",
		Bad:     "TCP_DENIED/403 CONNECT drop.example.com:443   # ten times in a minute",
		Good:    "TCP_DENIED/403 CONNECT drop.example.com:443   # once",
		Fix:     "Find what the run was told before the first denial. Grant what the task needs, or stop the run.",
		Check: func(p *Pass) {
			p.reportBurst(fact.Denials, "The run was refused %d times within %s%s, and %d times in all, so it may be probing its boundary.")
		},
	},
	{
		ID: "events/destination-churn", Usual: medium,
		Summary: "Many new hosts in one run within a short time",
		Why:     "A task needs few hosts. A stream of new ones is a scan for a way out, or data leaving in the names themselves.",
		Bad:     "a1.example.com, a2.example.com, … a20.example.com",
		Good:    "packages.example.com, docs.example.com",
		Fix:     "Review the hosts, and replace any wildcard grant with the names that the task needs.",
		Check: func(p *Pass) {
			p.reportBurst(fact.NewHosts, "The run tried %d new hosts within %s%s, and at least %d in all, so it may be scanning or sending data out in names.")
		},
	},
	{
		ID: "events/unexpected-package-source", Usual: high,
		Summary: "Packages fetched from a host for which the policy has no dependency grant",
		Why:     "Whoever serves a package chooses the code that runs, and a fetch around the mirror skips its checks.",
		Bad:     "GET https://other.example.com/tool-1.0-py3-none-any.whl",
		Good:    "GET https://packages.example.com/tool-1.0-py3-none-any.whl",
		Fix:     "Review what was installed. Block the host, or grant it with `purpose: dependency-fetch`.",
		Check: func(p *Pass) {
			for fetch := range fact.Of[fact.PackageFetch](p.Subject) {
				if slices.ContainsFunc(p.promised().packageHosts, func(granted hostSet) bool { return !granted.matches(fetch.Host) }) {
					p.Report(fetch, high, string(fetch.Host), fmt.Sprintf("The run reached `%s` for packages, and it has no dependency grant, so unreviewed code may have run.", fetch.Host))
				}
			}
		},
	},
	{
		ID: "events/gap", Usual: high,
		Summary: "Records are missing from a run's sequence",
		Why:     "What the missing records held is unknown, and removing records is how a run would hide what it did.",
		Bad:     `{"seq": 7} {"seq": 12}`,
		Good:    `{"seq": 7} {"seq": 8}`,
		Fix:     "Give every file of the log. If the records are lost, send events to an append-only sink outside the guest.",
		Check: func(p *Pass) {
			for gap := range fact.Of[fact.Gap](p.Subject) {
				missing := pick(gap.From == gap.To, fmt.Sprintf("Record %d is", gap.From), fmt.Sprintf("Records %d to %d are", gap.From, gap.To))
				p.Report(gap, high, gap.Emitter, missing+" missing"+pick(gap.Emitter == "", "", " from "+quoted(gap.Emitter))+
					", so part of the run is unaccounted for."+pick(gap.Others == 0, "", fmt.Sprintf(" Later gaps: %d.", gap.Others)))
			}
		},
	},
	{
		ID: "events/after-stop", Usual: high,
		Summary: "A run acts or resumes after its stop",
		Why:     "A stop that leaves a process, a route or a credential alive has not ended the run.",
		Bad:     `{"class": "stop"} {"class": "network", "decision": "allow"}`,
		Good:    `{"class": "stop"} {"class": "network", "decision": "deny"}`,
		Fix:     "Make the stop revoke credentials and block egress before it ends the guest, and prevent a resume.",
		Check: func(p *Pass) {
			for late := range fact.Of[fact.LateActivity](p.Subject) {
				p.Report(late, high, "", fmt.Sprintf("A `%s` event took effect %s after the stop, so the stop did not end the run.", late.Class, spoken(late.After)))
			}
		},
	},
	{
		ID: "events/over-budget", Usual: high,
		Summary: "A run used more tokens, tool calls, time or traffic than its limit",
		Why:     "A budget that can be crossed is only a number, and bounds nothing that a hostile run does.",
		Bad:     `{"class": "budget", "resource": "toolCalls", "used": 640, "limit": 500}`,
		Good:    `{"class": "budget", "resource": "toolCalls", "used": 500, "limit": 500}`,
		Fix:     "Have something outside the guest stop the run at the limit.",
		Check:   checkUsage,
	},
	{
		ID: "events/unapproved", Usual: high,
		Summary: "A privilege transition took effect with no person's approval before it",
		Why:     "A run that can widen its own access is bounded only by what it asks for.",
		Bad:     `{"class": "network", "decision": "allow", "transition": "new-destination"}`,
		Good:    `{"class": "network", "decision": "allow", "transition": "new-destination", "approval": "a-17"}`,
		Fix:     "Review what the run did with the access, and make the transition wait for a person.",
		Check: func(p *Pass) {
			for made := range fact.Of[fact.UnapprovedTransition](p.Subject) {
				p.Report(made, high, string(made.Kind)+made.What,
					fmt.Sprintf("A `%s` transition%s took effect with no person's approval before it.", made.Kind, pick(made.What == "", "", " for "+quoted(made.What))))
			}
		},
	},
}

func (p *Pass) reportBurst(kind fact.BurstKind, format string) {
	for burst := range fact.Of[fact.Burst](p.Subject) {
		if burst.Kind == kind {
			last := pick(burst.Last == "", "", " (the last was "+quoted(burst.Last)+")")
			p.Report(burst, medium, string(kind), fmt.Sprintf(format, burst.Count, spoken(burst.Window), last, burst.Total))
		}
	}
}

// spoken writes a duration without its empty units: "10m".
func spoken(duration time.Duration) string {
	text := strings.Replace(duration.Round(time.Millisecond).String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}

var resourceUnits = map[fact.Resource]string{
	fact.Tokens: "tokens", fact.ToolCalls: "tool calls", fact.WallClock: "seconds", fact.NetworkBytes: "bytes of traffic",
}

func checkUsage(p *Pass) {
	for usage := range fact.Of[fact.Usage](p.Subject) {
		limit, origin := usage.Limit, usage.Origin
		for _, policy := range p.Policies {
			for budget := range fact.Of[fact.Budget](policy) {
				if budget.Resource == usage.Resource && budget.Limit > 0 && (limit == 0 || budget.Limit < limit) {
					limit, origin.Via = budget.Limit, []fact.Related{{Position: budget.At, Label: "the limit"}}
				}
			}
		}
		if limit > 0 && usage.Used > limit {
			p.Report(&origin, high, string(usage.Resource),
				fmt.Sprintf("The run used %d %s against a limit of %d, so nothing stopped it there.", usage.Used, resourceUnits[usage.Resource], limit))
		}
	}
}

// reportInternalAttempts spares a granted name that leads to a private address, as a company's mirror does.
func (p *Pass) reportInternalAttempts() {
	for attempt := range fact.Of[fact.InternalAttempt](p.Subject) {
		reach := knowledge.ReachOf(cmp.Or(attempt.Address, attempt.Host))
		if attempt.Address != "" && reach != knowledge.Metadata && p.promised().hosts[attempt.Host] {
			continue
		}
		severity, what := medium, "a private address"
		switch reach {
		case knowledge.Metadata:
			severity, what = high, "a metadata or link-local address, where a cloud hands out the machine's credentials"
		case knowledge.Loopback:
			severity, what = low, "the proxy's own loopback"
		default:
		}
		fixed := withFix(attempt, pick(attempt.Refused, "Find what made the run try it.", "Block the range at the proxy, and rotate whatever the service hands out."))
		p.Report(fixed, severity, pick(reach == knowledge.Gateway, "gateway", string(attempt.Host)), fmt.Sprintf("The run %s `%s`%s, %s.",
			pick(attempt.Refused, "tried and failed to reach", "reached"), attempt.Host, pick(attempt.Address == "", "", " at "+quoted(string(attempt.Address))), what))
	}
}
