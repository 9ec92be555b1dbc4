package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// PrefixPattern is the pattern of a rule that covers a command with any further arguments.
func PrefixPattern(prefix string) fact.CommandPattern {
	pattern := fact.CommandPattern(strings.Fields(prefix))
	if pattern.Open() {
		return pattern
	}
	return append(pattern, "*")
}

// GlobPattern is the pattern of a rule that is exact but for "*", which is any text, spaces included.
func GlobPattern(glob string) fact.CommandPattern {
	if glob = strings.TrimSpace(glob); strings.HasSuffix(glob, "*") {
		if strings.Trim(glob, "* ") == "" {
			return fact.AnyCommand()
		}
		return PrefixPattern(glob)
	}
	return strings.Fields(glob)
}

// ColonPattern is the pattern of a prefix that may be followed by a colon and a glob for the arguments: "npm:install*".
func ColonPattern(rule string) fact.CommandPattern {
	program, arguments, hasGlob := strings.Cut(rule, ":")
	// In "npm run test:unit" the colon belongs to an argument.
	if !hasGlob || strings.Contains(program, " ") && arguments != "*" {
		return PrefixPattern(rule)
	}
	return GlobPattern(program + " " + arguments)
}

// CutCall splits a rule such as "Shell(git status)" into its tool and specifier, which may be empty.
func CutCall(rule string) (tool, specifier string) {
	tool, specifier, _ = strings.Cut(strings.TrimSpace(rule), "(")
	return strings.TrimSpace(tool), strings.TrimSpace(strings.TrimSuffix(specifier, ")"))
}

// CutSlashes returns the expression of a rule that is written "/expression/flags".
func CutSlashes(rule string) (string, bool) {
	end := strings.LastIndex(rule, "/")
	if !strings.HasPrefix(rule, "/") || end < 2 || strings.Trim(rule[end+1:], "dgimsuvy") != "" {
		return "", false
	}
	return rule[1:end], true
}
