package report

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func TestMarkdownProse(t *testing.T) {
	for sentence, want := range map[string]string{
		"Remove `a_b`, or *c*.":         "Remove `a_b`, or \\*c\\*.",
		"`curl x | sh` or a|b":          "`curl x \\| sh` or a\\|b",
		"Ask @ada about #12":            "Ask `@ada` about `#12`",
		"See https://example.com":       "See `https://example.com`",
		"`a`@ada":                       "`a@ada`",
		"![x](y) <img src=x>":           "!&#91;x&#93;(y) &lt;img src=x&gt;",
		"`a` <b> `c`":                   "`a` &lt;b&gt; `c`",
		"`<b>` and `a\\|b`":             "<code>&lt;b&gt;</code> and <code>a&#92;\\|b</code>",
		"odd `a`b` and empty ``":        "odd &#96;a&#96;b&#96; and empty &#96;&#96;",
		"two\nlines, one \\`backslash`": "two lines, one &#92;`backslash`",
	} {
		if got := markdownProse(sentence); got != want {
			t.Errorf("%q:\n got %s\nwant %s", sentence, got, want)
		}
	}
}

func FuzzMarkdownStaysText(f *testing.F) {
	f.Add("a | `b|` \\| <script> [x](y) @ada ` \n# x")
	f.Add("`|`")
	f.Fuzz(func(t *testing.T, text string) {
		got := strings.NewReplacer("<code>", "x", "</code>", "x", "<wbr>", "x", `\|`, "x").Replace(markdownProse(text))
		if strings.ContainsAny(got, "<|\n") || strings.Contains(got, "](") || strings.Contains(got, "``") || strings.Count(got, "`")%2 == 1 {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func TestMarkdownOfAChange(t *testing.T) {
	result := sampleAudit("billing", sampleFinding("policy/widened", finding.High, "compose.yaml"))
	result.Target.Kind = finding.TargetDiff
	result.Narrowed = []finding.Change{{Subject: "Claude Code", Witness: "Run `git push`.", Location: result.Findings[0].Location}}
	got := rendered(t, "markdown", result)
	for _, want := range []string{
		"### Newly allowed\n\n| Severity | Rule | Location | Subject | Finding | Fix | Confidence |\n| --- | --- | --- | --- | --- | --- | --- |\n| **high** | `policy/widened` | `compose.yaml:3` |",
		"### No longer allowed", "| Run `git push`. | Claude Code | `compose.yaml:3` |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
