package gitdir

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

var samples = []string{
	"[core]\n\tpager = less  -R  # comment\n",
	"[CORE] Editor=\"a ; b\" c\n; comment\n",
	"[a \"Sub \\\"x\\\".y\"]\nk = one \\\n two\\n\\t\n",
	"[Old.Style]\nk = \"\" x\nempty =\n",
	"[a.b \"c\"]k=v",
	"[core]\nk = \"open\n",
	"[core]\nk = \\x\n",
	"[core\nk = v\n",
	"[core]\n1k = v\n",
	"[core]\nk v\n",
	"[]\n",
}

func TestParseAgreesWithGit(t *testing.T) {
	git := testtool.Need(t, "git")
	for _, sample := range samples {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "sample"), []byte(sample), 0o600); err != nil {
			t.Fatal(err)
		}
		list := exec.Command(git, "config", "--file", "sample", "--list", "--null")
		list.Dir, list.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		want, err := list.Output()

		entries, end := parse(sample, &budget.Budget{})
		var got strings.Builder
		for _, each := range entries {
			got.WriteString(each.name() + "\n" + each.value + "\x00")
		}
		if (err != nil) != (end < len(sample)) || err == nil && got.String() != string(want) {
			t.Errorf("%q: got %q, ended at %d; git gives %q, %v", sample, got.String(), end, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, _ := parse(text, &budget.Budget{})
		for _, each := range entries {
			if !strings.EqualFold(text[each.offset:each.offset+len(each.key)], each.key) || each.valueOffset > len(text) {
				t.Errorf("%+v is misplaced", each)
			}
			isStockCommand(each.command())
		}
	})
}

func TestPaddingHidesNothing(t *testing.T) {
	for _, padding := range []string{"\n", "; comment\n"} {
		if head := strings.Repeat(padding, 4096)[:4096]; !saysSomething(head) {
			t.Errorf("a file that starts with much %q is not read", padding)
		}
	}
}

func TestPlainConfigurationIsNotRecognised(t *testing.T) {
	if saysSomething("[core]\n\tbare = false\n[remote \"origin\"]\n\turl = ssh://git@example.com/acme/billing.git\n[branch \"main\"]\n\tremote = origin\n") {
		t.Error("a fresh clone would count as examined")
	}
}

func TestLongHeaderCountsWithEachKey(t *testing.T) {
	text := `[a "` + strings.Repeat("x", 100_000) + "\"]\n" + strings.Repeat("k\n", 1000)
	var left budget.Budget
	if _, end := parse(text, &left); end == len(text) || !left.Exhausted() || !saysSomething(text) {
		t.Errorf("ended at %d", end)
	}
}
