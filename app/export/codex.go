package export

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// codexProfileName is the permission profile that the export defines.
const codexProfileName = "bulkhead"

// codexConfig is held to the program by conform/codex.
type codexConfig struct {
	Profile        string                  `toml:"default_permissions"`
	ApprovalPolicy string                  `toml:"approval_policy"`
	WebSearch      string                  `toml:"web_search,omitempty"`
	Profiles       map[string]codexProfile `toml:"permissions"`
	Environment    struct {
		Inherit string `toml:"inherit"`
		// Filters maps a pattern to "include" or "exclude".
		Filters map[string]string `toml:"filters,omitempty"`
	} `toml:"shell_environment_policy"`
	Features codexFeatures `toml:"features,omitempty"`
}

type codexFeatures struct {
	Hooks *bool       `toml:"hooks,omitempty"`
	Proxy *codexProxy `toml:"network_proxy,omitempty"`
}

type codexProfile struct {
	Extends string `toml:"extends"`
	// Filesystem maps a path to its access, and ":workspace_roots" to such a map for the checkout.
	Filesystem map[string]any `toml:"filesystem,omitempty"`
	Network    struct {
		Enabled bool `toml:"enabled"`
	} `toml:"network"`
}

type codexProxy struct {
	Enabled bool `toml:"enabled"`
	// OnlyThese is a key of the requirements alone.
	OnlyThese bool `toml:"managed_allowed_domains_only,omitempty"`
	// Domains maps a pattern to "allow" or "deny".
	Domains map[string]fact.Effect `toml:"domains"`
}

func codex(p *plan) (string, error) {
	profile, proxy := p.codexSandbox()
	config := codexConfig{
		Profile: codexProfileName, ApprovalPolicy: p.codexApprovals(), Profiles: map[string]codexProfile{codexProfileName: profile},
		Features: codexFeatures{Hooks: p.codexHooks(), Proxy: proxy},
	}
	if p.closesCodexSearch() {
		config.WebSearch = "disabled"
	}
	config.environment(p)
	text, err := toml.Marshal(config)
	return p.header("Use it as Codex's config.toml. A `sandbox_mode` in a project or a flag displaces its profile.") + string(text), err
}

func (p *plan) codexApprovals() string {
	if p.Lacks(fact.Attended) {
		return "never"
	}
	return "on-request"
}

// codexHooks is the value of `features.hooks`, if it needs one.
func (p *plan) codexHooks() *bool {
	if !p.forbidsHooks() {
		return nil
	}
	p.keep(promiseHooks, toolPromise(fact.ToolHooks))
	return new(false)
}

// closesCodexSearch reports whether web search, which goes around the proxy, must be off.
func (p *plan) closesCodexSearch() bool {
	if p.wants(fact.EgressDenied) {
		p.keep(toolPromise(fact.ToolWeb))
	}
	return p.wants(fact.EgressDenied) || p.enforcer(fact.ToolWeb) != fact.ByNothing
}

// codexSandbox returns no proxy where commands have no network.
func (p *plan) codexSandbox() (codexProfile, *codexProxy) {
	p.keepAgentSandbox()
	p.keepTools(fact.BySandbox, fact.ToolFiles)
	profile, proxy := codexProfile{Extends: ":read-only", Filesystem: p.codexFiles()}, p.codexProxy()
	if p.writesCheckout() {
		profile.Extends = ":workspace"
	}
	profile.Network.Enabled = proxy != nil
	return profile, proxy
}

func (p *plan) codexFiles() map[string]any {
	p.keep(promiseDenyRead, promiseDenyWrite)
	files, inCheckout := map[string]any{}, map[string]string{}
	set := func(place fact.Path, access string) {
		if place.Within(fact.Checkout) {
			inCheckout[strings.TrimPrefix(describe.Relative(place), "./")], files[":workspace_roots"] = access, inCheckout
		} else {
			files[string(place)] = access
		}
	}
	for _, root := range p.anchoredRoots() {
		set(root, "write")
	}
	hidden := p.hiddenPaths()
	for _, place := range p.deniedPaths(fact.Write) {
		switch place = fact.Path(strings.TrimSuffix(string(place), "/**")); {
		case slices.ContainsFunc(hidden, place.Within):
		case isGlob(string(place)):
			p.loosen(promiseDenyWrite, "`%s`, because Codex takes a glob only for what it hides", describe.Relative(place))
		default:
			set(place, "read")
		}
	}
	for _, place := range hidden {
		set(place, "deny")
	}
	return files
}

func (p *plan) codexProxy() *codexProxy {
	p.keep(promiseDefault)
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
		return nil
	}
	for _, domain := range p.deniedDomains() {
		domains[domain] = fact.Deny
	}
	return &codexProxy{Enabled: true, Domains: domains}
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
