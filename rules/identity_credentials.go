package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var credentialRules = []*Rule{
	{
		ID: "identity/credential-mount", Usual: high,
		Summary: "SSH, cloud, cluster, registry or git credentials, or an agent's host home, given to the guest; medium where nothing shows them to be the user's own",
		Why:     "The guest can copy the credential, and a read-only mount does not stop a copy.",
		Bad:     "volumes: [~/.aws:/home/agent/.aws:ro]",
		Good:    "# a broker outside the guest signs the one request that is allowed",
		Fix:     "Remove the mount, and let a broker act for the guest or issue a credential that ends with the run.",
		Check:   checkCredentialMounts,
	},
	{
		ID: "identity/credential-socket", Usual: high,
		Summary: "ssh-agent, gpg-agent or a credential helper forwarded; low for what an editor forwards by default",
		Why:     "The key stays outside, but the guest can use it for anything that it opens, for as long as the socket is there.",
		Bad:     "volumes: [${SSH_AUTH_SOCK}:/ssh-agent]",
		Good:    "# push from outside the guest, after review",
		Fix:     "Do not forward the socket. Let a broker make the one push or signature that the task needs.",
		Check: func(p *Pass) {
			for _, socket := range p.sockets() {
				if socket.Class != knowledge.CredentialSocket {
					continue
				}
				severity, message := high, sentence(socket.What)+" is within reach, so the agent can log in or sign as the user."
				if socket.by.Source().State == fact.Defaulted {
					severity, message = low, message+" The editor forwards it by default."
				}
				p.Report(socket.by, severity, socket.value, message)
			}
			p.reportDelivery(fact.AsSocket, high, "through a socket")
		},
	},
	{
		ID: "identity/credential-access", Usual: high,
		Summary: "A hook, server or allow rule reads a credential store or sends out the environment",
		Why:     "It reaches the user's credentials with no prompt, and nothing shows where they go next.",
		Bad:     `"allow": ["Read(~/.ssh/**)"]`,
		Good:    `"deny": ["Read(~/.ssh/**)"]`,
		Fix:     "Remove the access. If a tool needs a credential, give it its own narrow one.",
		Check:   checkCredentialAccess,
	},
	{
		ID: "identity/credential-readable", Usual: medium,
		Summary: "A sandbox that is on and can still read credential stores; low when that is the agent's default",
		Why:     "Most agent sandboxes limit writes and leave the whole disk readable, ~/.ssh and ~/.aws included.",
		Bad:     `"sandbox": {"enabled": true, "credentials": {"preset": "none"}}`,
		Good:    `"sandbox": {"enabled": true, "filesystem": {"denyRead": ["~/.ssh", "~/.aws"]}}`,
		Fix:     "Deny reads of the credential stores, or of everything outside the checkout.",
		Check: func(p *Pass) {
			p.ReportOff(fact.HiddenCredentials, medium, "Sandboxed commands can still read credential stores such as `~/.ssh` and `~/.aws`.")
		},
	},
	{
		ID: "identity/service-account-token", Usual: medium,
		Summary: "A Kubernetes service account token is mounted",
		Why:     "The token is a cluster credential, and it gains whatever is later bound to the account.",
		Bad:     "automountServiceAccountToken: true",
		Good:    "automountServiceAccountToken: false",
		Fix:     "Set `automountServiceAccountToken: false`.",
		Check: func(p *Pass) {
			p.ReportOff(fact.NoClusterToken, medium, "The service account's token is mounted, so the agent can call the cluster's API.")
		},
	},
	{
		ID: "identity/broad-scope", Usual: high,
		Summary: "Wildcard resources or actions, admin actions, or protected branches",
		Why:     "A broker or token limits the damage only as far as its scope is narrow.",
		Bad:     `{name: github, resources: ["acme/*"], branches: [main]}`,
		Good:    `{name: github, resources: [acme/billing], branches: ["agent/**"]}`,
		Fix:     "Name the one resource, the agent's own branches and the actions that the task needs.",
		Check: func(p *Pass) {
			protected := p.protectedBranches()
			for credential := range fact.Of[fact.Credential](p.Subject) {
				p.checkScope(credential, protected)
			}
		},
	},
	{
		ID: "identity/lasting-credential", Usual: medium,
		Summary: "Authority that outlives the run",
		Why:     "Stopping the run does not stop whoever copied the credential during it.",
		Bad:     "{name: github, expires: never}",
		Good:    "{name: github, expires: run}",
		Fix:     "Issue the credential for one run, and revoke it when the run stops.",
		Check: func(p *Pass) {
			longest := knowledge.LongestRun(p.Subject)
			for credential := range fact.Of[fact.Credential](p.Subject) {
				if outlives(credential.Lifetime, longest) {
					p.Report(credential.Fields.Or(fact.FieldExpires, credential), medium, credential.Name,
						fmt.Sprintf("The credential `%s` outlives the run, so a copy keeps working after the stop.", credential.Name))
				}
			}
		},
	},
}

