package policy

import (
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func (r reader) identity(section field) {
	r.checklist(fact.ProtectedBranches, section.get("protectedBranches"), words{"main"})
	for _, entry := range r.inventory(fact.Credentials, section.get("credentials")) {
		r.credential(entry)
	}
}

func (r reader) credential(entry field) {
	credential := &fact.Credential{
		Origin:    entry.origin().WithFix(remedy.RemoveOrNarrowCredential),
		Name:      entry.get("name").text(),
		Purpose:   fact.Purpose(entry.get("purpose").text()),
		Store:     fact.Store(entry.get("store").or(string(fact.InEnvFile))),
		Delivery:  fact.Delivery(entry.get("delivery").or(string(fact.AsVariable))),
		Variable:  entry.get("variable").text(),
		Path:      entry.get("path").path(),
		Lifetime:  lifetime(entry.get("expires")),
		Resources: entry.get("resources").texts(),
		Branches:  entry.get("branches").texts(),
		Actions:   entry.get("actions").texts(),
		Fields: entry.parts(map[fact.Field]value{
			fact.FieldPurpose:   word(fact.SourceControlRead),
			fact.FieldStore:     word(fact.InSecretsManager),
			fact.FieldDelivery:  word(fact.AsBroker),
			fact.FieldExpires:   word(fact.WithRun),
			fact.FieldResources: words{"OWNER/REPOSITORY"},
			fact.FieldBranches:  words{"agent/**"},
			fact.FieldActions:   words{"pull-requests.create"},
		}),
	}
	// Whether an absent scope is too wide depends on the purpose.
	if entry.get("purpose").invalid() {
		credential.Resources, credential.Actions = append([]string{}, credential.Resources...), append([]string{}, credential.Actions...)
	}
	r.Add(credential)
}
