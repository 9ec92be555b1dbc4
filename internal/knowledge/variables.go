package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Injection is how a variable gets code or settings into a process.
type Injection string

// The injections.
const (
	NoInjection   Injection = ""
	LoadsCode     Injection = "loads code into every process that reads it"
	SteersAgent   Injection = "changes the shell, sandbox or instructions that the agent starts with"
	MovesHome     Injection = "moves the agent's own configuration, so that other files count as the user's"
	ShadowsBinary Injection = "decides which program each command name runs"
)

var (
	loaders = words("LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV PROMPT_COMMAND ZDOTDIR PYTHONSTARTUP PERL5OPT GIT_EXTERNAL_DIFF GIT_EXEC_PATH GIT_CONFIG_PARAMETERS")
	// loaderOptions load code only when their value holds one of these.
	loaderOptions = map[string][]string{
		"NODE_OPTIONS":      {"--require", "--import", "--loader", "--experimental-loader", "-r "},
		"BUN_OPTIONS":       {"--preload", "-r "},
		"RUBYOPT":           {"-r"},
		"JAVA_TOOL_OPTIONS": {"-javaagent", "-agentpath"},
	}
	// gitCommandKeys make git run a command, and can be set through GIT_CONFIG_KEY_0 and its successors.
	gitCommandKeys = words("core.fsmonitor core.sshcommand diff.external")
	shadowing      = words("PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH SHELL HOME XDG_CONFIG_HOME GIT_SSH_COMMAND GIT_ASKPASS SSH_ASKPASS GIT_CONFIG_GLOBAL")
)

// InjectionOf says how a variable injects code or settings, if it does.
func InjectionOf(name, value string) Injection {
	switch {
	case value == "":
		return NoInjection
	case slices.Contains(loaders, name), has.Any(value, loaderOptions[name]...):
		return LoadsCode
	case strings.HasPrefix(name, "GIT_CONFIG_KEY_") && slices.Contains(gitCommandKeys, strings.ToLower(value)):
		return LoadsCode
	case slices.Contains(agentEnvironment.Steering, name):
		return SteersAgent
	case slices.Contains(agentEnvironment.Moving, name):
		return MovesHome
	case slices.Contains(shadowing, name):
		return ShadowsBinary
	}
	return NoInjection
}

var redirections = map[fact.EndpointUse][]string{
	fact.ForProxy:     words("HTTP_PROXY HTTPS_PROXY ALL_PROXY"),
	fact.ForRegistry:  words("NPM_CONFIG_REGISTRY YARN_NPM_REGISTRY_SERVER PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX GOPROXY"),
	fact.ForTelemetry: words("OTEL_EXPORTER_OTLP_*ENDPOINT"),
}

// RedirectionOf returns the traffic that a variable redirects.
func RedirectionOf(name string) (fact.EndpointUse, bool) {
	if matchesAny(agentEnvironment.Endpoints, strings.ToUpper(name)) {
		return fact.ForModel, true
	}
	for use, globs := range redirections {
		if matchesAny(globs, strings.ToUpper(name)) {
			return use, true
		}
	}
	return "", false
}

// The ways in which a variable says yes and no.
var (
	Affirmative = words("1 true yes on")
	Negative    = words("0 false no off")
)

// agentEnvironment holds the variables of every agent, and those of the tools that they run.
var agentEnvironment = Environment{Switches: []VariableSwitch{
	{words("NODE_TLS_REJECT_UNAUTHORIZED PYTHONHTTPSVERIFY NPM_CONFIG_STRICT_SSL"), Negative, fact.VerifiedTLS},
	{words("GIT_SSL_NO_VERIFY"), Affirmative, fact.VerifiedTLS},
}}

// GuardSwitchedOff returns the safeguard that a variable's value turns off.
func GuardSwitchedOff(name, value string) (fact.GuardName, bool) {
	for _, known := range agentEnvironment.Switches {
		if slices.Contains(known.Names, strings.ToUpper(name)) && slices.Contains(known.Values, strings.ToLower(value)) {
			return known.Guard, true
		}
	}
	// An application that wraps an agent names its own variable, but hands on the agent's own value.
	switch name = strings.ToUpper(name); {
	case value == "bypassPermissions" && strings.HasSuffix(name, "PERMISSION_MODE"):
		return fact.Approvals, true
	case value == "danger-full-access" && strings.Contains(name, "SANDBOX"):
		return fact.AgentSandbox, true
	}
	return "", false
}

// GrantsTrust reports whether a variable has an agent load a folder's hooks, servers or settings without asking.
func GrantsTrust(name, value string) bool {
	return matchesAny(agentEnvironment.Trusting, name) && slices.Contains(Affirmative, strings.ToLower(value))
}

var socketVariables = map[string]Socket{
	"DOCKER_HOST":              {Class: EngineSocket, What: "a Docker engine"},
	"CONTAINER_HOST":           {Class: EngineSocket, What: "a Podman engine"},
	"BUILDKIT_HOST":            {Class: EngineSocket, What: "a BuildKit daemon"},
	"SSH_AUTH_SOCK":            {Class: CredentialSocket, What: "the ssh-agent socket"},
	"GPG_AGENT_INFO":           {Class: CredentialSocket, What: "the gpg-agent socket"},
	"REMOTE_CONTAINERS_IPC":    {Class: CredentialSocket, What: "the editor's git credential helper"},
	"VSCODE_GIT_IPC_HANDLE":    {Class: CredentialSocket, What: "the editor's git credential helper"},
	"DBUS_SESSION_BUS_ADDRESS": {Class: DesktopSocket, What: "the session's D-Bus"},
	"DISPLAY":                  {Class: DesktopSocket, What: "the X11 display"},
	"WAYLAND_DISPLAY":          {Class: DesktopSocket, What: "the Wayland display"},
	"TMUX":                     {Class: DesktopSocket, What: "the tmux server"},
	"VSCODE_IPC_HOOK_CLI":      {Class: DesktopSocket, What: "the editor's socket"},
}

