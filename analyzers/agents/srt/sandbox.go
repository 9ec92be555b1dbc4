// Package srt reads the settings of sandbox-runtime, both as a file of their
// own and as the sandbox block of Claude Code, which is built on it.
package srt

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const onMacOS = "the sandbox runs on macOS"

var switches = []agentconfig.Switch{
	{Key: "network.allowAllUnixSockets", Weak: "true", Guard: fact.FilteredSockets},
	{Key: "network.allowLocalBinding", Weak: "true", Guard: fact.NoLoopback},
	{Key: "credentials.allowPlaintextInject", Weak: "true", Guard: fact.VerifiedTLS, OnlyWeak: true},
	{
		Key: "enableWeakerNestedSandbox", Weak: "true",
		Opens: hole.SharedProc,
	},
	{
		Key: "enableWeakerNetworkIsolation", Weak: "true",
		Opens: hole.TrustServiceReachable,
	},
	{
		Key: "allowAppleEvents", Weak: "true",
		Opens: hole.AppleEventsAllowed,
	},
	{
		Key: "allowNestedUserNamespaces", Weak: "true",
		Opens: hole.UserNamespacesAllowed,
	},
	{
		Key: "filesystem.disabled", Weak: "true",
		Opens: hole.FilesUnconfined,
	},
	{
		Key: "filesystem.disabled", Weak: "true",
		Opens: hole.WritableSandboxSettings,
	},
}

// A Sandbox is one block of sandbox settings.
type Sandbox struct {
	agentconfig.Layer
	Block *doc.Node
	// Base is where relative paths start.
	Base fact.Path
	// WhyIgnored says why a key of the block has no effect, or returns "". It may be nil.
	WhyIgnored func(agentconfig.Key) string
	// AmendPath is given each rule about files, with its path as written. It may be nil.
	AmendPath func(layer agentconfig.Layer, written string, rule *fact.PathRule)
}

// Read states what the block opens and closes. Defaults depend on the product, and are left to it.
func (s Sandbox) Read() {
	for _, each := range switches {
		s.with(each.Key, func(*doc.Node) { s.Switches(s.Block, each) })
	}
	s.readFiles()
	s.readCredentials()
	s.readNetwork()
	s.with("ignoreViolations", func(commands *doc.Node) {
		if len(commands.Members()) > 0 {
			s.Loophole("ignoreViolations", commands.Origin().WithFix(remedy.Remove.With("ignoreViolations")), hole.ViolationsUnreported)
		}
	})
}

func (s Sandbox) with(key agentconfig.Key, read func(*doc.Node)) {
	value, reason := s.Get(s.Block, key), ""
	if !value.Present() {
		return
	}
	if s.WhyIgnored != nil {
		reason = s.WhyIgnored(key)
	}
	s.Inert(reason, func() { read(value) })
}

func (s Sandbox) eachString(key agentconfig.Key, read func(*doc.Node)) {
	s.with(key, func(list *doc.Node) {
		for _, item := range list.OneOrMany() {
			if item.Get("literal").True() {
				item = item.Get("path")
			}
			if item.Is(doc.String) && item.Text() != "" {
				read(item)
			}
		}
	})
}

// Place resolves a path as the block writes it.
func (s Sandbox) Place(written string) fact.Path {
	if strings.IndexAny(written, "/~$") != 0 {
		written = string(s.Base) + "/" + written
	}
	return fact.HostPath(written, s.Dir)
}

func (s Sandbox) readFiles() {
	for _, list := range []struct {
		key    agentconfig.Key
		effect fact.Effect
		access fact.Access
	}{
		{"filesystem.allowWrite", fact.Allow, fact.Write},
		{"filesystem.allowRead", fact.Allow, fact.Read},
		{"filesystem.denyWrite", fact.Deny, fact.Write},
		{"filesystem.denyRead", fact.Deny, fact.Read},
	} {
		s.eachString(list.key, func(item *doc.Node) {
			origin := item.Origin()
			if list.effect == fact.Allow {
				origin.Fix = remedy.RemoveOrNarrowEntryOf.With(string(list.key))
			} else if list.access == fact.Write && item.Key != "path" && strings.ContainsAny(strings.TrimSuffix(item.Text(), "/**"), "*?[") {
				s.Ineffective(origin.WithFix(remedy.ListFilesByName),
					flaw.SkippedWriteWildcard.With(item.Text()))
				origin.Condition = onMacOS
			}
			s.statePath(item.Text(), origin, list.effect, list.access)
		})
	}
}

