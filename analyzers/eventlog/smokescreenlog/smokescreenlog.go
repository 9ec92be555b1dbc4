// Package smokescreenlog reads Smokescreen's canonical log lines.
//
// It follows the source at commit a3294a6.
package smokescreenlog

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/jsonline"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Format takes each role, or else each client address, for a run.
func Format() eventlog.Format {
	p := &parser{open: map[string]string{}}
	return eventlog.Format{
		Name: "smokescreen-log", Parse: eventlog.JSON(p.read), Chatty: true, ByClient: true,
		Recognises: func(line []byte) bool { return eventlog.Holds(line, `"CANONICAL-PROXY-`) },
	}
}

const (
	// maxOpen bounds the tunnels that wait for their closing line.
	maxOpen = 10_000
	maxName = 256
)

type parser struct {
	// open maps a tunnel's id to its run, which the closing line may leave out.
	open map[string]string
}

func (p *parser) read(record jsonline.Value, event *eventlog.Event) error {
	id := record.Get("id").Text()
	if event.Run = record.Get("role").Text(); event.Run == "" {
		event.Run, _ = eventlog.SplitHost(record.Get("inbound_remote_addr").Text())
	}
	event.Time, event.Class = eventlog.Timestamp(record.Get("time").Text()), fact.NetworkEvent
	switch record.Get("msg").Text() {
	case "CANONICAL-PROXY-DECISION":
		event.SetTarget(record.Get("requested_host").Text())
		refused := eventlog.RefusedAddress(record.Get("decision_reason").Text() + " " + record.Get("error").Text())
		event.Address, _ = eventlog.SplitHost(cmp.Or(record.Get("outbound_remote_addr").Text(), refused))
		event.Decision, event.Bytes = decision(record), eventlog.Number(record.Get("content_length"))
		if event.TookEffect() && record.Get("proxy_type").Text() == "connect" && len(id)+len(event.Run) <= maxName {
			if len(p.open) == maxOpen {
				clear(p.open)
			}
			p.open[id] = strings.Clone(event.Run)
		}
	case "CANONICAL-PROXY-CN-CLOSE":
		event.Run, event.Bytes = cmp.Or(p.open[id], event.Run), eventlog.Number(record.Get("bytes_in"))+eventlog.Number(record.Get("bytes_out"))
		delete(p.open, id)
	default:
		return eventlog.ErrNoEvent
	}
	return nil
}

func decision(record jsonline.Value) eventlog.Decision {
	switch allow := record.Get("allow"); {
	case !allow.Exists():
		return eventlog.Failed
	case !allow.Bool():
		return eventlog.Denied
	case record.Get("enforce_would_deny").Bool():
		return eventlog.Audited
	}
	return eventlog.Allowed
}
