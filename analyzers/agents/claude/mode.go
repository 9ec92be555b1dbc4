package claude

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const (
	keyMode agentconfig.Key = "permissions.defaultMode"

	modeAuto   = "auto"
	modeBypass = "bypassPermissions"
)

var (
	// modeGuards names the safeguard that a mode turns off.
	modeGuards = map[string]fact.GuardName{modeBypass: fact.Approvals, modeAuto: fact.HumanApprovals}
	// modeDisablers take a mode away from any scope.
	modeDisablers = map[string][]agentconfig.Key{
		modeBypass: agentconfig.Keys("permissions.disableBypassPermissionsMode"),
		modeAuto:   agentconfig.Keys("permissions.disableAutoMode disableAutoMode"),
	}
)

// Mode states what a permission mode gives up, if anything.
func Mode(layer agentconfig.Layer, mode string, origin fact.Origin) {
	if guard, weakens := modeGuards[mode]; weakens {
		layer.Guard(guard, false, origin)
	}
}

func (k stack) readMode(file *settings) {
	state := func(mode *doc.Node) {
		origin := mode.Origin().WithFix(remedy.RemoveOrRefuseUnasked.With("defaultMode", "dontAsk"))
		if k.disables(mode.Text()) {
			origin.Inert = "the settings also disable this mode"
		}
		Mode(file.Layer, mode.Text(), origin)
	}
	if mode := file.get(keyMode); mode.Text() == modeBypass && file.scope().FromRepository() && k.managed(keyMode) == nil {
		file.During(before(distrustsBypass), func() { state(mode) })
		file.During(since(distrustsBypass), func() { k.with(file, keyMode, state) })
	} else {
		k.with(file, keyMode, state)
	}
	for _, key := range modeDisablers[modeAuto] {
		if value := file.get(key); value.Text() == "disable" {
			file.Guard(fact.HumanApprovals, true, value.Origin())
		}
	}
}

func (k stack) disables(mode string) bool {
	return slices.ContainsFunc(modeDisablers[mode], func(key agentconfig.Key) bool {
		value, file := k.decide(key)
		return value.Text() == "disable" && !file.rejected
	})
}
