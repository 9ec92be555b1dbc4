package workflow

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const webhookPayload = "TRIGGER_PAYLOAD"

var (
	// requestText is what the author of a merge request chooses.
	requestText = words(`CI_MERGE_REQUEST_TITLE CI_MERGE_REQUEST_DESCRIPTION CI_MERGE_REQUEST_SOURCE_BRANCH_NAME
		CI_COMMIT_MESSAGE CI_COMMIT_TITLE CI_COMMIT_DESCRIPTION`)
	// threadWords name what a webhook's listener passes on, and taskWords what may be so.
	threadWords = words("COMMENT NOTE ISSUE DISCUSSION MENTION PAYLOAD")
	taskWords   = words("PROMPT INPUT REQUEST TASK MESSAGE INSTRUCTION INSTRUCTIONS QUESTION QUERY CONTEXT TEXT BODY TITLE DESCRIPTION")
	// memberChecks are how a script learns whether the author of a comment is a member.
	memberChecks = words("/members/ access_level")
)

// isRelayedText reports whether a variable that a pipeline is started with holds somebody's text, as far as its name tells.
func isRelayedText(name string, loosely bool) bool {
	parts := strings.Split(name, "_")
	last := parts[len(parts)-1]
	isThread := slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(threadWords, part) })
	return name == "AI_FLOW_INPUT" || name == "AI_FLOW_CONTEXT" || name == "CHAT_INPUT" ||
		parts[0] != "CI" && (slices.Contains(threadWords, last) || slices.Contains(taskWords, last) && (isThread || loosely))
}

// stateTriggers states how an outsider's text reaches the agent: with a merge request, or in the variables that a pipeline is started with.
func (j *pipelineJob) stateTriggers() {
	isRelayed := false
	for _, source := range j.admitted(j.Job) {
		isText := func(name string) bool { return slices.Contains(requestText, name) }
		if source.name != mergeRequest {
			isLoose := source.isChosen && source.gate == fact.GateRelayed
			isText = func(name string) bool {
				return isRelayedText(name, isLoose) && !j.hasValue(name) && (source.name == "chat") == (name == "CHAT_INPUT")
			}
		}
		trigger := &fact.Trigger{Origin: fact.StatedAt(source.at), Event: source.name, Gate: source.gate}
		if source.at.Path == "" {
			trigger.At = j.Position()
		}
		if trigger.Spliced = j.reachesAgent(isText); source.name != mergeRequest {
			// A job that only is told which thread to fetch, or passes the text on out of sight, reads it all the same.
			isTold := source.gate == fact.GateRelayed && (slices.ContainsFunc(j.named, isText) || source.isChosen && slices.ContainsFunc(j.named, namesThread))
			if isRelayed || !trigger.Spliced && !isTold {
				continue
			}
			isRelayed, trigger.Gate = true, j.gateOf(source)
		}
		j.addTrigger(trigger)
	}
}

func namesThread(name string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, "GITLAB_"), "_")
	return slices.Contains(threadWords, first) || name == webhookPayload || strings.HasPrefix(name, "AI_FLOW_")
}

// gateOf tells a webhook that goes straight to the pipeline, which nothing but the job can check, from a listener that is not seen.
func (j *pipelineJob) gateOf(source pipelineSource) fact.Gate {
	switch {
	case has.Any(j.text, memberChecks...):
		return fact.GateChecked
	case source.gate == fact.GateRelayed && source.name == "trigger" && slices.Contains(j.named, webhookPayload) &&
		strings.Contains(j.text, "object_attributes") && !has.Any(j.text, ".user", "author"):
		return fact.GateNone
	}
	return source.gate
}

func (j *pipelineJob) addTrigger(trigger *fact.Trigger) {
	if trigger.Fix = remedy.CheckCommenter; trigger.Gate == fact.GateChecked {
		trigger.Fix = remedy.ScopeVariablesAndReadThread
	}
	if trigger.Spliced && trigger.Event == mergeRequest {
		trigger.Fix = trigger.Fix.And(remedy.PassNumberNotText)
	}
	trigger.Via = []fact.Related{{Position: j.starts[len(j.starts)-1].At, Label: "the agent starts here"}}
	j.subject.Add(trigger)
}

// outsideMark stands for an outsider's text while a script is followed.
const outsideMark = "outside\x01text"

// reachesAgent follows some variables through the job's commands and files to the agent's arguments or input.
func (j *pipelineJob) reachesAgent(isText func(name string) bool) bool {
	marked := map[string]string{}
	for _, name := range j.named {
		if isText(name) {
			marked[name] = outsideMark
		}
	}
	if len(marked) == 0 {
		return false
	}
	// In a script that the job calls, it is enough that the variable is named.
	for _, name := range j.scripts {
		if file := j.ctx.Sources.Optional(name, ""); file != nil && slices.ContainsFunc(variablesIn(file.Text), isText) {
			return true
		}
	}
	flow := textFlow{marked: marked, commands: map[*shell.Command]bool{}, files: map[string]bool{}}
	for _, command := range j.commands(marked) {
		if flow.carries(command) && j.startsAgent(command) {
			return true
		}
	}
	return false
}

// A textFlow knows which of the commands so far had marked text, and which files they wrote.
type textFlow struct {
	marked   map[string]string
	commands map[*shell.Command]bool
	files    map[string]bool
}

func (f textFlow) carries(command *shell.Command) bool {
	if carries, isKnown := f.commands[command]; isKnown {
		return carries
	}
	f.commands[command] = false
	given := slices.Concat(slices.Concat(command.Lines...), command.Reads, []shell.Word{command.Stdin()})
	f.commands[command] = slices.ContainsFunc(given, func(word shell.Word) bool {
		// A template keeps the variable's name, for envsubst to fill in.
		isTemplate := strings.Contains(word.Text, "$") && slices.ContainsFunc(variablesIn(word.Text), func(name string) bool { return f.marked[name] != "" })
		return isTemplate || strings.Contains(word.Text, outsideMark) || f.files[word.Text] || slices.ContainsFunc(word.Producers(), f.carries)
	})
	for _, file := range command.Writes {
		if f.commands[command] && !strings.HasPrefix(file.Text, "/dev/") {
			f.files[file.Text] = true
		}
	}
	return f.commands[command]
}
