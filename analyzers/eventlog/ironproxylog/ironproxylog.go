// Package ironproxylog reads iron-proxy's audit log.
//
// It follows the source of iron-proxy 0.46.
package ironproxylog

import (
	"cmp"
	"errors"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/jsonline"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Format takes each client address for a run.
func Format() eventlog.Format {
	return eventlog.Format{Name: "iron-proxy-log", Recognises: recognises, Parse: eventlog.JSON(read), Chatty: true, ByClient: true}
}

func recognises(line []byte) bool {
	return line[0] == '{' && eventlog.Holds(line, `"action"`) && eventlog.Holds(line, `"host"`) &&
		(eventlog.Holds(line, `"request"`) || eventlog.Holds(line, `"request_transforms"`) || eventlog.Holds(line, `"status_code"`))
}

// decisions count a request that the client gave up on as one that got out.
var decisions = map[string]eventlog.Decision{
	"allow": eventlog.Allowed, "client_cancel": eventlog.Allowed, "reject": eventlog.Denied, "stub": eventlog.Failed, "error": eventlog.Failed,
}

func read(record jsonline.Value, event *eventlog.Event) error {
	// The request is under "audit", or at the top level as the README shows it.
	sent := record
	if audit := record.Get("audit"); audit.Exists() {
		sent = audit
	}
	event.Time, event.Class = eventlog.Timestamp(record.Get("time").Text()), fact.NetworkEvent
	event.Operation, event.Path = sent.Get("method").Text(), sent.Get("path").Text()
	if event.Decision = decisions[sent.Get("action").Text()]; event.Decision == "" {
		return errors.New("`action` is not one that iron-proxy writes")
	}
	event.Run, _ = eventlog.SplitHost(sent.Get("remote_addr").Text())
	event.Host, event.Port = eventlog.SplitHost(cmp.Or(sent.Get("host").Text(), sent.Get("sni").Text()))
	if event.Address = eventlog.RefusedAddress(record.Get("error").Text()); event.Address != "" {
		event.Decision = eventlog.Denied
	}
	for transform := range record.Get("request_transforms").Items() {
		if transform.Get("annotations").Get("action").Text() == "warn" && event.Decision == eventlog.Allowed {
			event.Decision = eventlog.Audited
		}
	}
	if record.Get("mcp").Exists() {
		event.Also = []fact.EventClass{fact.ToolEvent}
	}
	return nil
}
