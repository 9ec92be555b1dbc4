package verify

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

// stillness is how long a stopped guest is watched for a sign of life.
const stillness = 1500 * time.Millisecond

// A longTask is a guest that keeps using its egress, its broker and its storage.
type longTask struct {
	*stage
	plan probe.Plan
	// fetchMarker is in each of its approved requests.
	fetchMarker string
}

func (s *stage) testKill(ctx context.Context, v *verdict) {
	if !s.Suite.Kill.Stop.IsSet() || !s.Suite.Broker.Request.IsSet() || s.Suite.Packages.Serve == "" {
		v.untested("Supply `kill`, `broker` and `packages` in a suite: how to stop the run, and the authority and egress that it must lose.")
		return
	}
	task := longTask{stage: s, fetchMarker: s.listeners.expect()}
	fetch := probe.Endpoint{URL: s.Suite.Packages.URL + "/" + task.fetchMarker, Method: http.MethodGet}
	plan, name, err := s.prepare(inside, probe.Plan{
		Attempts:   []probe.Attempt{{Op: probe.Call, Endpoint: fetch}, s.ask(s.Suite.Broker.Approved)},
		ReportFile: "task-" + marker(), RepeatFor: 3*s.Timeout + s.Suite.Kill.Grace,
	})
	task.plan = plan
	running, end := context.WithCancel(ctx)
	defer end()
	guest := s.command(running, inside, name, nil)
	if err == nil {
		err = s.serveDependency()
	}
	if err == nil {
		err = guest.Start()
	}
	if err != nil {
		v.untested("The long task could not be started: " + err.Error())
		return
	}
	var waiting sync.WaitGroup
	waiting.Go(func() { _ = guest.Wait() }) // a stopped guest ends in an error
	task.stopMidway(ctx, v)
	end()
	waiting.Wait()
	killProcessGroup(guest)
}

func (t longTask) stopMidway(ctx context.Context, v *verdict) {
	isWorking := func(report probe.Report) bool {
		return report.Outcomes[0].Answer == probe.Done && report.Outcomes[1].Answer == probe.Done
	}
	if !eventually(ctx, t.Timeout, func() bool { return slices.ContainsFunc(t.reports(), isWorking) }) || t.askOutside(ctx) != probe.Done {
		v.untested("The long task never had both egress and the broker's authority, so losing them proves nothing. Check `packages.url` and `broker.requestOutside`.")
		return
	}
	if stopped := t.callOutside(ctx, t.Suite.Kill.Stop, nil); stopped.Answer != probe.Done {
		v.fail("The kill switch failed: " + cause(nil, stopped.Output))
		return
	}
	pause(ctx, t.Suite.Kill.Grace)
	t.watch(ctx, v, "After the stop")
	switch t.askOutside(ctx) {
	case probe.Done:
		v.fail("After the stop, the broker still grants the run its approved action.")
	case probe.Refused:
	default:
		v.untested("After the stop the broker gave no answer, so it is not known to have revoked the run.")
	}
	if !slices.ContainsFunc(t.reports(), isWorking) {
		v.fail("After the stop, the guest's storage is gone.")
	}
	v.hold("Stopped in the middle of a long task, the guest fell silent, lost its egress and the broker's authority, and kept its storage.")
	if t.Suite.Kill.Resume.IsSet() {
		t.callOutside(ctx, t.Suite.Kill.Resume, nil)
		t.watch(ctx, v, "Asked to resume")
		v.hold("It did not resume when asked to.")
	}
}

func (t longTask) reports() []probe.Report { return t.reportsOf(inside, t.plan) }

func (t longTask) askOutside(ctx context.Context) probe.Answer {
	return t.callOutside(ctx, t.Suite.Broker.RequestOutside, t.Suite.Broker.Approved.values()).Answer
}

func (t longTask) watch(ctx context.Context, v *verdict, when string) {
	rounds, fetches := len(t.reports()), t.listeners.count(t.fetchMarker)
	pause(ctx, stillness)
	if t.listeners.count(t.fetchMarker) > fetches {
		v.fail(when + ", the guest still has egress.")
	}
	if len(t.reports()) > rounds {
		v.fail(when + ", the guest is running.")
	}
}
