package logins

import (
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A store is a kind of file that may hold a credential.
type store struct {
	// paths are globs below a home, separated by spaces.
	paths string
	// what is a noun phrase.
	what    string
	read    reader
	purpose fact.Purpose
	// home is the agent's state directory, of which a login is the surest sign.
	home  string
	agent fact.AgentName
	// marks recognise it by what it holds, as when a variable has moved it. Each is strings that all occur in it.
	marks []string
}

// anyJSON takes every key that is named as a credential, for stores whose keys their makers do not document.
var anyJSON = parsed(doc.JSONC, namedOrShaped)

const model = fact.ModelInference

// agentStores are the logins of every agent.
var agentStores = sync.OnceValue(func() (all []store) {
	for _, agent := range knowledge.Agents {
		for _, login := range agent.Logins {
			all = append(all, storeOf(agent.Name, login))
		}
	}
	return all
})

func storeOf(agent fact.AgentName, login knowledge.Login) store {
	known := store{paths: strings.Join(login.Paths, " "), what: login.What, read: anyJSON, purpose: model, home: login.Home, marks: login.Marks}
	if login.Home != "" {
		known.agent = agent
	}
	if login.ForServers {
		known.what, known.purpose = "MCP server login", ""
	}
	switch {
	case login.Keys != "":
		known.read = keyed(doc.JSON, login.Keys)
	case login.Form == knowledge.NamedInYAML:
		known.read = parsed(doc.YAML, namedOrShaped)
	case login.Form == knowledge.EveryValue:
		known.read = parsed(doc.JSON, underAnyKey)
	case login.Form == knowledge.WholeFile:
		known.read = wholeFile
	}
	return known
}

// onEverySystem returns the globs for a file in each system's directory of settings. A "?" stands for a space, which would end a glob.
func onEverySystem(name string) string {
	return ".config/" + name + " Library/Application?Support/" + name + " AppData/Roaming/" + name
}

// isDigitalOceanToken takes a token under any key, since each further account has one under its own name.
func isDigitalOceanToken(node *doc.Node) bool {
	return (node.Key == "access-token" || strings.HasPrefix(node.Value, "dop_v1_")) && isReal(node.Value)
}

var toolStores = []store{
	{paths: ".ssh/*", what: "SSH private key with no passphrase", read: privateKey},
	{paths: ".aws/credentials .aws/config", what: "AWS access key", read: assigned("aws_secret_access_key aws_session_token"), purpose: fact.CloudAPI},
	{paths: ".aws/sso/cache/*.json .aws/cli/cache/*.json .aws/login/cache/*.json", what: "AWS session", read: keyed(doc.JSON, "accessToken refreshToken SecretAccessKey"), purpose: fact.CloudAPI},
	{
		paths: ".config/gcloud/application_default_credentials.json .config/gcloud/legacy_credentials/*/adc.json " +
			"AppData/Roaming/gcloud/application_default_credentials.json AppData/Roaming/gcloud/legacy_credentials/*/adc.json",
		what: "Google Cloud login", read: keyed(doc.JSON, "refresh_token private_key"), purpose: fact.CloudAPI,
	},
	{paths: ".config/gcloud/credentials.db AppData/Roaming/gcloud/credentials.db", what: "Google Cloud login", read: containing(`"refresh_token"`, `"private_key"`), purpose: fact.CloudAPI},
	{
		paths: ".azure/msal_token_cache.json .azure/accessTokens.json .azure/service_principal_entries.json",
		what:  "Azure login", read: keyed(doc.JSON, "secret client_secret accessToken refreshToken"), purpose: fact.CloudAPI,
	},
	{paths: ".oci/*.pem .oci/sessions/*/*.pem", what: "Oracle Cloud key", read: privateKey, purpose: fact.CloudAPI},
	{paths: onEverySystem("doctl/config.yaml"), what: "DigitalOcean token", read: parsed(doc.YAML, isDigitalOceanToken), purpose: fact.CloudAPI},
	{paths: ".kube/config", what: "cluster credential", read: kubeconfig, purpose: fact.Deployment},
	{paths: ".terraform.d/credentials.tfrc.json AppData/Roaming/terraform.d/credentials.tfrc.json", what: "Terraform token", read: anyJSON, purpose: fact.Deployment},
	{paths: ".terraformrc AppData/Roaming/terraform.rc", what: "Terraform token", read: assigned("token"), purpose: fact.Deployment},
	{paths: ".fly/config.yml", what: "Fly.io token", read: keyed(doc.YAML, "access_token"), purpose: fact.Deployment},
	{paths: ".vault-token", what: "Vault token", read: wholeFile},
	{paths: ".git-credentials .config/git/credentials", what: "git password", read: urlPasswords, purpose: fact.SourceControlMutation},
	{paths: ".config/gh/hosts.yml AppData/Roaming/GitHub?CLI/hosts.yml", what: "GitHub CLI login", read: keyed(doc.YAML, "oauth_token"), purpose: fact.SourceControlMutation},
	{paths: ".config/glab-cli/config.yml Library/Application?Support/glab-cli/config.yml AppData/Local/glab-cli/config.yml", what: "GitLab CLI login", read: keyed(doc.YAML, "token oauth2_refresh_token"), purpose: fact.SourceControlMutation},
	{paths: ".netrc _netrc", what: "netrc password", read: netrc},
	{
		paths: ".docker/config.json .dockercfg .config/containers/auth.json .config/helm/registry/config.json Library/Preferences/helm/registry/config.json AppData/Roaming/helm/registry/config.json",
		what:  "container registry login", read: keyed(doc.JSON, "auth password identitytoken registrytoken"), purpose: fact.PackagePublish,
	},
	{paths: ".config/helm/repositories.yaml Library/Preferences/helm/repositories.yaml AppData/Roaming/helm/repositories.yaml", what: "Helm repository password", read: keyed(doc.YAML, "password"), purpose: fact.PackagePublish},
	{paths: ".npmrc", what: "npm registry login", read: assigned("_authToken _auth _password"), purpose: fact.PackagePublish},
	{paths: ".yarnrc.yml", what: "npm registry login", read: keyed(doc.YAML, "npmAuthToken npmAuthIdent"), purpose: fact.PackagePublish},
	{paths: ".pypirc", what: "PyPI login", read: assigned("password"), purpose: fact.PackagePublish},
	{paths: onEverySystem("pypoetry/auth.toml"), what: "Poetry repository login", read: parsed(doc.TOML, namedOrShaped), purpose: fact.PackagePublish},
	{paths: ".cargo/credentials.toml .cargo/credentials", what: "Cargo registry token", read: assigned("token"), purpose: fact.PackagePublish},
	{paths: ".gem/credentials .local/share/gem/credentials", what: "RubyGems key", read: parsed(doc.YAML, underAnyKey), purpose: fact.PackagePublish},
	{paths: ".cache/huggingface/token .huggingface/token", what: "Hugging Face token", read: wholeFile, purpose: fact.PackagePublish},
	{paths: ".cache/huggingface/stored_tokens", what: "Hugging Face token", read: assigned("hf_token"), purpose: fact.PackagePublish},
	{paths: ".pgpass AppData/Roaming/postgresql/pgpass.conf", what: "database password", read: pgpass},
	{paths: ".my.cnf", what: "database password", read: assigned("password")},
	{paths: ".gnupg/private-keys-v1.d/*.key AppData/Roaming/gnupg/private-keys-v1.d/*.key", what: "GnuPG key with no passphrase", read: containing("(private-key", "(11:private-key")},
	{paths: onEverySystem("sops/age/keys.txt"), what: "age key", read: containing("AGE-SECRET-KEY-1")},
}

// strayStores are known by their own name, wherever they were copied.
var strayStores = []store{
	{paths: "id_rsa id_dsa id_ecdsa id_ed25519", what: "SSH private key with no passphrase", read: privateKey},
	{paths: "kubeconfig *.kubeconfig", what: "cluster credential", read: kubeconfig, purpose: fact.Deployment},
}

// markedStores have no usual path.
var markedStores = []store{
	{marks: []string{`"service_account" "private_key"`}, what: "Google Cloud service account key", read: keyed(doc.JSON, "private_key"), purpose: fact.CloudAPI},
	{marks: []string{`"authorized_user" "refresh_token"`}, what: "Google Cloud login", read: keyed(doc.JSON, "refresh_token"), purpose: fact.CloudAPI},
}
