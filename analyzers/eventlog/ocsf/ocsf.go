// Package ocsf reads OpenShell's events, as OCSF JSON Lines and in their short text form.
//
// It follows notes on OpenShell 0.0.111 (OCSF 1.8.0).
package ocsf

import (
	"cmp"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/jsonline"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Format takes each sandbox for a run. The text form names none, and is one run.
func Format() eventlog.Format {
	parseJSON := eventlog.JSON(read)
	parse := func(line []byte, emit func(*eventlog.Event)) error {
		if line[0] == '{' {
			return parseJSON(line, emit)
		}
		return parseText(string(line), emit)
	}
	return eventlog.Format{Name: "openshell-log", Recognises: recognises, Parse: parse, Chatty: true}
}

func recognises(line []byte) bool {
	if line[0] == '{' {
		return eventlog.Holds(line, `"class_uid"`)
	}
	return eventlog.Holds(line, " OCSF ") || eventlog.Holds(line, "[ocsf]")
}

var (
	classTags = map[int64]string{4001: "NET", 4002: "HTTP", 5019: "CONFIG", 6003: "API", 1007: "PROC", 6002: "LIFECYCLE"}
	verdicts  = map[int64]string{1: "allowed", 2: "denied"}
)

func read(record jsonline.Value, event *eventlog.Event) error {
	request, destination, unmapped := record.Get("http_request"), record.Get("dst_endpoint"), record.Get("unmapped")
	url := request.Get("url")
	event.Run = cmp.Or(record.Get("container").Get("uid").Text(), record.Get("metadata").Get("uid").Text())
	event.Operation, event.Path, event.Address = request.Get("http_method").Text(), url.Get("path").Text(), destination.Get("ip").Text()
	event.Host = cmp.Or(destination.Get("domain").Text(), url.Get("hostname").Text(), event.Address)
	// The URL's scheme is "http" even for inspected HTTPS, so only a stated port counts.
	event.Port = int(cmp.Or(eventlog.Number(destination.Get("port")), eventlog.Number(url.Get("port"))))
	if milliseconds := eventlog.Number(record.Get("time")); milliseconds > 0 {
		event.Time = time.UnixMilli(milliseconds)
	}
	event.Tokens = eventlog.Number(unmapped.Get("input_tokens")) + eventlog.Number(unmapped.Get("output_tokens"))
	message := record.Get("message").Text() + " " + record.Get("status_detail").Text()
	if unmapped.Get("auto").Loose() == "true" {
		message += " auto=true"
	}
	activity := cmp.Or(record.Get("state").Text(), record.Get("activity_name").Text())
	verdict := cmp.Or(record.Get("action").Text(), verdicts[eventlog.Number(record.Get("action_id"))])
	classify(event, classTags[eventlog.Number(record.Get("class_uid"))], activity, verdict, message)
	return nil
}

// classify reads what both forms share. Only the message shows that an allowed request broke an audited rule.
func classify(event *eventlog.Event, tag, activity, verdict, message string) {
	activity = strings.ToLower(activity)
	switch tag {
	case "NET", "HTTP":
		event.Class = fact.NetworkEvent
		if activity == "listen" {
			// The proxy gives its own address when it starts.
			event.Class, event.Host, event.Address, event.Port = fact.RunEvent, "", "", 0
		}
		switch strings.ToLower(verdict) {
		case "denied", "blocked":
			event.Decision, event.Address = eventlog.Denied, cmp.Or(eventlog.RefusedAddress(message), event.Address)
		case "allowed":
			event.Decision = eventlog.Allowed
			if has.Any(message, "L7_REQUEST audit", "decision=audit") {
				event.Decision = eventlog.Audited
			}
		}
	case "CONFIG":
		classifyChange(event, activity, message)
	case "API":
		event.Class = fact.BudgetEvent
	case "PROC", "LIFECYCLE":
		event.Class = fact.RunEvent
		if activity == "terminate" || activity == "exit" || activity == "stop" {
			event.Class, event.IsTentative = fact.StopEvent, true
		}
	}
}

func classifyChange(event *eventlog.Event, state, message string) {
	switch state {
	case "loaded":
		event.Class = fact.RunEvent
	case "proposed", "rejected":
		event.Class = fact.ApprovalEvent
	case "approved":
		event.Class = fact.ApprovalEvent
		if has.Any(message, "auto=true", "auto:true") {
			event.Decision, event.Transition, event.Capability = eventlog.Allowed, fact.NewDestination, "a proposed network rule"
		}
	}
}
