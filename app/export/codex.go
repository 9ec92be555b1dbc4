package export

import (
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// codexConfig is held to the program by conform/codex.
type codexConfig struct {
	SandboxMode    string          `toml:"sandbox_mode"`
	ApprovalPolicy string          `toml:"approval_policy"`
	WebSearch      string          `toml:"web_search,omitempty"`
	Workspace      *codexWorkspace `toml:"sandbox_workspace_write,omitempty"`
	Environment    struct {
		Inherit string `toml:"inherit"`
		// Filters maps a pattern to "include" or "exclude".
		Filters map[string]string `toml:"filters,omitempty"`
	} `toml:"shell_environment_policy"`
	Features struct {
		Hooks *bool       `toml:"hooks,omitempty"`
		Proxy *codexProxy `toml:"network_proxy,omitempty"`
	} `toml:"features,omitempty"`
}

type codexWorkspace struct {
	NetworkAccess bool     `toml:"network_access"`
	WritableRoots []string `toml:"writable_roots,omitempty"`
}

type codexProxy struct {
	Enabled bool `toml:"enabled"`
	// Domains maps a pattern to "allow" or "deny".
	Domains map[string]fact.Effect `toml:"domains"`
}

func codex(p *plan) (string, error) {
	p.keepAgentSandbox()
	p.keepTools(fact.BySandbox, fact.ToolFiles)
	config := codexConfig{SandboxMode: "read-only", ApprovalPolicy: "on-request"}
	if p.Lacks(fact.Attended) {
		config.ApprovalPolicy = "never"
	}
	writesCheckout := slices.ContainsFunc(fact.All[fact.Mount](p.Subject), func(mount *fact.Mount) bool {
		return mount.Access == fact.Write && (mount.Role == fact.RoleCheckout || mount.From == fact.Checkout)
	})
	if writesCheckout || p.allowsAny(fact.Mounts) {
		config.SandboxMode, config.Workspace = "workspace-write", &codexWorkspace{}
	}
	for _, root := range p.writableRoots() {
		if config.Workspace != nil && path.IsAbs(string(root)) {
			config.Workspace.WritableRoots = append(config.Workspace.WritableRoots, string(root))
		} else {
			p.deny(promiseMounts, "`%s`, because Codex writes only to absolute paths, and only along with the checkout", root)
		}
	}
	config.network(p)
	config.environment(p)
	if p.forbidsHooks() {
		config.Features.Hooks = new(false)
		p.keep(promiseHooks, toolPromise(fact.ToolHooks))
	}
	text, err := toml.Marshal(config)
	return p.header("Use it as Codex's config.toml.") + string(text), err
}

func (c *codexConfig) network(p *plan) {
	p.keep(promiseDefault)
	// Web search goes around the proxy.
	if p.wants(fact.EgressDenied) || p.enforcer(fact.ToolWeb) != fact.ByNothing {
		c.WebSearch = "disabled"
	}
	if p.wants(fact.EgressDenied) {
		p.keep(toolPromise(fact.ToolWeb))
	}
	if c.Workspace == nil {
		p.keepClosedNetwork()
		for _, grant := range p.destinations(fact.Allow) {
			p.deny(promiseGrants, "`%s`, because Codex has no network while the checkout is read-only", grant.Host)
		}
		return
	}
	domains := map[string]fact.Effect{}
	if p.wants(fact.EgressDenied) {
		for _, grant := range p.agentGrants(false) {
			domains[agentDomain(grant.Host)] = fact.Allow
		}
	} else {
		domains["*"] = fact.Allow
	}
	if len(domains) == 0 {
		p.keepClosedNetwork()
		return
	}
	for _, domain := range p.deniedDomains() {
		domains[domain] = fact.Deny
	}
	c.Workspace.NetworkAccess, c.Features.Proxy = true, &codexProxy{Enabled: true, Domains: domains}
}

func (c *codexConfig) environment(p *plan) {
	p.keep(promiseEnv, promiseDenyEnv)
	c.Environment.Inherit, c.Environment.Filters = "all", map[string]string{}
	if !p.allowsAny(fact.Variables) {
		// Without these two, a command finds neither programs nor its home.
		for _, name := range slices.Concat([]string{"HOME", "PATH"}, p.variables(fact.Inherited), p.credentialVariables()) {
			c.Environment.Filters[name] = "include"
		}
	}
	for _, name := range p.variables(fact.Withheld) {
		c.Environment.Filters[name] = "exclude"
	}
}
