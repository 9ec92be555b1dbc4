package export

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// copilotSettings is Copilot CLI's managed-settings.json, and is held to the program by conform/copilot.
type copilotSettings struct {
	Permissions struct {
		DisableBypass   string   `json:"disableBypassPermissionsMode"`
		DisableAssisted bool     `json:"disableAssistedPermissionsMode"`
		Allow           []string `json:"allow,omitempty"`
		Ask             []string `json:"ask,omitempty"`
		Deny            []string `json:"deny,omitempty"`
		LimitTo         []string `json:"limitTo,omitzero"`
	} `json:"permissions"`
	Sandbox struct {
		Enabled           bool `json:"enabled"`
		FailIfUnavailable bool `json:"failIfUnavailable"`
		AllowBypass       bool `json:"allowBypass"`
		WritesCheckout    bool `json:"addCurrentWorkingDirectory"`
		DevTools          bool `json:"allowDevToolAccess"`
		Servers           bool `json:"sandboxMcpServers"`
		LanguageServers   bool `json:"sandboxLspServers"`
		Auth              struct {
			Git bool `json:"git"`
			GH  bool `json:"gh"`
		} `json:"auth"`
		Policy struct {
			Filesystem struct {
				Writable []fact.Path `json:"readwritePaths,omitzero"`
				Denied   []string    `json:"deniedPaths,omitempty"`
			} `json:"filesystem,omitzero"`
			Network struct {
				Outbound bool     `json:"allowOutbound"`
				Local    bool     `json:"allowLocalNetwork"`
				Allowed  []string `json:"allowedHosts,omitempty"`
				Blocked  []string `json:"blockedHosts,omitempty"`
			} `json:"network"`
		} `json:"userPolicy"`
	} `json:"sandbox"`
	ManagedHooksOnly   bool            `json:"allowManagedHooksOnly"`
	ManagedServersOnly bool            `json:"allowManagedMcpServersOnly"`
	AllowedServers     []managedServer `json:"allowedMcpServers,omitzero"`
}

func copilot(p *plan) (string, error) {
	p.keepAgentSandbox()
	p.keepTools(fact.BySandbox, fact.ToolFiles)
	p.keepManagedHooks()
	s := copilotSettings{ManagedHooksOnly: true, ManagedServersOnly: true, AllowedServers: p.managedServers()}
	if s.AllowedServers != nil {
		p.loosen(promiseServers, "the built-in GitHub server, which no list limits; `--disable-builtin-mcps` turns it off")
	}
	s.Permissions.DisableBypass, s.Permissions.DisableAssisted = "disable", true
	s.Sandbox.Enabled, s.Sandbox.FailIfUnavailable, s.Sandbox.Servers, s.Sandbox.LanguageServers = true, true, true, true
	s.Sandbox.WritesCheckout, s.Sandbox.DevTools = p.writesCheckout(), p.allowsAny(fact.Mounts)
	s.commands(p)
	s.paths(p)
	s.network(p)
	if s.Permissions.Allow != nil {
		// Beside a list of what is allowed, even reading the checkout would be asked about.
		s.Permissions.Allow = append(s.Permissions.Allow, "Read(./**)")
	}
	return jsonDocument(s)
}

func (s *copilotSettings) commands(p *plan) {
	p.keep(promiseCommands)
	if p.enforcer(fact.ToolShell) == fact.ByDisabling {
		p.keep(toolPromise(fact.ToolShell))
		s.Permissions.Deny = append(s.Permissions.Deny, "Shell")
	}
	lists := map[fact.Effect]*[]string{fact.Ask: &s.Permissions.Ask, fact.Deny: &s.Permissions.Deny}
	for rule := range fact.Of[fact.CommandRule](p.Subject) {
		pattern := rule.Pattern.String()
		stem, _, _ := strings.Cut(pattern, "*")
		switch spansWords := strings.Contains(strings.TrimSuffix(" "+pattern, " *"), "*"); {
		case rule.Effect == fact.Unsandboxed:
			p.deny(promiseCommands, "`%s` outside the sandbox, for which Copilot CLI has no list", pattern)
		case rule.Effect == fact.Allow && spansWords:
			p.deny(promiseCommands, "`%s`, because to Copilot CLI its `*` would span words", pattern)
		case rule.Effect == fact.Allow:
			s.Permissions.Allow = append(s.Permissions.Allow, "Shell("+pattern+")")
		case spansWords:
			p.deny(promiseCommands, "all that starts with `%s`, which its `%s` of `%s` takes in too", stem, rule.Effect, pattern)
			*lists[rule.Effect] = append(*lists[rule.Effect], "Shell("+strings.TrimRight(stem, ":")+"*)")
		default:
			p.noteWidened(rule)
			*lists[rule.Effect] = append(*lists[rule.Effect], "Shell("+strings.Join(append(strings.Fields(stem), "*"), " ")+")")
		}
	}
}

// paths closes each path to the file tools, and to commands where the sandbox can name it.
func (s *copilotSettings) paths(p *plan) {
	p.keep(promiseDenyRead)
	files := &s.Sandbox.Policy.Filesystem
	if !p.allowsAny(fact.Mounts) {
		files.Writable = append([]fact.Path{}, p.anchoredRoots()...)
	}
	for _, root := range files.Writable {
		p.deny(promiseMounts, "`%s`, until the user's own settings list it too", root)
	}
	deny := func(tool string, place fact.Path) {
		written := strings.TrimSuffix(describe.Relative(place), "/**")
		if strings.HasPrefix(written, "/") {
			written = "/" + written
		}
		s.Permissions.Deny = append(s.Permissions.Deny, tool+"("+written+")", tool+"("+written+"/**)")
	}
	for _, place := range p.hiddenPaths() {
		if deny("Read", place); isAnchored(place) && !isGlob(string(place)) {
			files.Denied = append(files.Denied, string(place))
		} else {
			p.loosen(promiseDenyRead, "`%s` for commands, since the sandbox takes only whole paths", describe.Relative(place))
		}
	}
	for _, place := range p.deniedPaths(fact.Write) {
		deny("Edit", place)
		p.loosen(promiseDenyWrite, "`%s` for commands", describe.Relative(place))
	}
}

func (s *copilotSettings) network(p *plan) {
	p.keep(promiseDefault)
	network := &s.Sandbox.Policy.Network
	network.Outbound, network.Local = true, !p.wants(fact.EgressDenied)
	if p.wants(fact.EgressDenied) {
		p.keepTools(fact.ByProxy, fact.ToolWeb)
		s.Permissions.LimitTo = []string{}
		for _, grant := range p.agentGrants(false) {
			network.Allowed = appendNew(network.Allowed, agentDomain(grant.Host))
			// In a rule, a wildcard would take in the name itself.
			if p.enforcer(fact.ToolWeb) == fact.ByProxy && !strings.ContainsAny(string(grant.Host), "*:") {
				s.Permissions.Allow = appendNew(s.Permissions.Allow, "Domain("+string(grant.Host)+")")
			}
		}
		network.Outbound = len(network.Allowed) > 0
	}
	if !network.Outbound {
		p.keepClosedNetwork()
		return
	}
	// Beside a list of hosts, the sandbox's own filter holds the fetch tool.
	s.Permissions.LimitTo, network.Blocked = nil, p.deniedDomains()
}