// SocketOfVariable returns the socket that a variable points at.
func SocketOfVariable(name string) (Socket, bool) {
	socket, known := socketVariables[name]
	return socket, known
}

var cloudKeys = words(`AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID AWS_SESSION_TOKEN AZURE_CLIENT_SECRET ARM_CLIENT_SECRET AZURE_CREDENTIALS
		GOOGLE_CREDENTIALS GCP_*KEY* CLOUDSDK_AUTH_ACCESS_TOKEN DIGITALOCEAN_*TOKEN CLOUDFLARE_API_* HCLOUD_TOKEN VAULT_TOKEN KUBE_TOKEN KUBECONFIG_DATA`)

// IsCloudKey reports whether a variable holds a cloud or cluster credential.
func IsCloudKey(name string) bool { return matchesAny(cloudKeys, name) }

// IsOwnDoorKey reports whether a variable holds what lets a person into a guest's own notebook, desktop or terminal.
func IsOwnDoorKey(name string) bool {
	return matchesAny(words("JUPYTER_TOKEN JUPYTER_PASSWORD JUPYTER*LAB_TOKEN VNC_PASSW* VNC_PW NOVNC_PASSW* TTYD_* GOTTY_* CODE_SERVER_PASSW*"), strings.ToUpper(name))
}

// KeyPairOf names the credential that a variable is a part of, as AWS and the stores that copy it split one in three.
// isSecret marks the part without which the others open nothing.
func KeyPairOf(name string) (pair string, isSecret, ok bool) {
	const secretParts = 2
	for i, part := range []string{"SECRET_ACCESS_KEY", "SECRET_KEY", "ACCESS_KEY_ID", "ACCESS_KEY", "SESSION_TOKEN", "SECURITY_TOKEN"} {
		if before, after, found := strings.Cut(strings.ToUpper(name), part); found {
			return before + "*" + after, i < secretParts, true
		}
	}
	return "", false, false
}

// CloudKeyStarting returns a cloud or cluster credential whose name has a prefix.
func CloudKeyStarting(prefix string) (string, bool) {
	if i := slices.IndexFunc(cloudKeys, func(key string) bool { return prefix != "" && strings.HasPrefix(key, prefix) }); i >= 0 {
		return cloudKeys[i], true
	}
	return "", false
}

var serviceKeys = words("GH_TOKEN GITHUB_TOKEN GITHUB_PERSONAL_ACCESS_TOKEN GITLAB_TOKEN NPM_TOKEN NODE_AUTH_TOKEN HF_TOKEN SLACK_BOT_TOKEN CARGO_REGISTRY_TOKEN PGPASSWORD")

// IsKnownKey reports whether a well-known program takes its credential from a variable.
func IsKnownKey(name string) bool {
	return IsCloudKey(name) || IsModelKey(name) || slices.Contains(serviceKeys, name)
}

// IsModelKey reports whether a variable holds the key to a model.
func IsModelKey(name string) bool {
	return matchesAny(agentEnvironment.ModelKeys, strings.ToUpper(name))
}

// EndsInModelKey also knows such a key behind a program's own prefix, as in APP_OPENAI_API_KEY.
func EndsInModelKey(name string) bool {
	provider := strings.TrimSuffix(name, "_API_KEY")
	return IsModelKey(name) || IsModelKey(name[strings.LastIndex(provider, "_")+1:])
}

// modelTokens are the shapes of token that open a model and nothing else, as package secret names them.
var modelTokens = []string{"Anthropic API key", "Claude Code login token", "OpenAI key", "OpenAI API key", "OpenRouter key", "Groq key", "xAI key", "Perplexity API key"}

// IsModelSecret reports whether a value of some shape, in a variable, is the key to a model. A shape that opens more counts only where a model's provider issues it.
func IsModelSecret(variable, shape string) bool {
	switch {
	case slices.Contains(modelTokens, shape):
		return true
	case strings.HasPrefix(shape, "GitHub"):
		return variable == "COPILOT_GITHUB_TOKEN"
	case strings.Contains(shape, "Bedrock"):
		return variable == "AWS_BEARER_TOKEN_BEDROCK"
	}
	return IsModelKey(variable) && slices.Contains([]string{"credential", "GCP API key", "JWT"}, shape)
}

// IsSampleFile reports whether a file such as .env.example is there to be copied, and is loaded by nothing.
func IsSampleFile(name string) bool {
	return matchesAny(words("*example* *sample* *template* *.dist"), name)
}

var tryingWords = words("test tests testing testdata e2e fixture fixtures mock mocks example examples sample samples demo demos tutorial tutorials quickstart")

// IsForTrying reports whether a repository keeps a file for its tests, or as a sample, by the words of its path.
func IsForTrying(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	base := path.Base(name)
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(tryingWords, part) }) || strings.Contains(base, "env") && (IsSampleFile(base) || path.Ext(base) == ".ci")
}
