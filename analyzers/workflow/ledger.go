package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A ledger states the facts of an agent's job, in whichever CI system, once each.
type ledger struct {
	secrets *analyzers.Secrets
	subject *fact.Subject
	// stated keeps what several steps share from being stated for each.
	stated map[statement]bool
	// minters are the steps that mint a token, by the reference to it.
	minters map[string]*step
	// toServers holds the secrets that go to one MCP server, by the first facts of the subject.
	toServers map[string]bool
	factsSeen int
}

func newLedger(ctx *analyzers.Context) ledger {
	return ledger{secrets: &ctx.Secrets, stated: map[statement]bool{}, minters: map[string]*step{}, toServers: map[string]bool{}}
}

type statement struct {
	at   fact.Position
	what string
}

func (l *ledger) isNew(at fact.Position, what string) bool {
	key := statement{at.Start(), what}
	isNew := !l.stated[key]
	l.stated[key] = true
	return isNew
}

// stand runs read, and gives what it states the reason why the job does not run, if any, and its callers.
func (l *ledger) stand(inert string, callers func() []fact.Related, read func()) {
	for _, added := range l.subject.Collect(read) {
		// A secret is exposed whether or not its job runs.
		if _, isSecret := added.(*fact.Secret); !isSecret {
			origin := added.Source()
			if origin.Inert = cmp.Or(origin.Inert, inert); callers != nil {
				origin.Via = slices.Concat(origin.Via, callers())
			}
		}
	}
}

func (l *ledger) stateVariable(name string, v value) {
	if v.unknown {
		l.stateSecrets(name, v)
	} else if v.node != nil && l.isNew(v.node.At, name) {
		l.secrets.Variable(l.subject, name, v.text, v.origin())
	}
}

// stateSecrets states the secrets and minted tokens that a value is made from. With no name, each goes by its own.
func (l *ledger) stateSecrets(name string, v value) {
	for _, reference := range v.references {
		l.stateAppToken(reference)
		stored, isSecret := strings.CutPrefix(strings.ToUpper(reference), "SECRETS.")
		handed := &fact.Variable{Origin: v.origin(), Name: stored, Supply: fact.FromStore}
		switch {
		case reference == "secrets":
			handed.Name, handed.From = fact.AllVariables, "secrets"
		case !isSecret, stored == runToken, isPlainSetting(stored) && !secret.IsCredentialName(name), name == "" && l.goesToServer(stored):
			continue
		case name != "" && name != stored:
			handed.Name, handed.From = name, stored
		}
		if l.isNew(handed.At, handed.Name) {
			l.subject.Add(handed)
		}
	}
}

// plainSettings end the names of values that are kept among the secrets and open nothing.
var plainSettings = words("_BASE_URL _ENDPOINT _REGION _LOCATION _ID _PROJECT _MODEL _PROVIDER _SERVICE_ACCOUNT _ARN _EMAIL _NAME _USERNAME")

func isPlainSetting(name string) bool {
	return !secret.IsCredentialName(name) && has.AnySuffix(name, plainSettings...)
}

// goesToServer reports whether the settings already pass a secret to one MCP server.
func (l *ledger) goesToServer(stored string) bool {
	for ; l.factsSeen < len(l.subject.Facts); l.factsSeen++ {
		if handed, isVariable := l.subject.Facts[l.factsSeen].(*fact.Variable); isVariable && handed.Receiver != "" {
			l.toServers[handed.Name], l.toServers[handed.From] = true, true
		}
	}
	return l.toServers[stored]
}
