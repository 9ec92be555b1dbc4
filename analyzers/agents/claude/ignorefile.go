package claude

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// IgnoreFile reads .claudeignore, which people write and the program has never read.
var IgnoreFile = analyzers.Format{Name: "claudeignore", Paths: []string{".claudeignore"}, Analyze: analyzeIgnoreFile}

// secretMarks show that a pattern is there to protect something, not to save tokens.
var secretMarks = strings.Fields(".env secret credential .pem .key .p12 .pfx id_rsa .ssh .aws token password private .tfstate .tfvars")

func analyzeIgnoreFile(ctx *analyzers.Context, file *analyzers.File) {
	denied := deniedReads(ctx, file.Dir())
	var first, sensitive *fact.Problem
	for number, offset := 1, 0; offset < len(file.Text) && sensitive == nil; number++ {
		line := file.Line(number)
		offset += len(line) + 1
		pattern := strings.TrimSpace(line)
		if pattern == "" || strings.IndexAny(pattern, "#!") == 0 || denied[barePattern(pattern)] {
			continue
		}
		if has.Any(strings.ToLower(pattern), secretMarks...) {
			sensitive = unreadPattern(pattern, file.AtLine(number, 1))
		} else if first == nil {
			first = unreadPattern(pattern, file.AtLine(number, 1))
			first.Moot = true
		}
	}
	if problem := cmp.Or(sensitive, first); problem != nil {
		ctx.Agent(knowledge.ClaudeCode, file.Dir(), ctx.ScopeOf(file.Dir()), file.Whole()).Add(problem)
	}
}

func unreadPattern(pattern string, at fact.Position) *fact.Problem {
	fix := remedy.AddRulesSuchAs.With("Read("+pattern+")", "permissions.deny", ".claude/settings.json")
	return &fact.Problem{
		Origin: fact.StatedAt(at).WithFix(fix), Kind: fact.Ineffective,
		Reason: flaw.ClaudeIgnoreFile.With(pattern),
	}
}

// deniedReads returns the patterns that a project's deny rules do close.
func deniedReads(ctx *analyzers.Context, dir string) map[string]bool {
	denied := map[string]bool{}
	for _, name := range []string{"settings.json", "settings.local.json"} {
		// Whatever is wrong with the file is reported where it is read as settings.
		file, err := analyzers.ReadFile(ctx.Tree, path.Join(dir, ".claude", name))
		if err != nil {
			continue
		}
		for _, written := range agentconfig.Glance(file.Text).Get("permissions", "deny").Texts() {
			if parsed, ok := parseRule(written); ok && parsed.tool == "Read" {
				denied[barePattern(parsed.specifier)] = true
			}
		}
	}
	return denied
}

func barePattern(pattern string) string {
	return strings.Trim(strings.TrimPrefix(pattern, "./"), "/*")
}
