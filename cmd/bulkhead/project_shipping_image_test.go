package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// standInBases stand in for the two images of a registry: busybox with this machine's git, and the same for its mounted Go.
const standInBases = `mkdir -p root/bin root/src && mkdir -m 1777 root/tmp && cp "$(command -v busybox)" root/bin
	for applet in $(busybox --list | grep -vx busybox); do ln -s busybox "root/bin/$applet"; done
	cp --parents -L /usr/bin/git $(ldd /usr/bin/git | grep -o '/[^ ]*') root
	tar -C root -cf root.tar .
	$PODMAN import -q --change 'ENV PATH=/usr/local/bin:/usr/bin:/bin' root.tar localhost/base
	$PODMAN import -q --change 'ENV PATH=/go/bin:/bin' --change 'ENV GOCACHE=/cache' --change 'ENV GOMODCACHE=/modules' \
		--change 'ENV GOPROXY=off' root.tar localhost/builder`

// inContainer starts a command with the working directory, which belongs to another user than the image's, at /src.
const inContainer = `$PODMAN run --rm --network none --http-proxy=false --ulimit nofile=1024:1024 --ulimit nproc=1024:1024 \
	--read-only --cap-drop all --security-opt no-new-privileges `

func (s origin) testImage(t *testing.T) {
	testtool.NeedRoot(t)
	needAll(t, "podman runc busybox")
	// Podman refuses a runroot as long as the path of a test's own directory.
	dir, err := os.MkdirTemp("", "image") //nolint:usetesting // see above
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	podman := strings.ReplaceAll("PODMAN=podman --root @/p --runroot @/r --tmpdir @/t --storage-driver vfs --runtime runc", "@", dir)
	mustShell(t, dir, standInBases+`
		$PODMAN build -q --isolation chroot --pull-never --http-proxy=false --layers=false -t bulkhead \
			--build-arg BUILDER=localhost/builder --build-arg BASE=localhost/base \
			-v "$(go env GOROOT):/go:ro" -v "$GOCACHE:/cache" -v "$GOMODCACHE:/modules:ro" "$SOURCE"
		$PODMAN save -q -o image.tar bulkhead`, s.with(podman, "SOURCE="+s.dir)...)

	t.Run("passes its audit", func(t *testing.T) {
		wantOutcome(t, bulkhead(t, dir, "image", "image.tar", "--fail-on=low"), exitClean)
		wantOutcome(t, shell(t, dir, inContainer+"--entrypoint id bulkhead", podman), 0, "uid=65532", "gid=65532")
	})
	t.Run("reads the checkout of another user", func(t *testing.T) {
		checkout := proposedChange(t, wideningChange)
		run := inContainer + `-v "$PWD:/src:ro" `
		wantOutcome(t, shell(t, checkout, run+"--entrypoint git bulkhead status", podman), 128, "dubious ownership")
		wantExampleFindings(t, shell(t, checkout, run+"bulkhead", podman))
		wantOutcome(t, shell(t, checkout, run+"bulkhead diff --base origin/main", podman), exitFindings, "policy/widened")
	})
	t.Run("GitLab", func(t *testing.T) { testGitLabJob(t, podman) })
}

// gitLabJob returns the template's script, and the report that it declares.
func gitLabJob(t *testing.T) (script, report string) {
	t.Helper()
	var jobs map[string]struct {
		Script    []string
		Artifacts struct{ Reports struct{ Codequality string } }
	}
	_, body, _ := strings.Cut(readDoc(t, "packaging/gitlab-ci.yml"), "\n---\n")
	must(t, yaml.Unmarshal([]byte(body), &jobs))
	return strings.Join(jobs["bulkhead"].Script, "\n"), jobs["bulkhead"].Artifacts.Reports.Codequality
}

// testGitLabJob runs the script in the image as the Docker executor does: under sh -e, in a checkout that root owns and all may write.
func testGitLabJob(t *testing.T, podman string) {
	t.Helper()
	const mergeRequest, baseline = "-e CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main ", "-e BULKHEAD_BASELINE=known.json "
	script, report := gitLabJob(t)
	for name, test := range map[string]struct {
		change, variables string
		status            int
		logged, reported  string
	}{
		"default branch":  {harmlessChange, "", exitFindings, "Not examined", "identity/credential-mount"},
		"never fails":     {wideningChange, mergeRequest + "-e BULKHEAD_FAIL_ON=never", exitClean, "policy/widened", "execution/privileged"},
		"known findings":  {harmlessChange, mergeRequest + baseline, exitClean, "", ""},
		"excuses itself":  {selfExcusingChange, mergeRequest + baseline, exitFindings, "policy/widened", "execution/privileged"},
		"link for report": {"ln -s known.json " + report, mergeRequest + baseline, exitClean, "", ""},
		"no such base":    {harmlessChange, "-e CI_MERGE_REQUEST_TARGET_BRANCH_NAME=gone", exitFailure, "cannot find the revision", ""},
	} {
		t.Run(name, func(t *testing.T) {
			checkout := proposedChange(t, test.change)
			ran := shell(t, checkout, "chmod -R a+rwX . && "+inContainer+test.variables+` -v "$PWD:/src" --entrypoint "" bulkhead sh -ec "$SCRIPT"`, podman, "SCRIPT="+script)
			if wantOutcome(t, ran, test.status, test.logged); test.status == exitFailure {
				return
			}
			mustShell(t, checkout, "git diff --exit-code known.json")
			saved, err := os.ReadFile(filepath.Join(checkout, report))
			must(t, err)
			var issues []json.RawMessage
			must(t, json.Unmarshal(saved, &issues))
			if (len(issues) == 0) != (test.reported == "") || !strings.Contains(string(saved), test.reported) || strings.Contains(string(saved), "old/") {
				t.Errorf("the report is %s", saved)
			}
		})
	}
}
