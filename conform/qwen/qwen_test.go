// Package qwen_test holds bulkhead to Qwen Code.
package qwen_test

import (
	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

const (
	program sessions.Program = "qwen"

	projectSettings = conform.Project + "/.qwen/settings.json"
	userSettings    = conform.Home + "/.qwen/settings.json"
	systemSettings  = "/etc/qwen-code/settings.json"
)

type session = sessions.Session

func in(file, text string, calls ...string) session {
	return session{Files: conform.Files{file: text}, Calls: calls}
}

func only(key, value string) string { return conform.Nested(map[string]string{key: value}) }
