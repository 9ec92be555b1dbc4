package main

import (
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// standInActions take the place of those that need GitHub's services. They keep what they are given in $KEPT.
var standInActions = map[string]string{
	"actions/cache/restore":             `if cp "$KEPT/${{ inputs.key }}" "$KEPT/restored" && install -D "$KEPT/restored" "${{ inputs.path }}"; then echo cache-hit=true >>"$GITHUB_OUTPUT"; fi`,
	"actions/cache/save":                `cp "${{ inputs.path }}" "$KEPT/${{ inputs.key }}"; echo saved a build`,
	"actions/setup-go":                  `test -f "${{ inputs.go-version-file }}"; echo "$GO_BIN" >>"$GITHUB_PATH"; echo installed Go`,
	"github/codeql-action/upload-sarif": `cd "${{ inputs.checkout_path }}"; echo uploaded $(grep -o '"ruleId": *"[^"]*"' "${{ inputs.sarif_file }}")`,
}

// An actionRunner runs action.yml under act, with no network and no engine.
type actionRunner struct {
	origin
	// replacements are act's flags that put local directories in the place of repositories.
	replacements string
	kept         string
}

func newActionRunner(t *testing.T, from origin) actionRunner {
	t.Helper()
	runner := actionRunner{from, "--local-repository example/bulkhead@main=" + from.dir, t.TempDir()}
	dir := t.TempDir()
	for _, used := range regexp.MustCompile(`uses: (([^/]+/[^/@]+)\S*)@(\w+)`).FindAllStringSubmatch(readDoc(t, "action.yml"), -1) {
		name, repository, commit := used[1], used[2], used[3]
		writeFile(t, filepath.Join(dir, name, "action.yml"), fmt.Appendf(nil, `
inputs: {key: {}, path: {}, go-version-file: {}, cache: {}, sarif_file: {}, checkout_path: {}, category: {}}
outputs: {cache-hit: {value: "${{ steps.only.outputs.cache-hit }}"}}
runs: {using: composite, steps: [{id: only, shell: bash, run: %q}]}`, standInActions[name]))
		runner.replacements += fmt.Sprintf(" --local-repository %s@%s=%s", repository, commit, filepath.Join(dir, repository))
	}
	return runner
}

type actionInputs map[string]string

// run returns the job's log, in which act also prints the summary. path is the runner's PATH.
func (r actionRunner) run(t *testing.T, checkout, event, path string, inputs actionInputs) outcome {
	t.Helper()
	dir := t.TempDir()
	with, err := json.Marshal(inputs)
	must(t, err)
	writeFile(t, dir+"/workflow.yml", fmt.Appendf(nil, `
on: %s
jobs:
  audit:
    runs-on: host
    steps:
      - run: cp -a "$CHECKOUT_COPY/." .
      - {uses: example/bulkhead@main, with: %s}
      - if: always()
        run: test -z "$(git status --porcelain)" && echo the checkout is $((0)) files changed`, event, with))
	revisions := strings.Fields(shell(t, checkout, "git rev-parse main; git rev-parse -q --verify proposed || git rev-parse HEAD").stdout)
	pullRequest := fmt.Sprintf(`{"pull_request": {"base": {"ref": "main"}, "head": {"sha": %q, "repo": {"fork": true}}}}`, revisions[1])
	writeFile(t, dir+"/event.json", []byte(map[string]string{
		"push": "{}", "merge_group": fmt.Sprintf(`{"merge_group": {"base_sha": %q}}`, revisions[0]),
		"pull_request": pullRequest, "pull_request_target": pullRequest,
	}[event]))
	ran := shell(t, dir, `git init -q && git commit -q --allow-empty -m workflow && git remote add origin https://git.example.com/example/billing
		bwrap --bind / / --dev /dev --tmpfs /run --unshare-net --die-with-parent --setenv PATH "$RUNNER_PATH" "$(command -v act)" `+event+
		` -W workflow.yml -e event.json -P host=-self-hosted --container-daemon-socket - --no-cache-server --secret GITHUB_TOKEN=unused `+r.replacements,
		r.with("RUNNER_PATH="+path, "CHECKOUT_COPY="+checkout, "KEPT="+r.kept, "GO_BIN="+filepath.Dir(testtool.Need(t, "go")), "ACT_DISABLE_VERSION_CHECK=1")...)
	wantOutcome(t, ran, ran.status, "the checkout is 0 files changed")
	return ran
}

// bareRunner returns a PATH that has what the action may count on, and neither bulkhead nor Go.
func bareRunner(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for program := range strings.FieldsSeq("awk bash cat cp curl cut find git grep gzip install mktemp sed sh sha256sum sort tar tr") {
		must(t, os.Symlink(testtool.Need(t, program), filepath.Join(dir, program)))
	}
	return dir
}

func wantAbsent(t *testing.T, ran outcome, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(ran.stdout+ran.stderr, text) {
			t.Errorf("did not want %q in\n%s%s", text, ran.stdout, ran.stderr)
		}
	}
}

