package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const containerEngines = "docker podman runsc"

var (
	turnSandboxOn = remedy.Set.With(`"tools": {"sandbox": true}`)
	closeNetwork  = remedy.CloseWholeSandbox.With(`{"enabled": true, "command": "docker", "networkAccess": false}`, "GEMINI_SANDBOX_PROXY_COMMAND")
	sandboxNames  = form.OneOf(containerEngines + " sandbox-exec lxc windows-native")
)

// readSandbox reads both sandboxes: the one around the whole program, and the newer one around single tools.
func readSandbox(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.OriginOf(root, "tools.sandbox").At, turnSandboxOn)
	whole, perTool := root.Get("tools", "sandbox"), root.Get("security", "toolSandboxing")
	enabled, command := whole, whole
	if whole.Is(doc.Map) {
		enabled, command = whole.Get("enabled"), whole.Get("command")
	}
	on, off := ReadSandboxChoice(layer, title, enabled, command, sandboxNames)
	// A command that is no text names no sandbox.
	on = on && (command == enabled || !command.Present() || command.Is(doc.String) || command.True())
	inert := ""
	switch {
	case on:
		ReadWholeSandbox(layer, enabled.Origin())
		readSandboxOptions(layer, whole, command)
	case perTool.True():
		inert = "only the sandbox of `tools.sandbox` takes it"
		layer.Guard(fact.AgentSandbox, true, perTool.Origin())
		layer.During(since(arrivals["security.toolSandboxing"]), func() {
			layer.Guard(fact.EgressDenied, true, fact.DefaultedAt(perTool.Position()))
		})
	case off:
		layer.Guard(fact.AgentSandbox, false, enabled.Origin().WithFix(turnSandboxOn))
	case perTool.False() && layer.Subject.Scope == fact.ScopeManaged:
		layer.Guard(fact.AgentSandbox, false, perTool.Origin().WithFix(remedy.Remove.With(perTool.Key)))
	case len(whole.Members()) > 0 && enabled == nil:
		layer.Ineffective(whole.Origin().WithFix(remedy.Add.With(`"enabled": true`)), flaw.NeverEnabled.With("tools.sandbox"))
	}
	layer.Inert(inert, func() {
		if network := root.Get("tools", "sandboxNetworkAccess"); network.True() {
			layer.Guard(fact.EgressDenied, false, network.Origin().WithFix(remedy.Remove.With("sandboxNetworkAccess")))
		}
		for _, allowed := range root.Get("tools", "sandboxAllowedPaths").Items() {
			layer.Inert(unshared(layer, allowed), func() {
				layer.Grants().Glob(allowed.Text(), allowed.Origin().WithFix(remedy.RemoveOrNarrowEntryOf.With("sandboxAllowedPaths")), fact.Allow, fact.Write)
			})
		}
	})
}

// ReadSandboxChoice reads the value that turns the whole sandbox on, and reports a name that the program does not know.
func ReadSandboxChoice(layer agentconfig.Layer, program string, enabled, command *doc.Node, known form.Form) (on, off bool) {
	switch text := layer.Expand(enabled.Text()); {
	case !enabled.Is(doc.Bool) && !enabled.Is(doc.String) || strings.Contains(text, "${"):
		return false, false
	case text == "" || has.Field("false 0", strings.ToLower(text)):
		return false, true
	}
	if name := layer.Expand(command.Text()); command.Is(doc.String) && name == command.Text() && !has.Field("true 1", strings.ToLower(name)) && !strings.Contains(name, "$") {
		for _, misfit := range known.Check(command) {
			misfit.Key = command.Key
			layer.Subject.Add(misfit.Refusal(program))
		}
	}
	return true, false
}

// ReadWholeSandbox states a sandbox around the whole program.
func ReadWholeSandbox(layer agentconfig.Layer, enabled fact.Origin) {
	layer.Guard(fact.AgentSandbox, true, enabled)
	layer.Covers(enabled, fact.ToolFiles, fact.ToolHooks, fact.ToolMCP, fact.ToolWeb)
	// A container is handed the gcloud login, and the default Seatbelt profile reads the disk.
	layer.Guard(fact.HiddenCredentials, false, fact.DefaultedAt(enabled.At).WithFix(remedy.RunWithoutCloudLogin))
}

// SandboxFlag is `--sandbox`.
func SandboxFlag() agentconfig.Flag {
	return agentconfig.Flag{Read: func(layer agentconfig.Layer, option agentconfig.Option) {
		if option.Node("").False() {
			layer.Guard(fact.AgentSandbox, false, option.WithFix(remedy.Use.With("--sandbox")))
		} else {
			ReadWholeSandbox(layer, option.Origin)
		}
	}}
}

func readSandboxOptions(layer agentconfig.Layer, sandbox, command *doc.Node) {
	// Only a container has its network closed. Without a command, macOS gets Seatbelt.
	network, isContainer := sandbox.Get("networkAccess"), has.Field(containerEngines, command.Text())
	layer.Guard(fact.EgressDenied, network.False() && (isContainer || command.Text() == ""), sandbox.OriginOf("networkAccess").WithFix(closeNetwork))
	if network.False() && !isContainer {
		layer.Ineffective(network.Origin().WithFix(remedy.Set.With(`"command": "docker"`)), flaw.NetworkOpenInSeatbelt)
	}
	if image := sandbox.Get("image"); image.Text() != "" {
		layer.Inert(checkedVersion+" takes another image only from `GEMINI_SANDBOX_IMAGE`", func() {
			layer.Subject.Add(&fact.Image{Origin: image.Origin(), Reference: image.Text()})
		})
	}
	for _, allowed := range sandbox.Get("allowedPaths").Items() {
		origin := allowed.Origin().WithFix(remedy.RemoveEntryOf.With("allowedPaths"))
		origin.Inert = unshared(layer, allowed)
		layer.Subject.Add(&fact.Mount{Origin: origin, From: layer.Path(allowed.Text()), Target: allowed.Text(), Access: fact.Read})
	}
}

// unshared says why the whole sandbox passes over a path.
func unshared(layer agentconfig.Layer, allowed *doc.Node) string {
	if text := layer.Expand(allowed.Text()); !has.AnyPrefix(text, "/", "$") && !strings.Contains(text, ":") {
		return checkedVersion + " shares only absolute paths with its sandbox, and expands no `~`"
	}
	return ""
}

// readSandboxPolicy reads what the sandbox around single tools grants, by mode and by command.
func readSandboxPolicy(layer agentconfig.Layer, root *doc.Node) {
	layer.When("`security.toolSandboxing` is on", func() {
		for _, entry := range slices.Concat(root.Get("modes").Members(), root.Get("commands").Members()) {
			if network := cmp.Or(entry.Get("network"), entry.Get("allow_network")); network.True() {
				layer.Guard(fact.EgressDenied, false, network.Origin().WithFix(remedy.Set.With(network.Key+" = false")))
			}
			layer.Grants().Opens(entry.Get("allowed_paths"), fact.Write)
		}
	})
}
