package logins

import (
	"strings"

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
}

// anyJSON takes every key that is named as a credential, for stores whose keys their makers do not document.
var anyJSON = parsed(doc.JSONC, namedOrShaped)

const model = fact.ModelInference

// agentStores follow notes on Claude Code 2.1, Codex at 025e22c and Copilot CLI 1.0.78.
// The others follow what their programs are seen to write.
var agentStores = []store{
	{paths: ".claude/.credentials.json", what: "Claude Code login", read: anyJSON, purpose: model, home: ".claude", agent: knowledge.ClaudeCode},
	{paths: ".codex/auth.json", what: "Codex login", read: anyJSON, purpose: model, home: ".codex", agent: knowledge.Codex},
	{paths: ".gemini/oauth_creds.json", what: "Gemini CLI login", read: anyJSON, purpose: model, home: ".gemini", agent: knowledge.Gemini},
	// Its key is derived from the names of the host and the user, so the encryption stops nobody.
	{paths: ".gemini/gemini-credentials.json", what: "Gemini CLI login", read: wholeFile, purpose: model, home: ".gemini", agent: knowledge.Gemini},
	{paths: ".qwen/oauth_creds.json", what: "Qwen Code login", read: anyJSON, purpose: model},
	{paths: ".config/cursor/auth.json .cursor/auth.json", what: "Cursor login", read: anyJSON, purpose: model},
	{paths: ".copilot/config.json .copilot/providers.json", what: "Copilot CLI login", read: anyJSON, purpose: model, home: ".copilot", agent: knowledge.Copilot},
	{paths: ".config/github-copilot/apps.json .config/github-copilot/hosts.json", what: "Copilot login", read: anyJSON, purpose: model},
	{
		paths: ".local/share/opencode/auth.json", what: "OpenCode login", read: keyed(doc.JSON, "key access refresh token"),
		purpose: model, home: ".local/share/opencode", agent: knowledge.OpenCode,
	},
	{paths: ".pi/agent/auth.json", what: "pi login", read: keyed(doc.JSON, "key access refresh"), purpose: model},
	{paths: ".cline/data/secrets.json .cline/data/settings/providers.json", what: "Cline login", read: anyJSON, purpose: model, home: ".cline", agent: knowledge.Cline},
	{paths: ".aws/sso/cache/kiro-auth-token*.json", what: "Kiro login", read: anyJSON, purpose: model},
	{paths: ".local/share/amp/secrets.json", what: "Amp login", read: parsed(doc.JSON, underAnyKey), purpose: model, home: ".local/share/amp", agent: knowledge.Amp},
	{paths: ".config/goose/secrets.yaml", what: "Goose keys", read: parsed(doc.YAML, namedOrShaped), purpose: model},
	{paths: ".openhands/secrets.json", what: "OpenHands keys", read: anyJSON, purpose: model},
	{
		paths: `.codex/.credentials.json .gemini/mcp-oauth-tokens.json .copilot/mcp-oauth-config/*.json .copilot/mcp-secrets/*.json
			.local/share/opencode/mcp-auth.json .amp/oauth/*.json .mcp-auth/*/*_tokens.json`,
		what: "MCP server login", read: anyJSON,
	},
}

