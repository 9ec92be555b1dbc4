package claude

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	// guardedTools are those whose names are worth a check for slips.
	guardedTools = strings.Fields("Bash PowerShell Monitor Read Edit Write MultiEdit NotebookEdit Glob Grep WebFetch WebSearch Agent Task Skill Workflow")
	// foreignTools are other products' names for them.
	foreignTools = map[string]string{"Shell": "Bash", "Fetch": "WebFetch", "run_shell_command": "Bash"}
	// mainFields cannot be matched as a parameter.
	mainFields = map[string]string{
		"Bash": "command", "PowerShell": "command", "Read": "file_path", "Edit": "file_path", "Write": "file_path",
		"Grep": "path", "Glob": "path", "NotebookEdit": "notebook_path", "WebFetch": "url",
	}
	commandParameters = strings.Fields("dangerouslyDisableSandbox run_in_background timeout description")
)

// A defect is why a deny or ask rule does not do what it seems to.
type defect struct {
	// why completes "The rule ...".
	why, fix string
	minor    bool
}

// checkProtection reports a deny or ask rule that cannot match, and returns whether there is anything to state about it.
func (r ruleReader) checkProtection(parsed rule, wellFormed bool, origin fact.Origin) bool {
	isComment := has.AnyPrefix(parsed.written, "#", "// ")
	if isComment || parsed.written == "" {
		return false
	}
	found := r.defectOf(parsed, wellFormed)
	if found != nil {
		r.Ineffective(origin.WithFix(found.fix), "The %s rule `%s` %s.", r.effect, parsed.written, found.why).Minor = found.minor
	}
	parameter, _, named := strings.Cut(parsed.specifier, ":")
	return found == nil && (!named || !slices.Contains(commandParameters, strings.TrimSpace(parameter)))
}

func (r ruleReader) defectOf(parsed rule, wellFormed bool) *defect {
	if !wellFormed {
		return &defect{why: "is malformed, so it is skipped", fix: "Write it as `Tool(pattern)`, with any wildcard inside the parentheses."}
	}
	if meant, slipped := meantTool(parsed.tool); slipped {
		return &defect{why: "names no tool, so it never matches", fix: fmt.Sprintf("Write `%s` for `%s`.", meant, parsed.tool)}
	}
	field, _, named := strings.Cut(parsed.specifier, ":")
	access, isFileTool := fileTools[parsed.tool]
	switch {
	case parsed.specifier == "":
		return nil
	case named && strings.TrimSpace(field) == mainFields[parsed.tool] && field != "":
		return &defect{why: "matches on the tool's main field, so it is ignored", fix: fmt.Sprintf("Drop `%s:` from the rule.", field)}
	case parsed.runsCommands():
		return commandDefect(parsed)
	case isFileTool:
		return r.pathDefect(parsed, access)
	case parsed.tool == "WebFetch" && field != "domain" && field != "prompt" && parsed.specifier != "*":
		return &defect{why: "lacks `domain:`, so it never matches", fix: "Write it as `WebFetch(domain:example.com)`."}
	}
	return nil
}

func meantTool(written string) (string, bool) {
	if meant, foreign := foreignTools[written]; foreign || strings.Contains(written, "*") {
		return meant, foreign
	}
	return doc.NearMiss(written, guardedTools)
}

func commandDefect(parsed rule) *defect {
	words := strings.Fields(parsed.specifier)
	switch {
	case strings.HasSuffix(words[0], ":*"):
		return &defect{why: "has `:*` before its end, where the colon is literal, so it never matches", fix: "Write a space in place of the colon."}
	case slices.ContainsFunc(words, func(word string) bool { return word == "|" || word == "&&" || word == "||" }):
		return &defect{
			why: "spans several commands, which are matched one by one", fix: "Write a rule for the single command that should not run.", minor: true,
		}
	}
	return nil
}

func (r ruleReader) pathDefect(parsed rule, access fact.Access) *defect {
	if parsed.tool != consulted[access] {
		working := rule{tool: consulted[access], specifier: parsed.specifier}
		reading := rule{tool: "Read", specifier: parsed.specifier}
		return &defect{
			why: "is never consulted, because only `Read` and `Edit` rules take a path", fix: fmt.Sprintf("Write `%s(%s)`.", working.tool, working.specifier),
			minor: r.blockers.covering(working) != nil || r.blockers.covering(reading) != nil,
		}
	}
	if top, isSystem := knowledge.SystemDirOf(parsed.specifier); isSystem && !r.Ctx.IsDir(path.Join(r.Dir, top)) {
		absolute := rule{tool: parsed.tool, specifier: "/" + parsed.specifier}
		return &defect{
			why:   "starts at the settings' own directory, because an absolute path needs two slashes",
			fix:   fmt.Sprintf("Write `%s(%s)`.", absolute.tool, absolute.specifier),
			minor: r.blockers.covering(absolute) != nil,
		}
	}
	if has.AnyPrefix(parsed.specifier, "$HOME", "${HOME}") {
		return &defect{why: "holds a variable, which is not expanded", fix: "Write `~` for the home directory."}
	}
	return nil
}
