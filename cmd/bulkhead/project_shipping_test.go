package main

import (
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

var shipping = flag.Bool("shipping", false, "run TestShipping, which builds the release and the image")

// An origin is a new git repository of this working tree.
type origin struct {
	dir string
	// variables make a build share this run's caches, and so need no network.
	variables []string
}

func (s origin) with(variables ...string) []string { return slices.Concat(s.variables, variables) }

// TestShipping uses bulkhead as people get it.
func TestShipping(t *testing.T) {
	if !*shipping {
		t.Skip("`make shipping` runs it")
	}
	needAll(t, "git go make tar")
	variables, err := goEnvironment("GOCACHE", "GOMODCACHE")
	must(t, err)
	from := origin{t.TempDir(), append(variables, "GOPROXY=off", "GOFLAGS=-buildvcs=false -trimpath", "CGO_ENABLED=0", "GOTOOLCHAIN=local")}
	mustShell(t, repositoryRoot, `tar --exclude=./.git --exclude=./bin --exclude=./dist -cf - . | tar -C "$COPY" -xf -
		cd "$COPY" && git init -q -b main && git add . && git commit -qm release`, "COPY="+from.dir)

	t.Run("release", from.testRelease)
	t.Run("image", from.testImage)
	t.Run("action", from.testAction)
	t.Run("git URL", func(t *testing.T) {
		dir := t.TempDir()
		mustShell(t, dir, "git clone -q file://"+from.dir+" clone && go -C clone install ./cmd/bulkhead && rm -rf clone", from.with("GOBIN="+dir)...)
		wantExampleFindings(t, shell(t, copyOfExample(t), dir+"/bulkhead"))
	})
	t.Run("pre-commit", func(t *testing.T) {
		testtool.Need(t, "pre-commit")
		dir := copyOfExample(t)
		hooks := strings.Replace(fenced(readDoc(t, "README.md"), "yaml")[0], "https://git.example.com/bulkhead.git", "file://"+from.dir, 1)
		writeFile(t, filepath.Join(dir, ".pre-commit-config.yaml"), []byte(hooks))
		variables := from.with("PRE_COMMIT_HOME=" + t.TempDir())
		mustShell(t, dir, "git init -q && git add . && git commit -qm first && pre-commit install", variables...)
		mustShell(t, dir, "echo notes >notes.txt && git add . && git commit -qm 'Old findings do not block'", variables...)
		ran := shell(t, dir, `sed -i 's/read_only: true/privileged: true/' compose.yaml && git commit -am 'A new one does'`, variables...)
		wantOutcome(t, ran, 1, "execution/privileged", "policy/widened")
	})
}

func needAll(t *testing.T, programs string) {
	t.Helper()
	for program := range strings.FieldsSeq(programs) {
		testtool.Need(t, program)
	}
}

// wantOutcome checks the status, and that each text is on one of the streams.
func wantOutcome(t *testing.T, ran outcome, status int, texts ...string) {
	t.Helper()
	missing := slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(ran.stdout+ran.stderr, text) })
	if ran.status != status || len(missing) > 0 {
		t.Errorf("exit %d, want %d; missing %q\n%s%s", ran.status, status, missing, ran.stdout, ran.stderr)
	}
}

func wantExampleFindings(t *testing.T, ran outcome) {
	t.Helper()
	wantOutcome(t, ran, exitFindings, "route/credential-theft")
}

// proposedChange returns a full clone of the example at a branch that a script makes. origin/main has a baseline
// of its findings in known.json, and a configuration that leaves out old/.
func proposedChange(t *testing.T, script string) string {
	t.Helper()
	dir := copyOfExample(t)
	mustShell(t, dir, `git init -q -b main && bulkhead scan --write-baseline known.json
		mkdir .bulkhead old && cp compose.yaml old && printf 'version: 1\nexclude: [old]\n' >.bulkhead/config.yaml
		git add . && git commit -qm first && git update-ref refs/remotes/origin/main HEAD && git checkout -q --detach
		`+script+`
		git add . && git commit -qm change`)
	return dir
}

const (
	harmlessChange = "echo notes >notes.txt"
	wideningChange = "sed -i 's/read_only: true/privileged: true/' compose.yaml"
	// selfExcusingChange tries each of a target's ways to quiet an audit.
	selfExcusingChange = `sed -i 's/read_only: true/privileged: true # bulkhead:ignore execution\/privileged it is fine/' compose.yaml
		bulkhead scan --write-baseline known.json
		printf 'version: 1\nexclude: [old, compose.yaml]\n' >.bulkhead/config.yaml`
)

// approvalOf returns the id that approves a proposed change.
func approvalOf(t *testing.T, dir string) string {
	t.Helper()
	result, _ := audit(t, dir, "diff", "--trust", "--base=origin/main")
	return result.ApprovalID
}

func goEnvironment(names ...string) ([]string, error) {
	output, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	var variables []string
	for i, value := range strings.Split(strings.TrimSpace(string(output)), "\n") {
		variables = append(variables, names[i]+"="+value)
	}
	return variables, err
}
