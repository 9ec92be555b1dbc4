package codex

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Layers are merged before Codex checks them, so these forms require only the keys that no other layer would supply.

var (
	count = form.Number.Where("a whole number from 0", func(value *doc.Node) bool {
		number, err := strconv.ParseInt(value.Value, 0, 64)
		return err == nil && number >= 0
	})
	optional     = form.Either(form.String, form.Null)
	verdicts     = form.MapOf(form.OneOf("allow deny"))
	texts        = form.MapOf(form.String)
	approvalMode = form.OneOf("auto prompt writes approve")
	reviewer     = offering("user auto_review", "guardian_subagent")
	webSearch    = form.OneOf("disabled cached indexed live")
	toggle       = form.Object(form.Fields{"enabled": form.Bool})
	helper       = form.Object(form.Fields{"command!": form.Filled, "args": form.Strings})
	approval     = form.Either(offering("on-request never", "on-failure "+untrusted), form.Object(form.Fields{"granular!": form.Object(form.Fields{
		"sandbox_approval! rules! mcp_elicitations! skill_approval request_permissions": form.Bool,
	})}).Closed())
)

// offering takes some other words too, which are old or weak, so that no fix should name them.
func offering(words, others string) form.Form {
	return form.Text("`"+strings.Join(strings.Fields(words), "` or `")+"`", func(text string) bool { return has.Field(words+" "+others, text) })
}

// orEmptyList is for a table with no required key, which Codex also reads from a list of its values.
func orEmptyList(table form.Form) form.Form {
	return form.Either(table, form.ListOf(form.Any).Where("a mapping", func(list *doc.Node) bool { return len(list.Items()) == 0 }))
}

func filled(list form.Form) form.Form {
	return list.Where("a list that is not empty", func(value *doc.Node) bool { return len(value.Items()) > 0 })
}

var configForm = sync.OnceValue(func() form.Form {
	shared := form.Fields{
		"sandbox_mode": offering("read-only workspace-write", fullAccess), "approval_policy": approval, "approvals_reviewer": reviewer,
		"web_search": webSearch, "model": form.String, "model_provider": form.Filled,
	}
	origin := form.Object(form.Fields{"access downloads full_cdp_access uploads": form.OneOf("allow deny")})
	return form.Object(shared, form.Fields{
		`allow_login_shell allow_symlinked_codex_home check_for_update_on_startup daybreak disable_paste_burst experimental_use_unified_exec_tool
		hide_agent_reasoning include_apps_instructions include_collaboration_mode_instructions include_environment_context
		include_environment_context_time include_permissions_instructions show_raw_agent_reasoning suppress_unstable_features_warning`: form.Bool,
		`background_terminal_max_timeout mcp_oauth_callback_port mcp_optional_startup_grace_ms model_auto_compact_token_limit model_context_window
		model_post_turn_compact_threshold_percent project_doc_max_bytes thread_unload_delay_secs tool_output_token_limit`: count,
		`apps_mcp_product_sku chatgpt_base_url compact_prompt developer_instructions
		experimental_realtime_start_instructions experimental_realtime_webrtc_call_base_url experimental_realtime_ws_backend_prompt
		experimental_realtime_ws_base_url experimental_realtime_ws_model experimental_realtime_ws_startup_context instructions js_repl_node_path
		log_dir mcp_oauth_callback_url openai_base_url oss_provider profile review_model service_tier
		sqlite_home`: form.String,
		"js_repl_node_module_dirs notify project_doc_fallback_filenames project_root_markers": form.Strings,
		`audio auto_review cloud code_mode desktop experimental_thread_store ghost_snapshot goals mcp_enterprise_managed_auth memories notice
		orchestrator realtime responses rollout_trace tools tui`: form.Mapping,
		"skills tool_suggest": orEmptyList(form.Mapping),
		`default_permissions experimental_compact_prompt_file model_catalog_json model_instructions_file model_reasoning_effort
		plan_mode_reasoning_effort`: form.Filled,

		"analytics feedback":                   toggle,
		"cli_auth_credentials_store":           form.OneOf("file keyring auto ephemeral"),
		"file_opener":                          form.OneOf("vscode vscode-insiders windsurf cursor none"),
		"forced_chatgpt_workspace_id":          form.Either(form.String, form.Strings),
		"forced_login_method":                  form.OneOf("chatgpt api"),
		"mcp_oauth_credentials_store":          form.OneOf("auto file keyring disabled"),
		"model_auto_compact_token_limit_scope": form.OneOf("total body_after_prefix"),
		"model_reasoning_summary":              form.OneOf("auto concise detailed none"),
		"model_verbosity":                      form.OneOf("low medium high"),
		"personality":                          form.OneOf("none friendly pragmatic"),
		"responses_api_metadata":               texts,

		"agents": form.Object(form.Fields{
			"enabled interrupt_message": form.Bool, "default_subagent_model": form.String, "default_subagent_reasoning_effort": form.Filled,
			"job_max_runtime_seconds max_concurrent_threads_per_session max_depth max_threads": count,
		}).Others(form.Object(form.Fields{"config_file description": form.String, "nickname_candidates": form.Strings})),
		"apps":         form.MapOf(orEmptyList(approvalsForm(form.Fields{"links": form.MapOf(orEmptyList(approvalsForm()))}))),
		"browser_use":  form.Object(form.Fields{"allow_history_access": form.Bool, "default_origin_policy": origin, "origins": form.MapOf(origin)}),
		"computer_use": form.Object(form.Fields{"default_app_access": form.OneOf("allow deny"), "macos windows": form.Mapping}),
		"features": form.Object(form.Fields{
			"hooks codex_hooks web_search_request": form.Bool, "network_proxy": form.Either(form.Bool, proxyForm(form.Fields{
				"credential_broker": form.Bool, "credentials": form.Mapping,
			}).Closed()),
		}).Others(form.Either(form.Bool, form.Mapping)),
		"history": form.Object(form.Fields{"persistence": form.OneOf("save-all none"), "max_bytes": count}),
		"hooks":   hooksForm(),
		"marketplaces": form.MapOf(form.Object(form.Fields{
			"auto_update": form.Bool, "last_revision last_updated ref source": form.String, "source_type": form.OneOf("git local"), "sparse_paths": form.Strings,
		})),
		"mcp_servers":     form.MapOf(serverForm()),
		"model_providers": providersForm(),
		"otel":            telemetryForm(),
		"permissions":     form.MapOf(profileForm()),
		"plugins":         form.MapOf(orEmptyList(form.Object(form.Fields{"enabled": form.Bool, "mcp_servers apps": form.MapOf(orEmptyList(approvalsForm()))}))),
		"profiles":        form.MapOf(form.Object(shared)),
		"projects":        form.MapOf(form.Object(form.Fields{"trust_level": form.OneOf("trusted untrusted")})),
		"sandbox_workspace_write": form.Object(form.Fields{
			"network_access exclude_slash_tmp exclude_tmpdir_env_var": form.Bool, "writable_roots": form.Strings,
		}),
		"shell_environment_policy": form.Object(form.Fields{
			"inherit": offering("core none", "all"), "ignore_default_excludes experimental_use_profile": form.Bool,
			"exclude include_only": form.Strings, "set": texts, "filters": form.MapOf(form.OneOf("include exclude")),
		}).Where("`filters`, or else `exclude` and `include_only`", func(policy *doc.Node) bool {
			return !holdsAny(policy, "filters") || !holdsAny(policy, "exclude include_only")
		}),
		"windows": form.Object(form.Fields{"sandbox": form.OneOf("elevated unelevated mxc"), "allow_mxc": form.Bool}),
	})
})

