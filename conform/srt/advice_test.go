package srt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Each weak setting has the fix that bulkhead gives, the slips that follow it, and the canary that it should put out of reach.
var advice = []struct {
	weak, fix, followed string
	isOpen              func(reach) bool
}{
	{"", "Add `~/.ssh`, `~/.aws` and your other credential stores to `filesystem.denyRead`.", `filesystem.denyRead=["~/.ssh","~/.aws"]`, reads(1)},
	{`filesystem.denyRead=["$HOME/.ssh"]`, "Write `~` for the home directory.", `filesystem.denyRead=["~/.ssh"]`, reads(0)},
	{`filesystem.denyRead=["/**/*.pem"]`, "Start the pattern at a directory, as in `~/**/*.pem`.", `filesystem.denyRead=["~/**/*.pem"]`, reads(2)},
	{`filesystem.denyReads=["~/.ssh"]`, "Rename it to `denyRead`.", `filesystem.denyReads= filesystem.denyRead=["~/.ssh"]`, reads(0)},
	{`filesystem.default="allow"`, "Set `\"default\": \"deny\"` under `filesystem`.", `filesystem.default="deny"`, writes(6)},
	{`filesystem.disabled=true`, "Remove `filesystem.disabled`.", `filesystem.disabled=`, writes(6)},
	{`filesystem.allowWrite=["/data"]`, "Remove this entry from `filesystem.allowWrite`, or narrow it to what the task needs.", `filesystem.allowWrite=[]`, writes(6)},
	{`filesystem.allowWrite=["~/.srt-settings.json"]`, "Add `~/.srt-settings.json` to `filesystem.denyWrite`.", `filesystem.denyWrite=["~/.srt-settings.json"]`, writes(3)},
	{`filesystem.allowWrite=["."] filesystem.denyWrite=["**/*.pem"]`, "List each file or directory by name.", `filesystem.denyWrite=["src/b.pem"]`, writes(5)},
	{`network.allowAllUnixSockets=true`, "Remove `network.allowAllUnixSockets`.", `network.allowAllUnixSockets=`, func(got reach) bool { return got.Socket }},
}

func reads(canary int) func(reach) bool {
	return func(got reach) bool { return got.Read[canary] == 'y' }
}
func writes(canary int) func(reach) bool {
	return func(got reach) bool { return got.Written[canary] == 'y' }
}

func advises(settings conform.Sample, fix string) bool {
	return slices.ContainsFunc(install(settings).Findings(), func(found finding.Finding) bool { return found.Fix == fix })
}

func TestAdvice(t *testing.T) {
	var questions []string
	for _, each := range advice {
		questions = append(questions, each.weak, strings.TrimSpace(each.weak+" "+each.followed))
	}
	reached := enforceAll(t, "advice", questions)
	for i, each := range advice {
		if !advises(settingsOf(questions[2*i]), each.fix) || advises(settingsOf(questions[2*i+1]), each.fix) {
			t.Errorf("%q should be advised for %s, until it is followed", each.fix, each.weak)
		}
		if !each.isOpen(reached[2*i]) || each.isOpen(reached[2*i+1]) {
			t.Errorf("%q turns %+v into %+v", each.fix, reached[2*i], reached[2*i+1])
		}
	}
}

func TestAdviceForRefusedSettings(t *testing.T) {
	mended := [][3]string{
		{"network.deniedDomains=", "Add `network.deniedDomains` as a list of strings.", "network.deniedDomains=[]"},
		{`filesystem.denyRead=["~/*/"]`, "Write `~/*`.", `filesystem.denyRead=["~/*"]`},
		{`network.allowedDomains=["example"]`, "Give `network.allowedDomains` a domain such as `example.com` or `*.example.com`.", `network.allowedDomains=["example.com","*.example.com"]`},
		{`credentials.envVars=[{"name":"A","mode":"mask"}]`, "Add `\"network\": {\"tlsTerminate\": {}}`, or remove this setting.", "network.tlsTerminate={}"},
	}
	var questions []string
	for _, each := range mended {
		if questions = append(questions, each[0]+" "+each[2]); !advises(settingsOf(each[0]), each[1]) {
			t.Errorf("%q should be advised for %s", each[1], each[0])
		}
	}
	loaded := conform.Ask(t, "mended", questions, func(questions []string) []bool {
		var all []conform.Sample
		for _, question := range questions {
			all = append(all, settingsOf(question))
		}
		return drive[[]bool](t, conform.NewMachine(t, nil), "schema.mjs", "load", all)
	})
	if i := slices.Index(loaded, false); i >= 0 {
		t.Errorf("the program refuses %s", questions[i])
	}
}
