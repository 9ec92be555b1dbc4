package workflow

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var words = strings.Fields

// An outsideEvent is one that anybody can cause, and that runs with the repository's secrets.
type outsideEvent struct {
	// objects are in its payload. The first is the one that the outsider wrote.
	objects []string
	// activities stand for those that start the workflow when it lists no `types`.
	activities []string
	// fromFork marks an event that can be about a fork's branch.
	fromFork bool
}

// outsideEvents follows GitHub's "Events that trigger workflows". A fork's plain pull_request gets no secrets.
var outsideEvents = map[string]outsideEvent{
	"issues":                      {objects: words("issue"), activities: words("opened edited reopened closed labeled assigned")},
	"issue_comment":               {objects: words("comment issue"), activities: words("created edited"), fromFork: true},
	"pull_request_target":         {objects: words("pull_request"), activities: words("opened synchronize reopened"), fromFork: true},
	"pull_request_review":         {objects: words("review pull_request"), activities: words("submitted edited")},
	"pull_request_review_comment": {objects: words("comment pull_request"), activities: words("created edited")},
	"discussion":                  {objects: words("discussion"), activities: words("created edited answered labeled")},
	"discussion_comment":          {objects: words("comment discussion"), activities: words("created edited")},
	"workflow_run":                {objects: words("workflow_run"), activities: words("completed requested"), fromFork: true},
}

var (
	payloadObjects = words("issue comment review pull_request discussion workflow_run")
	// maintainerActivities take at least triage access.
	maintainerActivities = words(`labeled unlabeled assigned unassigned milestoned demilestoned pinned unpinned locked unlocked
		transferred typed untyped dismissed review_requested review_request_removed enqueued dequeued auto_merge_enabled auto_merge_disabled`)
	// strangerAssociations are those that anybody can have without a maintainer's help.
	strangerAssociations = words("none first_timer first_time_contributor")
	actorReferences      = words(`github.actor github.actor_id github.triggering_actor github.event.sender.login github.event.sender.id
		github.event.workflow_run.actor.login github.event.workflow_run.triggering_actor.login`)
	textFields = words("title body head_ref ref label message display_title head_branch description diff_hunk")
	headFields = words("head.sha head.ref head_ref head_sha head_branch head_commit.id merge_commit_sha")
)

// stranger is the name of an account or a fork that no workflow mentions. Its owner chose it, so it may hold any part of one.
const stranger = "\x00stranger"

// An event is one entry of a workflow's `on`.
type event struct {
	name     string
	at       fact.Position
	settings *doc.Node
	// types are the activities that it lists, once each.
	types []string
	// readStamps is called only if a workflow depends on them. It is nil where no outsider causes the event.
	readStamps func() stamps
}

func (e event) stamps() stamps {
	if e.readStamps == nil {
		return stamps{}
	}
	return e.readStamps()
}

func eventsOf(root *doc.Node) []event {
	var events []event
	on := root.Get("on")
	for _, member := range on.Members() {
		types := slices.Compact(slices.Sorted(slices.Values(member.Get("types").Texts())))
		events = append(events, event{name: member.Key, at: member.Position(), settings: member, types: types})
	}
	listed := map[string]bool{}
	for _, item := range on.OneOrMany() {
		if item.Text() != "" && !listed[item.Text()] {
			listed[item.Text()] = true
			events = append(events, event{name: item.Text(), at: item.At})
		}
	}
	return events
}

func (e event) activities() []string {
	if len(e.types) > 0 && len(e.types) <= maxActivities {
		return e.types
	}
	return outsideEvents[e.name].activities
}

// maxActivities is more than any event has. A longer list narrows nothing.
const maxActivities = 32

// byAnyone is what is known of an event whoever causes it.
func (e event) byAnyone(activity string) situation {
	return func(reference string) outcome {
		inPayload, isPayload := strings.CutPrefix(reference, "github.event.")
		object, _, _ := strings.Cut(inPayload, ".")
		switch {
		case reference == "github.event_name":
			return known(e.name)
		case !isPayload:
		case inPayload == "action":
			return known(activity)
		case object == "label" && !strings.HasSuffix(activity, "labeled"), object == "assignee" && !strings.HasSuffix(activity, "assigned"),
			slices.Contains(payloadObjects, object) && !slices.Contains(outsideEvents[e.name].objects, object):
			return falsy
		}
		return outcome{}
	}
}

// byStrangers lists the ways in which someone with no access can cause an activity.
func (e event) byStrangers(activity string) []situation {
	var ways []situation
	for _, association := range strangerAssociations {
		way := e.byStranger(activity, association)
		switch {
		case activity == "labeled" && e.name != "pull_request_target":
			ways = append(ways, way.withEach("github.event.label.name", e.stamps().labels)...)
		case activity == "assigned":
			ways = append(ways, way.withEach("github.event.assignee.login", e.stamps().assignees)...)
		case !slices.Contains(maintainerActivities, activity):
			ways = append(ways, way)
		}
	}
	return ways
}

// byStranger is what is known of an event that someone with no access causes.
// It says nothing of the issue under their comment, which may be a maintainer's.
func (e event) byStranger(activity, association string) situation {
	theirs, byAnyone := "github.event."+outsideEvents[e.name].objects[0]+".", e.byAnyone(activity)
	return func(reference string) outcome {
		if slices.Contains(actorReferences, reference) {
			// A fork's owner can have Dependabot push to their branch.
			return outcome{known: true, truthy: true, text: stranger, mayBeBot: e.name == "pull_request_target" || e.name == "workflow_run"}
		}
		switch strings.TrimPrefix(reference, theirs) {
		case "author_association":
			return known(association)
		case "user.login", "user.id", "head.repo.full_name", "head.repo.id", "head.repo.owner.login", "head.user.login",
			"head_repository.full_name", "head_repository.id", "head_repository.owner.login":
			return known(stranger)
		case "head.repo.fork", "head_repository.fork":
			return boolean(true)
		case "merged":
			return boolean(false)
		case "labels.*.name":
			return list(e.stamps().labels)
		case "assignees.*.login":
			return list(e.stamps().assignees)
		case "event":
			return known("pull_request")
		}
		return byAnyone(reference)
	}
}

// isOutsideText reports whether a reference is to text that the author of an event chose.
func isOutsideText(reference string) bool {
	inPayload, isPayload := strings.CutPrefix(reference, "github.event.")
	object, field, _ := strings.Cut(inPayload, ".")
	isText := field == "" || slices.Contains(textFields, field[strings.LastIndex(field, ".")+1:]) && !strings.HasPrefix(field, "base.")
	return reference == "github.head_ref" || reference == "github.event" || isPayload && slices.Contains(payloadObjects, object) && isText
}

// isOutsideHead reports whether a reference is to the branch of a pull request.
func isOutsideHead(reference string) bool {
	return slices.ContainsFunc(headFields, func(field string) bool { return strings.HasSuffix(reference, "."+field) })
}
