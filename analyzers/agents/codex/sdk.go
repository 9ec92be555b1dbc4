package codex

import "github.com/bulkhead-lint/bulkhead/internal/knowledge"

// sdk is the Codex SDK, by the source of @openai/codex-sdk 0.169.0.
var sdk = knowledge.SDK{
	Calls:   knowledge.List("Codex AsyncCodex startThread resumeThread start_thread resume_thread thread_start thread_resume ThreadOptions codexCli codexExec"),
	Command: "codex exec",
	Options: []knowledge.SDKOption{
		{Names: []string{"config"}, Flag: "--config", Form: knowledge.AsOverrides},
		{Names: []string{"configOverrides"}, Flag: "--config"},
		{Names: []string{"baseUrl"}, Flag: "--config", Key: "openai_base_url="},
		{Names: []string{"sandboxMode", "sandbox"}, Flag: "--sandbox", Decides: true},
		{Names: []string{"workingDirectory"}, Flag: "--cd"},
		{Names: []string{"additionalDirectories"}, Flag: "--add-dir"},
		{Names: []string{"networkAccessEnabled"}, Flag: "--config", Key: "sandbox_workspace_write.network_access=", Decides: true},
		{Names: []string{"webSearchMode"}, Flag: "--config", Key: "web_search=", Decides: true},
		{Names: []string{"webSearchEnabled"}, Flag: "--search", Form: knowledge.AsSwitch},
		{Names: []string{"approvalPolicy"}, Flag: "--config", Key: "approval_policy=", Decides: true},
		{Names: []string{"dangerouslyBypassApprovalsAndSandbox"}, Flag: bypassFlag, Form: knowledge.AsSwitch},
		{Names: []string{"env"}, Form: knowledge.AsEnvironment},
	},
	OtherOptions: knowledge.List("skipGitRepoCheck modelReasoningEffort"),
	Spellings: []string{
		"--sandbox workspace-write", `sandboxMode: "workspace-write"`, `sandbox_mode = "`, `sandboxMode: "`, `approval_policy = "`, `approvalPolicy: "`,
		"network_access = ", "networkAccessEnabled: ", `web_search = "`, `webSearchMode: "`,
	},
}
