// Package native reads bulkhead's own event format.
package native

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/jsonline"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const version = "bulkhead.event/v1"

// Format reads JSON Lines, and refuses what schema/event.cue refuses.
func Format() eventlog.Format {
	return eventlog.Format{
		Name: "bulkhead-events", Parse: eventlog.JSON(read),
		Recognises: func(line []byte) bool { return eventlog.Holds(line, `"bulkhead.event`) },
	}
}

func read(record jsonline.Value, event *eventlog.Event) error {
	if record.Get("schema").Text() != version {
		return errors.New("`schema` is not `" + version + "`")
	}
	fill(event, record)
	if at := record.Get("time"); at.Exists() && event.Time.UnmarshalText([]byte(at.Loose())) != nil {
		return errors.New("`time` is not in the form of RFC 3339")
	}
	if field := missingField(event); field != "" {
		return fmt.Errorf("`%s` is missing", field)
	}
	if field := illegalField(event, record); field != "" {
		return fmt.Errorf("`%s` has a value that the format does not allow", field)
	}
	return nil
}

func fill(e *eventlog.Event, record jsonline.Value) {
	text := func(name string) string { return record.Get(name).Text() }
	e.Run, e.Class, e.Source, e.Seq = text("run"), fact.EventClass(text("class")), text("source"), optional(record.Get("seq"))
	e.Decision, e.Reason, e.Operation = eventlog.Decision(text("decision")), text("reason"), text("operation")
	e.Path, e.Tool, e.ID = text("path"), text("tool"), text("id")
	e.Transition, e.Approval = fact.TransitionKind(text("transition")), text("approval")
	e.Capability, e.Reviewer = text("capability"), text("reviewer")
	e.Host, e.Address, e.Port = text("host"), text("address"), int(record.Get("port").Int())
	e.Purpose, e.Bytes = fact.Purpose(text("purpose")), record.Get("bytes").Int()
	e.Resource, e.Used, e.Limit = fact.Resource(text("resource")), optional(record.Get("used")), record.Get("limit").Int()
	// No sensor needs these, but reading them checks their types.
	for _, name := range []string{"parent", "model", "runtime", "policy", "identity"} {
		text(name)
	}
	record.Get("status").Int()
}

func optional(number jsonline.Value) *int64 {
	if !number.Exists() {
		return nil
	}
	return new(number.Int())
}

func missingField(e *eventlog.Event) string {
	isDecided := e.Class == fact.ToolEvent || e.Class == fact.FilesystemEvent || e.Class == fact.NetworkEvent || e.Class == fact.ApprovalEvent
	switch {
	case e.Run == "":
		return "run"
	case e.Time.IsZero():
		return "time"
	case e.Class == "":
		return "class"
	case isDecided && e.Decision == "":
		return "decision"
	case e.Class == fact.ToolEvent && e.Tool == "":
		return "tool"
	case e.Class == fact.FilesystemEvent && e.Path == "":
		return "path"
	case e.Class == fact.NetworkEvent && e.Host == "":
		return "host"
	case (e.Class == fact.MutationEvent || e.Class == fact.ApprovalEvent) && e.ID == "":
		return "id"
	case e.Class == fact.BudgetEvent && e.Resource == "":
		return "resource"
	case e.Class == fact.BudgetEvent && e.Used == nil:
		return "used"
	case e.Class == fact.StopEvent && e.Reason == "":
		return "reason"
	}
	return ""
}

var (
	decisions   = []eventlog.Decision{"", eventlog.Proposed, eventlog.Allowed, eventlog.Denied, eventlog.Audited, eventlog.Failed}
	transitions = []fact.TransitionKind{"", fact.NewDestination, fact.SensitiveIdentity, fact.BroaderWrite, fact.PolicyException, fact.IrreversibleAction}
	resources   = []fact.Resource{"", fact.Tokens, fact.ToolCalls, fact.WallClock, fact.NetworkBytes}
	steps       = strings.Fields("revoke block-egress stop-guest preserve-storage prevent-resume clean-up")
)

func illegalField(e *eventlog.Event, record jsonline.Value) string {
	hasOddStep := false
	for step := range record.Get("steps").Items() {
		hasOddStep = hasOddStep || !slices.Contains(steps, step.Text())
	}
	switch {
	case !slices.Contains(fact.AllEventClasses(), e.Class):
		return "class"
	case !slices.Contains(decisions, e.Decision):
		return "decision"
	case !slices.Contains(transitions, e.Transition):
		return "transition"
	case !slices.Contains(resources, e.Resource):
		return "resource"
	case hasOddStep:
		return "steps"
	case e.Seq != nil && *e.Seq < 0:
		return "seq"
	case e.Used != nil && *e.Used < 0:
		return "used"
	case e.Port < 0 || e.Port > math.MaxUint16:
		return "port"
	case e.Bytes < 0:
		return "bytes"
	case e.Limit < 0:
		return "limit"
	}
	return ""
}
