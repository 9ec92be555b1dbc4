package qwen_test

import (
	"fmt"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

func TestAdvice(t *testing.T) {
	into := func(file, format string, calls ...string) func([]string) session {
		return func(quoted []string) session { return in(file, fmt.Sprintf(format, quoted[0]), calls...) }
	}
	const (
		allowing  = `{"tools":{"approvalMode":"default"},"permissions":{"allow":[%q]}}`
		denying   = `{"tools":{"approvalMode":"default"},"permissions":{"deny":[%q]}}`
		mode      = `{"tools":{"approvalMode":%q}}`
		confining = `{"tools":{"approvalMode":"default","executionSandbox":{"filesystem":"read-only","network":%q}}}`
		secret    = "read_file /etc/app/key"
	)
	program.Advise(t, []sessions.Advice{
		sessions.NewAdvice(in(projectSettings, fmt.Sprintf(mode, "yolo")), "Set it", into(projectSettings, mode), "yolo", ""),
		sessions.NewAdvice(in(projectSettings, `{"tools":{"sandbox":false}}`), `"sandbox"`, into(projectSettings, "{%s}"), "model-approves", "model-approves sandbox"),
		sessions.NewAdvice(in(userSettings, fmt.Sprintf(confining, "open")), "closed`", into(userSettings, confining), "sandbox", "closed-network sandbox"),
		sessions.NewAdvice(in(projectSettings, fmt.Sprintf(allowing, "Bash"), "git push"), "Name the", into(projectSettings, allowing, "make test", "git push"), "allow", "allow ask"),
		sessions.NewAdvice(in(projectSettings, fmt.Sprintf(denying, "WebFetch(*.example.com)"), "web_fetch"), "Write it", into(projectSettings, denying, "web_fetch"), "ask", "deny"),
		sessions.NewAdvice(in(projectSettings, fmt.Sprintf(denying, "Read(/etc/app/**)"), secret), "Write `", into(projectSettings, denying, secret), "ask", "deny"),
		sessions.NewAdvice(session{Files: conform.Files{userSettings: "{}"}, Untrusted: true}, "folderTrust", func(quoted []string) session {
			return session{Files: conform.Files{userSettings: "{" + quoted[0] + "}"}, Untrusted: true}
		}, "model-approves trusts-unasked", ""),
	})
}
