package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// withProgram works out a program that is not known, from the name of what holds it or from the flags that it is given.
func (r *Reading) withProgram(words []*code.Data) []*code.Data {
	if len(words) == 3 && words[0].Text() == "sh" && strings.HasPrefix(strings.TrimLeft(words[2].Text(), `"'`), "${") {
		if fields := words[2].Fields(); len(fields) > 0 && !fields[0].IsKnown() {
			if named := r.withProgram(fields); named[0].IsKnown() && !strings.ContainsAny(words[2].Text(), "\n;|&") {
				return named
			}
		}
	}
	if isRunLine(words) {
		return append(line(words[0], "docker"), words...)
	}
	if len(words) == 0 || words[0].IsKnown() || !strings.HasSuffix(words[0].Text(), "}") {
		return words
	}
	program, isNamed := knowledge.ProgramHeldBy(path.Base(words[0].Text()))
	if !isNamed {
		program = r.programOfFlags(words[1:])
	}
	switch {
	case program == "":
		return words
	case words[0].IsSpread && !isNamed:
		return append(line(words[1], program), words...)
	case words[0].IsSpread:
		return append(line(words[0], program), words...)
	}
	return append(line(words[0], program), words[1:]...)
}

// programOfFlags returns the engine or the agent that alone has one of some flags, or else the agent that the file is named after.
func (r *Reading) programOfFlags(words []*code.Data) string {
	if isRunLine(words) {
		return "docker"
	}
	hasFlag := false
	for _, word := range words {
		name, _, _ := strings.Cut(word.Text(), "=")
		if program, isTelling := knowledge.ProgramOfFlag(name); isTelling {
			return program
		}
		hasFlag = hasFlag || strings.HasPrefix(name, "--")
	}
	if name := strings.TrimSuffix(r.Path(), path.Ext(r.Path())); hasFlag {
		for _, part := range []string{path.Base(name), path.Base(path.Dir(name))} {
			if program, isNamed := knowledge.AgentNamedIn(part); isNamed && !strings.HasPrefix(part, ".") && hasAgentFlag(words) {
				return program
			}
		}
	}
	return ""
}

func isRunLine(words []*code.Data) bool {
	isRunFlag := func(word *code.Data) bool {
		return has.Field("--rm -v --volume --cap-drop --network "+engineFlags, word.Text())
	}
	return len(words) > 0 && has.Field("run create", words[0].Text()) && slices.ContainsFunc(words, isRunFlag)
}

// agentFlags are those that several agents have and few other programs.
const agentFlags = "--yolo --full-auto --approval-mode --sandbox --ask-for-approval --output-format --model --print --yes-always --auto --allow-all --trust"

func hasAgentFlag(words []*code.Data) bool {
	return slices.ContainsFunc(words, func(word *code.Data) bool { return has.Field(agentFlags, word.Text()) })
}

func isAgent(program string) bool {
	_, known := knowledge.AgentOfProgram(path.Base(program))
	return known
}

func isLauncher(program string) bool { return has.Field(knowledge.Sandboxes, path.Base(program)) }
