package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

const repositoryRoot = "../.."

func readDoc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repositoryRoot, name))
	must(t, err)
	return string(text)
}

// fenced returns the code blocks of a page that are in one language.
func fenced(page, language string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func checkGenerated(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		writeFile(t, filepath.Join(repositoryRoot, name), []byte(want))
	} else if readDoc(t, name) != want {
		t.Errorf("%s is stale; run `make docs`", name)
	}
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	const marker = "by `make docs`. -->\n\n"
	introduction, _, _ := strings.Cut(readDoc(t, "docs/rules.md"), marker)
	checkGenerated(t, "docs/rules.md", introduction+marker+bulkhead(t, ".", "rules", "--format=markdown").stdout)
}

func copyOfExample(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "billing")
	must(t, os.CopyFS(dir, os.DirFS(repositoryRoot+"/fixtures/example")))
	return dir
}

func TestReadmeShowsRealOutput(t *testing.T) {
	command := bulkheadCommand(t, copyOfExample(t))
	command.Env = append(command.Env, "COLUMNS=88")
	before, rest, _ := strings.Cut(readDoc(t, "README.md"), "```text\n")
	_, after, _ := strings.Cut(rest, "```")
	checkGenerated(t, "README.md", before+"```text\n"+finish(t, command).stdout+"```"+after)
}

// shell runs a script with a cleared environment in which bulkhead is on PATH.
func shell(t *testing.T, dir, script string, variables ...string) outcome {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir = dir
	// Else go leaves a process behind, which writes its telemetry to the home while that is being removed.
	const noTelemetry = "GO_TELEMETRY_CHILD=2"
	command.Env = append(append([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0", noTelemetry}, gitIdentity...), variables...)
	return finish(t, command)
}

func mustShell(t *testing.T, dir, script string, variables ...string) {
	t.Helper()
	ran := shell(t, dir, script, variables...)
	if ran.status != 0 {
		t.Fatalf("%s: exit %d\n%s%s", script, ran.status, ran.stdout, ran.stderr)
	}
}

func TestTheCommandsInTheGuidesWork(t *testing.T) {
	testtool.Need(t, "git")
	for _, guide := range []string{"policy-repositories", "ci", "review", "configuration", "fix"} {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			dir := copyOfExample(t)
			mustShell(t, dir, "git init -q && git add . && git commit -qm first && git update-ref refs/remotes/origin/main HEAD")
			commands := strings.Join(fenced(readDoc(t, "docs/"+guide+".md"), "sh"), "")
			for command := range strings.Lines(commands) {
				if ran := shell(t, dir, command); ran.status > exitFindings {
					t.Errorf("%s: exit %d\n%s", command, ran.status, ran.stderr)
				}
			}
			if commands == "" {
				t.Error("the guide has no commands")
			}
		})
	}
}

func TestTheFilesInTheGuidesAreValid(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, ".bulkhead/config.yaml"), []byte(fenced(readDoc(t, "docs/configuration.md"), "yaml")[0]))
	writeFile(t, filepath.Join(dir, ".github/workflows/bulkhead.yml"), []byte(fenced(readDoc(t, "docs/ci.md"), "yaml")[0]))
	if ran := bulkhead(t, dir, "scan", "--trust", "--fail-on=medium"); ran.status != exitClean {
		t.Errorf("exit %d\n%s%s", ran.status, ran.stdout, ran.stderr)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	top, _ := filepath.Glob(repositoryRoot + "/*.md")
	pages, _ := filepath.Glob(repositoryRoot + "/docs/*.md")
	for _, page := range append(top, pages...) {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)[)#]`).FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestTheOwnRulesInTheGuideWork(t *testing.T) {
	dir, page := copyOfExample(t), readDoc(t, "docs/own-rules.md")
	writeFile(t, filepath.Join(dir, "acme.cue"), []byte(fenced(page, "cue")[0]))
	for command := range strings.Lines(fenced(page, "sh")[0]) {
		if ran := shell(t, dir, command); ran.status > exitFindings || !strings.Contains(ran.stdout, "acme/") {
			t.Errorf("%s: exit %d\n%s%s", command, ran.status, ran.stdout, ran.stderr)
		}
	}
}
