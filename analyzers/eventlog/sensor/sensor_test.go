package sensor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func observe(options Options, count int, event func(i int) eventlog.Event) []*fact.Subject {
	sensors := New(options)
	for i := range count {
		sensors.Observe(&eventlog.Format{}, new(event(i)), fact.Position{Path: "log", Line: i + 1})
	}
	ctx := analyzers.NewContext(&analyzers.Target{}, nil)
	sensors.State(ctx)
	found, _ := analyzers.Finish(ctx)
	return found.Subjects
}

func TestGapsDoNotDependOnOrder(t *testing.T) {
	for _, lost := range []int{-1, 1, 250, 498} {
		numbers := slices.DeleteFunc(rand.New(rand.NewPCG(1, 2)).Perm(500), func(number int) bool { return number == lost })
		numbers = append(numbers, numbers[:50]...)
		run := observe(Defaults(), len(numbers), func(i int) eventlog.Event { return eventlog.Event{Seq: new(int64(numbers[i]))} })[0]
		gap := fact.First[fact.Gap](run)
		if lost < 0 && gap != nil || lost >= 0 && (gap == nil || gap.From != int64(lost) || gap.To != int64(lost) || gap.Others != 0) {
			t.Errorf("without %d: %+v", lost, gap)
		}
	}
}

func TestABurstNeedsItsWindow(t *testing.T) {
	for apart, want := range map[time.Duration]bool{time.Minute: true, 2 * time.Minute: false} {
		run := observe(Defaults(), 100, func(i int) eventlog.Event {
			return eventlog.Event{Decision: eventlog.Denied, Time: time.Unix(0, 0).Add(time.Duration(i) * apart)}
		})[0]
		if burst := fact.First[fact.Burst](run); (burst != nil) != want || want && (burst.At.Line != 10 || burst.Total != 100) {
			t.Errorf("denials %v apart: %+v", apart, burst)
		}
	}
}

func TestManyPathsDoNotHideANewHost(t *testing.T) {
	const count = 3 * maxPaths
	subjects := observe(Options{Requests: true}, count, func(i int) eventlog.Event {
		host := fmt.Sprintf("%d.example.com", i/(count-1))
		return eventlog.Event{Class: fact.NetworkEvent, Decision: eventlog.Allowed, Host: host, Port: 443, Operation: "GET", Path: fmt.Sprint("/", i)}
	})
	requests := fact.All[fact.Destination](subjects[0])
	if last := requests[len(requests)-1]; len(subjects) != 1 || len(requests) != maxPaths+2 || last.Host != "1.example.com" || !last.HostOnly {
		t.Errorf("%d subjects, %d requests, the last %+v", len(subjects), len(requests), last)
	}
}

func TestTooManyRunsAreReported(t *testing.T) {
	subjects := observe(Defaults(), maxRuns+10, func(i int) eventlog.Event { return eventlog.Event{Run: fmt.Sprint(i)} })
	if problem := fact.First[fact.Problem](subjects[len(subjects)-1]); problem == nil || problem.Kind != fact.TooLarge || problem.At.Line != maxRuns+1 {
		t.Errorf("got %+v", problem)
	}
}

func TestTooManyBreaksInASequenceAreReported(t *testing.T) {
	subjects := observe(Defaults(), maxStretches+1, func(i int) eventlog.Event { return eventlog.Event{Seq: new(int64(2 * i))} })
	if problem := fact.First[fact.Problem](subjects[len(subjects)-1]); problem == nil || problem.Kind != fact.TooLarge || problem.At.Line != maxStretches+1 {
		t.Errorf("got %+v", problem)
	}
}

func TestHostName(t *testing.T) {
	for logged, want := range map[string]fact.HostPattern{
		"Docs.Example.COM.": "docs.example.com", "[::ffff:192.0.2.1]": "192.0.2.1", "3221225985": "192.0.2.1",
		"0xc0.0.01001": "192.0.2.1", "1.example.com": "1.example.com", "*": "_", "256.1.1.1": "256.1.1.1",
	} {
		if got := hostName(logged); got != want {
			t.Errorf("hostName(%q) = %q, want %q", logged, got, want)
		}
	}
}

func TestLiteralPath(t *testing.T) {
	for logged, want := range map[string]string{
		"/simple/../admin": "/admin", "/simple/%2e%2E/admin": "/admin", "/a/**?q=1": "/a/%2A%2A", "/simple/tool/": "/simple/tool/", "*": "",
	} {
		if got := literalPath(logged); got != want {
			t.Errorf("literalPath(%q) = %q, want %q", logged, got, want)
		}
	}
}
