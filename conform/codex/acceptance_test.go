package codex_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

const profile = "default_permissions = 'a'\n[permissions.a]\n"

// oddities are wrong in ways that no slip is.
var oddities = map[layer][]string{
	user: {
		"approval_policy = 'untrusted'", "approval_policy = 'on-failure'", "approvals_reviewer = 'guardian_subagent'", "profile = 'a'\n[profiles.a]",
		"default_permissions = ':zz'", "model_context_window = 1_000", "model_context_window = 1.0", "[features]\nsandbox_mode = 'read-only'",
		"[history]\nsandbox_mode = 'read-only'", "[agents]\napproval_policy = 'never'", "[model_providers.ollama]\nname = 'a'",
		"[model_providers.a]\nname = 'a'\nwire_api = 'chat'", "[shell_environment_policy]\nexclude = ['A']\nfilters.B = 'exclude'",
		"[mcp_servers.a]\nurl = 'https://example.com'\nbearer_token = 'a'", "[mcp_servers.a]\nurl = 'https://example.com'\nenv.A = 'a'",
		"[mcp_servers.a]\nurl = 'https://example.com'\ncommand = 'a'", "features.network_proxy.allowed_domains = []", "allowed_sandbox_modes = 7",
		profile + "extends = ':danger-full-access'", profile + "filesystem.'$HOME/.ssh' = 'deny'", profile + "filesystem.'**/.env' = 'deny'",
		profile + "filesystem.'/a/*.b' = 'write'", profile + "filesystem.'/a/*.b' = 'deny'", profile + "filesystem.'/a/**' = 'read'",
		profile + "filesystem.'~' = 'none'", profile + "filesystem.':zz' = 'deny'", profile + "filesystem.':workspace_roots'.'*.b' = 'read'",
		"default_permissions = ':workspace'\npermissions.a.filesystem.relative = 'deny'",
	},
	requirements: {
		"allowed_sandbox_modes = ['workspace-write']", "allowed_approval_policies = ['untrusted']", "sandbox_mode = 7",
		"rules.prefix_rules = [{pattern = [{token = 'a'}], decision = 'allow'}]",
	},
}

func documents(t *testing.T) map[string]setup {
	t.Helper()
	all := map[string]setup{}
	for _, each := range []layer{user, requirements, hooks} {
		for _, sample := range samples(t, each) {
			for _, slip := range sample.Slips() {
				if _, isAsked := all[string(each)+" "+string(slip)]; !isAsked && (each == hooks || !strings.HasSuffix(string(slip), "=null")) {
					all[string(each)+" "+string(slip)] = each.with(sample.With(slip))
				}
			}
		}
		for _, text := range oddities[each] {
			all[string(each)+" "+strings.ReplaceAll(text, "\n", "; ")] = setup{each: text}
		}
	}
	// A project's file loses some keys before it is checked.
	for _, key := range conform.Declared(t, "keys", func() []string { return declaredKeys(t) }) {
		if !strings.Contains(key, ".") {
			all["project "+key] = setup{project: key + " = -1.5"}
		}
	}
	return all
}

func TestAcceptance(t *testing.T) {
	setups := documents(t)
	questions := slices.Sorted(maps.Keys(setups))
	loaded := conform.Ask(t, "acceptance", questions, func(questions []string) []bool {
		var requests []request
		for _, question := range questions {
			requests = append(requests, setups[question].request())
		}
		return drive[bool](t, requests, "settings.mjs", "loads")
	})
	var comparisons []conform.Comparison[bool]
	for i, question := range questions {
		comparisons = append(comparisons, conform.Comparison[bool]{Question: question, Theirs: loaded[i], Ours: !isRefused(setups[question])})
	}
	conform.Agree(t, "acceptance", comparisons)
}

func isRefused(files setup) bool {
	return slices.ContainsFunc(stated[fact.Problem](files), func(problem *fact.Problem) bool {
		return problem.Kind == fact.Rejected || problem.Reason.Code == flaw.HooksFileDropped.Code
	})
}
