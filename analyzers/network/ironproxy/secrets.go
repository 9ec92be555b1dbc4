package ironproxy

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// readSecrets states the credentials that the proxy adds on the guest's behalf.
func (p proxy) readSecrets(source *doc.Source, entries *doc.Node) {
	standIns := map[string]bool{}
	for _, entry := range entries.Items() {
		from := entry.Get("source")
		name := cmp.Or(from.Get("var").Text(), from.Get("secret_id").Text(), from.Get("name").Text(), from.Get("type").Text(), "unnamed")
		p.subject.Add(credentialOf(name, entry))
		standIn := cmp.Or(entry.Get("replace", "proxy_value"), entry.Get("proxy_value"))
		if standIn == nil {
			continue
		}
		for _, match := range secret.Find(standIn.Text()) {
			standIns[match.In(standIn.Text()).Value] = true
		}
		if !entry.Get("replace", "require").True() && !entry.Get("require").True() {
			p.subject.Add(&fact.Loophole{
				Origin: entry.Origin().WithFix(remedy.Set.With("require: true")), Setting: "require " + name,
				Opens: hole.OwnTokenPasses.With(name),
			})
		}
	}
	if len(standIns) > 0 {
		p.searchBeside(source, standIns)
	}
}

// searchBeside replaces the usual search for token shapes, which would take a stand-in for a credential.
func (p proxy) searchBeside(source *doc.Source, standIns map[string]bool) {
	p.ctx.Secrets.ExpectIn(source.Path)
	for _, match := range secret.Find(source.Text) {
		if found := match.In(source.Text); !standIns[found.Value] {
			p.subject.Add(found.Fact(match.Name, fact.StatedAt(source.At(match.Start))))
		}
	}
}

// credentialOf lists as resources the hosts that get the real value. A wildcard stays one only if strangers are under it.
func credentialOf(name string, entry *doc.Node) *fact.Credential {
	credential := &fact.Credential{Origin: entry.Origin(), Name: name, Delivery: fact.AsBroker, Fields: fact.Fields{}}
	for _, rule := range entry.Get("rules").Items() {
		host := cmp.Or(rule.Get("host"), rule.Get("cidr"))
		if hosts := hostsOf(host.Text()); hosts != nil && knowledge.IsOpenWildcard(hosts[len(hosts)-1]) {
			credential.Fields[fact.FieldResources] = new(host.Origin().WithFix(remedy.NameSecretsHost))
			credential.Resources = append(credential.Resources, host.Text())
		} else if hosts != nil {
			credential.Resources = append(credential.Resources, strings.TrimPrefix(string(hosts[0]), "**."))
		}
	}
	return credential
}
