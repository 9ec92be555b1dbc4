package owners

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"
)

func repository(namesAndTexts ...string) *File {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return Read(files)
}

func expect(t *testing.T, file *File, doubt string, wants map[string]string) {
	t.Helper()
	for name, want := range wants {
		if got := strings.Join(file.Of(name), " "); got != want {
			t.Errorf("%.60s belongs to %q, want %q", name, got, want)
		}
	}
	if got := file.Doubt(); !strings.Contains(got, doubt) || doubt == "" && got != "" {
		t.Errorf("the doubt is %q, want %q", got, doubt)
	}
}

const onGitHub = `* @acme/all
# Later lines win.
*.yaml	@acme/platform ops@example.engineering #and not @ada
/deploy/ @acme/deploy @ACME/Deploy
/deploy/scratch
docs/* @writer
my\ tools/ @toolmaker
/routes/$user/ @router
/café/ @barista
/app/\[id\]/ @pages
/ @nobody`

var gitHubsAnswers = map[string]string{
	"run.sh": "@acme/all", "a/b/compose.yaml": "@acme/platform ops@example.engineering", "deploy/k8s/pod.yaml": "@acme/deploy",
	"deploy/scratch/a.yaml": "", "a/deploy/run.sh": "@acme/all", "docs/a.md": "@writer", "docs/deep/a.md": "@acme/all", "a/docs/a.md": "@acme/all",
	"my tools/run.sh": "@toolmaker", "routes/$user/a.ts": "@router", "café/a": "@barista", "cafe/a": "@acme/all", "app/[id]/a": "@pages",
}

func TestSavedForms(t *testing.T) {
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(onGitHub, "\n", "\r\n"))) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for form, text := range map[string]string{
		"plain": onGitHub + "\n", "no final newline": onGitHub, "BOM": "\ufeff" + onGitHub, "CRLF": strings.ReplaceAll(onGitHub, "\n", "\r\n"),
		"UTF-16": wide, "indented": strings.ReplaceAll(onGitHub, "\n", " \n\n  "),
	} {
		t.Run(form, func(t *testing.T) { expect(t, repository(gitHubsOwn, text), "", gitHubsAnswers) })
	}
}

func TestAMistakeLosesOnlyItsLine(t *testing.T) {
	file := repository("CODEOWNERS", "* @all\n/a/ platform-team\n!/b/ @b\n/[cd]/ @c\n/e/ @e, @f\n/g/ @g\n")
	expect(t, file, "lines 2, 3, 4, 5,", map[string]string{"a/x": "@all", "b/x": "@all", "c/x": "@all", "e/x": "@all", "g/x": "@g"})
}

func TestGitLab(t *testing.T) {
	file := repository("CODEOWNERS", `* @all
!*.lock
/keep.lock @never
[Platform][2] @acme/infra/platform
deploy/prod/
/charts @charts
/one/** @one
*.[ch] @@maintainer oops @j.doe
^[Docs]
*.md @writer # ask @editor
[Unfinished
[PLATFORM]
deploy/prod/README.md @ada
`)
	expect(t, file, "lines 8, 11,", map[string]string{
		"run.sh": "@all", "keep.lock": "", "eu/deploy/prod/.env": "@all @acme/infra/platform", "charts/values.yaml": "@all", "src/a.c": "@all @@maintainer @j.doe",
		"deploy/prod/README.md": "@all @ada @writer @editor", "one/a": "@all @one", "one/a/b": "@all",
	})
}

func TestWhichFileCounts(t *testing.T) {
	var files []string
	for _, name := range places {
		files = append(files, name, "* @"+strings.Trim(strings.ReplaceAll(name, "/", "-"), "."))
	}
	for i, want := range []string{"@github-CODEOWNERS", "@CODEOWNERS", "@docs-CODEOWNERS", "@gitlab-CODEOWNERS", ""} {
		expect(t, repository(files[2*i:]...), "", map[string]string{"a": want})
	}
	const floating = "b/c @near"
	expect(t, repository("CODEOWNERS", floating, ".gitlab-ci.yml", ""), "", map[string]string{"a/b/c": "@near"})
	expect(t, repository("CODEOWNERS", floating, ".gitlab-ci.yml", "", ".github/workflows/a.yml", ""), "", map[string]string{"a/b/c": ""})
}

func TestFloodsNameNobody(t *testing.T) {
	name := "c/" + strings.Repeat("a/", 1000) + "b"
	for _, place := range []string{gitHubsOwn, gitLabsOwn} {
		expect(t, repository(place, "* @all\n"+strings.Repeat("a* @a\n", 300_000)), "too much work", map[string]string{"b": ""})
		expect(t, repository(place, "* @all\n"+strings.Repeat(strings.Repeat("*a/**/", 200)+"*c* @a\n", 200)), "too much work", map[string]string{name: ""})
		expect(t, repository(place, "* @all\n"+strings.Repeat("#", 40<<20)), "could not be read", map[string]string{"b": ""})
	}
}

func TestALargeRepositoryFits(t *testing.T) {
	var text strings.Builder
	wants := map[string]string{}
	for i := range 10_000 {
		fmt.Fprintf(&text, "/services/service-%d/**/*.yaml @acme/team-%d\n", i, i)
		if i%25 == 0 {
			wants[fmt.Sprintf("services/service-%d/deploy/compose.yaml", i)] = fmt.Sprint("@acme/team-", i)
		}
	}
	expect(t, repository(gitHubsOwn, text.String()), "", wants)
}

func FuzzOwners(f *testing.F) {
	f.Add(onGitHub, "docs/a.md")
	f.Add("[a]\n!\\\n//\n**/ @a", "")
	f.Fuzz(func(t *testing.T, text, name string) {
		for _, place := range []string{gitHubsOwn, gitLabsOwn} {
			for _, got := range repository(place, text).Of(name) {
				if strings.ContainsAny(got, " \n") {
					t.Errorf("%q is no owner", got)
				}
			}
		}
	})
}
