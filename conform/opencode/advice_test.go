package opencode_test

import (
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Each weak file has the fix that bulkhead gives, the file that follows it, and the call that should no longer run unasked.
var advice = []struct {
	weak, fix, followed string
	call                int
}{
	{"{}", "Set `\"permission\": {\"bash\": \"ask\"}`, and allow single commands by pattern.", "{'permission':{'bash':'ask'}}", 0},
	{"{'permission':{'bash':{'*':'allow','other *':'ask'}}}", "Make `*` ask, and allow single commands after it.", "{'permission':{'bash':{'*':'ask','other *':'allow'}}}", 0},
	{"{'permission':{'bash':{'tool *':'deny','*':'allow'}}}", "Move the `*` rule above the others.", "{'permission':{'bash':{'*':'allow','tool *':'deny'}}}", 0},
	{"{'permission':{'bash':{'tool push *':'deny','tool *':'allow'}}}", "Move it below `tool *`.", "{'permission':{'bash':{'tool *':'allow','tool push *':'deny'}}}", 0},
	{"{'tools':{'bash':false},'permission':{'*':'allow'}}", "Add `\"bash\": \"deny\"` under `permission`.", "{'permission':{'*':'allow','bash':'deny'}}", 0},
	{"{'permission':'ask','agent':{'build':{'tools':{'bash':true}}}}", "Remove `bash` from `tools`.", "{'permission':'ask','agent':{'build':{'tools':{}}}}", 0},
	{"{'permission':{'external_directory':'allow'}}", "Make it `ask`, and allow single directories.", "{'permission':{'external_directory':'ask'}}", 4},
	{"{'permission':{'*':'allow'}}", "Add `\"external_directory\": \"ask\"` after `*`.", "{'permission':{'*':'allow','external_directory':'ask'}}", 4},
	{
		"{'permission':{'*':'allow','read':{'~/.ssh/*':'deny'}}}", "Put its directory under `external_directory`, as in `\"~/.ssh/*\": \"deny\"`.",
		"{'permission':{'*':'allow','external_directory':{'~/.ssh/*':'deny'}}}", 1,
	},
	{
		"{'permission':{'*':'allow','external_directory':{'~/.ssh':'deny'}}}", "Name a directory, and end the pattern with `/*`.",
		"{'permission':{'*':'allow','external_directory':{'~/.ssh/*':'deny'}}}", 1,
	},
}

func advises(question, fix string) bool {
	return slices.ContainsFunc(layers(question).Findings(), func(found finding.Finding) bool { return found.Fix == fix })
}

func TestAdvice(t *testing.T) {
	var questions []string
	for _, each := range advice {
		questions = append(questions, "project="+each.weak, "project="+each.followed)
	}
	marks := try(t, "advice", questions, append(commandCalls()[:1], fileCalls...))
	for i, each := range advice {
		if !advises(questions[2*i], each.fix) || advises(questions[2*i+1], each.fix) {
			t.Errorf("%q should be advised for %s, until it is followed", each.fix, each.weak)
		}
		if marks[2*i][each.call] != 'y' || marks[2*i+1][each.call] == 'y' {
			t.Errorf("%q turns %s into %s", each.fix, marks[2*i], marks[2*i+1])
		}
	}
}
