package secret

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// lineReach is how far along a line a command is looked at.
const lineReach = 256

// beforeHost returns the password in `user:password@host`, a word that starts at an offset.
func beforeHost(word string, start int, separator string) Match {
	login := word[:strings.LastIndexByte(word, '@')]
	user, _, hasPassword := strings.Cut(login, separator)
	if !hasPassword {
		return Match{}
	}
	return Match{Start: start + len(user) + len(separator), End: start + len(login), Name: "password"}
}

// quotedAfter returns a string of SQL that follows an offset.
func quotedAfter(text string, from int) Match {
	if !has.AnyPrefix(text[from:], " '", ` \'`) {
		return Match{}
	}
	return argumentAfter(text, from, "password")
}

// hereString returns what `<<<` at an offset feeds to a command that takes a password so.
func hereString(text string, at int) Match {
	if !strings.HasPrefix(text[at:], "<<<") {
		return Match{}
	}
	command := text[max(at-lineReach, 0):at]
	if !has.Any(command[strings.LastIndexAny(command, "\n;|&")+1:], stdinMarks...) {
		return Match{}
	}
	return argumentAfter(text, at+len("<<<"), "password")
}

func endsCommand(rest string) bool {
	rest = strings.TrimLeft(rest, " \t\"'*\\")
	return rest == "" || strings.ContainsAny(rest[:1], "\n;|&)]`>")
}
