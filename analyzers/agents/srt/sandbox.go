// Package srt reads the settings of sandbox-runtime, both as a file of their
// own and as the sandbox block of Claude Code, which is built on it.
package srt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// switches follow notes on sandbox-runtime 0.0.79, and the documentation of Claude Code 2.1.240.
var switches = []agentconfig.Switch{
	{Key: "network.allowAllUnixSockets", Weak: "true", Guard: fact.FilteredSockets},
	{Key: "network.allowLocalBinding", Weak: "true", Guard: fact.NoLoopback},
	{Key: "credentials.allowPlaintextInject", Weak: "true", Guard: fact.VerifiedTLS, OnlyWeak: true},
	{
		Key: "enableWeakerNestedSandbox", Weak: "true", Loophole: fact.SandboxHole,
		Effect: "Sandboxed commands share the outer `/proc`, so they can look into other processes.",
	},
	{
		Key: "enableWeakerNetworkIsolation", Weak: "true", Loophole: fact.SandboxHole,
		Effect: "Sandboxed commands can reach the macOS trust service, which can carry data past the proxy.",
	},
	{
		Key: "allowAppleEvents", Weak: "true", Loophole: fact.SandboxHole,
		Effect: "Sandboxed commands can start and script macOS applications, which run unconfined.",
	},
	{
		Key: "allowNestedUserNamespaces", Weak: "true", Loophole: fact.SandboxHole,
		Effect: "Sandboxed commands can create user namespaces, which opens more of the kernel to them.",
	},
	{
		Key: "filesystem.disabled", Weak: "true", Loophole: fact.SandboxHole,
		Effect: "Sandboxed commands can read and write every file that the user can.",
	},
	{
		Key: "filesystem.disabled", Weak: "true", Loophole: fact.WritablePolicy,
		Effect: "Sandboxed commands can rewrite the settings that confine them.",
	},
}

// A Sandbox is one block of sandbox settings.
type Sandbox struct {
	agentconfig.Layer
	Block *doc.Node
	// Base is where relative paths start.
	Base fact.Path
	// Ignored says why a key of the block has no effect, or returns "". It may be nil.
	Ignored func(agentconfig.Key) string
}

// Read states what the block opens and closes. Defaults depend on the product, and are left to it.
func (s Sandbox) Read() {
	for _, each := range switches {
		each.Fix = fmt.Sprintf("Remove `%s`.", each.Key)
		s.with(each.Key, func(*doc.Node) { s.Switches(s.Block, each) })
	}
	s.readFiles()
	s.readCredentials()
	s.readNetwork()
	s.with("ignoreViolations", func(commands *doc.Node) {
		if len(commands.Members()) > 0 {
			s.Subject.Add(&fact.Loophole{
				Origin: commands.Origin().WithFix("Remove `ignoreViolations`."), Kind: fact.GuardOff, Setting: "ignoreViolations",
				Effect: "Some attempts to leave the sandbox are blocked without being reported.", Minor: true,
			})
		}
	})
}

func (s Sandbox) with(key agentconfig.Key, read func(*doc.Node)) {
	value, reason := s.Get(s.Block, key), ""
	if !value.Present() {
		return
	}
	if s.Ignored != nil {
		reason = s.Ignored(key)
	}
	s.Inert(reason, func() { read(value) })
}

func (s Sandbox) eachString(key agentconfig.Key, read func(*doc.Node)) {
	s.with(key, func(list *doc.Node) {
		for _, item := range list.OneOrMany() {
			if item.Is(doc.String) && item.Text() != "" {
				read(item)
			}
		}
	})
}

func (s Sandbox) place(written string) fact.Path {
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
				origin.Fix = fmt.Sprintf("Remove this entry from `%s`, or narrow it to what the task needs.", list.key)
			} else if list.access == fact.Write && strings.ContainsAny(strings.TrimSuffix(item.Text(), "/**"), "*?[") {
				s.Ineffective(origin.WithFix("List each file or directory by name."),
					"On Linux a `denyWrite` entry with a wildcard is skipped, so `%s` stays writable there.", item.Text())
				origin.Condition = "the sandbox runs on macOS"
			}
			s.PathRule(s.place(item.Text()), origin, list.effect, list.access)
		})
	}
}

func (s Sandbox) readCredentials() {
	s.with("credentials.files", func(files *doc.Node) {
		for _, file := range files.Items() {
			if written := file.Get("path").Text(); written != "" && s.isHonoured(file) {
				s.PathRule(s.place(written), file.Origin(), fact.Deny, fact.Read)
			}
		}
	})
	s.with("credentials.envVars", func(variables *doc.Node) {
		for _, entry := range variables.Items() {
			variable := &fact.Variable{Origin: entry.Origin(), Name: entry.Get("name").Text(), Supply: fact.Withheld}
			if entry.Get("mode").Text() == "mask" && !entry.Get("injectHosts").Present() {
				variable.Supply, variable.Fix = fact.Inherited, "List the hosts that may receive it in `injectHosts`."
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
	s.Ineffective(mode.Origin().WithFix("Use `\"mode\": \"deny\"`, or move the entry to user or managed settings."),
		"A `mask` entry is ignored in a repository's settings, so the credential stays readable.")
	return false
}

func (s Sandbox) readNetwork() {
	s.eachString("network.allowedDomains", func(item *doc.Node) {
		s.Host(item.Text(), item.Origin(), fact.Allow, agentconfig.HostSyntax{})
	})
	s.eachString("network.deniedDomains", func(item *doc.Node) {
		s.Host(item.Text(), item.Origin(), fact.Deny, agentconfig.HostSyntax{})
	})
	s.eachString("network.allowUnixSockets", func(item *doc.Node) {
		s.Subject.Add(&fact.Socket{Origin: item.Origin().WithFix("Remove this entry from `allowUnixSockets`."), Path: s.place(item.Text())})
	})
	s.eachString("network.allowMachLookup", func(item *doc.Node) {
		if item.Text() == "*" {
			s.Subject.Add(&fact.Loophole{
				Origin: item.Origin().WithFix("Name each service that is needed."), Kind: fact.SandboxHole, Setting: "network.allowMachLookup",
				Effect: "Sandboxed commands can call every macOS service, the keychain and the launcher among them.",
			})
		}
	})
	for _, key := range []agentconfig.Key{"network.httpProxyPort", "network.socksProxyPort"} {
		s.with(key, func(port *doc.Node) {
			origin := port.Origin().WithFix(fmt.Sprintf("Remove `%s`, so that the built-in proxy filters traffic.", port.Key))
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
