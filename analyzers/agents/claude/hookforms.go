package claude

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// guardEvents can refuse a call. Rather than lose one of their hooks, the program refuses the file that holds it.
const guardEvents = "PreToolUse PermissionRequest PreSkillShellCommand"

// A hookSlip is a part of an event's hooks that the program does not load.
type hookSlip struct {
	form.Misfit
	part *doc.Node
}

func hookSlips(event *doc.Node) (slips []hookSlip) {
	key := "hooks." + agentconfig.ShortName(event.Key)
	ungrouped := func(part *doc.Node) hookSlip {
		return hookSlip{form.Misfit{Key: key, Wants: "a list of groups, each with its own `hooks` list", Found: part}, part}
	}
	if event.Present() && !event.Is(doc.List) {
		return []hookSlip{ungrouped(event)}
	}
	for _, group := range event.Items() {
		if matcher := group.Get("matcher"); !group.Get("hooks").Is(doc.List) {
			slips = append(slips, ungrouped(group))
		} else if matcher != nil && !matcher.Is(doc.String) {
			slips = append(slips, hookSlip{form.Misfit{Key: key + ".matcher", Wants: "a string", Found: matcher}, group})
		}
		for _, handler := range group.Get("hooks").Items() {
			wanted, isKnown := handlerForms()[handler.Get("type").Text()]
			if !isKnown {
				wanted = form.Object(form.Fields{"type!": form.OneOf("command http mcp_tool prompt agent")})
			}
			if misfits := wanted.Check(handler); len(misfits) > 0 {
				misfits[0].Key = strings.TrimSuffix(key+".hooks."+misfits[0].Key, ".")
				slips = append(slips, hookSlip{misfits[0], handler})
			}
		}
	}
	return slips
}

// lostGuards finds the slips under `hooks` that may hide a guard.
func lostGuards(root *doc.Node) (misfits []form.Misfit) {
	events := root.Get("hooks")
	if slices.ContainsFunc(events.Items(), func(item *doc.Node) bool { return item.Is(doc.Map) }) {
		return []form.Misfit{{Key: "hooks", Wants: "a mapping", Found: events}}
	}
	for _, event := range events.Members() {
		if has.Field(guardEvents, event.Key) {
			for _, slip := range hookSlips(event) {
				misfits = append(misfits, slip.Misfit)
			}
		}
	}
	return misfits
}

// strayGuard returns a key of the settings that holds what may be a guard, where none is read.
func strayGuard(root *doc.Node) *doc.Node {
	const depth = 3
	events := root.Get("hooks")
	if isGroup(events) {
		return events.Get("hooks")
	}
	for _, event := range events.Members() {
		if !has.Field(guardEvents, event.Key) && holdsGuard(event, depth, !isEvent(event.Key) && event.Is(doc.Map)) {
			return event
		}
	}
	for _, member := range root.Members() {
		if member != events && (isGuard(member) || !has.Field(freeMappings, member.Key) && holdsGuard(member, depth, !isEvent(member.Key))) {
			return member
		}
	}
	return nil
}

// freeMappings have keys of the user's choice.
const freeMappings = "mcpServers managedMcpServers lspServers pluginConfigs enabledPlugins extraKnownMarketplaces env skillOverrides modelSettings"

// holdsGuard may count a group of hooks too, where nothing says what event it is for.
func holdsGuard(value *doc.Node, depth int, countsGroups bool) bool {
	return countsGroups && isGroup(value) || slices.ContainsFunc(value.Children, func(child *doc.Node) bool {
		return isGuard(child) || depth > 0 && holdsGuard(child, depth-1, countsGroups && !isEvent(child.Key))
	})
}

func isGuard(member *doc.Node) bool {
	return has.Field(guardEvents, member.Key) && len(member.OneOrMany()) > 0
}

func isGroup(value *doc.Node) bool {
	hasEvents := slices.ContainsFunc(value.Members(), func(member *doc.Node) bool { return isEvent(member.Key) })
	return len(value.Get("hooks").Items()) > 0 && (value.Get("matcher") != nil || !hasEvents)
}
