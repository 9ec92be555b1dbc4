package workflow

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

func imageOf(entry *doc.Node) *doc.Node { return cmp.Or(entry.Get("name"), entry) }

// daemon returns the service that is docker-in-docker, or nil.
func (j *pipelineJob) daemon() *doc.Node {
	for _, service := range j.Get("services").Items() {
		if image := imageOf(service); path.Base(container.Repository(image.Text())) == "docker" && strings.Contains(image.Text(), "dind") {
			return image
		}
	}
	return nil
}

// stateRunner states where the job runs, and for how long.
func (j *pipelineJob) stateRunner() {
	tags := j.Get("tags")
	if slices.ContainsFunc(tags.Texts(), func(tag string) bool { return !has.AnyPrefix(tag, "saas-", "gitlab-org") }) {
		j.subject.Add(&fact.OwnRunner{Origin: tags.Origin(), Labels: tags.Texts()})
	}
	if image := imageOf(j.Get("image")); image.Text() != "" {
		reference := j.environmentOf(append(slices.Clip(j.Variables), image.Under(&doc.Node{Key: "image"}))).value("image").text
		container.Workload{Subject: j.subject, Fixes: new(container.Fixes)}.Image(reference, image.Origin())
	}
	if daemon := j.daemon(); daemon != nil {
		origin := daemon.Origin().WithFix(remedy.BuildInOtherJob)
		origin.State = fact.Implied
		j.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.Unprivileged, Detail: "docker-in-docker, which needs a privileged runner"})
	}
	limit := &fact.Budget{Origin: j.OriginOf("timeout").WithFix(remedy.LowerForJob.With("timeout")), Resource: fact.WallClock, Limit: secondsIn(j.Get("timeout").Text())}
	if limit.Limit == 0 {
		// The project's setting decides, which is an hour until someone changes it.
		if limit.Limit = 3600; limit.State != fact.Defaulted {
			limit.State = fact.Unresolved
		}
	}
	j.subject.Add(limit)
}

var durationPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d{1,6}(?:\.\d+)?) *(mo|[smhdw])`) })

// secondsIn reads "3h 30m" and "90 minutes".
func secondsIn(text string) (seconds int64) {
	units := map[string]float64{"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "mo": 30 * 86400}
	for _, part := range durationPart().FindAllStringSubmatch(strings.ToLower(text), -1) {
		count, _ := strconv.ParseFloat(part[1], 64) // the pattern admits only numbers
		seconds += int64(count * units[part[2]])
	}
	return seconds
}
