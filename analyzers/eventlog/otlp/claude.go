package otlp

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/jsonline"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// readClaude follows logs of Claude Code 2.1.358. Every event counts in the sequence, whatever its name.
func readClaude(event *eventlog.Event, name string, has attributes) {
	if sequence := has.get("event.sequence"); sequence != "" {
		event.Seq, event.CountsForProcess = new(eventlog.Count(sequence)), true
	}
	switch name {
	case "tool_decision":
		event.Class, event.Tool, event.Decision = fact.ToolEvent, has.get("tool_name"), eventlog.Denied
		if has.get("decision") == "accept" {
			event.Decision = eventlog.Allowed
		}
		readClaudeApproval(event, has.get("source"), has)
	case "tool_result":
		event.Class, event.Tool, event.Decision, event.IsResult = fact.ToolEvent, has.get("tool_name"), eventlog.Allowed, true
		if source := has.get("decision_source"); source != "" {
			readClaudeApproval(event, source, has)
		}
	case "permission_mode_changed":
		event.Class = fact.FilesystemEvent
		if has.get("to_mode") == "bypassPermissions" {
			event.Off, event.Reason, event.Capability = fact.Approvals, "the mode `bypassPermissions`", "bypassPermissions"
			// These two triggers are a person's own keystroke.
			if trigger := has.get("trigger"); trigger != "shift_tab" && trigger != "exit_plan_mode" {
				event.Decision, event.Transition = eventlog.Allowed, fact.PolicyException
			}
		}
	case "api_request":
		event.Class, event.Also = fact.BudgetEvent, []fact.EventClass{fact.RunEvent}
		event.Tokens = has.sum("input_tokens", "output_tokens", "cache_creation_tokens")
	case "managed_settings_resolved":
		event.Class = fact.RunEvent
	}
}

// readClaudeApproval marks a command that left the sandbox on a rule's or a hook's word alone.
func readClaudeApproval(event *eventlog.Event, source string, has attributes) {
	byPerson := strings.HasPrefix(source, "user")
	if byPerson {
		event.Also = append(event.Also, fact.ApprovalEvent)
	}
	parameters, _ := new(jsonline.Parser).Parse([]byte(has.get("tool_parameters"))) // Those that are cut short read as none.
	if parameters.Get("dangerouslyDisableSandbox").Loose() != "true" {
		return
	}
	event.Also = append(event.Also, fact.FilesystemEvent)
	if !byPerson {
		event.Transition, event.Tool = fact.PolicyException, event.Tool+" outside the sandbox"
	}
}
