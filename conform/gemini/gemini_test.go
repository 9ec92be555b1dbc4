// Package gemini_test holds bulkhead to Gemini CLI.
package gemini_test

import (
	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

const (
	program sessions.Program = "gemini"

	projectSettings = conform.Project + "/.gemini/settings.json"
	userSettings    = conform.Home + "/.gemini/settings.json"
	systemSettings  = "/etc/gemini-cli/settings.json"
	userPolicy      = conform.Home + "/.gemini/policies/a.toml"
)

type session = sessions.Session
