package unread

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// A sample marks with "»" the line that its sign must be on.
type sample struct {
	name, text string
	reason     reason
}

var agentFiles = []sample{
	{"gemini.ts", "»export const agent = { command: `gemini --yolo` };", startsAgent},
	{"opencode.ts", "»export const agent = { command: `echo hi | opencode run` };", startsAgent},
	{"start.bash.tftpl", "»agentapi server -- auggie \"$@\"", startsAgent},
	{".gitlab-ci.yml", "fix:\n  script:\n»    - bun install -g @anthropic-ai/claude-code\n    - bun run src/index.ts", housesAgent},
	{"install.sh.tftpl", "»settings=\"$HOME/.codex/config.toml\"\necho 'trust_level = \"trusted\"' >> \"$${settings}\"", writesSettings},
	{".gitlab-ci.yml", "fix:\n  script:\n»    - retry 3 codex exec -s danger-full-access fix", startsAgent},
	{".gitlab-ci.yml", "fix:\n  script:\n»    - poetry run aider --yes --message fix", startsAgent},
	{".travis.yml", "script:\n»  - aws-vault exec prod -- claude -p fix", startsAgent},
	{"Taskfile.yml", "tasks:\n  fix:\n    cmds:\n»      - gtimeout 600 claude -p \"fix\"", startsAgent},
	{"templates/pod.yaml", "image: {{ .Values.image }}\n»command: [claude, -p, fix]", startsAgent},
	{"templates/pod.yaml", "image: {{ .Values.image }}\n»command: [claude]", startsAgent},
	{"composer.json", "»{\"scripts\": {\"ai\": \"claude -p fix\"}}", startsAgent},
	{"CMakeLists.txt", "»add_custom_target(ai COMMAND claude -p fix)", startsAgent},
	{"drive.exp", "»spawn claude", startsAgent},
	{"agent.desktop", "»Exec=gnome-terminal -- claude", startsAgent},
	{".run/fix.xml", "»<option name=\"SCRIPT_TEXT\" value=\"claude -p fix\" />", startsAgent},
	{"run.py", "import sh\n»sh.claude('-p', task)", startsAgent},
	{".Augment/Settings.json", "»{\"shell\": \"bash\"}", &flaw.UnreadConfiguration},
	{"run.py", "import subprocess\n»subprocess.run(['claude', '-p', task])", startsAgent},
	{"run.py", "import os\n»os.system(f\"codex exec {task}\")", startsAgent},
	{"run.py", "import subprocess\ncmd = [\n»    \"gemini\",\n    \"--yolo\",\n]\nsubprocess.run(cmd)", startsAgent},
	{"run.py", "import subprocess\n»subprocess.run([binary, '--dangerously-skip-permissions'])", startsAgent},
	{"run.py", "import pexpect\n»child = pexpect.spawn('claude')", startsAgent},
	{"run.ts", "import { spawn } from 'node:child_process'\n»spawn('claude', args)", startsAgent},
	{"run.ts", "import { spawn } from 'node:child_process'\n»spawn(claudePath, args)", startsAgent},
	{"run.mjs", "»await $`claude -p ${task}`", startsAgent},
	{"run.go", "package main\n»var c = exec.CommandContext(ctx, \"codex\", args...)", startsAgent},
	{"run.rs", "fn main() {\n»    Command::new(\"claude\").args(flags).status();\n}", startsAgent},
	{"Run.java", "»new ProcessBuilder(\"claude\", \"-p\", task).start();", startsAgent},
	{"Run.kt", "»ProcessBuilder(listOf(\"aider\", \"--message\", task)).start()", startsAgent},
	{"Run.cs", "»Process.Start(\"claude\", arguments);", startsAgent},
	{"run.rb", "»answer = `claude -p #{task}`", startsAgent},
	{"run.php", "<?php\n»shell_exec('claude -p ' . $task);", startsAgent},
	{"run.ex", "»System.cmd(\"claude\", [\"-p\", task])", startsAgent},
	{"run.lua", "»vim.fn.jobstart({ 'claude', '-p', task })", startsAgent},
	{"run.c", "»execlp(\"claude\", \"claude\", \"-p\", task, NULL);", startsAgent},
	{"run.ml", "»let _ = Sys.command \"claude -p hello\"", startsAgent},
	{"run.ps1", "»& claude -p $task", startsAgent},
	{"run.bat", "@echo off\n»claude --continue", startsAgent},
	{"run.fish", "»codex exec $argv", startsAgent},
	{"bin/nightly", "cd /srv\n»claude -p \"$1\"", startsAgent},
	{"bin/nightly", "#!/usr/bin/env python3\nimport subprocess\n»subprocess.run(['codex', 'exec', task])", startsAgent},
	{"a.ipynb", "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\n»\"!claude -p hello\"\n]}]}", startsAgent},
	{"e2e/agent_test.py", "import subprocess\n»subprocess.run(['claude', '-p', task])", startsAgent},
	{".gitlab-ci.yml", "fix:\n  script:\n»    - claude -p \"$TASK\"", startsAgent},
	{".circleci/config.yml", "jobs:\n  fix:\n    steps:\n»      - run: npx @openai/codex exec \"$TASK\"", startsAgent},
	{"azure-pipelines.yml", "steps:\n»- bash: gemini --yolo -p \"$(task)\"", startsAgent},
	{"Jenkinsfile", "pipeline { stages { stage('fix') { steps {\n»sh 'claude -p \"$TASK\"'\n} } } }", startsAgent},
	{"justfile", "agent:\n»    claude", startsAgent},
	{"Taskfile.yml", "tasks:\n  agent:\n    cmds:\n»      - opencode run {{.TASK}}", startsAgent},
	{"mise.toml", "[tasks.agent]\n»run = \"claude --continue\"", startsAgent},
	{"Procfile", "»worker: claude", startsAgent},
	{"crontab", "»0 3 * * * claude -p tidy", startsAgent},
	{"agent.service", "[Service]\n»ExecStart=/usr/local/bin/claude remote-control", startsAgent},
	{"agent.plist", "<key>ProgramArguments</key>\n<array>\n»<string>/opt/bin/claude</string>\n<string>-p</string>\n</array>", startsAgent},
	{"play.yml", "- hosts: all\n  tasks:\n»    - ansible.builtin.shell: claude -p tidy", startsAgent},

	{"run.py", "»from claude_agent_sdk import query\nquery(prompt=task)", usesSDK},
	{"run.ts", "»import { query } from '@anthropic-ai/claude-agent-sdk'\nquery({ prompt })", usesSDK},
	{"run.ts", "»import { Codex } from \"@openai/codex-sdk\"\nnew Codex().startThread()", usesSDK},
	{"run.cjs", "»const sdk = require('@anthropic-ai/claude-code')\nsdk.query({ prompt })", usesSDK},

	{"Vagrantfile", "config.vm.box = 'debian'\n»config.vm.synced_folder '~/.claude', '/home/vagrant/.claude'", housesAgent},
	{"Vagrantfile", "config.vm.provision 'shell', inline: <<-SHELL\n»  npm install -g @anthropic-ai/claude-code\nSHELL\n", housesAgent},
	{"main.tf", "resource \"docker_container\" \"a\" {\n»  image = \"example.com/claude-code:1\"\n}", housesAgent},
	{"main.tf", "module \"a\" {\n»  source = \"registry.example.com/team/claude-code/coder\"\n}", housesAgent},
	{"values.yaml", "image:\n»  repository: example.com/codex\n  tag: '1'", housesAgent},
	{"flake.nix", "{ inputs.jail-nix.url = url;\n»  default = jail \"kept\" pkgs.codex [ ];\n}", housesAgent},
	{"agent.container", "[Container]\n»Image=example.com/claude-code:1", housesAgent},
	{"agent.sb", "(deny default)\n»(allow file-write* (subpath \"/Users/dev/.claude\"))", housesAgent},
	{"claude.sb", "»(version 1)\n(allow default)", housesAgent},

	{"home.nix", "{\n»  programs.claude-code.enable = true;\n}", holdsSettings},
	{"dot_claude/settings.json.tmpl", "»{\"model\": {{ .model }}}", holdsSettings},
	{"agent.json.j2", "{\"permissions\": {\n»\"defaultMode\": \"bypassPermissions\", {{ more }}}}", holdsSettings},
	{"setup.js", "»fs.writeFileSync(path.join(home, '.claude', 'settings.json'), text)", writesSettings},
	{".iflow/settings.json", "»{\"tools\": {\"approvalMode\": \"yolo\"}}", &flaw.UnreadConfiguration},
	{".github/workflows/triage.md", "---\n»on: issues\n---\nLabel it.", &flaw.UnreadAgenticWorkflow},
}

