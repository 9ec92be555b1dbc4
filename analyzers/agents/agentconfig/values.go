package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Env reads a mapping of variables. An empty receiver is the whole agent.
func (l Layer) Env(mapping *doc.Node, receiver string) {
	for _, member := range mapping.Members() {
		l.Variable(member, receiver)
	}
}

// Variable reads one member of a mapping of variables.
func (l Layer) Variable(member *doc.Node, receiver string) *fact.Variable {
	respelt := l.Respell(member.Text())
	if l.Expand(member.Text()) != respelt {
		l.Secret(member)
	}
	variable := l.Ctx.Variable(l.Subject, member.Key, respelt, member.Origin())
	variable.Receiver = receiver
	if variable.Supply == fact.Literal {
		l.Credentials(member, receiver)
	}
	return variable
}

// Headers reads a mapping of HTTP headers, which matter only for the credentials in them.
func (l Layer) Headers(mapping *doc.Node, receiver string) {
	for _, header := range mapping.Members() {
		l.Secret(header)
		for name := range l.referenced(header) {
			variable := l.Inherit(name, header.Origin(), receiver)
			if !secret.IsCredentialName(name) && secret.IsCredentialName(header.Key) {
				variable.Name, variable.From = header.Key, name
			}
		}
	}
}

// Secret reports a member whose value, or the default of its reference, is a credential.
func (l Layer) Secret(member *doc.Node) {
	expanded := l.Expand(member.Text())
	// The search of the whole file reports a default that shows by itself.
	if expanded == member.Text() || len(secret.Find(member.Text())) == 0 {
		l.Ctx.Secret(l.Subject, member.Key, expanded, member.Origin())
	}
}

// Inherit states that a variable is handed on by name.
func (l Layer) Inherit(name string, origin fact.Origin, receiver string) *fact.Variable {
	variable := &fact.Variable{Origin: origin, Name: name, Supply: fact.Inherited, Receiver: receiver}
	l.Subject.Add(variable)
	return variable
}

// Credentials states the credentials that a scalar takes from the environment.
func (l Layer) Credentials(value *doc.Node, receiver string) {
	for name := range l.referenced(value) {
		if secret.IsCredentialName(name) {
			l.Inherit(name, value.Origin(), receiver)
		}
	}
}

// Endpoint states that traffic goes to the URL in a scalar. It returns the URL with its credentials masked.
func (l Layer) Endpoint(value *doc.Node, use fact.EndpointUse) string {
	address := strings.TrimSpace(l.Expand(value.Text()))
	if address == "" {
		return ""
	}
	origin := value.Origin()
	address = l.maskedURL(address, origin)
	if _, rest, _ := strings.Cut(address, "://"); strings.HasPrefix(address, "$") || strings.HasPrefix(rest, "$") {
		origin.State = fact.Unresolved
	}
	l.Subject.Add(&fact.Endpoint{Origin: origin, URL: address, Use: use})
	return address
}

// maxParameters bounds the work on one URL.
const maxParameters = 64

func (l Layer) maskedURL(address string, origin fact.Origin) string {
	mask := func(name, value string) {
		if found, isSecret := l.Ctx.Secret(l.Subject, name, value, origin); isSecret {
			address = strings.ReplaceAll(address, found.Value, fact.Mask)
		}
	}
	base, query, _ := strings.Cut(address, "?")
	mask("", base)
	for _, parameter := range strings.SplitN(query, "&", maxParameters) {
		if name, value, assigned := strings.Cut(parameter, "="); assigned {
			mask(name, value)
		}
	}
	return address
}

// PathRule states a rule for one path, unless that is empty.
func (l Layer) PathRule(place fact.Path, origin fact.Origin, effect fact.Effect, access fact.Access) {
	if place == "" {
		return
	}
	if place.HasUnknownPart() {
		origin.State = fact.Unresolved
	}
	l.Subject.Add(&fact.PathRule{Origin: origin, Effect: effect, Access: access, Path: place})
}
