package logs

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A log is the state of reading one.
type log struct {
	*Reader
	name string
	// format is that of the latest line that was read.
	format   *eventlog.Format
	isChatty bool
	events   int

	bad, tooLong, messages, unfinished tally
	failure                            error
}

// maxNamed is how many lines of one tally a message lists.
const maxNamed = 10

// A tally counts lines, and keeps the first few with what was wrong with the very first.
type tally struct {
	count   int
	numbers []int
	why     string
}

func (t *tally) add(number int, why string) {
	if t.count++; t.count == 1 {
		t.why = why
	}
	if len(t.numbers) < maxNamed {
		t.numbers = append(t.numbers, number)
	}
}

const unknownFormat = "it is in no known format"

func (l *log) take(next line) {
	if next.isTooLong {
		l.tooLong.add(next.number, "")
		return
	}
	why := unknownFormat
	if format := l.detect(next.text); format != nil {
		at := fact.Position{Path: l.name, Line: next.number}
		err := format.Parse(next.text, func(event *eventlog.Event) {
			l.events++
			l.sensors.Observe(format, event, at)
		})
		if err == nil {
			l.format, l.isChatty = format, l.isChatty || format.Chatty
			return
		}
		why = err.Error()
	} else if eventlog.IsMessage(next.text) {
		l.messages.add(next.number, why)
		return
	}
	if next.isUnfinished {
		l.unfinished.add(next.number, why)
	} else {
		l.bad.add(next.number, why)
	}
}

// detect asks the format of the line before first, so that a marker inside a value does not mislead it.
func (l *log) detect(text []byte) *eventlog.Format {
	if l.format != nil && l.format.Recognises(text) {
		return l.format
	}
	if i := slices.IndexFunc(l.formats, func(format eventlog.Format) bool { return format.Recognises(text) }); i >= 0 {
		return &l.formats[i]
	}
	return nil
}

const formatsFix = "Give a Squid, Smokescreen, iron-proxy, OpenShell, OpenTelemetry or bulkhead log with one record a line."

func (l *log) problems() []*fact.Problem {
	var problems []*fact.Problem
	report := func(kind fact.ProblemKind, lines tally, fix, reason string) *fact.Problem {
		problem := &fact.Problem{Origin: fact.Origin{At: fact.Position{Path: l.name}, Fix: fix}, Kind: kind, Reason: reason}
		if lines.count > 0 {
			problem.At.Line, problem.Identity = lines.numbers[0], strings.Replace(reason, lines.String(), strconv.Itoa(lines.count), 1)
		}
		problems = append(problems, problem)
		return problem
	}
	if l.failure != nil {
		report(fact.Unreadable, tally{}, "Get a whole copy of the log.", "The log could not be read to its end: "+cause(l.failure)+".")
	}
	if l.tooLong.count > 0 {
		report(fact.TooLarge, l.tooLong, "Have the writer send smaller batches.", fmt.Sprintf("%s longer than %d MiB, and not read.", l.tooLong, maxLine>>20))
	}
	if l.events == 0 {
		if l.failure == nil {
			report(fact.Unreadable, l.bad, formatsFix, l.whyEmpty())
		}
		return problems
	}
	unread := []tally{l.bad}
	if !l.isChatty {
		unread = append(unread, l.messages)
	}
	for _, lines := range unread {
		if lines.count > 0 {
			report(fact.Unreadable, lines, "Review those lines by hand, and correct whatever wrote them.", fmt.Sprintf("%s not read, the first because %s.", lines, lines.why))
		}
	}
	if l.unfinished.count > 0 {
		report(fact.Unreadable, l.unfinished, "Read the log again when it is complete.", "The last line is unfinished, so it was not read.").Minor = true
	}
	return problems
}

func (l *log) whyEmpty() string {
	switch {
	case l.bad.count > 0 && l.bad.why != unknownFormat:
		return fmt.Sprintf("The log holds no event that can be read. %s not read, the first because %s.", l.bad, l.bad.why)
	case l.format == nil && l.bad.count+l.messages.count+l.unfinished.count > 0:
		return "The log is in no known format, so nothing in it was checked."
	}
	return "The log holds no event of a proxy or a coding agent, so it shows nothing about any run."
}

func cause(failure error) string {
	if errors.Is(failure, io.ErrUnexpectedEOF) {
		return "it is cut short"
	}
	return failure.Error()
}

// String starts a sentence: "2 lines (4, 9) are".
func (t tally) String() string {
	var numbers []string
	for _, number := range t.numbers {
		numbers = append(numbers, strconv.Itoa(number))
	}
	if t.count == 1 {
		return "1 line (" + numbers[0] + ") is"
	}
	if t.count > len(numbers) {
		numbers = append(numbers, "…")
	}
	return fmt.Sprintf("%d lines (%s) are", t.count, strings.Join(numbers, ", "))
}
