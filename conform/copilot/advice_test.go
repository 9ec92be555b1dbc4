package copilot_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// quoted returns what a fix has between backticks.
func quoted(fix string) (values []string) {
	for i, part := range strings.Split(fix, "`") {
		if i%2 == 1 {
			values = append(values, part)
		}
	}
	return values
}

// follow carries out a fix that sets or removes a key.
func follow(settings conform.Sample, fix string) (conform.Sample, bool) {
	values := quoted(fix)
	switch {
	case strings.HasPrefix(fix, "Set `\""):
		parent, change := "", conform.Sample("{"+values[0]+"}")
		if strings.Contains(fix, " under ") {
			parent = values[1] + "."
		}
		leaf := change.Places()[len(change.Places())-1]
		value := strings.Trim(values[0][strings.LastIndex(values[0], ":")+1:], " }")
		return settings.With(conform.Slip(parent + leaf + "=" + value)), true
	case strings.HasPrefix(fix, "Remove `"):
		for _, place := range settings.Places() {
			if strings.HasSuffix(place, "."+values[0]) {
				return settings.With(conform.Slip(place + "=")), true
			}
		}
	}
	return settings, false
}

func TestFollowingEveryFixClosesTheSandbox(t *testing.T) {
	var fixed []conform.Files
	for _, settings := range []conform.Sample{
		`{"sandbox": {"enabled": false}}`,
		`{"sandbox": {"enabled": true, "allowBypass": true, "allowDevToolAccess": true, "sandboxMcpServers": false, "sandboxLspServers": false,
			"auth": {"git": true, "gh": true}, "userPolicy": {"network": {"allowLocalNetwork": true}, "seatbelt": {"keychainAccess": true}}}}`,
	} {
		// The first round turns the sandbox on, and the second closes it.
		for range 2 {
			for _, found := range (conform.Files{userFile: string(settings)}).Findings() {
				if strings.Contains(found.Fix, "`allowedHosts`") {
					settings = settings.With(`sandbox.userPolicy.network.allowedHosts=["example.com"]`)
				} else {
					settings, _ = follow(settings, found.Fix)
				}
			}
		}
		fixed = append(fixed, conform.Files{userFile: string(settings)})
	}
	for i, open := range askOpenings(t, "advice-sandbox", fixed) {
		if len(open) > 0 {
			t.Errorf("%s still leaves open: %v", fixed[i][userFile], open)
		}
	}
}

func TestRespeltRulesDeny(t *testing.T) {
	var flags, managed []string
	respell := func(files conform.Files) string {
		for _, found := range files.Findings() {
			if strings.HasPrefix(found.Fix, "Write it as") {
				return quoted(found.Fix)[0]
			}
		}
		t.Fatalf("no fix for %v", files)
		return ""
	}
	for _, rule := range []string{"shell(git)", "shell(make push)", "shell(npm *)", "Bash(uv)"} {
		flags = append(flags, respell(launched(nil, "--deny-tool", rule)))
	}
	for _, rule := range []string{"Shell(git)", "Shell(make push)", "Bash(npm push now)", "Shell(uv push)"} {
		managed = append(managed, respell(conform.Files{managedFile: `{"permissions":{"deny":["` + rule + `"]}}`}))
	}
	actions := []string{"git push now twice", "make push now twice", "npm push now twice", "uv push now twice"}
	for _, theirs := range runSessions(t, "advice-rules", []session{
		{Args: append([]string{"--yolo", "--deny-tool"}, flags...), Actions: actions},
		{Files: conform.Files{managedFile: `{"permissions":{"deny":` + list(managed) + `}}`}, Actions: actions},
	}) {
		if slices.ContainsFunc(theirs.Decisions, func(effect fact.Effect) bool { return effect != fact.Deny }) {
			t.Errorf("with %v or %v the program decides %v", flags, managed, theirs.Decisions)
		}
	}
}

func TestRecommendedValuesLoad(t *testing.T) {
	var fixed []conform.Files
	for _, weak := range []struct{ file, text, value string }{
		{userFile, `{"defaultPermissionMode": "allow-all", ` + canary + `}`, `"allow-all"`},
		{managedFile, `{"permissions": {"defaultMode": "assisted"}}`, `"assisted"`},
		{hookFile, `{"hooks": {"preToolUse": [{"bash": "true", "matcher": "*"}]}}`, `"*"`},
	} {
		for _, found := range (conform.Files{weak.file: weak.text}).Findings() {
			if strings.HasPrefix(found.Fix, "Set it to") {
				fixed = append(fixed, conform.Files{weak.file: strings.Replace(weak.text, weak.value, quoted(found.Fix)[0], 1)})
				break
			}
		}
	}
	loaded := conform.Ask(t, "advice-values", fixed, func(fixed []conform.Files) []bool { return drive[bool](t, "loads", fixed) })
	if !slices.Equal(loaded, []bool{true, true, true}) {
		t.Errorf("of %v the program loads %v", fixed, loaded)
	}
}
