package revision

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
)

func headOf(t *testing.T, dir string) string {
	t.Helper()
	checkout, err := tree.Open(dir, analyzers.Repository)
	if err != nil {
		t.Fatal(err)
	}
	defer checkout.Close()
	return Head(checkout)
}

func TestHeadAgreesWithGit(t *testing.T) {
	kinds := []string{"", "--object-format=sha256"}
	// Before 2.45, git repeats the option that it does not know.
	if _, git := newRepository(t); !strings.HasPrefix(git("", "rev-parse", "--show-ref-format"), "-") {
		kinds = append(kinds, "--ref-format=reftable", "--ref-format=reftable --object-format=sha256")
	}
	for _, options := range kinds {
		t.Run(options, func(t *testing.T) {
			_, git := newRepository(t)
			base := t.TempDir()
			main, linked := filepath.Join(base, "main"), filepath.Join(base, "linked")
			agree := func(dir, command string) {
				t.Helper()
				git("", append([]string{"-C", dir}, strings.Fields(command)...)...)
				if got, want := headOf(t, dir), git("", "-C", dir, "rev-parse", "HEAD"); got != want {
					t.Errorf("after %s: got %q, want %q", command, got, want)
				}
			}
			if git("", append([]string{"init", "-q", "-b", "trunk", main}, strings.Fields(options)...)...); headOf(t, main) != "" {
				t.Error("a branch without a commit has one")
			}
			agree(main, "commit --allow-empty -m one")
			var branches strings.Builder
			for i := range 400 {
				fmt.Fprintf(&branches, "create refs/heads/before-%d HEAD\n", i)
			}
			git(branches.String(), "-C", main, "update-ref", "--stdin")
			agree(main, "pack-refs --all")
			agree(main, "commit --allow-empty -m two")
			git("", "-C", main, "worktree", "add", "-b", "feature/a", linked)
			agree(linked, "commit --allow-empty -m three")
			agree(linked, "pack-refs --all")
			agree(linked, "checkout --detach HEAD~2")
			git("", "-C", main, "symbolic-ref", "refs/heads/alias", "refs/heads/feature/a")
			agree(main, "symbolic-ref HEAD refs/heads/alias")
			git("", "-C", main, "-c", "protocol.file.allow=always", "submodule", "add", "./", "inner")
			agree(filepath.Join(main, "inner"), "commit --allow-empty -m four")
		})
	}
}

func TestAHostileHeadIsUnknown(t *testing.T) {
	id := strings.Repeat("ab", 20)
	for about, files := range map[string]map[string]string{
		"a loop":              {".git/HEAD": "ref: refs/a", ".git/refs/a": "ref: refs/a"},
		"a file of the tree":  {".git/HEAD": "ref: refs/../../token", "token": id},
		"no id":               {".git/HEAD": id[:20] + "<" + id[:19]},
		"a damaged loose ref": {".git/HEAD": "ref: refs/a", ".git/refs/a": "", ".git/packed-refs": id + " refs/a\n"},
		"a longer name":       {".git/HEAD": "ref: refs/a", ".git/packed-refs": id + " refs/ab\n"},
		"another repository":  {".git": "gitdir: ../other/.git", "../other/.git/HEAD": id},
		"another's worktree":  {".git": "gitdir: ../other/worktrees/a", "../other/worktrees/a/HEAD": id, "../other/worktrees/a/gitdir": "../../.git"},
		"a damaged table":     {".git/HEAD": id, ".git/reftable/tables.list": "a", ".git/reftable/a": "REFT\x01"},
	} {
		dir := filepath.Join(t.TempDir(), "target")
		for name, text := range files {
			name = filepath.Join(dir, name)
			if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
				t.Fatal("cannot write", name)
			}
		}
		if got := headOf(t, dir); got != "" {
			t.Errorf("%s gives %q", about, got)
		}
	}
}

// recordedTable is from git 2.56, with the branches tr and trunk and the annotated tag a.
var recordedTable, _ = hex.DecodeString("524546540100100000000000000000010000000000000004720000ab0023484541440010726566732f68656164732f7472756e6b0069726566732f68" +
	"656164732f74720382634553a7b955f74611e7dd78fb4343ab4e7c380d19756e6b0182634553a7b955f74611e7dd78fb4343ab4e7c38053274616773" +
	"2f6102c0b1927da01362e22ed1a49b6ec42b72ddfe6bd182634553a7b955f74611e7dd78fb4343ab4e7c3800001c0000340002524546540100100000" +
	"000000000000010000000000000004000000000000000000000000000000000000000000000000000000000000000000000000000000004814292d")

func TestARecordedReftable(t *testing.T) {
	for name, want := range map[string]string{
		"HEAD": "ref:refs/heads/trunk", "refs/heads/trunk": "82634553a7b955f74611e7dd78fb4343ab4e7c38",
		"refs/tags/a": "c0b1927da01362e22ed1a49b6ec42b72ddfe6bd1", "refs/heads/t": "",
	} {
		if got, isDecided := inTable(recordedTable, name); got != want || isDecided != (want != "") {
			t.Errorf("%s is %q, decided: %v", name, got, isDecided)
		}
	}
}

func FuzzReftable(f *testing.F) {
	f.Add(recordedTable)
	f.Add([]byte("REFT\x01" + strings.Repeat("\x00", 19) + "r\x00\x00\x2c\x00\x23HEAD\x00\x06refs/a\x00\x00"))
	f.Fuzz(func(t *testing.T, saved []byte) {
		if value, isDecided := inTable(saved, "HEAD"); value != "" && !isDecided {
			t.Errorf("%q is undecided", value)
		}
	})
}
