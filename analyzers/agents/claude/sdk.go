package claude

import "github.com/bulkhead-lint/bulkhead/internal/knowledge"

// sdk is the Claude Agent SDK, by the types of @anthropic-ai/claude-agent-sdk 0.3.358.
var sdk = knowledge.SDK{
	Calls: knowledge.List(`query startup ClaudeSDKClient ClaudeAgentOptions ClaudeCodeOptions unstable_v2_createSession unstable_v2_resumeSession unstable_v2_prompt
		claudeCode createClaudeCode`),
	Command: "claude --print",
	Options: []knowledge.SDKOption{
		{Names: []string{"permissionMode"}, Flag: "--permission-mode", Decides: true},
		{Names: []string{"canUseTool"}, Flag: "--dangerously-skip-permissions", Form: knowledge.AsApprover},
		{Names: []string{"allowedTools"}, Flag: "--allowedTools", Decides: true},
		{Names: []string{"disallowedTools"}, Flag: "--disallowedTools"},
		{Names: []string{"tools"}, Flag: "--tools", KeepsEmpty: true},
		{Names: []string{"additionalDirectories", "add_dirs"}, Flag: "--add-dir"},
		{Names: []string{"mcpServers"}, Flag: "--mcp-config", Form: knowledge.AsDocument, Key: "mcpServers"},
		{Names: []string{"agents"}, Flag: "--agents", Form: knowledge.AsDocument},
		{Names: []string{"settings"}, Flag: "--settings", Form: knowledge.AsDocument, Decides: true},
		{Names: []string{"settingSources"}, Flag: "--setting-sources", KeepsEmpty: true},
		{Names: []string{"managedSettings"}, Flag: "--settings", Form: knowledge.AsDocument},
		{Names: []string{"sandbox"}, Flag: "--settings", Form: knowledge.AsDocument, Key: "sandbox"},
		{Names: []string{"env"}, Flag: "--settings", Form: knowledge.AsDocument, Key: "env"},
		{Names: []string{"extraArgs"}, Form: knowledge.AsFlags},
	},
	OtherOptions: knowledge.List("allowDangerouslySkipPermissions maxTurns systemPrompt pathToClaudeCodeExecutable includePartialMessages abortController"),
	Spellings: []string{
		"--permission-mode dontAsk", `permissionMode: "dontAsk"`, "--allowedTools", "allowedTools",
		"--dangerously-skip-permissions", "canUseTool", "--add-dir", "additionalDirectories",
	},
}
