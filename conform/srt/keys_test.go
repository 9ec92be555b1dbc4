package srt_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

func TestKeys(t *testing.T) {
	declared := conform.Declared(t, "keys", func() []string {
		return drive[[]string](t, conform.NewMachine(t, nil), "schema.mjs", "keys", "")
	})
	const mask = `"mode": "mask", "extract": "(.)", "onExtractNoMatch": "warn", "injectHosts": ["example.com"]`
	samples := []conform.Sample{
		least.With("filesystem.disabled=true"), least.With(`default="allow"`, `network.default="deny"`), least.With(`network.allowedDomains=["example.com"]`),
		least.With(`network.allowedDomains=["example.com"]`, "network.tlsTerminate={}", `credentials.files=[{"path": "~/a", `+mask+`}]`, `credentials.envVars=[{"name": "A", `+mask+`}]`),
		least.With(`network.allowRead=[{"path": "example.com"}]`),
	}
	// The lists of one kind share their keys.
	const rules = `[{"path": "a.example.com", "when": 1}, {"path": "b.example.com", "unless": [{"path": "b.example.com/c"}]}]`
	for list := range strings.FieldsSeq("askRead askWrite denyRead denyWrite") {
		samples = append(samples, least.With(conform.Slip("network."+list+"="+rules)))
	}
	for list := range strings.FieldsSeq("allowRead allowWrite denyRead denyWrite") {
		samples = append(samples, least.With(conform.Slip("filesystem."+list+`=[{"path": "/a", "literal": true}]`)))
	}
	samples = append(samples, conform.ReadSample(t, "whole"))
	conform.Account(t, "keys", declared, func(key string) bool {
		// No valid entry is without its `literal`, so the path stands for both.
		key = strings.Replace(key, ".literal", ".path", 1)
		for _, sample := range samples {
			if sample.Reads(key, install) {
				return true
			}
		}
		return false
	})
}

func TestFlags(t *testing.T) {
	declared := conform.Declared(t, "flags", func() []string {
		help := conform.NewMachine(t, nil).Run(conform.Command{Args: []string{"node", command, "--help"}}).Stdout
		return strings.Fields(strings.ReplaceAll(strings.Join(regexp.MustCompile(`(?m)^  -\S+( --\S+)?`).FindAllString(help, -1), " "), ",", ""))
	})
	launcher := func(line string) conform.Files {
		return conform.Files{conform.Project + "/Makefile": "run:\n\tsrt " + line + "\n", conform.Project + "/srt-settings.json": string(least)}
	}
	conform.Account(t, "flags", declared, func(flag string) bool {
		with, without := flag+" srt-settings.json claude", "--zz srt-settings.json claude"
		switch flag {
		case "-c":
			with, without = "-c 'claude --dangerously-skip-permissions'", "-c claude"
		case "--control-fd":
			with, without = "-s srt-settings.json --control-fd=3 claude", "-s srt-settings.json --zz=3 claude"
		}
		return !launcher(with).ReadsAs(launcher(without))
	})
}
