package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// CredentialStore is a well-known place for logins or keys.
type CredentialStore struct {
	// Path is relative to a user's home.
	Path string
	// What is a noun phrase.
	What string
	// Purpose is ModelInference for an agent's own login.
	Purpose fact.Purpose
	// Harmless are globs for the entries of a directory that hold no credential.
	Harmless []string
	// Locked marks a store whose files are encrypted, and whose items the system hands out one by one.
	Locked bool
}

// HomeExtras are the entries of an agent's home that hold no credential.
var HomeExtras = words("*.md *.json *.toml commands agents skills rules plugins hooks prompts output-styles ide")

// CredentialStores lists the stores, more specific paths first. Introduce adds those of agents.
var CredentialStores = []CredentialStore{
	{Path: ".ssh", What: "SSH keys", Harmless: words("known_hosts* config *.pub authorized_keys allowed_signers")},
	{Path: ".aws", What: "AWS credentials", Harmless: words("config")},
	{Path: ".azure", What: "Azure credentials"},
	{Path: ".config/gcloud", What: "Google Cloud credentials"},
	{Path: ".oci", What: "Oracle Cloud credentials"},
	{Path: ".config/doctl", What: "DigitalOcean credentials"},
	{Path: "Library/Application Support/doctl", What: "DigitalOcean credentials"},
	{Path: ".fly", What: "the Fly.io login", Harmless: words("bin")},
	{Path: ".kube", What: "cluster credentials", Harmless: words("cache")},
	{Path: ".docker", What: "registry logins", Harmless: words("cli-plugins buildx run desktop daemon.json")},
	{Path: ".config/containers/auth.json", What: "registry logins"},
	{Path: ".dockercfg", What: "registry logins"},
	{Path: ".config/helm/registry", What: "registry logins"},
	{Path: "Library/Preferences/helm/registry", What: "registry logins"},
	{Path: ".config/gh", What: "the GitHub CLI login", Harmless: words("config.yml")},
	{Path: ".config/glab-cli", What: "the GitLab CLI login"},
	{Path: "Library/Application Support/glab-cli", What: "the GitLab CLI login"},
	{Path: ".git-credentials", What: "git credentials"},
	{Path: ".config/git/credentials", What: "git credentials"},
	{Path: ".netrc", What: "netrc passwords"},
	{Path: ".npmrc", What: "the npm login"},
	{Path: ".pypirc", What: "the PyPI login"},
	{Path: ".config/pypoetry/auth.toml", What: "Poetry's logins"},
	{Path: ".cargo/credentials.toml", What: "the crates.io login"},
	{Path: ".cargo/credentials", What: "the crates.io login"},
	{Path: ".gem/credentials", What: "the RubyGems login"},
	{Path: ".local/share/gem/credentials", What: "the RubyGems login"},
	{Path: ".cache/huggingface/token", What: "the Hugging Face login"},
	{Path: ".cache/huggingface/stored_tokens", What: "the Hugging Face login"},
	{Path: ".terraform.d/credentials.tfrc.json", What: "the Terraform login"},
	{Path: ".vault-token", What: "the Vault token"},
	{Path: ".pgpass", What: "database passwords"},
	{Path: ".my.cnf", What: "database passwords"},
	{Path: ".gnupg", What: "GnuPG keys", Harmless: words("pubring.* trustdb.gpg *.conf")},
	{Path: ".password-store", What: "the password store"},
	{Path: ".config/op", What: "the 1Password CLI session"},
	{Path: ".config/sops/age", What: "age keys"},
	{Path: "Library/Application Support/sops/age", What: "age keys"},
	{Path: ".local/share/keyrings", What: "the desktop keyring"},
	{Path: "Library/Keychains", What: "the macOS keychain", Locked: true},
	{Path: "AppData/Roaming/gcloud", What: "Google Cloud credentials"},
	{Path: "AppData/Roaming/doctl", What: "DigitalOcean credentials"},
	{Path: "AppData/Roaming/helm/registry", What: "registry logins"},
	{Path: "AppData/Roaming/GitHub CLI", What: "the GitHub CLI login", Harmless: words("config.yml")},
	{Path: "AppData/Local/glab-cli", What: "the GitLab CLI login"},
	{Path: "AppData/Roaming/sops/age", What: "age keys"},
}

// systemStores lie outside any home, or wherever a well-known variable says.
var systemStores = []CredentialStore{
	{Path: "${GOOGLE_APPLICATION_CREDENTIALS}", What: "Google Cloud credentials"},
	{Path: "${AWS_SHARED_CREDENTIALS_FILE}", What: "AWS credentials"},
	{Path: "${KUBECONFIG}", What: "cluster credentials"},
	{Path: "/etc/shadow", What: "the host's password hashes"},
	{Path: "/etc/kubernetes", What: "cluster credentials"},
	{Path: "/etc/rancher/k3s", What: "cluster credentials"},
	{Path: "/var/run/secrets/kubernetes.io", What: "the service account token"},
}

