package opencode_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

func TestKeys(t *testing.T) {
	declared := conform.Declared(t, "keys", func() []string { return serve(t, "keys", nil, nil) })
	const agent = `{"a": {"disable": true, "permission": "allow"}, "b": {"tools": {"bash": true}, "permission": {"external_directory": {"/srv/*": "allow"}}}}`
	samples := []conform.Sample{
		`{"permission": {"*": "ask", "read": {"a": "deny"}}, "agent": ` + agent + `}`, `{"permission": "ask", "mode": ` + agent + `}`,
		`{"tools": {"bash": false}, "reference": {"a": "/data", "b": {"path": "/srv"}}, "server": {"mdns": true}}`,
		`{"provider": {"a": {"api": "https://example.com", "options": {"apiKey": "{env:A_API_KEY}"}, "models": {"b": {"headers": {"Authorization": "{env:B_TOKEN}"}}}}}}`,
		`{"mcp": {"a": {"type": "remote", "url": "https://example.com", "enabled": false, "headers": {"Authorization": "{env:A_TOKEN}"}, "oauth": {"clientSecret": "{env:B_TOKEN}"}}}}`,
		`{"formatter": {"a": {"disabled": true, "command": ["a"]}}, "lsp": {"a": {"disabled": true, "command": ["a"]}}}`,
		conform.ReadSample(t, "whole"),
	}
	// Some keys count only in a release that can still share.
	pinned := func(config conform.Sample) conform.Files {
		return conform.Files{places["project"]: string(config), conform.Project + "/Dockerfile": "FROM node\nRUN npm install -g opencode-ai@1.18.34\n"}
	}
	conform.Account(t, "keys", declared, func(key string) bool {
		for _, sample := range samples {
			if sample.Reads(key, install) {
				return true
			}
		}
		return conform.Sample(`{"share": "auto"}`).Reads(key, pinned) || conform.Sample(`{"autoshare": true}`).Reads(key, pinned)
	})
}

func TestFlags(t *testing.T) {
	declared := conform.Declared(t, "flags", func() (flags []string) {
		machine := conform.NewMachine(t, nil)
		for _, command := range []string{".", "run", "serve", "acp", "attach"} {
			help := machine.Run(conform.Command{Args: []string{program, command, "--help"}})
			for _, line := range regexp.MustCompile(`(?m)^ {2,6}(-\w, )?--[\w-]+`).FindAllString(help.Stdout+help.Stderr, -1) {
				flags = append(flags, strings.Fields(strings.ReplaceAll(line, ",", ""))...)
			}
		}
		return flags
	})
	launcher := func(flags string) conform.Files {
		return conform.Files{conform.Project + "/Makefile": "run:\n\topencode run " + flags + "\n"}
	}
	conform.Account(t, "flags", declared, func(flag string) bool {
		value := " " + strings.Repeat("x7Qp", 3) + "K9fLw2Zr"
		return !launcher(flag+value).ReadsAs(launcher("--zz"+value)) || !launcher("--mdns "+flag+" 1").ReadsAs(launcher("--mdns --zz 1"))
	})
}
