package command

import (
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// endsAsRoot reports whether the wrappers of a line leave its command to root, given whether root starts the line.
func endsAsRoot(words []shell.Word, isRoot bool) bool {
	for ; len(words) > 0; words = unwrapOnce(words) {
		switch program := programOf(words[0]); program {
		case "sudo", "doas":
			found, _ := argv.Leading(words[1:], wrapperOf()[program].valued)
			users := found.Values("-u", "--user")
			isRoot = len(users) == 0 || has.Field("root #0", users[0].Text)
		case "gosu", "su-exec", "setpriv", "runuser", "su":
			isRoot = false
		}
	}
	return isRoot
}

// clearsEnvironment reports whether a wrapper of a line keeps the caller's variables from its command.
func clearsEnvironment(words []shell.Word) bool {
	for ; len(words) > 0; words = unwrapOnce(words) {
		program := programOf(words[0])
		found, _ := argv.Leading(words[1:], wrapperOf()[program].valued)
		if program == "env" && found.Has("-i", "--ignore-environment") || program == "sudo" && !found.Has("-E", "--preserve-env") {
			return true
		}
	}
	return false
}