func (s origin) testAction(t *testing.T) {
	needAll(t, "act bwrap")
	runner, bare := newActionRunner(t, s), bareRunner(t)
	installed := bare + ":" + filepath.Dir(testtool.Need(t, "bulkhead"))
	known := actionInputs{"baseline": "known.json"}
	const shallow = wideningChange + "; git update-ref -d refs/remotes/origin/main"
	for name, test := range map[string]struct {
		event, change  string
		inputs         actionInputs
		status         int
		logged, absent []string
	}{
		"push":           {"push", harmlessChange, actionInputs{}, 1, []string{"Summary", "identity/credential-mount"}, []string{"policy/widened", "old/compose.yaml", "left unapplied", "uploaded"}},
		"known findings": {"pull_request", harmlessChange, known, 0, []string{"Summary"}, []string{"saved a build"}},
		"merge group":    {"merge_group", wideningChange, known, 1, []string{"policy/widened"}, nil},
		"never fails":    {"pull_request", wideningChange, actionInputs{"fail-on": "never"}, 0, []string{"policy/widened"}, nil},
		"excuses itself": {
			"pull_request", selfExcusingChange, actionInputs{"baseline": "known.json", "upload-sarif": "true"},
			1, []string{"policy/widened", `uploaded "ruleId"`, `"execution/privileged"`}, nil,
		},
		"no upload for the base": {"pull_request_target", wideningChange, actionInputs{"upload-sarif": "true"}, 1, []string{"policy/widened"}, []string{"uploaded"}},
		"shallow clone":          {"pull_request", shallow, known, 1, []string{"The base is not in the checkout"}, nil},
		"arguments":              {"push", harmlessChange, actionInputs{"args": " --min-severity\nhigh \n\n.claude\n"}, 0, nil, []string{"identity/credential-mount"}},
	} {
		t.Run(name, func(t *testing.T) {
			ran := runner.run(t, proposedChange(t, test.change), test.event, installed, test.inputs)
			wantOutcome(t, ran, test.status, test.logged...)
			wantAbsent(t, ran, test.absent...)
		})
	}
	t.Run("approval", func(t *testing.T) {
		checkout := proposedChange(t, `echo '{"permissions": {"allow": ["WebFetch(domain:example.com)"]}}' >.claude/settings.local.json`)
		approval := approvalOf(t, checkout)
		wantOutcome(t, runner.run(t, checkout, "pull_request", installed, known), 1, approval)
		wantOutcome(t, runner.run(t, checkout, "pull_request", installed, actionInputs{"baseline": "known.json", "approve": "another\n" + approval}), 0)
	})
	t.Run("the base is checked out", func(t *testing.T) {
		checkout := proposedChange(t, wideningChange)
		mustShell(t, checkout, "git branch proposed && git checkout -q main")
		wantOutcome(t, runner.run(t, checkout, "pull_request_target", installed, known), 1, "does not hold the pull request's commits")
	})
	t.Run("inputs stay text", func(t *testing.T) {
		checkout, marker := proposedChange(t, harmlessChange), filepath.Join(t.TempDir(), "ran")
		text := strings.ReplaceAll("$(: >@)`: >@`\"; : >@; \"'; : >@; '", "@", marker)
		for input := range strings.FieldsSeq("path base fail-on config baseline approve args upload-sarif archive sha256") {
			wantOutcome(t, runner.run(t, checkout, "pull_request", installed, actionInputs{input: text}), 1, "Run Main Find bulkhead")
			if os.Remove(marker) == nil {
				t.Errorf("%s was run", input)
			}
		}
	})
	t.Run("source", func(t *testing.T) {
		checkout := proposedChange(t, harmlessChange)
		wantOutcome(t, runner.run(t, checkout, "push", bare, known), 0, "installed Go", "saved a build", "bulkhead "+version)
		again := runner.run(t, checkout, "push", bare, known)
		wantOutcome(t, again, 0, "bulkhead "+version)
		wantAbsent(t, again, "installed Go", "Build bulkhead", "saved a build")
	})
	t.Run("archive", func(t *testing.T) {
		archive, sum := archiveOfThisProgram(t)
		inputs := actionInputs{"baseline": "known.json", "archive": archive, "sha256": sum}
		wantOutcome(t, runner.run(t, proposedChange(t, harmlessChange), "push", bare, inputs), 0, "bulkhead "+version)
		testDownload(t, archive, sum)
	})
}

