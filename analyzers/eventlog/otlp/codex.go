package otlp

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var networkDecisions = map[string]eventlog.Decision{"allow": eventlog.Allowed, "deny": eventlog.Denied, "ask": eventlog.Proposed}

// readCodex follows the telemetry of Codex 0.177.3, and reports whether a record bears on a run.
// It never reads a call's arguments or output, which are not redacted.
func readCodex(event *eventlog.Event, name string, has attributes) bool {
	event.Run = cmp.Or(has.get("conversation.id"), has.get("thread_id"))
	switch name {
	case "conversation_starts":
		event.Class = fact.RunEvent
		if strings.Contains(has.get("sandbox_policy"), "danger-full-access") {
			event.Off, event.Reason = fact.AgentSandbox, "`danger-full-access`"
		}
	case "tool_decision":
		event.Class, event.Tool, event.ID, event.Decision = fact.ToolEvent, has.get("tool_name"), has.get("call_id"), eventlog.Denied
		if strings.HasPrefix(strings.ToLower(has.get("decision")), "approved") {
			event.Decision = eventlog.Allowed
		}
		if strings.EqualFold(has.get("source"), "user") {
			event.Also, event.Reviewer = []fact.EventClass{fact.ApprovalEvent}, "user"
		}
	case "tool_result":
		event.Class, event.Tool, event.Decision, event.IsResult = fact.ToolEvent, has.get("tool_name"), eventlog.Allowed, true
	case "sandbox_outcome":
		event.Class, event.Tool = fact.FilesystemEvent, has.get("tool_name")
		switch has.get("outcome") {
		case "denied":
			event.Decision = eventlog.Denied
		case "escalated":
			event.Decision, event.Transition, event.Approval = eventlog.Allowed, fact.PolicyException, has.get("call_id")
			event.Tool += " outside the sandbox"
		}
	case "network_proxy.policy_decision":
		event.Class, event.Decision = fact.NetworkEvent, networkDecisions[has.get("network.policy.decision")]
		event.Host, event.Port = has.get("server.address"), int(has.sum("server.port"))
		if method := has.get("http.request.method"); method != "none" {
			event.Operation = method
		}
	case "sse_event":
		if has.get("event.kind") == "response.completed" {
			event.Class, event.Tokens = fact.BudgetEvent, has.sum("input_token_count", "output_token_count")
		}
	}
	return event.Run != "" || event.Class != ""
}