var otherFiles = []sample{
	{"book.qmd", "```\nclaude -p fix\n```", nil},
	{"INSTALL", "claude mcp add docs", nil},
	{"locales/en.json", "{\"cmd\": \"claude mcp add docs\"}", nil},
	{"justfile", "bench:\n    uv run bench.py claude --n 3", nil},
	{"models.yaml", "agents: [claude, codex, gemini]", nil},
	{name: "README.md", text: "claude --dangerously-skip-permissions"},
	{name: "vendor/example.com/run.go", text: `exec.Command("claude", "-p", task)`},
	{name: ".github/workflows/notes.md", text: "# Notes\non: weekdays"},
	{name: "api.py", text: "import anthropic, subprocess\nanthropic.Anthropic().messages.create(model='claude-sonnet-4-5')"},
	{name: "api.ts", text: "import { spawn } from 'child_process'\nconst providers = ['claude', 'gemini', 'codex']\nconst model = 'gemini'"},
	{name: "api.go", text: "package api\nvar c = exec.Command(\"git\", \"log\")\nfunc f() { ask(\"claude\", prompt) }"},
	{name: "comment.py", text: "import subprocess\n# subprocess.run(['claude', '-p', task])\ndef f():\n    \"\"\"\n    claude -p task\n    \"\"\""},
	{name: "comment.go", text: "/* exec.Command(\"claude\", \"-p\") */\n// exec.Command(\"codex\", \"exec\")"},
	{name: "help.js", text: "require('child_process')\nconsole.log('claude mcp add example')"},
	{name: "help.ps1", text: `Write-Info "    sandbox run --agent claude --repo <name>"`},
	{name: "version.py", text: "import subprocess\nsubprocess.run(['claude', '--version'])"},
	{name: "status.js", text: "spawn('cursor-agent', ['status'])"},
	{name: "migrate.js", text: "db.exec(`SELECT COALESCE(provider, 'claude')`)"},
	{name: "releases.py", text: `SOURCES = [{"npm": "opencode-ai", "github": "example/opencode"}]`},
	{name: "guard.py", text: "if '--dangerously-skip-permissions' in command:\n    refuse()"},
	{name: "types.ts", text: "import type { Options } from '@anthropic-ai/claude-agent-sdk'\ntype Mode = { permissionMode: 'acceptEdits' | 'plan' }"},
	{name: "usr/local/bin/aider", text: "#!/usr/bin/python3\nfrom aider.main import main\nsys.exit(main())"},
	{name: "run_test.go", text: `want := []string{"claude", "-p", "task"}`},
	{name: "run.test.ts", text: "vi.mock('child_process')\nspawn('claude', ['-p'])"},
	{name: "read.js", text: "const settings = fs.readFileSync('.claude/settings.json')"},
	{name: "tasks.json", text: `{"details": "claude -p task"}`},
	{name: "a.ipynb", text: `{"cells": [{"cell_type": "markdown", "source": ["claude -p task"]}]}`},
	{name: ".gitlab-ci.yml", text: "test:\n  # claude -p task\n  script:\n    - echo claude -p task\n    - goose up\n    - copilot svc deploy"},
	{name: "site.yml", text: "description: >\n  claude -p task\nmodel: gemini\nauthor: claude"},
	{name: "litellm.yaml", text: "model_list:\n  - model_name: claude\n    litellm_params:\n      model: gemini/gemini-2.5-pro"},
	{name: "main.tf", text: "resource \"docker_container\" \"a\" {\n  env = [\"MODEL=claude-sonnet-4-5\"]\n}"},
	{name: "web.service", text: "[Service]\nUser=claude\nExecStart=/usr/bin/web"},
	{name: "shell.nix", text: "{ pkgs }: pkgs.mkShell { packages = [ pkgs.claude-code ]; }"},
	{name: "check.fish", text: "echo \"Rebuild the Docker image: ./build-claudecode.sh\""},
	{name: "backend.rs", text: "fn f() { Command::new(\"git\"); }\n#[cfg(test)]\nmod tests {\n  fn t() { config.command = Some(\"opencode\".to_string()); }\n}"},
	{name: "main.tftest.hcl", text: "run \"t\" {\n  variables { s = { permissions = { defaultMode = \"acceptEdits\" } } }\n}"},
	{name: "content.ts", text: "export const step = { command: \"claude plugin install docs\" };"},
	{name: "browser.sb", text: "(version 1)\n(deny default)"},
	{name: "models/fence.json", text: `{"parent": "block/fence"}`},
	{name: ".iflow/settings.json", text: "{}"},
}