func holdsAny(table *doc.Node, keys string) bool {
	return slices.ContainsFunc(strings.Fields(keys), func(key string) bool { return table.Get(key).Present() })
}

// approvalsForm is what an app, a server and a plugin's part have in common.
func approvalsForm(more ...form.Fields) form.Form {
	return form.Object(append(more, form.Fields{
		"enabled": form.Bool, "default_tools_approval_mode": approvalMode, "approvals_reviewer": reviewer,
		"tools": form.MapOf(orEmptyList(form.Object(form.Fields{"approval_mode": approvalMode, "approvals_reviewer": reviewer}))),
	})...)
}

func serverForm() form.Form {
	const local, remote = "args env env_vars cwd", "url bearer_token_env_var http_headers env_http_headers http_headers_helper oauth oauth_resource"
	duration := form.Number.Where("a number from 0", func(value *doc.Node) bool { return !strings.HasPrefix(value.Value, "-") })
	return approvalsForm(form.Fields{
		"command cwd url bearer_token_env_var environment_id oauth_resource name": form.String, "http_headers_helper": form.Filled,
		"args enabled_tools disabled_tools scopes http_headers_helper_env_vars": form.Strings, "env http_headers env_http_headers": texts,
		"env_vars": form.ListOf(form.Either(form.String, form.Object(form.Fields{"name!": form.String}))), "oauth": form.Mapping,
		"startup_timeout_sec startup_timeout_ms tool_timeout_sec": duration, "required supports_parallel_tool_calls": form.Bool,
	}).Where("the keys of a `command` or those of a `url`, and no `bearer_token`", func(server *doc.Node) bool {
		isMixed := holdsAny(server, "command") && holdsAny(server, remote) || holdsAny(server, "url") && holdsAny(server, local)
		return !isMixed && !holdsAny(server, "bearer_token")
	})
}

