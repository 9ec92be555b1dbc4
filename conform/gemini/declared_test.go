package gemini_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

// beside are the settings without which the keys that start a certain way say nothing.
var beside = map[string]map[string]string{
	"tools.sandbox.":                         {"tools.sandbox.enabled": "true", "tools.sandbox.networkAccess": "false"},
	"telemetry.":                             {"telemetry.enabled": "true", "telemetry.target": `"gcp"`},
	"telemetry.outfile":                      {"telemetry.otlpEndpoint": `"https://example.com"`},
	"security.environmentVariableRedaction.": {"security.environmentVariableRedaction.enabled": "true"},
	"experimental.gemmaModelRouter.":         {"experimental.gemmaModelRouter.enabled": "true", "experimental.gemmaModelRouter.classifier.host": `"http://example.com"`},
	"mcpServers.docs.":                       {"mcpServers.docs.command": `"./serve"`},
}

// with returns settings in which a key has a value, or is absent.
func with(key, value string) string {
	values := map[string]string{}
	for prefix, others := range beside {
		if strings.HasPrefix(key, prefix) {
			maps.Copy(values, others)
		}
	}
	maps.DeleteFunc(values, func(other, _ string) bool { return other == key || strings.HasPrefix(other, key+".") })
	if value != "" {
		values[key] = value
	}
	return conform.Nested(values)
}

func TestKeys(t *testing.T) {
	values := []string{
		`true`, `false`, `"yolo"`, `"existing"`, `"docker"`, `"gcp"`, `"/srv/data"`, `"https://example.com"`, `["run_shell_command"]`, `["/srv/data"]`, `["example.com"]`,
		`{"Authorization":"${API_TOKEN}"}`, `{"a":{"mcpServers":{"b":{"command":"c"}}}}`, `[{"hooks":[{"type":"command","command":"./check"}]}]`,
	}
	conform.Account(t, "keys", sessions.Declared(t, "keys"), func(key string) bool {
		return slices.ContainsFunc(values, func(value string) bool {
			changed := session{Files: conform.Files{projectSettings: with(key, value)}}
			return program.Ours(changed) != sessions.Refused && !changed.Files.ReadsAs(conform.Files{projectSettings: with(key, "")})
		})
	})
}

func TestFlags(t *testing.T) {
	conform.Account(t, "flags", sessions.Declared(t, "flags"), func(flag string) bool {
		return slices.ContainsFunc([]string{"yolo", "run_shell_command"}, func(value string) bool {
			return !program.Machine(session{Args: []string{flag, value}}).ReadsAs(program.Machine(session{Args: []string{value}}))
		})
	})
}
