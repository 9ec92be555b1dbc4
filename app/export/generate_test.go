package export_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

type object = map[string]any

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func someOf[T any](t *rapid.T, choices ...T) []T {
	return append([]T{}, rapid.Permutation(choices).Draw(t, "order")[:rapid.IntRange(0, min(len(choices), 4)).Draw(t, "count")]...)
}

// perhaps leaves out about a quarter of the fields, other than those named.
func perhaps(t *rapid.T, fields object, kept ...string) object {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(kept, key) && rapid.IntRange(0, 3).Draw(t, key) == 3 {
			delete(fields, key)
		}
	}
	return fields
}

func several(t *rapid.T, one func() object) []object {
	list := []object{}
	for range rapid.IntRange(0, 3).Draw(t, "entries") {
		list = append(list, one())
	}
	return list
}

// awkward needs quoting in every target.
const awkward = `a b'c #d;e`

func generateSandbox(t *rapid.T) object {
	commands := func() []string { return someOf(t, "make test", "git diff *", "git *", "npm run test:*", "ls", "*") }
	paths := func() []string { return someOf(t, "**/.env", "~/.ssh", "/etc/shadow", "secrets", "/srv/"+awkward) }
	sandbox := object{
		"runtime": oneOf(t, "container", "container", "vm", "process", "none"), "noNewPrivileges": oneOf(t, true, false),
		"workspace": oneOf(t, "per-run", "shared"), "denyRead": paths(), "denyWrite": paths(), "allowRead": someOf(t, "~/.ssh/known_hosts"),
		"env": someOf(t, "LANG", "RUN_ID", "LC_*", "NO"), "denyEnv": someOf(t, "RUN_ID", "AWS_*"), "hooks": someOf(t, "make fmt"),
		"commands":   perhaps(t, object{"allow": commands(), "ask": commands(), "deny": commands(), "unsandboxed": commands()}),
		"mcpServers": someOf(t, object{"name": "a", "url": "https://mcp.example.com", "tools": []string{"search"}}, object{"name": "b", "command": "srv --stdio"}),
		"tools": perhaps(t, object{
			"shell": oneOf(t, "sandbox", "approval", "disabled"), "files": oneOf(t, "sandbox", "approval"), "hooks": oneOf(t, "disabled", "none"),
			"mcp": oneOf(t, "broker", "disabled"), "web": oneOf(t, "proxy", "approval", "disabled"),
		}),
		"mounts": several(t, func() object {
			return perhaps(t, object{
				"role": oneOf(t, "checkout", "cache", "scratch", "other"), "access": oneOf(t, "read", "write"),
				"source": oneOf(t, ".", "./checkout", "../beside", "~/cache", "/srv/data", "/srv/"+awkward, "/srv/a,b", "volume:deps", "/srv/*"),
				"target": oneOf(t, "/workspace", "/cache", "/"+awkward, "/a$b"),
			})
		}),
	}
	if runtime := sandbox["runtime"]; runtime == "container" || runtime == "vm" {
		sandbox["image"] = oneOf(t, "registry.example.com/agent:1", "registry.example.com/**")
		sandbox["user"] = oneOf[any](t, 1000, 0, "non-root", "agent")
		sandbox["rootfs"] = oneOf(t, "read-only", "writable")
		sandbox["capabilities"] = someOf(t, "CHOWN", "NET_BIND_SERVICE")
	}
	return perhaps(t, sandbox)
}

func generateEgress(t *rapid.T) object {
	hosts := []string{"a.example.com", "b.example.com", "*.example.com", "**.example.com", "192.0.2.7", "192.0.2.0/24", "2001:db8::1", "*"}
	return perhaps(t, object{
		"default": oneOf(t, "deny", "deny", "ask", "allow"), "dns": oneOf(t, "managed", "guest"), "deny": someOf(t, hosts...),
		"proxy": object{"location": oneOf(t, "external", "guest")},
		"grants": several(t, func() object {
			grant := perhaps(t, object{
				"host": oneOf(t, hosts...), "ports": oneOf(t, []int{443}, []int{80, 8443}),
				"via": oneOf(t, "proxy", "direct", "broker"), "expires": oneOf(t, "run", "never"),
			}, "host")
			if oneOf(t, false, true) {
				maps.Copy(grant, perhaps(t, object{"methods": oneOf(t, []string{"GET", "HEAD"}, []string{"POST"}), "paths": oneOf(t, []string{"/a/**", "/b/*.json"}, []string{"/v1"})}))
			}
			return grant
		}),
	})
}

// generatePolicy writes a policy with one field a line, and returns the field on each line.
func generatePolicy(t *rapid.T) (text string, fields []string) {
	sections := perhaps(t, object{
		"sandbox": generateSandbox(t), "egress": generateEgress(t),
		"identity": object{"credentials": someOf(t, object{"name": "model", "delivery": "env", "variable": "MODEL_KEY"}, object{"name": "git", "delivery": "broker"})},
		"control":  object{"attended": oneOf(t, true, false), "budgets": object{"wallClock": "45m"}},
	})
	lines := []string{"bulkhead: v1", "name: generated"}
	fields = []string{"", "", ""}
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		members, _ := sections[section].(object)
		lines, fields = append(lines, section+": {"), append(fields, section)
		for _, key := range slices.Sorted(maps.Keys(members)) {
			value, _ := json.Marshal(members[key])
			lines, fields = append(lines, fmt.Sprintf("  %s: %s,", key, value)), append(fields, section+"."+key)
		}
		lines, fields = append(lines, "  }"), append(fields, section)
	}
	return strings.Join(lines, "\n"), fields
}