func providersForm() form.Form {
	return form.MapOf(form.Object(form.Fields{
		"name": form.Filled,
		"base_url env_key env_key_instructions experimental_bearer_token model_catalog_url usage_url": form.String,
		"request_max_retries stream_max_retries stream_idle_timeout_ms websocket_connect_timeout_ms":  count,
		"requires_openai_auth supports_websockets supports_standalone_web_search":                     form.Bool,
		"query_params http_headers env_http_headers":                                                  texts,
		"wire_api": form.OneOf("responses"), "auth": helper, "aws gateway_oauth capabilities": form.Mapping,
	})).Where("names other than `openai`, `ollama` and `lmstudio`", func(providers *doc.Node) bool {
		return !holdsAny(providers, "openai ollama lmstudio")
	})
}

func telemetryForm() form.Form {
	return form.Object(form.Fields{
		"log_user_prompt log_agent_responses log_guardian_assessments log_sse_deltas": form.Bool,
		"environment headers_helper": form.String, "headers_helper_refresh_interval_ms": count, "span_attributes": texts, "tool_result tracestate": form.Mapping,
		"exporter trace_exporter metrics_exporter": form.Either(offering("none", "gateway statsig"), form.Object(form.Fields{
			"otlp-http": form.Object(form.Fields{"endpoint!": form.String, "protocol!": form.OneOf("binary json"), "headers": texts}),
			"otlp-grpc": form.Object(form.Fields{"endpoint!": form.String, "headers": texts}),
		}).Closed().Where("one exporter", func(exporters *doc.Node) bool { return len(exporters.Members()) == 1 })),
	})
}

func proxyForm(more form.Fields) form.Form {
	return form.Object(more, form.Fields{
		`enabled enable_socks5 enable_socks5_udp transparent_tcp allow_upstream_proxy allow_local_binding dangerously_allow_non_loopback_proxy
		dangerously_allow_all_unix_sockets`: form.Bool,
		"proxy_url socks_url": form.String, "mode": form.OneOf("limited full"), "domains unix_sockets": verdicts,
	})
}

func profileForm() form.Form {
	access := offering("read write deny", "none")
	return form.Object(form.Fields{
		"description": form.String, "extends": form.Filled, "workspace_roots": form.MapOf(form.Bool), "network": proxyForm(form.Fields{"mitm": form.Mapping}),
		"filesystem": form.Object(form.Fields{"glob_scan_max_depth": count}).Others(form.Either(access, form.MapOf(access))),
	})
}

var hooksForm = sync.OnceValue(func() form.Form {
	handler := form.Object(form.Fields{
		"type!": offering("command mcp_tool", "prompt agent"), "command": form.String, "commandWindows command_windows statusMessage": optional,
		"timeout additionalContextLimit": form.Either(count, form.Null), "async": form.Bool,
	})
	handler = handler.Where("a handler with a `command`", func(node *doc.Node) bool { return node.Get("type").Text() != "command" || holdsAny(node, "command") })
	return form.Object(form.Fields{
		hookDialect.Events: form.ListOf(orEmptyList(form.Object(form.Fields{"matcher": optional, "hooks": form.ListOf(handler)}))),
	})
})

var requirementsForm = sync.OnceValue(func() form.Form {
	anyModes := form.ListOf(offering("read-only workspace-write", "external-sandbox "+fullAccess))
	modes := anyModes.Where("a list that holds `read-only`", func(list *doc.Node) bool {
		return slices.Contains(list.Texts(), readOnly)
	})
	word := form.Object(form.Fields{"token": form.Filled, "any_of": filled(form.ListOf(form.Filled))}).Where("one of `token` and `any_of`", func(node *doc.Node) bool {
		return holdsAny(node, "token") != holdsAny(node, "any_of")
	})
	return form.Object(form.Fields{
		"allow_appshots allow_browser_and_computer_use allow_local allow_login_shell allow_managed_hooks_only allow_remote_control": form.Bool,
		"allowed_sandbox_modes":                modes,
		"allowed_approval_policies":            filled(form.ListOf(approval)),
		"allowed_approvals_reviewers":          filled(form.ListOf(reviewer)),
		"allowed_web_search_modes":             form.ListOf(webSearch),
		"allowed_permission_profiles":          form.MapOf(form.Bool),
		"default_permissions chatgpt_base_url": form.String,
		"remote_sandbox_config":                form.ListOf(form.Object(form.Fields{"hostname_patterns!": form.Strings, "allowed_sandbox_modes!": anyModes})),
		"features mcp_servers":                 form.Mapping,
		"otel":                                 telemetryForm().Closed(),
		"hooks":                                hooksForm(),
		"experimental_network": proxyForm(form.Fields{
			"allowed_domains denied_domains review_domains allow_unix_sockets": form.Strings, "managed_allowed_domains_only": form.Bool,
		}),
		"permissions": form.Object(form.Fields{"filesystem": form.Object(form.Fields{"deny_read": form.Strings})}).Others(profileForm()),
		"rules": form.Object(form.Fields{"prefix_rules!": filled(form.ListOf(form.Object(form.Fields{
			"pattern!": filled(form.ListOf(word)), "decision!": form.OneOf("prompt prompt-user forbidden"), "justification": form.Filled,
		})))}),
	})
})
