package firewall

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// An owner is a match on who opened a socket.
type owner struct {
	name             string
	isGroup, negated bool
}

// serviceAccounts are those of proxies and resolvers, with the ids that Debian and Istio give them.
const serviceAccounts = "proxy 13 squid tinyproxy privoxy mitmproxy mitm mitmproxyuser envoy istio-proxy 1337 dnsmasq unbound coredns systemd-resolve _apt debian-tor tor"

// isAgent says whether the owner is the agent's user, as far as can be told. A name and a number may be one account.
func (o owner) isAgent(agent *account) (is, known bool) {
	named := fact.User{Name: o.name}
	switch {
	case agent != nil && agent.idOf(agent.Name) == agent.idOf(o.name) && !o.isGroup:
		return true, true
	case has.Field(serviceAccounts, o.name):
		return false, true
	case agent == nil || o.isGroup || strings.ContainsAny(o.name, "$-") && !isPlainName(o.name):
		return false, false
	case agent.IsRoot() || named.IsRoot():
		return agent.IsRoot() && named.IsRoot(), true
	}
	return false, agent.Name != fact.NonRoot && (isNumber(agent.Name) == isNumber(o.name) || isNumber(agent.idOf(agent.Name)) && isNumber(agent.idOf(o.name)))
}

func isNumber(name string) bool { return strings.Trim(name, "0123456789") == "" }

// accountIn takes `$(id -u NAME)` for the name.
func accountIn(word shell.Word) string {
	if from := word.Producers(); len(from) == 1 && len(from[0].Lines) == 1 && word.IsOutput() {
		if line := shell.Texts(from[0].Lines[0]); len(line) == 3 && path.Base(line[0]) == "id" && line[1] == "-u" {
			return line[2]
		}
	}
	return word.Text
}

// An account is the agent's user, with the uids that the workload's users are known to have.
type account struct {
	*fact.User
	ids map[string]string
}

func (a *account) idOf(name string) string { return cmp.Or(a.ids[name], name) }

// agentOf returns nil if the user is not certain. An editor gives a dev container's user the uid of the host's.
func agentOf(subject *fact.Subject) *account {
	agent := &account{User: subject.RunsAs(), ids: map[string]string{}}
	if agent.User == nil {
		return nil
	}
	if !subject.ForEditor {
		for made := range fact.Of[fact.Account](subject) {
			agent.ids[made.Name] = made.UID
		}
		for image := range fact.Of[fact.Image](subject) {
			if name, isKnown := knowledge.FirstUserOf(image.Reference); isKnown && agent.ids[name] == "" {
				agent.ids[name] = knowledge.FirstUID
			}
		}
	}
	return agent
}

// isPlainName tells "build-user" from a range of ids and from a variable.
func isPlainName(name string) bool {
	return strings.Trim(name, "0123456789-") != "" && !strings.Contains(name, "$")
}
