package claude

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// readSandboxLists reads the allow, ask and deny lists of the sandbox, which sandbox-runtime does not have.
func (k stack) readSandboxLists(file *settings, block srt.Sandbox) {
	for _, list := range ruleLists {
		k.with(file, agentconfig.Key("sandbox.filesystem."+list.key), func(entries *doc.Node) {
			for _, entry := range entries.Items() {
				statePaths(block, entry, list.effect)
			}
		})
		k.with(file, agentconfig.Key("sandbox.network."+list.key), func(entries *doc.Node) {
			for _, entry := range entries.OneOrMany() {
				stateHosts(file, entry, list.effect)
			}
		})
	}
	k.with(file, "sandbox.network.allowLocalPorts", func(ports *doc.Node) {
		for _, port := range ports.Items() {
			file.Grants().Host("localhost:"+port.Text(), port.Origin(), fact.Allow, agentconfig.HostSyntax{})
		}
	})
}

func statePaths(block srt.Sandbox, entry *doc.Node, effect fact.Effect) {
	for _, item := range cmp.Or(entry.Get("path"), entry).OneOrMany() {
		origin := item.Origin()
		switch {
		case !item.Is(doc.String) || item.Text() == "":
			continue
		case effect == fact.Allow:
			origin.Fix = remedy.RemoveOrNarrowEntryOf.With("filesystem.allow")
		case !entry.Get("access").Present():
			block.Grants().Path(block.Place(item.Text()), origin, effect, fact.Read)
		}
		if effect != fact.Allow && strings.ContainsAny(strings.TrimSuffix(item.Text(), "/**"), "*?[") {
			origin.Condition = onMacOS
		}
		block.Grants().Path(block.Place(item.Text()), origin, effect, fact.Write)
	}
}

const onMacOS = "the sandbox runs on macOS"

// stateHosts gives no credit for a rule on some of a host's requests. Only a denial of a whole host holds on every system.
func stateHosts(file *settings, entry *doc.Node, effect fact.Effect) {
	isPartial := cmp.Or(entry.Get("access"), entry.Get("path"), entry.Get("when"), entry.Get("unless")) != nil
	if effect != fact.Allow && isPartial {
		return
	}
	var syntax agentconfig.HostSyntax
	if entry.Get("access").Text() == "read" {
		syntax.Methods = []string{http.MethodGet, http.MethodHead}
	}
	for _, host := range cmp.Or(entry.Get("domain"), entry).OneOrMany() {
		origin := host.Origin()
		if effect != fact.Deny {
			origin.Condition = onMacOS
		}
		if host.Is(doc.String) {
			file.Grants().Host(host.Text(), origin, effect, syntax)
		}
	}
}
