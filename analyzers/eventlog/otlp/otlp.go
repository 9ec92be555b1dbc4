// Package otlp reads what Claude Code and Codex send to an OpenTelemetry
// collector, as its file exporter writes it: one batch a line, in any order.
package otlp

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/jsonline"
)

// Format takes each session or conversation for a run.
func Format() eventlog.Format {
	return eventlog.Format{Name: "opentelemetry-log", Parse: new(reader).parse, Recognises: func(line []byte) bool {
		return eventlog.Holds(line, `"resourceLogs"`) || eventlog.Holds(line, `"resourceSpans"`) || eventlog.Holds(line, `"resourceMetrics"`)
	}}
}

type reader struct {
	parser jsonline.Parser
	event  eventlog.Event
}

// attributes holds a record's own, with their values still unread.
type attributes []attribute

type attribute struct {
	key   string
	value jsonline.Value
}

func attributesOf(holder jsonline.Value) attributes {
	var all attributes
	for each := range holder.Get("attributes").Items() {
		all = append(all, attribute{key: each.Get("key").Text(), value: each.Get("value")})
	}
	return all
}

// get reads any value as text, because the agents send many numbers and booleans as strings.
func (a attributes) get(key string) string {
	for _, each := range a {
		if held := each.value; each.key == key {
			return cmp.Or(held.Get("stringValue").Text(), held.Get("intValue").Loose(), held.Get("doubleValue").Loose(), held.Get("boolValue").Loose())
		}
	}
	return ""
}

func (a attributes) sum(keys ...string) (total int64) {
	for _, key := range keys {
		total += eventlog.Count(a.get(key))
	}
	return total
}

// A sender is what a batch says of the program that wrote some of its records.
type sender struct{ service, session string }

// parse goes on past a record that cannot be read, and returns what was wrong with the first.
func (r *reader) parse(line []byte, emit func(*eventlog.Event)) error {
	batch, failure := r.parser.Parse(line)
	if failure == nil && !batch.Get("resourceLogs").Exists() && !batch.Get("resourceSpans").Exists() && !batch.Get("resourceMetrics").Exists() {
		return errors.New("it is no OpenTelemetry batch")
	}
	for resource := range batch.Get("resourceLogs").Items() {
		about := attributesOf(resource.Get("resource"))
		from := sender{service: about.get("service.name"), session: about.get("session.id")}
		for scope := range resource.Get("scopeLogs").Items() {
			for record := range scope.Get("logRecords").Items() {
				failure, r.event = cmp.Or(failure, r.parser.Mismatch()), eventlog.Event{}
				isAgents := from.read(record, &r.event)
				if err := r.parser.Mismatch(); err != nil {
					failure = cmp.Or(failure, err)
				} else if isAgents {
					emit(&r.event)
				}
			}
		}
	}
	return cmp.Or(failure, r.parser.Mismatch())
}

// read reports whether the record is a coding agent's.
func (s sender) read(record jsonline.Value, event *eventlog.Event) bool {
	has, body := attributesOf(record), record.Get("body").Get("stringValue").Text()
	event.Time = eventlog.Timestamp(has.get("event.timestamp"))
	nanoseconds := cmp.Or(eventlog.Number(record.Get("timeUnixNano")), eventlog.Number(record.Get("observedTimeUnixNano")))
	if event.Time.IsZero() && nanoseconds > 0 {
		event.Time = time.Unix(0, nanoseconds)
	}
	name := cmp.Or(has.get("event.name"), record.Get("eventName").Text(), body)
	switch bare, isCodex := strings.CutPrefix(name, "codex."); {
	case isCodex:
		return readCodex(event, bare, has)
	case strings.HasPrefix(s.service, "claude-code"), strings.HasPrefix(cmp.Or(body, name), "claude_code."):
		event.Run = cmp.Or(has.get("session.id"), s.session)
		readClaude(event, strings.TrimPrefix(name, "claude_code."), has)
	default:
		return false
	}
	return true
}
