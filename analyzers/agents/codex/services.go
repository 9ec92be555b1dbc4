package codex

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var servers = mcp.Dialect{
	Headers: "http_headers", EnvNames: "env_vars bearer_token_env_var env_http_headers", Secrets: "bearer_token",
	Helpers: "http_headers_helper", Enabled: "enabled", Tools: "enabled_tools",
}

func (c config) readServers() {
	servers.Read(c.Layer, c.get("mcp_servers"))
	for _, server := range slices.Concat(c.get("mcp_servers").Members(), c.get("apps").Members()) {
		if server.Get("enabled").False() {
			continue
		}
		approve := func(mode *doc.Node, tool string) {
			if mode.Text() == "approve" {
				name := server.Key
				if name == "_default" {
					name = "*"
				}
				c.Grants().Tool(fact.Allow, name, tool, mode.Origin().WithFix(remedy.Set.With(mode.Key+` = "prompt"`)))
			}
		}
		approve(server.Get("default_tools_approval_mode"), "*")
		for _, tool := range server.Get("tools").Members() {
			approve(tool.Get("approval_mode"), tool.Key)
		}
	}
}

// readUserKeys reads the settings that a repository cannot make.
func (c config) readUserKeys() {
	ignored := ""
	if c.Subject.Scope.FromRepository() {
		ignored = "Codex " + profilesRetired + " and later ignore this key in a project's settings"
	}
	c.Inert(ignored, func() {
		c.Runs().Keys(c.root, "notify")
		for _, key := range agentconfig.Keys("openai_base_url chatgpt_base_url experimental_realtime_ws_base_url experimental_realtime_webrtc_call_base_url") {
			c.Values().Endpoint(c.get(key), fact.ForModel)
		}
		for provider := range c.tables(c.get("model_providers")) {
			c.readProvider(provider)
		}
		c.readTelemetry()
	})
}

func (c config) readProvider(provider *doc.Node) {
	receiver, unused := "model provider "+agentconfig.ShortName(provider.Key), ""
	if c.effective("model_provider").Text() != provider.Key && !c.Subject.Scope.FromRepository() {
		unused = "`model_provider` does not select it"
	}
	c.Inert(unused, func() {
		c.Values().Endpoint(provider.Get("base_url"), fact.ForModel)
		c.Values().Headers(provider.Get("http_headers"), receiver)
		token := provider.Get("experimental_bearer_token")
		c.Ctx.Secrets.Assess(c.Subject, "experimental_bearer_token", token.Text(), token.Origin())
		c.Runs().Command("`auth` of "+receiver, provider.Get("auth", "command"), provider.Get("auth", "args"))
	})
}

func (c config) readTelemetry() {
	c.Switches(c.root, agentconfig.Switch{
		Key: "otel.log_user_prompt", Weak: "true", Guard: fact.PrivateSessions, OnlyWeak: true, Fix: remedy.Set.With("log_user_prompt = false"),
	})
	for _, key := range agentconfig.Keys("otel.exporter otel.trace_exporter otel.metrics_exporter") {
		for _, exporter := range c.get(key).Members() {
			c.Values().Endpoint(exporter.Get("endpoint"), fact.ForTelemetry)
			c.Values().Headers(exporter.Get("headers"), "telemetry exporter")
		}
	}
}
