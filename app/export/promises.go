package export

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A promise is a field of a policy that limits something.
type promise string

// The promises that some target can keep.
const (
	promiseRuntime      promise = "sandbox.runtime"
	promiseImage        promise = "sandbox.image"
	promiseUser         promise = "sandbox.user"
	promiseRootfs       promise = "sandbox.rootfs"
	promiseCapabilities promise = "sandbox.capabilities"
	promisePrivileges   promise = "sandbox.noNewPrivileges"
	promiseWorkspace    promise = "sandbox.workspace"
	promiseMounts       promise = "sandbox.mounts"
	promiseDenyRead     promise = "sandbox.denyRead"
	promiseDenyWrite    promise = "sandbox.denyWrite"
	promiseEnv          promise = "sandbox.env"
	promiseDenyEnv      promise = "sandbox.denyEnv"
	promiseCommands     promise = "sandbox.commands"
	promiseHooks        promise = "sandbox.hooks"
	promiseServers      promise = "sandbox.mcpServers"
	promiseDefault      promise = "egress.default"
	promiseDenyHosts    promise = "egress.deny"
	promiseDNS          promise = "egress.dns"
	promiseProxy        promise = "egress.proxy.location"
	promiseLogs         promise = "egress.proxy.logs"
	promiseGrants       promise = "egress.grants"
	promiseCredentials  promise = "identity.credentials"
	promiseWallClock    promise = "control.budgets.wallClock"
)

func toolPromise(tool fact.Tool) promise { return "sandbox.tools." + promise(tool) }

var guardPromises = map[fact.GuardName]promise{
	fact.Isolated: promiseRuntime, fact.ReadOnlyRoot: promiseRootfs, fact.DroppedCapabilities: promiseCapabilities,
	fact.NoNewPrivileges: promisePrivileges, fact.FreshWorkspace: promiseWorkspace,
	fact.EgressDenied: promiseDefault, fact.PinnedDNS: promiseDNS, fact.Reauthorized: "egress.onResume", fact.ExternalFilter: promiseProxy,
	fact.ExternalControl: "control.location", fact.TrustedTriggers: "control.triggers",
	fact.ExportedLog: "control.events.sink", fact.AppendOnlyLog: "control.events.appendOnly",
}

var checklistPromises = map[fact.ListName]promise{
	fact.ProxyLogs: promiseLogs, fact.ProxyAlerts: "egress.proxy.alerts", fact.ProtectedBranches: "identity.protectedBranches",
	fact.ReviewPaths: "control.reviewPaths", fact.EventClasses: "control.events.classes",
	fact.ApprovalPoints: "control.approvals", fact.KillSteps: "control.kill",
}

// inventoryPromises are made by stating a list, even an empty one, which leaves no fact of its own.
var inventoryPromises = []struct {
	boundary  fact.Boundary
	inventory fact.Inventory
	promise   promise
}{
	{fact.Execution, fact.Mounts, promiseMounts},
	{fact.Execution, fact.Variables, promiseEnv},
	{fact.Execution, fact.Commands, promiseCommands},
	{fact.Execution, fact.Hooks, promiseHooks},
	{fact.Execution, fact.MCPServers, promiseServers},
	{fact.Identity, fact.Credentials, promiseCredentials},
}

func (p *plan) promises() []promise {
	var promises []promise
	for _, each := range p.Facts {
		if made := promiseIn(each); made != "" {
			promises = appendNew(promises, made)
		}
	}
	missing := fact.All[fact.MissingBoundary](p.Subject)
	for _, list := range inventoryPromises {
		inSection := !slices.ContainsFunc(missing, func(section *fact.MissingBoundary) bool { return section.Boundary == list.boundary })
		if inSection && !p.allowsAny(list.inventory) {
			promises = appendNew(promises, list.promise)
		}
	}
	return promises
}

func promiseIn(each fact.Fact) promise {
	switch stated := each.(type) {
	case *fact.Safeguard:
		return promiseIf(stated.On, guardPromises[stated.Name])
	case *fact.Checklist:
		return promiseIf(len(stated.Items) > 0, checklistPromises[stated.Name])
	case *fact.Image:
		return promiseImage
	case *fact.User:
		return promiseIf(!stated.IsRoot(), promiseUser)
	case *fact.PathRule:
		if stated.Access == fact.Write {
			return promiseDenyWrite
		}
		return promiseIf(stated.Effect == fact.Deny, promiseDenyRead)
	case *fact.Variable:
		return promiseIf(stated.Supply == fact.Withheld, promiseDenyEnv)
	case *fact.ToolPath:
		return promiseIf(stated.Enforcer != fact.ByNothing, toolPromise(stated.Tool))
	case *fact.Destination:
		return promiseIf(stated.Effect == fact.Deny, promiseDenyHosts)
	case *fact.Budget:
		return promiseIf(stated.Limit > 0, "control.budgets."+promise(stated.Resource))
	}
	return ""
}

func promiseIf(made bool, field promise) promise {
	if made {
		return field
	}
	return ""
}
