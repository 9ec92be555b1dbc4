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

// realWords tell an agent's own executable from its wrapper, whichever of them has the plain name.
const realWords = "real orig original actual upstream unwrapped wrapped wrapper native"

// agentBehind returns the agent's program that a name such as "claude.real" or "${CODEX_BIN}" stands for. isBare is for one that names none, as "${REAL}".
func agentBehind(name string) (program string, isBare bool) {
	words := knowledge.WordsOf(name)
	rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return has.Field(realWords, word) })
	isReal := len(rest) < len(words)
	if !isReal && !strings.HasPrefix(name, "$") {
		return "", false
	}
	if program, isHeld := knowledge.ProgramHeldBy(strings.Join(rest, "-")); isHeld && !has.Field(knowledge.Sandboxes, program) {
		return program, false
	}
	program = strings.Join(knowledge.WithoutProgramWords(rest), "-")
	if program != "" && program == string(sharedNames()[program]) {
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
		if program, isTelltale := knowledge.ProgramOfFlag(optionName(word)); isTelltale && isBare {
			return program
		}
	}
	return ""
}

// standsIn reports whether the script takes an agent's place, and so runs wherever it is installed.
func (c call) standsIn(program string) bool {
	return programHas(c.program, realWords) || analyzers.Fold(path.Base(c.words[0].At.Path)) == program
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
		if has.AnyPrefix(rest, " -", `" -`, " $", ` "$@`, " exec ", `" exec `, " \\", `" \`) {
			if program, _ := agentBehind(strings.TrimPrefix(start[:len(start)-len(rest)], "/")); program != "" {
				return true
			}
		}
	}
}
