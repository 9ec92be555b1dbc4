package transcripts

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// content is what a place holds, as a plural noun.
type content string

const (
	sessions  content = "transcripts"
	snapshots content = "shell snapshots"
	edits     content = "file snapshots"
	// worktrees are measured and not searched. Their globs match the `.git` file of each.
	worktrees content = "worktrees"
	// notes are searched and not called leftovers, because a project may keep its own under the same name.
	notes content = "notes"
)

// A place is where a program records what passes through it.
type place struct {
	agent fact.AgentName
	// home is the agent's directory in a user's home. It is empty for files that are known wherever they lie.
	home  string
	holds content
	// globs are below home, and separated by spaces.
	globs string
}

const (
	claude   = knowledge.ClaudeCode
	codex    = knowledge.Codex
	gemini   = knowledge.Gemini
	cursor   = knowledge.Cursor
	copilot  = knowledge.Copilot
	openCode = knowledge.OpenCode
)

// places follow notes on Claude Code 2.1, Codex at 025e22c and Copilot CLI 1.0.78; the
// others follow what their programs are seen to write. The first match counts.
var places = []place{
	{claude, ".claude", worktrees, "worktrees/*/.git"},
	{claude, ".claude", sessions, "projects/**/*.jsonl history.jsonl"},
	{claude, ".claude", snapshots, "shell-snapshots/* session-env/**"},
	{claude, ".claude", edits, "file-history/**"},
	{claude, ".claude", notes, "projects/** paste-cache/** debug/** plans/** tasks/** todos/** uploads/** backups/**"},
	{codex, ".codex", worktrees, "worktrees/*/*/.git"},
	{codex, ".codex", sessions, "sessions/** archived_sessions/** history.jsonl"},
	{codex, ".codex", snapshots, "shell_snapshots/*"},
	{codex, ".codex", notes, "log/** memories/** *.sqlite *.sqlite-wal"},
	{gemini, ".gemini", sessions, "tmp/*/chats/** tmp/*/checkpoints/** tmp/*/checkpoint-*.json tmp/*/logs.json tmp/*/logs/** tmp/*/shell_history"},
	{gemini, ".gemini", notes, "tmp/*/tool-outputs/**"},
	{cursor, ".cursor", worktrees, "worktrees/*/*/.git"},
	{cursor, ".cursor", sessions, "chats/** projects/*/agent-transcripts/** prompt_history.json"},
	{cursor, ".cursor", notes, "projects/*/terminals/* projects/*/agent-tools/*"},
	{copilot, ".copilot", sessions, "session-state/** history-session-state/** command-history-state/** command-history-state.json session-store.db"},
	{copilot, ".copilot", notes, "logs/**"},
	{openCode, ".local/share/opencode", worktrees, "worktree/*/*/.git"},
	{openCode, ".local/share/opencode", sessions, "storage/** opencode.db opencode.db-wal"},
	{openCode, ".local/share/opencode", notes, "log/** tool-output/**"},
	{knowledge.Windsurf, ".codeium", sessions, "windsurf/cascade/*"},
	{knowledge.Cline, ".cline", sessions, "data/tasks/** data/sessions/**"},
	{knowledge.Kiro, ".kiro", sessions, "sessions/**"},
	{knowledge.Amp, ".local/share/amp", sessions, "threads/* history.jsonl"},
	{knowledge.Goose, ".local/share/goose", sessions, "sessions/**"},
	{knowledge.Continue, ".continue", sessions, "sessions/*.json"},
	{knowledge.OpenHands, ".openhands", sessions, "conversations/** sessions/**"},
	{knowledge.Aider, "", sessions, ".aider.chat.history.md .aider.input.history .aider.llm.history"},
	{"", "", notes, `.bash_history .zsh_history .zhistory .sh_history .ash_history .local/share/fish/fish_history
		.python_history .node_repl_history .psql_history .mysql_history .sqlite_history .rediscli_history`},
}

// editorPlaces lie in the user directory of VS Code or one of its forks.
var editorPlaces = []place{
	{knowledge.VSCode, "", sessions, "workspaceStorage/*/chatSessions/*"},
	{knowledge.Cline, "", sessions, "globalStorage/saoudrizwan.claude-dev/tasks/*/*.json"},
	{knowledge.Roo, "", sessions, "globalStorage/rooveterinaryinc.roo-cline/tasks/*/*.json"},
}

var editorDirs = []string{".config/*/User", "Library/Application Support/*/User", ".vscode-server/data/User"}

// movedPlaces give away an agent's home that a variable has moved. They start at that home.
var movedPlaces = []place{
	{claude, ".", sessions, "projects/-*/**/*.jsonl"},
	{claude, ".", snapshots, "shell-snapshots/snapshot-*.sh"},
	{codex, ".", sessions, "sessions/*/*/*/rollout-*.jsonl archived_sessions/rollout-*.jsonl"},
}

// A pattern is one glob of a place.
type pattern struct {
	*place
	// glob is for the end of a path, and below is its part within the agent's home.
	glob, below string
}

func patternsOf(tables ...[]place) []pattern {
	var patterns []pattern
	for _, table := range tables {
		for i := range table {
			for below := range strings.FieldsSeq(table[i].globs) {
				patterns = append(patterns, pattern{place: &table[i], glob: path.Join(table[i].home, below), below: below})
			}
		}
	}
	return patterns
}

func globsOf(patterns []pattern) []string {
	globs := make([]string, len(patterns))
	for i, each := range patterns {
		globs[i] = each.glob
	}
	return globs
}

// HomePaths returns globs for the records that a home may hold, relative to it.
func HomePaths() []string {
	globs := globsOf(patternsOf(places))
	for _, dir := range editorDirs {
		for _, glob := range globsOf(patternsOf(editorPlaces)) {
			globs = append(globs, dir+"/"+glob)
		}
	}
	return globs
}

// MovedPaths returns globs for the records that give away a moved home, relative to it.
func MovedPaths() []string { return globsOf(patternsOf(movedPlaces)) }

// A record is a file in one of the places.
type record struct {
	*place
	name string
	// homeDir is the agent's home, if it has one, and area the entry there that holds the file.
	homeDir, area string
}

func locate(patterns []pattern, name string) (record, bool) {
	for _, each := range patterns {
		if !strings.Contains(name, each.home) {
			continue
		}
		if dir, matches := analyzers.MatchEnd(each.glob, name); matches {
			entry, _, _ := strings.Cut(each.below, "/")
			found := record{place: each.place, name: name, area: path.Join(dir, each.home, entry)}
			if each.home != "" {
				found.homeDir = path.Join(dir, each.home)
			}
			return found, true
		}
	}
	return record{}, false
}