var toolStores = []store{
	{paths: ".ssh/*", what: "SSH private key with no passphrase", read: privateKey},
	{paths: ".aws/credentials .aws/config", what: "AWS access key", read: assigned("aws_secret_access_key aws_session_token"), purpose: fact.CloudAPI},
	{paths: ".aws/sso/cache/*.json .aws/cli/cache/*.json .aws/login/cache/*.json", what: "AWS session", read: keyed(doc.JSON, "accessToken refreshToken SecretAccessKey"), purpose: fact.CloudAPI},
	{
		paths: ".config/gcloud/application_default_credentials.json .config/gcloud/legacy_credentials/*/adc.json",
		what:  "Google Cloud login", read: keyed(doc.JSON, "refresh_token private_key"), purpose: fact.CloudAPI,
	},
	{paths: ".config/gcloud/credentials.db", what: "Google Cloud login", read: containing(`"refresh_token"`, `"private_key"`), purpose: fact.CloudAPI},
	{
		paths: ".azure/msal_token_cache.json .azure/accessTokens.json .azure/service_principal_entries.json",
		what:  "Azure login", read: keyed(doc.JSON, "secret client_secret accessToken refreshToken"), purpose: fact.CloudAPI,
	},
	{paths: ".oci/*.pem", what: "Oracle Cloud key", read: privateKey, purpose: fact.CloudAPI},
	{paths: ".config/doctl/config.yaml", what: "DigitalOcean token", read: keyed(doc.YAML, "access-token"), purpose: fact.CloudAPI},
	{paths: ".kube/config", what: "cluster credential", read: kubeconfig, purpose: fact.Deployment},
	{paths: ".terraform.d/credentials.tfrc.json", what: "Terraform token", read: anyJSON, purpose: fact.Deployment},
	{paths: ".terraformrc", what: "Terraform token", read: assigned("token"), purpose: fact.Deployment},
	{paths: ".fly/config.yml", what: "Fly.io token", read: keyed(doc.YAML, "access_token"), purpose: fact.Deployment},
	{paths: ".vault-token", what: "Vault token", read: wholeFile},
	{paths: ".git-credentials .config/git/credentials", what: "git password", read: urlPasswords, purpose: fact.SourceControlMutation},
	{paths: ".config/gh/hosts.yml", what: "GitHub CLI login", read: keyed(doc.YAML, "oauth_token"), purpose: fact.SourceControlMutation},
	{paths: ".config/glab-cli/config.yml", what: "GitLab CLI login", read: keyed(doc.YAML, "token oauth2_refresh_token"), purpose: fact.SourceControlMutation},
	{paths: ".netrc _netrc", what: "netrc password", read: netrc},
	{
		paths: ".docker/config.json .dockercfg .config/containers/auth.json .config/helm/registry/config.json",
		what:  "container registry login", read: keyed(doc.JSON, "auth password identitytoken registrytoken"), purpose: fact.PackagePublish,
	},
	{paths: ".npmrc", what: "npm registry login", read: assigned("_authToken _auth _password"), purpose: fact.PackagePublish},
	{paths: ".yarnrc.yml", what: "npm registry login", read: keyed(doc.YAML, "npmAuthToken npmAuthIdent"), purpose: fact.PackagePublish},
	{paths: ".pypirc", what: "PyPI login", read: assigned("password"), purpose: fact.PackagePublish},
	{paths: ".cargo/credentials.toml .cargo/credentials", what: "Cargo registry token", read: assigned("token"), purpose: fact.PackagePublish},
	{paths: ".gem/credentials .local/share/gem/credentials", what: "RubyGems key", read: parsed(doc.YAML, underAnyKey), purpose: fact.PackagePublish},
	{paths: ".cache/huggingface/token .huggingface/token", what: "Hugging Face token", read: wholeFile, purpose: fact.PackagePublish},
	{paths: ".pgpass", what: "database password", read: pgpass},
	{paths: ".my.cnf", what: "database password", read: assigned("password")},
	{paths: ".gnupg/private-keys-v1.d/*.key", what: "GnuPG key with no passphrase", read: containing("(private-key", "(11:private-key")},
	{paths: ".config/sops/age/keys.txt", what: "age key", read: containing("AGE-SECRET-KEY-1")},
}

// strayStores are known by their own name, wherever they were copied.
var strayStores = []store{
	{paths: "id_rsa id_ecdsa id_ed25519", what: "SSH private key with no passphrase", read: privateKey},
	{paths: "kubeconfig *.kubeconfig", what: "cluster credential", read: kubeconfig, purpose: fact.Deployment},
}

// movedStores are known by what they hold, as when a variable has moved an agent's home.
// Each is keyed by strings that all occur in it.
var movedStores = []struct {
	marks []string
	store
}{
	{strings.Fields(`"claudeAiOauth"`), store{what: "Claude Code login", read: anyJSON, purpose: model, agent: knowledge.ClaudeCode}},
	{strings.Fields(`"OPENAI_API_KEY" "refresh_token"`), store{what: "Codex login", read: anyJSON, purpose: model, agent: knowledge.Codex}},
	{strings.Fields(`"OPENAI_API_KEY" "auth_mode"`), store{what: "Codex login", read: anyJSON, purpose: model, agent: knowledge.Codex}},
	{strings.Fields(`"service_account" "private_key"`), store{what: "Google Cloud service account key", read: keyed(doc.JSON, "private_key"), purpose: fact.CloudAPI}},
	{strings.Fields(`"authorized_user" "refresh_token"`), store{what: "Google Cloud login", read: keyed(doc.JSON, "refresh_token"), purpose: fact.CloudAPI}},
}
