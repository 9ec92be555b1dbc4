package claude

import (
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

func TestParseRule(t *testing.T) {
	for written, want := range map[string]string{
		"Bash": "", "Bash(*)": "", "Bash(git:*)": "git *", "Bash(npm run test:unit)": "npm run test:unit",
		`Bash(echo \(a\))`: "echo (a)", "Read(~/.ssh/**)": "~/.ssh/**", "mcp__my.server__tool": "",
	} {
		if parsed, ok := parseRule(written); !ok || parsed.specifier != want {
			t.Errorf("parseRule(%q) = %q, %v; want %q", written, parsed.specifier, ok, want)
		}
	}
	for _, written := range []string{"", "Bash(rm -rf /)*", "Bash(ls", "(ls)", "rm -rf", ".env", "Bash (ls)", "Bash()", "Bash(:*)", " Bash(ls)"} {
		if _, ok := parseRule(written); ok {
			t.Errorf("parseRule(%q) took it for well formed", written)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, test := range []struct {
		deny, allow string
		want        bool
	}{
		{"Bash", "Bash(git *)", true},
		{"*", "WebFetch", true},
		{"Bash(git:*)", "Bash(git push *)", true},
		{"Bash(git *)", "Bash(git)", true},
		{"Bash(git push *)", "Bash(git *)", false},
		{"Bash(git *)", "Bash(git*)", false},
		{"Bash(* --force)", "Bash(git push *)", false},
		{"Bash(a*a)", "Bash(a)", false},
		{"Bash(git *)", "Bash", false},
		{"Read(~/.ssh/**)", "Read(~/.ssh/id_rsa)", true},
		{"Read(/**)", "Read(//etc/shadow)", false},
		{"Read(~/.ssh/**)", "Edit(~/.ssh/id_rsa)", false},
		{"mcp__git", "mcp__git__push", true},
		{"mcp__git", "mcp__github__push", false},
	} {
		deny, _ := parseRule(test.deny)
		allow, _ := parseRule(test.allow)
		if got := deny.covers(allow); got != test.want {
			t.Errorf("%s covers %s: %v, want %v", test.deny, test.allow, got, test.want)
		}
	}
}

func TestSplitRules(t *testing.T) {
	var got []string
	for each := range splitRules(doc.NewSource("", "Read, Bash(git add, commit) Bash(echo $(date))\n[\"Edit\"]")) {
		got = append(got, each.text)
	}
	if want := []string{"Read", "Bash(git add, commit)", "Bash(echo $(date))", "Edit"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatcherDefect(t *testing.T) {
	for matcher, want := range map[string]bool{
		"": false, "*": false, "Edit|Write": false, "Bash|bash": false, "mcp__a__.*": false, "Bash(Output)?": false, "Bash(?!Output)": false,
		"bash": true, "mcp__a": true, "Bash(git *)": true, "Bash(*)": true, "Edit(*.ts)": true,
	} {
		if got := matcherDefect(matcher) != nil; got != want {
			t.Errorf("matcher %q has a defect: %v, want %v", matcher, got, want)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("Bash(git:*), Read(//**/.env) mcp__a__*")
	f.Fuzz(func(t *testing.T, text string) {
		for each := range splitRules(doc.NewSource("", text)) {
			parsed, ok := parseRule(each.text)
			if ok && !parsed.covers(parsed) {
				t.Errorf("%q does not cover itself", each.text)
			}
			if ok && parsed.runsCommands() && parsed.specifier != "" {
				commandDefect(parsed)
			}
		}
	})
}
