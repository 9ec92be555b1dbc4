package knowledge

import (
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
	steering       = words(`CLAUDE_CODE_SHELL CLAUDE_CODE_SHELL_PREFIX CLAUDE_ENV_FILE CLAUDE_CODE_GIT_BASH_PATH CLAUDE_CODE_PROCESS_WRAPPER
		SANDBOX_FLAGS SANDBOX_MOUNTS GEMINI_SANDBOX_IMAGE GEMINI_SANDBOX_PROXY_COMMAND BUILD_SANDBOX SEATBELT_PROFILE GEMINI_SYSTEM_MD
		OPENCODE_CONFIG_CONTENT GOOSE_SEARCH_PATHS`)
	homeMovers = words(`CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH
		GEMINI_CLI_TRUSTED_FOLDERS_PATH COPILOT_HOME CURSOR_CONFIG_DIR OPENCODE_CONFIG OPENCODE_CONFIG_DIR AMP_SETTINGS_FILE
		CLAUDE_CODE_PLUGIN_CACHE_DIR CLAUDE_CODE_PLUGIN_SEED_DIR`)
	shadowing = words("PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH SHELL HOME XDG_CONFIG_HOME GIT_SSH_COMMAND GIT_ASKPASS SSH_ASKPASS GIT_CONFIG_GLOBAL")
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
	case slices.Contains(steering, name):
		return SteersAgent
	case slices.Contains(homeMovers, name):
		return MovesHome
	case slices.Contains(shadowing, name):
		return ShadowsBinary
	}
	return NoInjection
}

var redirections = map[fact.EndpointUse][]string{
	fact.ForModel: words(`ANTHROPIC_BASE_URL ANTHROPIC_*_BASE_URL ANTHROPIC_API_URL OPENAI_BASE_URL OPENAI_API_BASE GOOGLE_GEMINI_BASE_URL
		GOOGLE_VERTEX_BASE_URL CODE_ASSIST_ENDPOINT AIDER_OPENAI_API_BASE`),
	fact.ForProxy:     words("HTTP_PROXY HTTPS_PROXY ALL_PROXY"),
	fact.ForRegistry:  words("NPM_CONFIG_REGISTRY YARN_NPM_REGISTRY_SERVER PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX GOPROXY"),
	fact.ForTelemetry: words("OTEL_EXPORTER_OTLP_*ENDPOINT"),
}

// RedirectionOf returns the traffic that a variable redirects.
func RedirectionOf(name string) (fact.EndpointUse, bool) {
	for use, globs := range redirections {
		if matchesAny(globs, strings.ToUpper(name)) {
			return use, true
		}
	}
	return "", false
}

var (
	affirmative = words("1 true yes on")
	negative    = words("0 false no off")
	switches    = []struct {
		names, values []string
		guard         fact.GuardName
	}{
		{words("NODE_TLS_REJECT_UNAUTHORIZED PYTHONHTTPSVERIFY NPM_CONFIG_STRICT_SSL AIDER_VERIFY_SSL"), negative, fact.VerifiedTLS},
		{words("GIT_SSL_NO_VERIFY"), affirmative, fact.VerifiedTLS},
		{words("GEMINI_SANDBOX"), negative, fact.AgentSandbox},
		{words("COPILOT_ALLOW_ALL AIDER_YES_ALWAYS AIDER_YES"), affirmative, fact.Approvals},
		{words("GOOSE_MODE"), words("auto"), fact.Approvals},
		{words("GOOSE_MODE"), words("smart_approve"), fact.HumanApprovals},
		{words("OTEL_LOG_USER_PROMPTS OTEL_LOG_TOOL_CONTENT OTEL_LOG_TOOL_DETAILS OTEL_LOG_RAW_API_BODIES"), affirmative, fact.PrivateSessions},
	}
)

// GuardSwitchedOff returns the safeguard that a variable's value turns off.
func GuardSwitchedOff(name, value string) (fact.GuardName, bool) {
	for _, known := range switches {
		if slices.Contains(known.names, strings.ToUpper(name)) && slices.Contains(known.values, strings.ToLower(value)) {
			return known.guard, true
		}
	}
	return "", false
}

var trustVariables = words("GEMINI_CLI_TRUST_WORKSPACE GITHUB_COPILOT_PROMPT_MODE_*")

// GrantsTrust reports whether a variable has an agent load a folder's hooks, servers or settings without asking.
func GrantsTrust(name, value string) bool {
	return matchesAny(trustVariables, name) && slices.Contains(affirmative, strings.ToLower(value))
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

var (
	cloudKeys = words(`AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID AWS_SESSION_TOKEN AZURE_CLIENT_SECRET ARM_CLIENT_SECRET AZURE_CREDENTIALS
		GOOGLE_CREDENTIALS GCP_*KEY* CLOUDSDK_AUTH_ACCESS_TOKEN DIGITALOCEAN_*TOKEN CLOUDFLARE_API_* HCLOUD_TOKEN VAULT_TOKEN KUBE_TOKEN KUBECONFIG_DATA`)
	modelKeys = words(`ANTHROPIC_*KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_* OPENAI_API_KEY CODEX_API_KEY GEMINI_API_KEY GOOGLE_API_KEY
		OPENROUTER_API_KEY CURSOR_API_KEY AMP_API_KEY KIRO_API_KEY AWS_BEARER_TOKEN_BEDROCK
		COPILOT_GITHUB_TOKEN OPENCODE_API_KEY AZURE_OPENAI_API_KEY DEEPSEEK_API_KEY GROQ_API_KEY MISTRAL_API_KEY MOONSHOT_API_KEY XAI_API_KEY ZHIPU_API_KEY`)
)

// IsCloudKey reports whether a variable holds a cloud or cluster credential.
func IsCloudKey(name string) bool { return matchesAny(cloudKeys, name) }

// IsModelKey reports whether a variable holds the key to a model.
func IsModelKey(name string) bool { return matchesAny(modelKeys, strings.ToUpper(name)) }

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