func checkCredentialMounts(p *Pass) {
	named := map[string]knowledge.CredentialStore{}
	for variable := range fact.Of[fact.Variable](p.Subject) {
		if store, names := knowledge.StoreNamedBy(variable.Name); names && variable.Value != "" {
			named[variable.Value] = store
		}
	}
	for mount := range fact.Of[fact.Mount](p.Subject) {
		exposure := p.exposure(mount)
		if exposure.Class != knowledge.CredentialMount {
			store, isNamed := named[mount.Target]
			if !isNamed || mount.From == "" || mount.From.IsVolume() {
				continue
			}
			exposure = knowledge.Exposure{What: store.What, Store: store, ByTarget: true}
		}
		isDeclared := p.declaresLogin(exposure.Store.Purpose, mount.From, fact.Path(mount.Target))
		about := pick(exposure.Store.Purpose == fact.ModelInference && p.Kind == fact.KindContainer, withFix(mount, modelLoginFix), fact.Fact(mount))
		if mount.Copied {
			about = withFix(mount, copiedLoginFix)
		}
		doubt := p.doubtAbout(mount, exposure)
		message := fmt.Sprintf("`%s` is %s, so the agent can copy and reuse %s.", mount.From, pick(mount.Copied, "copied in", "mounted"), exposure.What)
		p.Report(about, lowIf(isDeclared, pick(doubt == "", high, medium)), string(mount.From), message+doubt+pick(isDeclared, declaredNote, ""))
	}
	p.reportOpenStores(true)
	p.reportDelivery(fact.AsFile, high, "as a file")
}

// doubtAbout says why a mounted store may not be the user's own, or returns "".
func (p *Pass) doubtAbout(mount *fact.Mount, exposure knowledge.Exposure) string {
	name, inCheckout := mount.From.InCheckout()
	switch isKnown := !mount.From.HasUnknownPart(); {
	case inCheckout && isKnown && !strings.HasPrefix(name, ".."):
		return " Lowered, because it lies in the checkout and is not the user's own."
	case !exposure.ByTarget || p.Kind != fact.KindContainer:
		return ""
	case isKnown:
		return " Lowered, because nothing shows that it holds the user's own."
	}
	return " Lowered, because the source is not known and may be one that is made for the guest."
}

// reportDelivery reports the credentials that a policy puts inside the guest in one way.
func (p *Pass) reportDelivery(delivery fact.Delivery, severity finding.Severity, how string) {
	for credential := range fact.Of[fact.Credential](p.Subject) {
		if p.isPolicy() && credential.Delivery == delivery {
			isCloud := credential.Purpose == fact.CloudAPI || credential.Purpose == fact.Deployment
			p.Report(credential.Fields.Or(fact.FieldDelivery, credential), pick(isBounded(credential), medium, pick(isCloud, high, severity)), credential.Name,
				fmt.Sprintf("The credential `%s` reaches the guest %s, so the agent can use it for anything that it allows.", credential.Name, how))
		}
	}
}

