package command

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// realWords tell an agent's own executable from the wrapper that has taken its name.
	realWords = "real orig original actual upstream unwrapped wrapped native"
	// programWords only say that a variable or a file is an executable.
	programWords = "bin binary path cmd command exe exec executable cli code"
)

// agentBehind returns the agent's program that a name such as "claude.real" or "${CODEX_BIN}" stands for. isBare is for one that names none, as "${REAL}".
func agentBehind(name string) (program string, isBare bool) {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("${}._-", r) })
	isReal := slices.ContainsFunc(parts, func(part string) bool { return hasField(realWords, part) })
	if !isReal && !strings.HasPrefix(name, "$") {
		return "", false
	}
	program = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return hasField(realWords, part) || hasField(programWords, part) }), "-")
	_, isAgent := knowledge.AgentOfProgram(program)
	if _, isShared := sharedNames()[program]; isAgent || isShared && program == string(sharedNames()[program]) {
		return program, false
	}
	return "", isReal && program == ""
}

// realAgent returns the agent's program that a wrapper starts under another name, or "".
func (c call) realAgent() string {
	program, isBare := agentBehind(c.program)
	if program != "" {
		if _, isOwn := c.locate(c.words[0], c.dir); isOwn && c.words[0].State != fact.Unresolved {
			return ""
		}
		return program
	}
	if c.words[0].State != fact.Unresolved || !strings.HasPrefix(c.program, "$") {
		return ""
	}
	// A script with an agent's name that hands on its arguments is there to stand before that agent.
	own := analyzers.Fold(path.Base(c.words[0].At.Path))
	if _, isAgent := knowledge.AgentOfProgram(own); isAgent && c.has("${@}") && (isBare || c.isMain) && len(c.words) > 2 {
		return own
	}
	for _, word := range c.words[1:] {
		if agent, isTelltale := telltaleFlags[optionName(word)]; isTelltale && isBare {
			return knowledge.ProgramOf(agent)
		}
	}
	return ""
}

// mentionsRealAgent reports cheaply whether a text may start an agent under another name.
func mentionsRealAgent(text string) bool {
	for rest := text; ; {
		found := strings.IndexAny(rest, "$/")
		if found < 0 {
			return false
		}
		start := rest[found:]
		rest = strings.TrimLeft(start[1:], "{}._-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
		if has.AnyPrefix(rest, " -", `" -`, " exec ", `" exec `, " \\", `" \`) {
			if program, _ := agentBehind(strings.TrimPrefix(start[:len(start)-len(rest)], "/")); program != "" {
				return true
			}
		}
	}
}