func TestFindsTheLineThatShowsAnAgent(t *testing.T) {
	for _, each := range agentFiles {
		before, after, _ := strings.Cut(each.text, "»")
		text := before + after + "\n"
		sign, shows := Lookout{}.Find(fstest.MapFS{}, each.name, text)
		if !shows || !(Lookout{}).Wants(each.name) {
			t.Errorf("%s is passed over:\n%s", each.name, text)
		} else if sign.Reason.Code != each.reason.Code || strings.Count(text[:sign.Offset], "\n") != strings.Count(before, "\n") {
			t.Errorf("%s: got %q at %q, want %q at %q", each.name, sign.Reason.Code, text[sign.Offset:], each.reason.Code, after)
		}
	}
}

func TestPassesOverWhatStartsNoAgent(t *testing.T) {
	for _, each := range otherFiles {
		if sign, shows := (Lookout{}).Find(fstest.MapFS{}, each.name, each.text+"\n"); shows && (Lookout{}).Wants(each.name) {
			t.Errorf("%s: %s\n%s", each.name, sign.Reason.Code, each.text[sign.Offset:])
		}
	}
}

func FuzzSignLiesInItsText(f *testing.F) {
	for _, each := range append(agentFiles, otherFiles...) {
		f.Add(each.name, strings.Replace(each.text, "»", "", 1))
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if sign, shows := (Lookout{}).Find(fstest.MapFS{}, name, text); shows && (sign.Offset < 0 || sign.Offset > len(text)) {
			t.Errorf("offset %d in a text of %d bytes", sign.Offset, len(text))
		}
	})
}
