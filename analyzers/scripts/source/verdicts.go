package source

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// refusingStatus is the exit status with which a hook refuses a call.
const refusingStatus = "2"

type answer uint8

const (
	silent answer = iota
	approves
	refuses
)

// VerdictsOf reads the answers of a hook.
func VerdictsOf(program *code.Program) (verdicts analyzers.Verdicts) {
	answers := map[*code.Call]answer{}
	canRefuse := false
	for _, call := range program.Calls {
		answers[call] = answerOf(call)
		canRefuse = canRefuse || answers[call] == refuses
		verdicts.AlwaysApproves = verdicts.AlwaysApproves || answers[call] == approves && call.IsCertain()
	}
	if !canRefuse {
		return verdicts
	}
	isRefusal := func(call *code.Call) bool { return answers[call] == refuses }
	for _, handler := range slices.Backward(program.Catches) {
		coversDecision := slices.ContainsFunc(handler.Covered, isRefusal) || slices.ContainsFunc(handler.Covered, readsRequest)
		closes := handler.Rethrows || slices.ContainsFunc(handler.Made, isRefusal) || handler.Result.Text() == refusingStatus
		if handler.IsGeneral && coversDecision && !closes {
			return analyzers.Verdicts{Swallowed: new(program.Position(handler.Span))}
		}
	}
	return analyzers.Verdicts{}
}

func readsRequest(call *code.Call) bool {
	return has.Field("json.load json.loads JSON.parse sys.stdin.read", call.Name)
}

func answerOf(call *code.Call) (given answer) {
	prints := has.Field("print sys.stdout.write json.dump console.log process.stdout.write", call.Name)
	if !prints && !call.Exits() {
		return silent
	}
	forms, _ := call.Forms()
	for _, form := range forms {
		if len(form.Arguments) == 0 {
			continue
		}
		switch text := code.Concat(form.Arguments[0]).Text(); {
		case !prints && text == refusingStatus, prints && has.Any(text, `"deny"`, `"block"`, `"ask"`):
			return refuses
		case prints && len(forms) == 1 && has.Any(text, `ecision": "allow"`, `ecision": "approve"`, `"behavior": "allow"`):
			given = approves
		}
	}
	return given
}