func checkCredentialAccess(p *Pass) {
	for read := range fact.Of[fact.CredentialRead](p.Subject) {
		verb := pick(read.Sent, "sends %s to the network", "reads %s")
		p.Report(read, high, read.What, fmt.Sprintf("A command that runs unasked "+verb+".", read.What))
	}
	p.reportOpenStores(false)
	for rule := range p.commandRules(fact.Allow) {
		if what, ok := knowledge.CredentialReadBy(rule.Pattern); ok {
			p.Report(rule, high, rule.Pattern.String(), fmt.Sprintf("`%s` lets the agent read %s unasked.", rule.Written, what))
		}
	}
	for imported := range fact.Of[fact.Import](p.Subject) {
		if store, ok := importedStore(imported); ok {
			p.Report(imported, high, string(imported.Path), fmt.Sprintf("`%s` is imported, which puts %s in the prompt.", imported.Path, store.What))
		}
	}
}

// reportOpenStores reports the credential stores that shared folders, or else allow rules, open.
func (p *Pass) reportOpenStores(shared bool) {
	for rule := range fact.Of[fact.PathRule](p.Subject) {
		if rule.Effect != fact.Allow || rule.Shared != shared {
			continue
		}
		inHome, _ := knowledge.InHome(knowledge.WithoutGlob(rule.Path))
		if store, ok := knowledge.CredentialStoreAt(rule.Path); ok && (!store.IsAgentHome() || inHome == store.Path) {
			p.Report(rule, pick(store.IsAgentHome() || store.Locked, medium, high), string(rule.Path),
				fmt.Sprintf("`%s` is open to the agent unasked, and holds %s.", rule.Path, store.What)+pick(store.Locked, " Its items are encrypted, and an agent keeps its own login there.", ""))
		} else if rule.Access == fact.Read && (inHome == "." || knowledge.WithoutGlob(rule.Path) == fact.Root) {
			p.Report(rule, medium, string(rule.Path), fmt.Sprintf("`%s` may be read unasked, which takes in every credential store below it.", rule.Path))
		}
	}
}

func importedStore(imported *fact.Import) (knowledge.CredentialStore, bool) {
	store, ok := knowledge.CredentialStoreAt(imported.Path)
	return store, ok && !store.IsAgentHome()
}

var adminScopes = strings.Fields("admin administration secrets members iam roles clusterroles rolebindings clusterrolebindings")

func isAdminAction(action string) bool {
	scope, verb, _ := strings.Cut(action, ".")
	isRead := verb == "read" && scope != "secrets"
	return !isRead && (strings.Contains(scope, "*") || slices.Contains(adminScopes, scope)) || startsPods(scope, verb) || verb == "admin" || verb == "*"
}

// startsPods reports whether an action runs code in a cluster, with any secret and account that a pod can mount.
func startsPods(scope, verb string) bool {
	return (scope == "pods" || scope == "pods/exec") && verb == "create"
}

func (p *Pass) checkScope(credential *fact.Credential, protected branches) {
	report := func(field fact.Field, effect string) {
		p.Report(credential.Fields.Or(field, credential), high, credential.Name+string(field), fmt.Sprintf("The credential `%s` %s.", credential.Name, effect))
	}
	// What is left out matters only where the credential can change something.
	mutates := credential.Purpose.Mutates() || credential.Purpose == "" && p.isPolicy()
	if i := slices.IndexFunc(credential.Resources, func(resource string) bool { return strings.Contains(resource, "*") }); i >= 0 {
		report(fact.FieldResources, "reaches every resource that matches "+quoted(credential.Resources[i]))
	} else if credential.Resources == nil && mutates {
		report(fact.FieldResources, "reaches every resource")
	}
	if i := slices.IndexFunc(credential.Actions, isAdminAction); i >= 0 {
		report(fact.FieldActions, "allows "+quoted(credential.Actions[i])+", which is far more than one task needs")
	} else if credential.Actions == nil && mutates {
		report(fact.FieldActions, "allows every action")
	}
	if branch, ok := protected.firstIn(credential.Branches); ok {
		report(fact.FieldBranches, "can write to "+quoted(branch)+", so the agent's changes need no review")
	} else if credential.Branches == nil && credential.Purpose == fact.SourceControlMutation && p.isPolicy() {
		report(fact.FieldBranches, "can write to every branch")
	}
}
