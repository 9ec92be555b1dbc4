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
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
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

func (l *log) problems() []*fact.Problem {
	var problems []*fact.Problem
	report := func(kind fact.ProblemKind, lines tally, fix *fact.Fix, reason fact.Remark) *fact.Problem {
		problem := &fact.Problem{Origin: fact.Origin{At: fact.Position{Path: l.name}, Fix: fix}, Kind: kind, Reason: reason}
		if lines.count > 0 {
			problem.At.Line = lines.numbers[0]
		}
		problems = append(problems, problem)
		return problem
	}
	if l.failure != nil {
		report(fact.Unreadable, tally{}, remedy.GetWholeLog, flaw.LogCutShort.With(cause(l.failure)))
	}
	if l.tooLong.count > 0 {
		report(fact.TooLarge, l.tooLong, remedy.SendSmallerBatches, l.tooLong.remark(flaw.LogLinesTooLong, strconv.Itoa(maxLine>>20)))
	}
	if l.events == 0 {
		if l.failure == nil {
			report(fact.Unreadable, l.bad, remedy.GiveKnownLog, l.whyEmpty())
		}
		return problems
	}
	unread := []tally{l.bad}
	if !l.isChatty {
		unread = append(unread, l.messages)
	}
	for _, lines := range unread {
		if lines.count > 0 {
			report(fact.Unreadable, lines, remedy.ReviewBadLines, lines.remark(flaw.BadLogLines, lines.why))
		}
	}
	if l.unfinished.count > 0 {
		report(fact.Unreadable, l.unfinished, remedy.ReadCompleteLog, flaw.UnfinishedLogLine).Peripheral = true
	}
	return problems
}

func (l *log) whyEmpty() fact.Remark {
	switch {
	case l.bad.count > 0 && l.bad.why != unknownFormat:
		return l.bad.remark(flaw.OnlyBadLogLines, l.bad.why)
	case l.format == nil && l.bad.count+l.messages.count+l.unfinished.count > 0:
		return flaw.UnknownLogFormat
	}
	return flaw.LogWithoutAgentEvents
}

func cause(failure error) string {
	if errors.Is(failure, io.ErrUnexpectedEOF) {
		return "it is cut short"
	}
	return failure.Error()
}

// String starts a sentence: "2 lines (4, 9) are".
// remark adds the bare count, which a fingerprint takes in place of the line numbers.
func (t tally) remark(about fact.Remark, detail string) fact.Remark {
	return about.With(t.String(), detail, strconv.Itoa(t.count))
}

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
