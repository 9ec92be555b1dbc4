// Package squidlog reads Squid's access.log in its built-in formats: squid, common and combined.
//
// Checked against Squid 5.7.
package squidlog

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Format takes each login, or else each client address, for a run.
func Format() eventlog.Format {
	return eventlog.Format{Name: "squid-log", Recognises: recognises, Parse: parse, ByClient: true}
}

func recognises(line []byte) bool {
	return line[0] != '{' && (eventlog.Holds(line, " TCP_") || eventlog.Holds(line, " NONE") || eventlog.Holds(line, " TAG_NONE") || eventlog.Holds(line, " UDP_"))
}

// An entry holds the fields that all three formats have.
type entry struct {
	time                                             time.Time
	client, user, tag, status, bytes, method, target string
	hierarchy, server                                string
}

func parse(line []byte, emit func(*eventlog.Event)) error {
	fields := strings.Fields(string(line))
	const fewestFields = 9
	if len(fields) < fewestFields {
		return errors.New("it has too few fields")
	}
	if first := slices.IndexFunc(fields, isResult); slices.ContainsFunc(fields[first+1:], isResult) {
		return errors.New("it holds several records; each needs a line of its own")
	}
	var logged entry
	if strings.HasPrefix(fields[3], "[") {
		logged = commonEntry(fields)
	} else {
		logged = nativeEntry(fields)
	}
	if logged.time.IsZero() || logged.status == "" {
		return errors.New("its fields are not those of the `squid`, `common` or `combined` log format")
	}
	// Squid logs a connection that sent no request under a made-up URL.
	if !has.AnyPrefix(logged.target, "error:", "cache_object:") && logged.target != "-" {
		emit(logged.event())
	}
	return nil
}

// isResult finds the field that each record has once: "TCP_MISS/200" or "TCP_MISS:HIER_DIRECT".
// A missing server, and the protocol of a connection that sent no request, only look like one.
func isResult(field string) bool {
	return has.AnyPrefix(field, "TCP_", "NONE", "TAG_NONE", "UDP_") && strings.ContainsAny(field, "/:") && field != "NONE/-" && field != `NONE/0.0"`
}

func nativeEntry(fields []string) entry {
	logged := entry{time: eventlog.Timestamp(fields[0]), client: fields[2], bytes: fields[4], method: fields[5], target: fields[6], user: fields[7]}
	logged.tag, logged.status, _ = strings.Cut(fields[3], "/")
	logged.hierarchy, logged.server, _ = strings.Cut(fields[8], "/")
	return logged
}

func commonEntry(fields []string) entry {
	const commonFields = 11
	if len(fields) < commonFields {
		return entry{}
	}
	logged := entry{client: fields[0], user: fields[2], method: strings.TrimPrefix(fields[5], `"`), target: fields[6], status: fields[8], bytes: fields[9]}
	logged.time, _ = time.Parse("[02/Jan/2006:15:04:05 -0700]", fields[3]+" "+fields[4])
	logged.tag, logged.hierarchy, _ = strings.Cut(fields[len(fields)-1], ":")
	return logged
}

func (e entry) event() *eventlog.Event {
	event := &eventlog.Event{
		Run: e.client, Time: e.time, Class: fact.NetworkEvent, Decision: e.decision(), Operation: e.method,
		Bytes: eventlog.Count(e.bytes),
	}
	if e.user != "-" {
		event.Run = e.user
	}
	// After any other route the address is that of a parent proxy.
	if strings.HasSuffix(e.hierarchy, "DIRECT") || e.hierarchy == "ORIGINAL_DST" {
		event.Address = e.server
	}
	event.SetTarget(e.target)
	return event
}

// decision goes by the tag: a 403 under any other is the server's own answer, to a request that got out.
func (e entry) decision() eventlog.Decision {
	switch {
	case strings.HasPrefix(e.tag, "TCP_DENIED") && e.status == "407":
		return eventlog.Proposed // The client is asked to log in, and tries again.
	case strings.HasPrefix(e.tag, "TCP_DENIED"):
		return eventlog.Denied
	case !strings.HasPrefix(e.tag, "TCP_"), e.status == "503" && strings.HasSuffix(e.hierarchy, "NONE"):
		return eventlog.Failed
	}
	return eventlog.Allowed
}
