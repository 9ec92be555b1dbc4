package main

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// TestShipping uses bulkhead as people get it: from an archive, from a git URL, and through pre-commit.
func TestShipping(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs separate builds, which the race detector does not see")
	}
	for tool := range strings.FieldsSeq("git go make pre-commit tar") {
		testtool.Need(t, tool)
	}
	// The builds share this run's caches, and so need no network.
	variables, err := goEnvironment("GOCACHE", "GOMODCACHE")
	must(t, err)
	variables = append(variables, "GOPROXY=off", "GOFLAGS=-buildvcs=false", "GOTOOLCHAIN=local")
	source, err := filepath.Abs(repositoryRoot)
	must(t, err)
	origin := t.TempDir()
	mustShell(t, origin, `tar -C "$SOURCE" --exclude=./.git --exclude=./bin --exclude=./dist -cf - . | tar -xf -
		git init -q -b main && git add . && git commit -qm release`, "SOURCE="+source)
	checkExample := func(t *testing.T, program string) {
		t.Helper()
		if ran := shell(t, copyOfExample(t), program); ran.status != exitFindings || !strings.Contains(ran.stdout, "route/credential-theft") {
			t.Errorf("exit %d\n%s%s", ran.status, ran.stdout, ran.stderr)
		}
	}

	t.Run("archive", func(t *testing.T) {
		mustShell(t, origin, "make dist PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH+" && cd dist && sha256sum -c SHA256SUMS && tar -xzf *.tar.gz", variables...)
		checkExample(t, origin+"/dist/*/bulkhead")
	})
	t.Run("git URL", func(t *testing.T) {
		dir := t.TempDir()
		mustShell(t, dir, "git clone -q file://"+origin+" clone && go -C clone install ./cmd/bulkhead && rm -rf clone", append(variables, "GOBIN="+dir)...)
		checkExample(t, dir+"/bulkhead")
	})
	t.Run("pre-commit", func(t *testing.T) {
		dir := copyOfExample(t)
		hooks := strings.Replace(fenced(readDoc(t, "README.md"), "yaml")[0], "https://git.example.com/bulkhead.git", "file://"+origin, 1)
		writeFile(t, filepath.Join(dir, ".pre-commit-config.yaml"), []byte(hooks))
		variables := append(variables, "PRE_COMMIT_HOME="+t.TempDir())
		mustShell(t, dir, "git init -q && git add . && git commit -qm first && pre-commit install", variables...)
		mustShell(t, dir, "echo notes >notes.txt && git add . && git commit -qm 'Old findings do not block'", variables...)
		ran := shell(t, dir, `sed -i 's/read_only: true/privileged: true/' compose.yaml && git commit -am 'A new one does'`, variables...)
		if ran.status == 0 || !strings.Contains(ran.stderr, "execution/privileged") || !strings.Contains(ran.stderr, "policy/widened") {
			t.Errorf("exit %d\n%s%s", ran.status, ran.stdout, ran.stderr)
		}
	})
}

func goEnvironment(names ...string) ([]string, error) {
	output, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	var variables []string
	for i, value := range strings.Split(strings.TrimSpace(string(output)), "\n") {
		variables = append(variables, names[i]+"="+value)
	}
	return variables, err
}