// archiveOfThisProgram has the layout that testRelease finds in a real one.
func archiveOfThisProgram(t *testing.T) (archive, sum string) {
	t.Helper()
	dir := t.TempDir()
	mustShell(t, dir, `mkdir release && cp "$(command -v bulkhead)" release && tar -cf - release | gzip -1 >release.tar.gz`)
	archive = filepath.Join(dir, "release.tar.gz")
	packed, err := os.ReadFile(archive)
	must(t, err)
	return archive, fmt.Sprintf("%x", sha256.Sum256(packed))
}

// testDownload runs the first step alone, since act is given no network.
func testDownload(t *testing.T, archive, sum string) {
	t.Helper()
	server := httptest.NewTLSServer(http.FileServer(http.Dir(filepath.Dir(archive))))
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	writeFile(t, authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	address := server.URL + "/" + filepath.Base(archive)
	for _, test := range []struct {
		address, sum string
		status       int
		says         string
	}{
		{address, strings.ToUpper(sum), 0, "bulkhead " + version},
		{address, strings.Repeat("0", 64), exitFailure, "does not have the checksum"},
		{address, "", exitFailure, "Give both"},
		{address + ".absent", sum, exitFailure, "Cannot get"},
		{strings.Replace(address, "https", "http", 1), sum, exitFailure, "must be an HTTPS address"},
	} {
		dir := t.TempDir()
		ran := shell(t, repositoryRoot, `packaging/action/find.sh; . "$GITHUB_OUTPUT"; "$program" version`,
			"ARCHIVE="+test.address, "SHA256="+test.sum, "CURL_CA_BUNDLE="+authority, "RUNNER_OS=Linux", "RUNNER_TEMP="+dir, "GITHUB_OUTPUT="+dir+"/output")
		wantOutcome(t, ran, test.status, test.says)
	}
}

// TestTheCITemplatesLint gives actionlint the action's steps as a workflow, since it reads only the metadata of an action.
func TestTheCITemplatesLint(t *testing.T) {
	needAll(t, "actionlint shellcheck git")
	text := readDoc(t, "action.yml")
	var action struct {
		Inputs map[string]struct{}
		Runs   struct{ Steps []struct{ Run string } }
	}
	must(t, yaml.Unmarshal([]byte(text), &action))
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("a script holds an expression: %s", step.Run)
		}
	}
	var inputs []string
	for name := range action.Inputs {
		inputs = append(inputs, name+": {type: string}")
		if !strings.Contains(readDoc(t, "docs/ci.md"), "`"+name+"`") {
			t.Errorf("docs/ci.md lacks the input %s", name)
		}
	}
	dir := t.TempDir()
	_, steps, _ := strings.Cut(text, "\n  steps:\n")
	writeFile(t, dir+"/action.yml", []byte(text))
	writeFile(t, dir+"/.github/workflows/steps.yml", fmt.Appendf(nil,
		"on: {workflow_call: {inputs: {%s}}}\njobs:\n  audit:\n    runs-on: ubuntu-latest\n    steps:\n%s", strings.Join(inputs, ", "), steps))
	writeFile(t, dir+"/.github/workflows/guide.yml", []byte(strings.Replace(fenced(readDoc(t, "docs/ci.md"), "yaml")[0], "example/bulkhead@main", "./", 1)))
	script, _ := gitLabJob(t)
	writeFile(t, dir+"/gitlab.sh", []byte(script))
	mustShell(t, dir, "git init -q && actionlint && shellcheck --shell=sh gitlab.sh")
}
