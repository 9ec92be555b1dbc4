package codex

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var servers = mcp.Dialect{
	Headers: "http_headers", EnvNames: "env_vars bearer_token_env_var env_http_headers http_headers_helper_env_vars", Secrets: "bearer_token",
	Helpers: "http_headers_helper", Enabled: "enabled", Tools: "enabled_tools",
}

func (c config) readServers() {
	servers.Read(c.Layer, c.get("mcp_servers"))
	c.Runs().EnabledPlugins(c.get("plugins"))
	owners := slices.Concat(c.get("mcp_servers").Members(), c.get("apps").Members())
	for _, plugin := range c.get("plugins").Members() {
		if !plugin.Get("enabled").False() {
			owners = append(append(owners, plugin.Get("mcp_servers").Members()...), plugin.Get("apps").Members()...)
		}
	}
	for _, owner := range owners {
		if !owner.Get("enabled").False() {
			c.readToolApprovals(owner)
		}
	}
}

// readToolApprovals reads who approves the tools of a server or an app.
func (c config) readToolApprovals(owner *doc.Node) {
	name := owner.Key
	if name == "_default" {
		name = "*"
	}
	read := func(table *doc.Node, key, tool string) {
		if mode := table.Get(key); mode.Text() == "approve" {
			c.Grants().Tool(fact.Allow, name, tool, mode.Origin().WithFix(remedy.Set.With(key+` = "prompt"`)))
		}
		c.Switches(table, modelReviews(""))
	}
	for _, whole := range append([]*doc.Node{owner}, owner.Get("links").Members()...) {
		read(whole, "default_tools_approval_mode", "*")
	}
	for _, tool := range owner.Get("tools").Members() {
		read(tool, "approval_mode", tool.Key)
	}
}

// readPlugins reads what a repository adds to the user's own plugins.
func (c config) readPlugins() {
	for _, plugin := range c.get("plugins").Members() {
		opens := hole.RepositoryEnablesPlugin
		if has.AnySuffix(plugin.Key, "@openai-curated", "@openai-bundled") {
			opens = hole.RepositoryEnablesOfficialPlugin
		}
		if plugin.Get("enabled").True() {
			c.Loophole("plugins."+plugin.Key, plugin.Origin().WithFix(remedy.LeavePluginToUser), opens.With(plugin.Key))
		}
	}
	for _, market := range c.get("marketplaces").Members() {
		if market.Get("source_type").Text() == "git" {
			origin := market.Origin().WithFix(remedy.ManageMarketplace.With("marketplaces"))
			c.Loophole("marketplaces."+market.Key, origin, hole.RepositoryAddsMarketplace.With(market.Key))
		}
	}
}

// readUserKeys reads the settings that a repository can no longer make.
func (c config) readUserKeys() {
	if !c.Subject.Scope.FromRepository() {
		c.readConnections()
		return
	}
	c.During(before(userKeysGuarded), c.readConnections)
	c.During(since(userKeysGuarded), func() {
		c.Inert("Codex "+string(userKeysGuarded)+" and later ignore this key in a project's settings", c.readConnections)
	})
}

func (c config) readConnections() {
	c.Runs().Keys(c.root, "notify", "otel.headers_helper")
	for _, key := range agentconfig.Keys("openai_base_url chatgpt_base_url experimental_realtime_ws_base_url experimental_realtime_webrtc_call_base_url") {
		c.Values().Endpoint(c.get(key), fact.ForModel)
	}
	for provider := range c.tables(c.get("model_providers")) {
		c.readProvider(provider)
	}
	c.readTelemetry()
}

func (c config) readProvider(provider *doc.Node) {
	receiver, unused := "model provider "+agentconfig.ShortName(provider.Key), ""
	if c.effective("model_provider").Text() != provider.Key && !c.Subject.Scope.FromRepository() {
		unused = "`model_provider` does not select it"
	}
	c.Inert(unused, func() {
		c.Values().Endpoint(provider.Get("base_url"), fact.ForModel)
		c.Values().Headers(provider.Get("http_headers"), receiver)
		c.Values().Headers(provider.Get("query_params"), receiver)
		token := provider.Get("experimental_bearer_token")
		c.Ctx.Secrets.Assess(c.Subject, "experimental_bearer_token", token.Text(), token.Origin())
		for _, key := range agentconfig.Keys("auth aws.auth_refresh aws.credential_export gateway_oauth.credential_export") {
			helper := c.Get(provider, key)
			c.Runs().Command(fmt.Sprintf("`%s` of %s", key, receiver), helper.Get("command"), helper.Get("args"))
		}
	})
}

func (c config) readTelemetry() {
	for _, key := range agentconfig.Keys("log_user_prompt log_agent_responses") {
		c.Switches(c.root, agentconfig.Switch{
			Key: "otel." + key, Weak: "true", Guard: fact.PrivateSessions, OnlyWeak: true, Fix: remedy.Set.With(string(key) + " = false"),
		})
	}
	for _, key := range agentconfig.Keys("otel.exporter otel.trace_exporter otel.metrics_exporter") {
		for _, exporter := range c.get(key).Members() {
			c.Values().Endpoint(exporter.Get("endpoint"), fact.ForTelemetry)
			c.Values().Headers(exporter.Get("headers"), "telemetry exporter")
		}
	}
}
