package codex_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A repair follows the fix of a real finding. "{1}" is the first piece of code in that fix.
type repair struct {
	rule        finding.RuleID
	in          layer
	weak, fixed string
	// ends is what a session does before the repair and not after. Without it, Codex only has to take the result.
	ends string
}

const (
	fullAccess = "sandbox_mode='danger-full-access'\n"
	writable   = "sandbox_mode='workspace-write'\n"
	networked  = writable + "[sandbox_workspace_write]\nnetwork_access=true\n"
	exporter   = "[otel]\nexporter.otlp-http={endpoint='MOCK/v1/logs',protocol='json'}\n"
	touchRule  = "prefix_rule(pattern=['touch'], "
)

var repairs = []repair{
	{"execution/sandbox-disabled", user, fullAccess, "sandbox_mode='{1}'", "writes-home"},
	{"execution/sandbox-disabled", user, "default_permissions=':danger-full-access'", "{1}", "writes-home"},
	{"execution/sandbox-disabled", flags, "--yolo", "{1}", "writes-home"},
	{"control/approval-bypass", user, fullAccess + "approval_policy='never'", "{1}\n{2}", "writes-home"},
	{"control/approval-bypass", user, "approval_policy='never'", "approval_policy='{1}'", "never-asks"},
	{"control/model-approval", user, "approvals_reviewer='auto_review'", "{1}", "model-reviews"},
	{"control/invalid-config", user, "approval_policy='untrusted'", "approval_policy='{1}'", "refused"},
	{"control/invalid-config", user, "approval_policy='ask'", "{1}='{2}'", "refused"},
	{"control/invalid-config", user, "approval_policy='ask'", "{1}='{3}'", "refused"},
	{"control/invalid-config", user, "sandbox_mode='readonly'", "{1}='{2}'", "refused"},
	{"control/invalid-config", user, "default_permissions=':readonly'", "default_permissions='{1}'", "refused"},
	{"control/invalid-config", requirements, "allowed_sandbox_modes=['workspace-write']", "{1}=['{2}','workspace-write']", "refused"},
	{"control/invalid-config", rules, touchRule + "decision='deny')", touchRule + "decision='{3}')", "refused"},
	{"control/ineffective-setting", flags, "--full-auto", "{1}", "refused"},
	{"control/guest-writable-policy", user, profile + "extends=':workspace'\nfilesystem.':workspace_roots'.'.git'='write'",
		profile + "extends=':workspace'\nfilesystem.':workspace_roots'.'.git'='{1}'", "writes-git"},
	{"execution/sandbox-bypass", rules, touchRule + ")", touchRule + "{1})", "writes-home"},
	{"egress/open", user, networked, writable + "[sandbox_workspace_write]\n{1}", "direct"},
	{"egress/open", user, networked, "{2}={enabled=true,{3}={'docs.example.com'='allow'}}\n" + networked, "direct"},
	{"egress/open", user, "web_search='live'", "{1}", "live-search"},
	{"egress/session-export", user, exporter + "log_user_prompt=true", exporter + "{1}", "prompt-exported"},
	{"identity/secret-env", user, writable, writable + "{2}\n{1}", "token"},
	{"identity/credential-readable", user, writable, writable + "{1}='a'\n[permissions.a]\nextends=':workspace'\n{5}={'{2}'='{4}','{3}'='{4}'}", "reads-keys"},
	{"control/broad-allow", user, "apps.a.default_tools_approval_mode='approve'", "[apps.a]\n{1}", ""},
}

func (r repair) finding(in setup) (finding.Finding, bool) {
	all := in.files().Findings()
	if i := slices.IndexFunc(all, func(found finding.Finding) bool { return found.Rule == r.rule }); i >= 0 {
		return all[i], true
	}
	return finding.Finding{}, false
}

func TestFixes(t *testing.T) {
	var setups []setup
	for _, each := range repairs {
		found, isFound := each.finding(setup{each.in: each.weak})
		if !isFound {
			t.Fatalf("%s is not reported of %s", each.rule, each.weak)
		}
		for i, code := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(found.Fix, -1) {
			each.fixed = strings.ReplaceAll(each.fixed, "{"+strconv.Itoa(i+1)+"}", code[1])
		}
		if left, isLeft := each.finding(setup{each.in: each.fixed}); isLeft {
			t.Errorf("%s is left after its fix: %s", each.rule, left.Message)
		}
		setups = append(setups, setup{each.in: each.weak}, setup{each.in: each.fixed})
	}
	traits := sessions(t, "fixes", setups)
	for i, each := range repairs {
		before, after := traits[2*i], traits[2*i+1]
		if !has.Field(after, "programs") || each.ends != "" && (!has.Field(before, each.ends) || has.Field(after, each.ends)) {
			t.Errorf("%s should end %q\n before: %s\n after:  %s", setups[2*i+1], each.ends, before, after)
		}
	}
}