// InHome returns a path relative to the user's home that it lies in: "." for the home itself.
func InHome(p fact.Path) (string, bool) {
	parts := strings.Split(strings.TrimPrefix(string(p), "/"), "/")
	if len(parts[0]) == len("C:") && parts[0][1] == ':' {
		parts = parts[1:]
	} else if !strings.HasPrefix(string(p), "/") && parts[0] != string(fact.Home) {
		return "", false
	}
	switch {
	case len(parts) > 0 && (parts[0] == string(fact.Home) || parts[0] == "root"):
		return path.Join(append([]string{"."}, parts[1:]...)...), true
	case len(parts) > 1 && (parts[0] == "home" || parts[0] == "Users"):
		return path.Join(append([]string{"."}, parts[2:]...)...), true
	}
	return "", false
}

// InOwnHome spells from "~" a path that starts at a variable which holds a home, or a directory that is usually in one.
func InOwnHome(p fact.Path) fact.Path {
	anchor, rest, _ := strings.Cut(string(p), "/")
	name, isVariable := strings.CutPrefix(strings.TrimSuffix(anchor, "}"), "${")
	if !isVariable {
		return p
	}
	for _, agent := range Agents {
		if mover := agent.Environment.Mover; name == mover.Variable {
			return fact.Path(path.Join("~", mover.Home, rest))
		}
	}
	switch {
	case name == "XDG_CONFIG_HOME":
		return fact.Path(path.Join("~/.config", rest))
	case strings.Contains(strings.ToUpper(name), "HOME") && strings.HasPrefix(rest, "."):
		return fact.Home + "/" + fact.Path(rest)
	}
	return p
}

// CredentialStoreAt returns the store that a path is, or lies in. A glob counts from its fixed start.
func CredentialStoreAt(p fact.Path) (CredentialStore, bool) {
	name, stores := string(p), systemStores
	if inHome, ok := InHome(p); ok {
		name, stores = inHome, CredentialStores
	}
	for _, store := range stores {
		rest, below := strings.CutPrefix(name, store.Path)
		if below && (rest == "" || rest == "*" || rest[0] == '/' && !store.isHarmless(rest[1:])) {
			return store, true
		}
	}
	return CredentialStore{}, false
}

// StoreNamedBy returns the store whose path a variable gives, as KUBECONFIG and SSH_KEY_PATH do.
func StoreNamedBy(variable string) (CredentialStore, bool) {
	if matchesAny(words("*SSH*_KEY *SSH*_KEY_PATH *SSH*_KEY_FILE"), variable) && !has.Any(variable, "PUB", "HOST_KEY") {
		return CredentialStoreAt(fact.Home + "/.ssh")
	}
	return CredentialStoreAt(fact.Path("${" + variable + "}"))
}

func (s CredentialStore) isHarmless(below string) bool {
	entry, _, _ := strings.Cut(below, "/")
	// Some agents keep their prompts and skills a folder further down, where a JSON file may be the login.
	last := path.Base(below)
	return matchesAny(s.Harmless, entry) || s.IsAgentHome() && path.Ext(last) != ".json" && matchesAny(HomeExtras, last)
}

// mayHoldLoginAt is false for a part of an agent's home that is no known login, leads to none, and is not named like one.
func (s CredentialStore) mayHoldLoginAt(p fact.Path) bool {
	inHome, _ := InHome(p)
	below := strings.TrimPrefix(inHome, s.Path)
	if !s.IsAgentHome() || below == "" || fact.Path(below).HasUnknownPart() || has.Any(strings.ToLower(below), "*", "cred", "auth", "token", "key", "secret", "env", "account", "backup", ".json") {
		return true
	}
	return slices.ContainsFunc(OfAgents(func(agent Agent) []Login { return agent.Logins }), func(login Login) bool {
		return slices.ContainsFunc(login.Paths, func(known string) bool {
			return strings.HasPrefix(known+"/", inHome+"/") || matchesAny([]string{known}, inHome)
		})
	})
}

// Owner names the agent whose store it is, or else what it holds.
func (s CredentialStore) Owner() string {
	name, isAgents := AgentWhere(func(agent Agent) bool {
		return slices.ContainsFunc(agent.Stores, func(own CredentialStore) bool { return own.Path == s.Path })
	})
	if isAgents {
		return string(name)
	}
	return s.What
}

// IsAgentHome reports whether the store is an agent's whole state directory, most of which is no credential.
func (s CredentialStore) IsAgentHome() bool {
	return s.Purpose == fact.ModelInference && !strings.HasSuffix(s.Path, ".json")
}
