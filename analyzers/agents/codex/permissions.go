package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// guardedPaths are the parts of a workspace that decide what runs outside the sandbox.
var guardedPaths = strings.Fields("/.codex /.codex/config.toml /.codex/hooks.json /.codex/rules /.git /.git/config /.git/hooks")

// confining are the built-in profiles that have a sandbox, and the only ones that another may extend.
var confining = []string{":read-only", ":workspace"}

func (c config) readPermissionProfiles() {
	var chain []*doc.Node
	if selected := c.get(keyProfile); selected.Present() && c.chooser() == keyProfile && !c.hasFullAccess() {
		chain = c.readSelected(selected)
	}
	for profile := range c.tables(c.get("permissions")) {
		if !slices.Contains(chain, profile) {
			c.Ignored(fmt.Sprintf("the permission profile `%s` is not in use", agentconfig.ShortName(profile.Key)), func() {
				c.readFiles(profile)
				c.readNetwork(profile.Get("network", "enabled"), profile.Get("network"))
			})
		}
	}
}

// readSelected reads the profile in use with those that it extends, and returns them.
func (c config) readSelected(selected *doc.Node) []*doc.Node {
	var chain []*doc.Node
	var grant *doc.Node
	proxies, base := []*doc.Node{c.get("features.network_proxy")}, selected
	for defined := c.effective("permissions"); ; {
		profile := defined.Get(base.Text())
		if profile == nil || slices.Contains(chain, profile) {
			break
		}
		if !c.Ctx.Afford(selected.At, len(defined.Members())+stepsToRead(profile)) {
			return chain
		}
		c.checkFiles(profile)
		c.readFiles(profile)
		chain, proxies = append(chain, profile), append(proxies, profile.Get("network"))
		grant, base = cmp.Or(grant, profile.Get("network", "enabled")), profile.Get("extends")
	}
	isBuiltIn := strings.HasPrefix(base.Text(), ":")
	if isBuiltIn && !slices.Contains(confining, base.Text()) {
		c.Rejected(base.Origin().WithFix(remedy.UseOneOf.With(confining...)), flaw.UnknownCodexValue.With(base.Text(), base.Key))
	} else if base.Present() && !isBuiltIn {
		c.Unknown(base.Origin(), flaw.UndefinedProfile.With(base.Text()))
		c.readNetwork(grant, proxies...)
		return chain
	}
	c.Guard(fact.EgressDenied, true, fact.DefaultedAt(selected.Position()))
	c.readNetwork(grant, proxies...)
	readsDisk := isBuiltIn || slices.ContainsFunc(chain, func(profile *doc.Node) bool { return isOpen(profile.Get("filesystem", ":root")) })
	if !readsDisk || srt.HidesCredentials(c.Subject) {
		c.Guard(fact.HiddenCredentials, true, agentconfig.Implied(selected.Origin()))
	} else {
		c.Guard(fact.HiddenCredentials, false, fact.DefaultedAt(selected.Position()).WithFix(remedy.DenyCredentialsInProfile))
	}
	return chain
}

// stepsToRead is the cost of a permission profile, which is read again for each table that selects it.
func stepsToRead(profile *doc.Node) (steps int) {
	const stepsPerValue = 64
	profile.Walk(func(node *doc.Node) { steps += stepsPerValue + len(node.Key) + len(node.Value) })
	return steps
}

func isOpen(entry *doc.Node) bool { return entry.Text() == "read" || entry.Text() == "write" }

// checkFiles reports the paths that Codex refuses, which it does only in a profile that is in use.
func (c config) checkFiles(profile *doc.Node) {
	refuse := func(entry *doc.Node, wants string) {
		c.Rejected(entry.Origin().WithFix(remedy.GiveValue.With("filesystem", wants)), flaw.RefusedValue.With(title, "filesystem", wants))
	}
	for _, entry := range profile.Get("filesystem").Members() {
		isOnWindows := strings.Contains(entry.Key, `\`) || strings.Contains(entry.Key, ":/")
		if !entry.Is(doc.Number) && entry.Key != "~" && !has.AnyPrefix(entry.Key, "/", "~/", ":") && !isOnWindows {
			refuse(entry, "paths that start with `/`, `~/` or `:`")
		}
		entry.Walk(func(each *doc.Node) {
			if isOpen(each) && strings.ContainsAny(strings.TrimSuffix(each.Key, "/**"), "*?[") && !isOnWindows {
				refuse(each, "wildcards only in what it denies")
			}
		})
	}
}

func (c config) readFiles(profile *doc.Node) {
	for _, entry := range profile.Get("filesystem").Members() {
		place := c.special(entry.Key)
		if place == "" || entry.Is(doc.Number) || entry.Key == ":root" && entry.Text() == "read" {
			continue // reading the disk is stated as a safeguard
		}
		c.readAccess(place, entry)
		// What a glob denies stays hidden inside a folder that is read-only.
		masks := place == c.Project() && slices.ContainsFunc(entry.Members(), func(below *doc.Node) bool { return !isOpen(below) && strings.HasPrefix(below.Key, "**/") })
		for _, below := range entry.Members() {
			if inside := fact.HostPath(string(place)+"/"+below.Key, "."); masks && below.Text() == "read" {
				c.Grants().Path(inside, below.Origin(), fact.Deny, fact.Write)
			} else {
				c.readAccess(inside, below)
			}
		}
	}
	for _, root := range profile.Get("workspace_roots").Members() {
		if root.True() {
			c.Grants().Path(c.Path(root.Key), root.Origin().WithFix(remedy.RemoveEntryOf.With("workspace_roots")), fact.Allow, fact.Write)
		}
	}
}

// special resolves a key of a filesystem table. It is empty for a token that names nothing of the user's.
func (c config) special(key string) fact.Path {
	switch {
	case key == ":root":
		return fact.Root
	case key == ":workspace_roots", key == ":project_roots":
		return c.Project()
	case strings.HasPrefix(key, ":"):
		return ""
	}
	return c.Path(key)
}

func (c config) readAccess(place fact.Path, entry *doc.Node) {
	origin := entry.Origin().WithFix(remedy.RemoveOrNarrowEntry)
	switch entry.Text() {
	case "read":
		c.Grants().Path(place, origin, fact.Allow, fact.Read)
		c.Grants().Path(place, entry.Origin(), fact.Deny, fact.Write)
	case "write":
		c.Grants().Path(place, origin, fact.Allow, fact.Write)
		if has.AnySuffix(string(knowledge.WithoutGlob(place)), guardedPaths...) {
			c.Loophole(string(place), entry.Origin().WithFix(remedy.MakeIt.With("read")),
				hole.WritableAgentSettings.With(entry.Key))
		}
	case "deny", "none":
		c.Grants().Path(place, entry.Origin(), fact.Deny, fact.Read)
		c.Grants().Path(place, entry.Origin(), fact.Deny, fact.Write)
	}
}
