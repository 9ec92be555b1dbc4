package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/link"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// An acceptor is an exception or an ignore comment.
type acceptor struct {
	at       fact.Position
	rule     string
	accepted finding.Accepted
	covers   func(finding.Finding) bool
	// void says why it does not apply, if it does not.
	void fact.Remark
	used bool
}

func (o Options) acceptors(waivers []*fact.Waiver) []*acceptor {
	var acceptors []*acceptor
	for _, exception := range o.Config.Exceptions {
		acceptors = append(acceptors, o.fromException(exception))
	}
	if o.Trust {
		for _, waiver := range waivers {
			acceptors = append(acceptors, o.fromWaiver(waiver))
		}
	}
	return acceptors
}

func (o Options) fromException(exception config.Exception) *acceptor {
	each := &acceptor{
		at: exception.At, rule: string(exception.Rule),
		accepted: finding.Accepted{By: finding.ByException, Reason: exception.Reason, Owner: exception.Owner, Expires: exception.Expires},
		covers: func(found finding.Finding) bool {
			return exception.Path.MatchesPath(o.inRoot(found.Location.Path)) &&
				(exception.Subject == "" || exception.Subject == found.Subject || link.MatchesName([]string{exception.Subject}, found.About)) &&
				(exception.Fingerprint == "" || exception.Fingerprint == found.Fingerprint || slices.Contains(found.Aliases, exception.Fingerprint))
		},
	}
	if exception.Expired(time.Now()) {
		each.void = flaw.ExpiredException.With(each.rule, exception.Expires)
	}
	return each
}

func (o Options) fromWaiver(waiver *fact.Waiver) *acceptor {
	each := &acceptor{
		at: waiver.At, rule: waiver.Rule, accepted: finding.Accepted{By: finding.ByComment, Reason: waiver.Reason},
		covers: func(found finding.Finding) bool {
			return found.Location.Path == waiver.At.Path && found.Location.Line == waiver.Covers
		},
	}
	if _, err := config.FindRule(waiver.Rule, o.Rules.List()); err != nil {
		each.void = flaw.ExceptionForUnknownRule.With(each.rule, err.Error())
	} else if waiver.Reason == "" {
		each.void = flaw.ExceptionWithoutReason.With(each.rule)
	}
	return each
}

// waiversIn returns each comment once, however many analyses read its file.
func waiversIn(subjects []*fact.Subject) []*fact.Waiver {
	var waivers []*fact.Waiver
	seen := map[fact.Position]bool{}
	for _, subject := range subjects {
		for waiver := range fact.Of[fact.Waiver](subject) {
			if !seen[waiver.At] {
				seen[waiver.At] = true
				waivers = append(waivers, waiver)
			}
		}
	}
	return waivers
}

// accept applies severity overrides, exceptions and comments, and returns those that did nothing.
func (o Options) accept(result *finding.Result, subjects []*fact.Subject) (stale []finding.Finding) {
	for i := range result.Findings {
		o.override(&result.Findings[i])
	}
	waivers := waiversIn(subjects)
	acceptors := o.acceptors(waivers)
	result.Accept(func(found finding.Finding) (finding.Accepted, bool) {
		i := slices.IndexFunc(acceptors, func(each *acceptor) bool {
			return each.void.Code == "" && each.rule == string(found.Rule) && each.covers(found)
		})
		if i < 0 {
			return finding.Accepted{}, false
		}
		acceptors[i].used = true
		return acceptors[i].accepted, true
	})
	if len(waivers) > 0 && !o.Trust {
		result.Notes = append(result.Notes, fmt.Sprintf("The target's ignore comments (%d) were left unapplied; --trust applies them.", len(waivers)))
	}
	holder := &fact.Subject{Kind: fact.KindFile, Label: "exceptions"}
	for _, each := range acceptors {
		if each.void.Code == "" && !each.used && !o.Partial {
			each.void = flaw.UnusedException.With(each.rule)
		}
		if each.void.Code != "" {
			holder.Add(&fact.Problem{Origin: fact.StatedAt(each.at), Kind: fact.StaleException, Reason: each.void})
		}
	}
	stale = o.distinct(rules.Judge(holder, rules.All()))
	for i := range stale {
		o.override(&stale[i])
	}
	return stale
}

func (o Options) override(found *finding.Finding) {
	for _, override := range o.Config.Severity {
		if override.Rule == found.Rule && override.Severity != found.Severity {
			found.Severity = override.Severity
			for guest := range found.OtherGuests {
				found.OtherGuests[guest] = override.Severity
			}
			found.Message += " The configuration sets its severity."
		}
	}
}
