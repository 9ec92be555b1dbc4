package export

import (
	"net"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// claudeSettings is held to the program by conform/claude.
type claudeSettings struct {
	Permissions struct {
		DefaultMode   string   `json:"defaultMode"`
		DisableBypass string   `json:"disableBypassPermissionsMode"`
		Allow         []string `json:"allow,omitempty"`
		Ask           []string `json:"ask,omitempty"`
		Deny          []string `json:"deny,omitempty"`
	} `json:"permissions"`
	Sandbox struct {
		Enabled           bool     `json:"enabled"`
		FailIfUnavailable bool     `json:"failIfUnavailable"`
		AutoAllow         bool     `json:"autoAllowBashIfSandboxed"`
		AllowUnsandboxed  bool     `json:"allowUnsandboxedCommands"`
		ExcludedCommands  []string `json:"excludedCommands,omitempty"`
		OnlyTheseExcluded bool     `json:"allowManagedExcludedCommandsOnly"`
		Filesystem        struct {
			AllowWrite []string `json:"allowWrite,omitempty"`
			DenyWrite  []string `json:"denyWrite,omitempty"`
			DenyRead   []string `json:"denyRead,omitempty"`
			AllowRead  []string `json:"allowRead,omitempty"`
			OnlyThese  bool     `json:"allowManagedReadPathsOnly"`
		} `json:"filesystem"`
		Credentials struct {
			Variables []claudeVariable `json:"envVars"`
		} `json:"credentials,omitzero"`
		Network struct {
			Strict    bool     `json:"strictAllowlist,omitempty"`
			Allowed   []string `json:"allowedDomains,omitempty"`
			Denied    []string `json:"deniedDomains,omitempty"`
			OnlyThese bool     `json:"allowManagedDomainsOnly,omitempty"`
		} `json:"network,omitzero"`
	} `json:"sandbox"`
	DisableAllHooks    bool            `json:"disableAllHooks,omitempty"`
	ManagedRulesOnly   bool            `json:"allowManagedPermissionRulesOnly"`
	ManagedHooksOnly   bool            `json:"allowManagedHooksOnly"`
	ManagedServersOnly bool            `json:"allowManagedMcpServersOnly"`
	AllowedServers     []managedServer `json:"allowedMcpServers,omitzero"`
}

type claudeVariable struct {
	Name string `json:"name"`
	Mode string `json:"mode"`
}

func claude(p *plan) (string, error) {
	p.keepAgentSandbox()
	var s claudeSettings
	s.Permissions.DefaultMode, s.Permissions.DisableBypass = "default", "disable"
	if p.Lacks(fact.Attended) {
		s.Permissions.DefaultMode = "dontAsk"
	}
	s.Sandbox.Enabled, s.Sandbox.FailIfUnavailable, s.Sandbox.AutoAllow = true, true, p.allowsAny(fact.Commands)
	s.commands(p)
	s.paths(p)
	s.network(p)
	s.lock(p)
	s.tools(p)
	p.keep(promiseDenyEnv)
	for _, name := range p.variables(fact.Withheld) {
		if isVariableName(name) {
			s.Sandbox.Credentials.Variables = append(s.Sandbox.Credentials.Variables, claudeVariable{Name: name, Mode: "deny"})
		} else {
			p.loosen(promiseDenyEnv, "`%s` is not one variable's name", name)
		}
	}
	return jsonDocument(s)
}

func (s *claudeSettings) commands(p *plan) {
	p.keep(promiseCommands)
	lists := map[fact.Effect]*[]string{fact.Allow: &s.Permissions.Allow, fact.Ask: &s.Permissions.Ask, fact.Deny: &s.Permissions.Deny}
	for rule := range fact.Of[fact.CommandRule](p.Subject) {
		pattern := rule.Pattern.String()
		switch spansWords := strings.Contains(strings.TrimSuffix(" "+pattern, " *"), "*"); {
		case spansWords && (rule.Effect == fact.Allow || rule.Effect == fact.Unsandboxed):
			p.deny(promiseCommands, "`%s`, because to Claude Code its `*` would span words", pattern)
		case rule.Effect == fact.Unsandboxed:
			s.Sandbox.ExcludedCommands = append(s.Sandbox.ExcludedCommands, pattern)
		default:
			// A last ":*" has a meaning of its own there, which would refuse less.
			if stem, found := strings.CutSuffix(pattern, ":*"); found {
				pattern = stem + "*"
			}
			*lists[rule.Effect] = append(*lists[rule.Effect], "Bash("+pattern+")")
			// Beside another wildcard, a last " *" stands for at least one word there.
			if stem, isOpen := strings.CutSuffix(pattern, " *"); isOpen && spansWords {
				*lists[rule.Effect] = append(*lists[rule.Effect], "Bash("+strings.Replace(stem+")", ":*)", "*)", 1))
			}
		}
	}
}

// paths closes each path twice: to commands in the sandbox, and to the file tools outside it.
func (s *claudeSettings) paths(p *plan) {
	p.keep(promiseDenyRead, promiseDenyWrite)
	files := &s.Sandbox.Filesystem
	for _, source := range p.writableRoots() {
		files.AllowWrite = append(files.AllowWrite, describe.Relative(source))
	}
	for rule := range fact.Of[fact.PathRule](p.Subject) {
		path, tool := describe.Relative(rule.Path), "Read"
		switch {
		case rule.Effect == fact.Allow:
			files.AllowRead = append(files.AllowRead, path)
			continue
		case rule.Access == fact.Read:
			files.DenyRead = append(files.DenyRead, path)
		case isGlob(strings.TrimSuffix(path, "/**")):
			tool = "Edit"
			p.loosen(promiseDenyWrite, "`%s` for commands on Linux, where the sandbox takes no glob", path)
		default:
			tool, files.DenyWrite = "Edit", append(files.DenyWrite, path)
		}
		if strings.HasPrefix(path, "/") {
			path = "/" + path
		}
		s.Permissions.Deny = append(s.Permissions.Deny, tool+"("+path+")")
	}
}

func (s *claudeSettings) network(p *plan) {
	p.keep(promiseDefault)
	network := &s.Sandbox.Network
	guard := p.Guard(fact.EgressDenied)
	network.Strict = guard == nil || guard.On && guard.Detail != string(fact.Ask)
	for _, grant := range p.agentGrants(true) {
		for _, port := range grant.Ports {
			network.Allowed = append(network.Allowed, net.JoinHostPort(agentDomain(grant.Host), strconv.Itoa(port.From)))
		}
	}
	for _, domain := range p.deniedDomains() {
		if strings.Contains(domain, ":") {
			domain = "[" + domain + "]"
		}
		network.Denied = append(network.Denied, domain)
	}
}

// lock keeps other settings from adding to these. Claude Code takes its keys only from managed settings.
func (s *claudeSettings) lock(p *plan) {
	p.keepManagedHooks()
	s.ManagedRulesOnly, s.ManagedHooksOnly, s.ManagedServersOnly, s.AllowedServers = true, true, true, p.managedServers()
	s.Sandbox.OnlyTheseExcluded, s.Sandbox.Filesystem.OnlyThese, s.Sandbox.Network.OnlyThese = true, true, s.Sandbox.Network.Strict
}

// claudeTools are the tools behind each path that can be switched off.
var claudeTools = map[fact.Tool][]string{
	fact.ToolShell: {"Bash", "PowerShell", "Monitor"},
	fact.ToolFiles: {"Read", "Edit", "Write", "NotebookEdit", "Glob", "Grep"},
	fact.ToolMCP:   {"mcp__*"},
	fact.ToolWeb:   {"WebFetch", "WebSearch"},
}

func (s *claudeSettings) tools(p *plan) {
	s.DisableAllHooks = p.forbidsHooks()
	p.keepTools(fact.ByApproval, fact.ToolFiles, fact.ToolMCP, fact.ToolWeb)
	for _, tool := range fact.Tools() {
		// The web tools go around the sandbox's filter.
		closed := p.enforcer(tool) == fact.ByDisabling || tool == fact.ToolWeb && s.Sandbox.Network.Strict
		if closed && claudeTools[tool] != nil {
			s.Permissions.Deny = append(s.Permissions.Deny, claudeTools[tool]...)
			p.keep(toolPromise(tool))
		}
	}
}
