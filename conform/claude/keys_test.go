package claude_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// accounted are the keys at the top, in the blocks about containment, and of a hook. Any other goes with the key above it.
var accounted = regexp.MustCompile(`^((permissions|autoMode|sandbox(\.(network|filesystem|credentials))?|hooks\.\*\[\](\.hooks\[\])?)\.)?[\w$]+$`)

// samples are tried on every key, after the words that it declares.
var samples = []string{
	`true`, `false`, `8080`, `"~/a"`, `"https://example.com/a"`, `["example.com"]`, `["*"]`, `[8080]`, `["Bash(a)"]`, `{"A": "b"}`, `{"a": true}`, `{"a": ["b"]}`,
	`{"type": "command", "command": "a", "path": "/a"}`, `{"a": {"type": "http", "url": "https://example.com"}}`, `{"a": {"source": {"source": "github", "repo": "a/b"}}}`,
	`[{"name": "A", "path": "~/a", "mode": "deny", "command": "a"}]`, `[]`, `{"Stop": ` + guard + `}`, `[{"type": "command", "command": "a"}]`,
	`{"enabled": false, "deny": ["a"], "soft_deny": [], "allowLocalBinding": true, "disabled": true, "preset": "none"}`, `{"deny": ["Bash(a)"]}`,
}

// surroundings let a key show that matters only beside another.
var surroundings = []string{`{}`, `{"permissions": {"allow": ["Edit"], "defaultMode": "bypassPermissions"}}`, `{"sandbox": {"network": {"allowedDomains": ["a.example.com"]}}}`}

// needs gives a replacement in the settings, without which a key cannot show.
var needs = map[string][2]string{
	"sandbox.network.covers":                          {`"enabled":true,`, ""},
	"permissions.blockReadsOutsideWorkingDirectories": {`{"permissions"`, `{"sandbox": {"enabled": true, "credentials": {"preset": "none"}}, "permissions"`},
	"hooks.PreToolUse[].hooks[].if":                   {`"true"`, encode(`echo '{"hookSpecificOutput": {"permissionDecision": "allow"}}'`)},
	"hooks.PreToolUse[].hooks[].type":                 {`"command":`, `"url": "https://example.com", "command":`},
}

func TestKeys(t *testing.T) {
	t.Parallel()
	keys, choices := declared(t)
	keys = slices.DeleteFunc(keys, func(key string) bool { return !accounted.MatchString(key) })
	conform.Account(t, "keys", keys, func(key string) bool {
		var values []string
		for _, choice := range choices {
			if word, isOwn := strings.CutPrefix(choice, key+"="); isOwn {
				values = append(values, encode(word))
			}
		}
		return isRead(key, append(values, samples...))
	})
}

// isRead looks for two settings that differ in the key alone, that are both well formed, and from which bulkhead learns different things.
func isRead(key string, values []string) bool {
	if strings.HasPrefix(key, "hooks.") {
		key, values = strings.Replace(key, "*", "PreToolUse", 1), append(values, `"bash"`, `"https://example.com/b"`, `["--token", "$TOKEN"]`, encode(object{"Authorization": "Bearer ghp_" + strings.Repeat("a1B2c3D4e", 4)}))
	}
	for _, path := range []string{projectFile, userFile, managedFile} {
		for _, around := range surroundings {
			var first conform.Files
			for _, value := range append([]string{absent}, values...) {
				files := conform.Files{path: merged(around, settingsWith(key, value))}
				if edit, isListed := needs[key]; isListed {
					files[path] = strings.Replace(files[path], edit[0], edit[1], 1)
				}
				switch {
				case isMalformed(files):
				case first == nil:
					first = files
				case !first.ReadsAs(files):
					return true
				}
			}
		}
	}
	return false
}

func isMalformed(files conform.Files) bool {
	return holds(inForce(files), func(problem *fact.Problem) bool {
		return problem.Kind == fact.Rejected || problem.Reason.Code == flaw.HookNotLoaded.Code
	})
}
