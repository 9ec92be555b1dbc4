package eventlog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/jsonline"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Format reads one product's log, a line at a time.
type Format struct {
	Name fact.Format
	// Recognises looks for markers only, so that a damaged line is still known as this format's.
	Recognises func(line []byte) bool
	// Parse emits a line's events, which the receiver does not keep. Its error never quotes the line.
	Parse func(line []byte, emit func(*Event)) error
	// Chatty marks a log that has the product's own messages among its events.
	Chatty bool
	// ByClient marks a proxy's log, in which a client stands for a run that has no known start or end.
	ByClient bool
}

// Holds reports whether a line has a marker.
func Holds(line []byte, marker string) bool { return bytes.Contains(line, []byte(marker)) }

// IsMessage reports whether a line is what a service logs about itself.
func IsMessage(line []byte) bool {
	if line[0] == '{' {
		return Holds(line, `"msg"`) && Holds(line, `"level"`) && json.Valid(line)
	}
	const longestPrefix = 64
	for _, level := range []string{"INFO ", "WARN ", "ERROR", "DEBUG", "TRACE"} {
		if Holds(line[:min(len(line), longestPrefix)], level) {
			return true
		}
	}
	return false
}

// ErrNoEvent is what a reader of JSON returns for a sound record that holds none.
var ErrNoEvent = errors.New("it holds no event")

// JSON makes a Format's Parse of a function that reads one record into an empty event.
func JSON(read func(record jsonline.Value, event *Event) error) func([]byte, func(*Event)) error {
	var parser jsonline.Parser
	var event Event
	return func(line []byte, emit func(*Event)) error {
		record, err := parser.Parse(line)
		if err != nil {
			return err
		}
		event = Event{}
		err = read(record, &event)
		switch err = cmp.Or(parser.Mismatch(), err); {
		case err == nil:
			emit(&event)
		case errors.Is(err, ErrNoEvent):
			return nil
		}
		return err
	}
}

// Number reads a whole number, quoted or not. Anything else is zero, so that an odd count does not cost its event.
func Number(value jsonline.Value) int64 { return Count(value.Loose()) }

// Count reads a number that is not negative, and gives zero for anything else.
func Count(text string) int64 {
	whole, _, _ := strings.Cut(text, ".")
	if whole == "" {
		return 0
	}
	number, _ := strconv.ParseInt(whole, 10, 64)
	return max(number, 0)
}

// Timestamp reads RFC 3339 or seconds since the epoch, and gives the zero time for anything else.
func Timestamp(text string) time.Time {
	if strings.Contains(text, ":") {
		at, _ := time.Parse(time.RFC3339Nano, text)
		return at
	}
	if text != "" {
		if seconds, err := strconv.ParseFloat(text, 64); err == nil {
			return time.UnixMilli(int64(seconds * 1000))
		}
	}
	return time.Time{}
}

// SplitHost reads "host" or "host:port". The port is zero when there is none.
func SplitHost(authority string) (host string, port int) {
	host, digits, err := net.SplitHostPort(authority)
	if err != nil {
		return strings.Trim(authority, "[]"), 0
	}
	return host, int(Count(digits))
}

// SetTarget reads a URL or a "host:port" into the event, leaving out any login and query.
func (e *Event) SetTarget(target string) {
	scheme, rest, isURL := strings.Cut(target, "://")
	if !isURL {
		scheme, rest = "", target
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	authority, _, _ := strings.Cut(rest, "/")
	if e.Path = rest[len(authority):]; e.Path == "" && isURL {
		e.Path = "/"
	}
	if e.Host, e.Port = SplitHost(authority[strings.LastIndex(authority, "@")+1:]); e.Port == 0 {
		e.Port = schemePorts[scheme]
	}
}

var schemePorts = map[string]int{"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21}
