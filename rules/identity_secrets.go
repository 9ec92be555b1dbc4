package rules

import (
	"cmp"
	"fmt"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

var secretRules = []*Rule{
	{
		ID: "identity/secret-literal", Usual: critical, anywhere: true,
		Summary: "A credential's value in a file, variable, layer, history or transcript. A chosen password is high, a key made for a test or a sample medium, and a stock or made-up value low",
		Why:     "An agent reads the files and variables around it, and what it reads reaches the model provider and its own transcripts.",
		Bad:     `"env": {"GITHUB_TOKEN": "ghp_…"}`,
		Good:    `"env": {"GITHUB_TOKEN": "${GITHUB_TOKEN}"}`,
		Fix:     "Revoke the credential, remove it here and from history, and supply its successor through a broker or by reference.",
		Check:   checkSecretLiterals,
	},
	{
		ID: "identity/stored-credential", Usual: high, anywhere: true,
		Summary: "A credential store in a repository, image or leftover home; medium in the user's own home",
		Why:     "A stored login works for whoever copies it, long after the run that made it.",
		Bad:     "COPY .credentials.json /root/.claude/",
		Good:    "# log in at run time, through a broker",
		Fix:     "Revoke the login and delete the file.",
		Check: func(p *Pass) {
			for store := range fact.Of[fact.CredentialStore](p.Subject) {
				severity, message := high, fmt.Sprintf("Stored here, for any agent that reads the file: %s.", store.What)
				about := fact.Fact(store)
				if store.OwnHome {
					severity, about = medium, withFix(store, cmp.Or(wording.Fix(store.Fix), "Keep the file out of the agent's reach, or replace it with a short-lived login."))
				}
				if store.Expires != "" {
					message += " Its access token expires on " + store.Expires + "."
				}
				if p.declaresLogin(store.Purpose, store.Path) {
					severity, message = low, message+declaredNote
				}
				p.Report(about, severity, store.What, message)
			}
			p.reportLoopholes(plaintextStores, medium)
		},
	},
	{
		ID: "identity/loose-permissions", Usual: high, anywhere: true,
		Summary: "A credential store that other users can read",
		Why:     "Running the agent as a separate user protects nothing that every user can read.",
		Bad:     "-rw-r--r-- .credentials.json",
		Good:    "-rw------- .credentials.json",
		Fix:     "Run `chmod 600` on the file, and rotate what it holds.",
		Check: func(p *Pass) {
			const readableByOthers = 0o044
			for store := range fact.Of[fact.CredentialStore](p.Subject) {
				if store.Mode&readableByOthers != 0 {
					p.Report(withoutFix(store), high, store.What, fmt.Sprintf("The file's mode is %04o, so other users can read what it holds: %s.", store.Mode.Perm(), store.What))
				}
			}
		},
	},
	{
		ID: "identity/secret-env", Usual: medium,
		Summary: "A reusable credential handed over by name; high for cloud and cluster keys, low for one that only an MCP server takes",
		Why:     "Every command that the agent runs inherits the variable, and its value still works after the run.",
		Bad:     "environment: [AWS_SECRET_ACCESS_KEY]",
		Good:    "environment: [RUN_ID]",
		Fix:     "Let a broker add the credential outside the guest, or issue one that is narrow and ends with the run.",
		Check:   checkSecretVariables,
	},
	{
		ID: "identity/unmanaged-store", Usual: medium,
		Summary: "A key kept in an env file, a plain file or an image, not a secrets manager",
		Why:     "A key in a file gets copied, is rarely rotated, and leaves no record of who read it.",
		Bad:     "{name: github, store: env-file}",
		Good:    "{name: github, store: secrets-manager}",
		Fix:     "Keep the key in a secrets manager.",
		Check: func(p *Pass) {
			for credential := range fact.Of[fact.Credential](p.Subject) {
				if credential.Store == fact.InEnvFile || credential.Store == fact.InImage || credential.Store == fact.InFile {
					p.Report(credential.Fields.Or(fact.FieldStore, credential), medium, credential.Name,
						fmt.Sprintf("The credential `%s` is kept in `%s` storage, where it can be copied without a trace.", credential.Name, credential.Store))
				}
			}
		},
	},
}

// whereabouts gives the sentences on where else a secret stands, and how it came there.
func whereabouts(found *fact.Secret) (text string) {
	if found.Count > 1 {
		text += fmt.Sprintf(" It appears %d times.", found.Count)
	}
	if found.Files > 1 {
		text += fmt.Sprintf(" %d files hold it.", found.Files)
	}
	if found.SamplesIn != "" {
		text += " It ships in `" + found.SamplesIn + "`, and stands for all test keys and samples there."
	} else if found.InSample {
		text += " It stands in a code sample; revoke it if it is real."
	}
	if baked := found.Baked; baked != nil {
		text += fmt.Sprintf(" It is in layer %d of %d%s.", baked.Layer, baked.Layers, pick(baked.Instruction == "", "", ", made by "+quoted(baked.Instruction)))
		if baked.HiddenBy > 0 {
			text += fmt.Sprintf(" Layer %d only hides it: whoever has the image can still read it.", baked.HiddenBy)
		}
	}
	return text
}

const ownDoorNote = " It opens only a service of this container, in which the agent already is."

func (p *Pass) opensOwnDoor(name string) bool {
	return p.Kind == fact.KindContainer && knowledge.IsOwnDoorKey(name) && fact.First[fact.Listener](p.Subject) != nil
}

func checkSecretLiterals(p *Pass) {
	for found := range fact.Of[fact.Secret](p.Subject) {
		what := found.What + pick(found.Name == "" || found.Name == found.What, "", " in `"+found.Name+"`")
		severity, message := critical, "A value that the agent can read and reuse: "+what+"."
		about := fact.Fact(found)
		switch found.Strength {
		case fact.SecretLikely:
			severity = high
		case fact.SecretSample:
			severity, message = medium, "A value that seems made for a test or a sample, and is public wherever that is copied: "+what+"."
			about = withFix(found, "Generate it during setup instead. If anything real uses this one, revoke it.")
		case fact.SecretStock:
			severity, message = low, "A stock, test or easily guessed value: "+what+"."
			about = withFix(found, "Keep it to throwaway services, and never reuse it.")
		case fact.SecretCertain:
		}
		message += whereabouts(found)
		if severity == high && p.opensOwnDoor(found.Name) {
			severity, message = medium, message+ownDoorNote
		}
		if p.declaresValue(found) && (p.Kind == fact.KindHost || found.Scope == fact.ScopeUser) {
			severity, message = low, message+declaredNote
		}
		p.Report(about, severity, pick(found.Digest == "", found.Name, found.Digest), message)
	}
}

func checkSecretVariables(p *Pass) {
	for variable := range fact.Of[fact.Variable](p.Subject) {
		if !isHandedCredential(variable) || p.Kind == fact.KindFile {
			continue
		}
		severity, message := medium, fmt.Sprintf("`%s` is handed over, so the agent can read it and use it after the run.", variable.Name)
		switch {
		case variable.Name == fact.AllVariables:
			from := pick(variable.From == "", "the outer environment", "`"+variable.From+"`")
			message = fmt.Sprintf("All of %s is handed over, so the agent can read any credential in it.", from)
		case p.declaresKey(variable):
			severity, message = low, message+declaredNote
		case variable.Receiver != "" || p.Role == fact.Helper:
			severity, message = low, fmt.Sprintf("`%s` is passed by reference to %s, which acts with it for the agent.", variable.Name, pick(variable.Receiver == "", "this tool", variable.Receiver))
		case p.opensOwnDoor(variable.Name):
			severity, message = low, message+ownDoorNote
		case knowledge.IsCloudKey(variable.Name) || knowledge.IsCloudKey(variable.From):
			severity, message = high, message+" It opens a cloud account or cluster."
		case p.Kind == fact.KindJob && knowledge.IsModelKey(variable.Name):
			severity, message = low, message+" The agent needs a model key, and this is the vendor's usual way to give it one."
		}
		isOwnKey := knowledge.IsModelKey(variable.Name) && variable.Receiver == "" && p.Role == fact.Guest
		p.Report(pick(isOwnKey, withFix(variable, modelKeyFix), fact.Fact(variable)), severity, variable.Name+variable.From, message)
	}
	p.ReportOff(fact.FilteredVariables, medium, "Commands inherit every variable, keys and tokens included.")
	p.reportLoopholes(exposedSecrets, medium)
	p.reportDelivery(fact.AsVariable, medium, "in a variable")
}
