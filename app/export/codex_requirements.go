package export

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	// codexRequiredProfile is not the profile of the `codex` export, since Codex refuses a name that both files define.
	codexRequiredProfile = "bulkhead-required"
	codexLogin           = "~/.codex/auth.json"
)

// codexLimits is requirements.toml, and is held to the program by conform/codex.
type codexLimits struct {
	Profile          string                  `toml:"default_permissions"`
	ApprovalPolicies []string                `toml:"allowed_approval_policies"`
	Reviewers        []string                `toml:"allowed_approvals_reviewers"`
	WebSearch        []string                `toml:"allowed_web_search_modes,omitempty"`
	ManagedHooksOnly bool                    `toml:"allow_managed_hooks_only"`
	AllowedProfiles  map[string]bool         `toml:"allowed_permission_profiles"`
	Profiles         map[string]codexProfile `toml:"permissions"`
	Proxy            *codexProxy             `toml:"experimental_network,omitempty"`
	Features         codexFeatures           `toml:"features,omitempty"`
	// Servers is written when it is empty too, which allows none.
	Servers *map[string]codexServer `toml:"mcp_servers"`
	Rules   struct {
		Prefixes []codexRule `toml:"prefix_rules"`
	} `toml:"rules,omitempty"`
}

type codexServer struct {
	Identity struct {
		URL     string        `toml:"url,omitempty"`
		Command *codexCommand `toml:"command,omitempty"`
	} `toml:"identity,inline"`
}

type codexCommand struct {
	Executable string          `toml:"executable"`
	Arguments  []codexArgument `toml:"args"`
}

type codexArgument struct {
	Match string `toml:"match"`
	Value string `toml:"value"`
}

type codexRule struct {
	Pattern  []codexWord `toml:"pattern,inline"`
	Decision string      `toml:"decision"`
}

type codexWord struct {
	Token string `toml:"token"`
}

func codexRequirements(p *plan) (string, error) {
	profile, proxy := p.codexSandbox()
	// While nothing is hidden, a user's or project's rule can run a command outside the sandbox.
	profile.Filesystem[codexLogin] = "deny"
	limits := codexLimits{
		Profile: codexRequiredProfile, AllowedProfiles: map[string]bool{codexRequiredProfile: true}, Profiles: map[string]codexProfile{codexRequiredProfile: profile},
		ApprovalPolicies: appendNew([]string{p.codexApprovals()}, "never"), Reviewers: []string{"user"},
		ManagedHooksOnly: true, Features: codexFeatures{Hooks: p.codexHooks()}, Proxy: proxy,
	}
	switch {
	case p.Lacks(fact.EgressDenied):
		if limits.Proxy = nil; len(p.destinations(fact.Deny)) > 0 {
			p.loosen(promiseDenyHosts, "the requirements cannot allow all other hosts; the `codex` export can")
		}
	case proxy != nil:
		proxy.OnlyThese = true
	}
	if p.closesCodexSearch() {
		limits.WebSearch = []string{"disabled"}
	}
	p.keepManagedHooks()
	limits.servers(p)
	limits.commands(p)
	text, err := toml.Marshal(limits)
	return p.header("Install it as /etc/codex/requirements.toml. The `codex` export limits variables.") + string(text), err
}

func (l *codexLimits) servers(p *plan) {
	listed := p.managedServers()
	if listed == nil {
		return
	}
	servers := map[string]codexServer{}
	for _, server := range listed {
		if server.name == "" {
			p.deny(promiseServers, "`%s`, because Codex lists servers by name", server.URL+strings.Join(server.Command, " "))
			continue
		}
		var entry codexServer
		if entry.Identity.URL = server.URL; server.URL == "" {
			entry.Identity.Command = &codexCommand{Executable: server.Command[0]}
			for _, word := range server.Command[1:] {
				entry.Identity.Command.Arguments = append(entry.Identity.Command.Arguments, codexArgument{Match: "exact", Value: word})
			}
		}
		servers[server.name] = entry
	}
	l.Servers = &servers
}

func (l *codexLimits) commands(p *plan) {
	if !p.allowsAny(fact.Commands) {
		p.loosen(promiseCommands, "what `allow` leaves out, since Codex runs in its sandbox whatever no rule names")
	}
	decisions := map[fact.Effect]string{fact.Ask: "prompt", fact.Deny: "forbidden"}
	for rule := range fact.Of[fact.CommandRule](p.Subject) {
		words := rule.Pattern
		if words.Open() {
			words = words[:len(words)-1]
		}
		switch {
		case decisions[rule.Effect] == "":
		case len(words) == 0 || slices.ContainsFunc(words, isGlob):
			p.loosen(promiseCommands, "`%s`, because Codex's rules take only whole words", rule.Pattern)
		default:
			p.noteWidened(rule)
			entry := codexRule{Decision: decisions[rule.Effect]}
			for _, word := range words {
				entry.Pattern = append(entry.Pattern, codexWord{word})
			}
			l.Rules.Prefixes = append(l.Rules.Prefixes, entry)
		}
	}
}