func (s Sandbox) statePath(written string, origin fact.Origin, effect fact.Effect, access fact.Access) {
	for _, stated := range s.Subject.Collect(func() { s.Grants().Path(s.Place(written), origin, effect, access) }) {
		if rule, isRule := stated.(*fact.PathRule); isRule && s.AmendPath != nil {
			s.AmendPath(s.Layer, written, rule)
		}
	}
}

// maskOrigin is that of a credential's entry. Where a mask finds nothing to replace, the value is by default left as it is.
func maskOrigin(entry *doc.Node) fact.Origin {
	origin, onMiss := entry.Origin(), entry.Get("onExtractNoMatch").Text()
	if entry.Get("mode").Text() == "mask" && entry.Get("extract").Present() && onMiss != "deny" && onMiss != "error" {
		origin.Condition = "`extract` matches"
	}
	return origin
}

func (s Sandbox) readCredentials() {
	s.with("credentials.files", func(files *doc.Node) {
		for _, file := range files.Items() {
			if written := file.Get("path").Text(); written != "" && s.isHonoured(file) {
				s.statePath(written, maskOrigin(file), fact.Deny, fact.Read)
			}
		}
	})
	s.with("credentials.envVars", func(variables *doc.Node) {
		for _, entry := range variables.Items() {
			variable := &fact.Variable{Origin: entry.Origin(), Name: entry.Get("name").Text(), Supply: fact.Withheld}
			if entry.Get("mode").Text() == "mask" && !entry.Get("injectHosts").Present() {
				variable.Supply, variable.Fix = fact.Inherited, remedy.ListReceivingHosts.With("injectHosts")
			} else {
				variable.Origin = maskOrigin(entry)
			}
			if variable.Name != "" && s.isHonoured(entry) {
				s.Subject.Add(variable)
			}
		}
	})
}

// isHonoured reports a masking entry in a repository's settings, which cannot ask for masking.
func (s Sandbox) isHonoured(entry *doc.Node) bool {
	mode := entry.Get("mode")
	if mode.Text() != "mask" || !s.Subject.Scope.FromRepository() {
		return true
	}
	s.Ineffective(mode.Origin().WithFix(remedy.UseOrMoveToUser.With(`"mode": "deny"`)),
		flaw.IgnoredMask)
	return false
}

func (s Sandbox) readNetwork() {
	s.eachString("network.allowedDomains", func(item *doc.Node) {
		s.Grants().Host(item.Text(), item.Origin(), fact.Allow, agentconfig.HostSyntax{})
	})
	s.eachString("network.deniedDomains", func(item *doc.Node) {
		s.Grants().Host(item.Text(), item.Origin(), fact.Deny, agentconfig.HostSyntax{})
	})
	s.eachString("network.allowUnixSockets", func(item *doc.Node) {
		s.Subject.Add(&fact.Socket{Origin: item.Origin().WithFix(remedy.RemoveEntryOf.With("allowUnixSockets")), Path: s.Place(item.Text())})
	})
	s.eachString("network.allowMachLookup", func(item *doc.Node) {
		if item.Text() == "*" {
			s.Loophole("network.allowMachLookup", item.Origin().WithFix(remedy.NameEachService), hole.EveryMachService)
		}
	})
	for _, key := range []agentconfig.Key{"network.httpProxyPort", "network.socksProxyPort"} {
		s.with(key, func(port *doc.Node) {
			origin := port.Origin().WithFix(remedy.UseBuiltInProxy.With(port.Key))
			s.Subject.Add(&fact.Endpoint{Origin: origin, URL: "http://localhost:" + port.Text(), Use: fact.ForProxy})
		})
	}
}

// coreStores are the stores that nearly every developer has.
var coreStores = []fact.Path{"~/.ssh", "~/.aws"}

// HidesCredentials reports whether the subjects' deny rules close the SSH and cloud keys between them.
func HidesCredentials(subjects ...*fact.Subject) bool {
	open := slices.Clone(coreStores)
	for _, subject := range subjects {
		for rule := range fact.Of[fact.PathRule](subject) {
			if rule.Effect == fact.Deny && rule.Access == fact.Read && rule.Certain() {
				open = slices.DeleteFunc(open, func(store fact.Path) bool { return closes(rule.Path, store) })
			}
		}
	}
	return len(open) == 0
}

func closes(denied, store fact.Path) bool {
	dir := fact.Path(strings.TrimRight(string(denied), "/*"))
	if dir == "" || dir == "/home" || dir == "/Users" {
		return true
	}
	if inHome, ok := knowledge.InHome(dir); ok {
		dir = fact.HostPath("~/"+inHome, ".")
	}
	if anywhere, ok := strings.CutPrefix(string(dir), "/**/"); ok {
		dir = fact.Path("~/" + anywhere)
	}
	return store.Within(dir)
}
