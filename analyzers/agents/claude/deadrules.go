package claude

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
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
	why  fact.Remark
	fix  *fact.Fix
	moot bool
}

// checkProtection reports a deny or ask rule that cannot match, and returns whether there is anything to state about it.
func (r ruleReader) checkProtection(parsed rule, wellFormed bool, origin fact.Origin) bool {
	if text := strings.TrimSpace(parsed.written); text == "" || has.AnyPrefix(text, "#", "// ") {
		return false
	}
	found := r.defectOf(parsed, wellFormed, origin.At)
	if found != nil {
		r.Ineffective(origin.WithFix(found.fix), found.why.With(string(r.effect), parsed.written)).Moot = found.moot
	}
	parameter, _, named := strings.Cut(parsed.specifier, ":")
	return found == nil && (!named || !slices.Contains(commandParameters, strings.TrimSpace(parameter)))
}

func (r ruleReader) defectOf(parsed rule, wellFormed bool, at fact.Position) *defect {
	if !wellFormed {
		return &defect{why: flaw.MalformedRule, fix: remedy.WriteRuleAsCall}
	}
	if meant, slipped := meantTool(parsed.tool); slipped {
		return &defect{why: flaw.RuleNamesNoTool, fix: remedy.WriteInstead.With(meant, parsed.tool)}
	}
	field, _, named := strings.Cut(parsed.specifier, ":")
	access, isFileTool := fileTools[parsed.tool]
	switch {
	case parsed.specifier == "":
		return nil
	case named && strings.TrimSpace(field) == mainFields[parsed.tool] && field != "":
		return &defect{why: flaw.RuleOnMainField, fix: remedy.DropFromRule.With(field)}
	case parsed.runsCommands():
		return commandDefect(parsed)
	case isFileTool:
		return r.pathDefect(parsed, access, at)
	case parsed.tool == "WebFetch" && field != "domain" && field != "prompt" && parsed.specifier != "*":
		return &defect{why: flaw.RuleLacksDomain, fix: remedy.WriteAs.With("WebFetch(domain:example.com)")}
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
		return &defect{why: flaw.RuleWithInnerColon, fix: remedy.WriteSpaceForColon}
	case parsed.isDead:
		return &defect{why: flaw.RuleWithLiteralPrefix, fix: remedy.Write.With(parsed.tool + "(" + parsed.specifier + ")")}
	// A rule is also tried on the whole line, but there a wildcard does not reach past these.
	case strings.Contains(parsed.specifier, "*") && !parsed.isPrefix && slices.ContainsFunc(words, isSeparator):
		return &defect{
			why: flaw.RuleSpansCommands, fix: remedy.DenySingleCommand, moot: true,
		}
	}
	return nil
}

func isSeparator(word string) bool {
	return word == "&&" || word == "||" || strings.HasSuffix(word, ";")
}

func (r ruleReader) pathDefect(parsed rule, access fact.Access, at fact.Position) *defect {
	if parsed.tool != consulted[access] {
		working := rule{tool: consulted[access], specifier: parsed.specifier}
		reading := rule{tool: "Read", specifier: parsed.specifier}
		return &defect{
			why: flaw.RuleNeverConsulted, fix: remedy.Write.With(working.tool + "(" + working.specifier + ")"),
			moot: r.covering(working, at) != nil || r.covering(reading, at) != nil,
		}
	}
	if top, isSystem := knowledge.SystemDirOf(parsed.specifier); isSystem && !r.Ctx.IsDir(path.Join(r.Dir, top)) {
		absolute := rule{tool: parsed.tool, specifier: "/" + parsed.specifier}
		return &defect{
			why:  flaw.RuleWithOneSlash,
			fix:  remedy.Write.With(absolute.tool + "(" + absolute.specifier + ")"),
			moot: r.covering(absolute, at) != nil,
		}
	}
	if has.AnyPrefix(parsed.specifier, "$HOME", "${HOME}") {
		return &defect{why: flaw.RuleWithVariable, fix: remedy.WriteTildeForHome}
	}
	return nil
}
