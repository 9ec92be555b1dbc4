package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Values reads the variables, headers and addresses that settings hand on, with the secrets in them.
type Values struct{ layer Layer }

// Values returns that part of the layer.
func (l Layer) Values() Values { return Values{l} }

// Env reads a mapping of variables. An empty receiver is the whole agent.
func (v Values) Env(mapping *doc.Node, receiver string) {
	for _, member := range mapping.Members() {
		v.Variable(member, receiver)
	}
}

// Variable reads one member of a mapping of variables.
func (v Values) Variable(member *doc.Node, receiver string) *fact.Variable {
	respelt := v.layer.Respell(member.Text())
	if v.layer.Expand(member.Text()) != respelt {
		v.Secret(member)
	}
	variable := v.layer.Ctx.Secrets.Variable(v.layer.Subject, member.Key, respelt, member.Origin())
	variable.Receiver = receiver
	if variable.Supply == fact.Literal {
		v.Credentials(member, receiver)
	}
	return variable
}

// Headers reads a mapping of HTTP headers, which matter only for the credentials in them.
func (v Values) Headers(mapping *doc.Node, receiver string) {
	for _, header := range mapping.Members() {
		v.Secret(header)
		for name := range v.referenced(header) {
			variable := v.Inherit(name, header.Origin(), receiver)
			if !secret.IsCredentialName(name) && secret.IsCredentialName(header.Key) {
				variable.Name, variable.From = header.Key, name
			}
		}
	}
}

// Secret reports a member whose value, or the default of its reference, is a credential.
func (v Values) Secret(member *doc.Node) {
	expanded := v.layer.Expand(member.Text())
	// The search of the whole file reports a default that shows by itself.
	if expanded == member.Text() || len(secret.Find(member.Text())) == 0 {
		v.layer.Ctx.Secrets.Assess(v.layer.Subject, member.Key, expanded, member.Origin())
	}
}

// Inherit states that a variable is handed on by name.
func (v Values) Inherit(name string, origin fact.Origin, receiver string) *fact.Variable {
	variable := &fact.Variable{Origin: origin, Name: name, Supply: fact.Inherited, Receiver: receiver}
	v.layer.Subject.Add(variable)
	return variable
}

// Credentials states the credentials that a scalar takes from the environment.
func (v Values) Credentials(value *doc.Node, receiver string) {
	for name := range v.referenced(value) {
		if secret.IsCredentialName(name) {
			v.Inherit(name, value.Origin(), receiver)
		}
	}
}

// Endpoint states that traffic goes to the URL in a scalar. It returns the URL with its credentials masked.
func (v Values) Endpoint(value *doc.Node, use fact.EndpointUse) string {
	address := strings.TrimSpace(v.layer.Expand(value.Text()))
	if address == "" {
		return ""
	}
	origin := value.Origin()
	address = v.maskedURL(address, origin)
	if _, rest, _ := strings.Cut(address, "://"); strings.HasPrefix(address, "$") || strings.HasPrefix(rest, "$") {
		origin.State = fact.Unresolved
	}
	v.layer.Subject.Add(&fact.Endpoint{Origin: origin, URL: address, Use: use})
	return address
}

func (v Values) maskedURL(address string, origin fact.Origin) string {
	mask := func(name, value string) {
		if found, isSecret := v.layer.Ctx.Secrets.Assess(v.layer.Subject, name, value, origin); isSecret {
			address = strings.ReplaceAll(address, found.Value, fact.Mask)
		}
	}
	base, query, _ := strings.Cut(address, "?")
	mask("", base)
	// Masking a parameter copies the whole address.
	if !v.layer.Ctx.Afford(origin.At, strings.Count(query, "=")*(entrySteps+len(address))) {
		address, _, _ = strings.Cut(address, "?")
		return address
	}
	for parameter := range strings.SplitSeq(query, "&") {
		if name, value, assigned := strings.Cut(parameter, "="); assigned {
			mask(name, value)
		}
	}
	return address
}
