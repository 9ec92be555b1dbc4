package export

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A managedServer is an entry of `allowedMcpServers`, which Claude Code and Copilot CLI share.
type managedServer struct {
	name    string
	URL     string   `json:"serverUrl,omitempty"`
	Command []string `json:"serverCommand,omitempty"`
}

// managedServers lists the only servers that may start. Nil is any.
func (p *plan) managedServers() []managedServer {
	servers := []managedServer{}
	switch {
	case p.enforcer(fact.ToolMCP) == fact.ByDisabling:
		p.keep(promiseServers, toolPromise(fact.ToolMCP))
		return servers
	case p.allowsAny(fact.MCPServers):
		p.loosen(promiseServers, "a project can add servers until the policy lists them")
		return nil
	}
	p.keep(promiseServers)
	for server := range fact.Of[fact.MCPServer](p.Subject) {
		switch words := strings.Fields(server.Command); {
		case server.URL != "":
			servers = append(servers, managedServer{name: server.Name, URL: server.URL})
		case len(words) > 0 && !isGlob(server.Command):
			servers = append(servers, managedServer{name: server.Name, Command: words})
		default:
			p.deny(promiseServers, "`%s`, which has no URL or exact command to be known by", server.Name)
			continue
		}
		if server.Tools != nil {
			p.loosen(promiseServers, "the `tools` of `%s`, since a person may approve any other", server.Name)
		}
	}
	return servers
}

// keepManagedHooks records that only the administrator's hooks run. A policy does not say at which event each does.
func (p *plan) keepManagedHooks() {
	p.keep(promiseHooks)
	if p.forbidsHooks() {
		p.keep(toolPromise(fact.ToolHooks))
	} else {
		p.deny(promiseHooks, "every hook that you do not add to the managed settings")
	}
}

// noteWidened says that a rule about one exact command is written as a prefix.
func (p *plan) noteWidened(rule *fact.CommandRule) {
	if !rule.Pattern.Open() {
		p.deny(promiseCommands, "`%s` with further words, which its `%s` takes in too", rule.Pattern, rule.Effect)
	}
}
