package codex_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

func help(t *testing.T, script string) string {
	t.Helper()
	const codex = `codex() { node ` + conform.Modules + `/@openai/codex/bin/codex.js "$@"; }; `
	return conform.NewMachine(t, nil).Run(conform.Command{Args: []string{"sh", "-c", codex + script}}).Stdout
}

// declaredKeys lists the keys that Codex prints for the samples: all at the top, and those of each table that a sample fills.
func declaredKeys(t *testing.T) (keys []string) {
	t.Helper()
	var setups []setup
	for _, sample := range samples(t, user) {
		setups = append(setups, user.with(sample))
	}
	for i, printed := range drive[json.RawMessage](t, requestsOf(setups), "settings.mjs", "settings") {
		given := samples(t, user)[i].Places()
		for _, place := range conform.Sample(printed).Places() {
			parent := place[:max(0, strings.LastIndex(place, "."))]
			isFilled := slices.ContainsFunc(given, func(each string) bool { return strings.HasPrefix(each, parent+".") })
			if key := keyAt(place); parent == "" || isFilled && parent != "features" && !strings.HasPrefix(parent, "profiles") && !strings.HasSuffix(key, "*") {
				keys = append(keys, key)
			}
		}
	}
	for _, feature := range regexp.MustCompile(`(?m)^(\S+) +(stable|experimental|deprecated) `).FindAllStringSubmatch(help(t, "codex features list"), -1) {
		keys = append(keys, "features."+feature[1])
	}
	limits := drive[map[string]json.RawMessage](t, []request{setup{requirements: "allow_login_shell = true"}.request()}, "settings.mjs", "requirements")
	for name := range limits[0] {
		name = strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(name, "_$0"))
		keys = append(keys, "requirements."+regexp.MustCompile(`^network$`).ReplaceAllString(name, "experimental_network"))
	}
	return keys
}

// keyAt writes "*" for a name that a sample chose, and leaves out indexes.
func keyAt(place string) string {
	place = regexp.MustCompile(`\.\d+\b`).ReplaceAllString(place, "")
	return regexp.MustCompile(`\.([a-cA]\b|localhost|[~/:][^.]*)`).ReplaceAllString(place, ".*")
}

// telling are samples for the keys that say something only with a secret, when false, or beside another.
func telling(declared []string) []conform.Sample {
	token := `"ghp_` + strings.Repeat("aB3xZ9qL7", 4) + `"`
	const approved, exporter = `"default_tools_approval_mode": "approve"`, `{"otlp-grpc": {"endpoint": "https://example.com", "headers": {"A": TOKEN}}}`
	texts := []string{
		`{"apps": {"_default": {` + approved + `}, "a": {"enabled": false, ` + approved + `}}}`,
		`{"plugins": {"a": {"apps": {"b": {"enabled": false, ` + approved + `}}, "mcp_servers": {"c": {"enabled": false, ` + approved + `}}}}}`,
		`{"mcp_servers": {"a": {"command": "a", "enabled": false}, "b": {"url": "https://example.com", "http_headers": {"A": TOKEN}}}}`,
		`{"model_providers": {"a": {"aws": {"auth_refresh": {"command": "a"}}, "gateway_oauth": {"credential_export": {"command": "b"}}}}}`,
		`{"model_providers": {"a": {"experimental_bearer_token": TOKEN}}}`, `{"model_providers": {"a": {"http_headers": {"A": TOKEN}}}}`,
		`{"model_providers": {"a": {"query_params": {"A": TOKEN}}}}`, `{"otel": {"trace_exporter": ` + exporter + `}}`, `{"otel": {"metrics_exporter": ` + exporter + `}}`,
		`{"otel": {"exporter": {"otlp-http": {"endpoint": "https://example.com", "protocol": "json", "headers": {"A": TOKEN}}}}}`,
		`{"profile": "a", "profiles": {"a": {"sandbox_mode": "read-only"}}}`,
	}
	for _, key := range declared {
		if event, isHook := strings.CutPrefix(key, "hooks."); isHook && !strings.Contains(event, ".") {
			texts = append(texts, `{"hooks": {"`+event+`": [{"hooks": [{"type": "command", "command": "a"}]}]}}`)
		}
	}
	var all []conform.Sample
	for _, text := range texts {
		all = append(all, conform.Sample(strings.ReplaceAll(text, "TOKEN", token)))
	}
	return all
}

func TestKeys(t *testing.T) {
	declared := conform.Declared(t, "keys", func() []string { return declaredKeys(t) })
	known := map[layer][]conform.Sample{user: append(samples(t, user), telling(declared)...), requirements: samples(t, requirements)}
	known[requirements] = append(known[requirements], `{"model_provider": "a", "model_providers": {"a": {"base_url": "https://example.com"}}}`)
	conform.Account(t, "keys", declared, func(key string) bool {
		source, readers := user, []layer{user, project}
		if limit, isLimit := strings.CutPrefix(key, "requirements."); isLimit {
			key, source, readers = limit, requirements, []layer{requirements}
		}
		for _, reader := range readers {
			if slices.ContainsFunc(known[source], func(sample conform.Sample) bool {
				return sample.Reads(key, func(changed conform.Sample) conform.Files { return reader.with(changed).files() })
			}) {
				return true
			}
		}
		return false
	})
}

func TestFlags(t *testing.T) {
	declared := conform.Declared(t, "flags", func() (names []string) {
		pages := help(t, `for command in "" exec "exec resume" "exec fork" "exec review" resume fork review app-server; do codex $command --help; done`)
		for _, line := range regexp.MustCompile(`(?m)^(?:  (-\w), |      )(--[\w-]+)(?: <|$)`).FindAllStringSubmatch(pages, -1) {
			names = append(names, strings.Fields(line[1]+" "+line[2])...)
		}
		return names
	})
	conform.Account(t, "flags", declared, func(flag string) bool {
		const networked = "--config sandbox_workspace_write.network_access=true "
		for value := range strings.FieldsSeq("danger-full-access never web_search=live web_search_request / ws://0.0.0.0:1") {
			if !(setup{flags: flag + " " + value}).files().ReadsAs(setup{flags: "--zz " + value}.files()) {
				return true
			}
		}
		proxied := networked + "--enable network_proxy "
		return !(setup{flags: proxied + flag + " network_proxy"}).files().ReadsAs(setup{flags: proxied + "--zz network_proxy"}.files())
	})
}
