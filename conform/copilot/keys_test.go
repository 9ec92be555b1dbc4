package copilot_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

// keyValues hold, for every key that is read, a value that means something.
var keyValues = []string{
	`true`, `false`, `"https://example.com/a"`, `"allow-all"`, `"allow"`, `"` + strings.Repeat("q7", 2) + `Zk4vT9xW2mB8nR5c"`,
	`["example.com"]`, `["Shell(make)"]`, `{"a@b": true}`, `{"Authorization": "$TOKEN"}`, `{"path": "helper"}`,
	`{"sessionStart": [{"bash": "make"}]}`, `{"a": {"source": {"source": "github", "repo": "a/b"}}}`,
}

func TestKeys(t *testing.T) {
	declared := conform.Declared(t, "keys", func() []string { return drive[string](t, "keys", []string{}) })
	bases := map[string]conform.Sample{
		"user": `{"sandbox": {"enabled": true}}`, "repository": `{}`, "managed": `{"sandbox": {"enabled": true}, "policyHelper": {"path": "a"}, "telemetry": {"endpoint": "https://example.org"}}`,
	}
	conform.Account(t, "keys", declared, func(name string) bool {
		place, key, _ := strings.Cut(name, ":")
		return slices.ContainsFunc(keyValues, func(value string) bool {
			set := conform.Files{places[place]: string(bases[place].With(conform.Slip(key + "=" + value)))}
			return !set.IsRejected() && !set.ReadsAs(conform.Files{places[place]: string(bases[place])})
		})
	})
	for _, name := range declared {
		if place, key, _ := strings.Cut(name, ":"); !slices.Contains(conform.ReadSample(t, place).Places(), strings.Replace(key, "*", "TOKEN", 1)) {
			t.Errorf("testdata/%s.json lacks %s, so no wrong value of it is tried", place, key)
		}
	}
}

func TestFlags(t *testing.T) {
	declared := conform.Declared(t, "flags", func() []string { return drive[string](t, "flags", []string{}) })
	conform.Account(t, "flags", declared, func(flag string) bool {
		return slices.ContainsFunc([]string{"example.com", "token=" + strings.Repeat("q7", 2) + "Zk4vT9xW2mB8nR5c"}, func(value string) bool {
			return !launched(nil, flag, value).ReadsAs(launched(nil, "--no-color", value))
		})
	})
}
