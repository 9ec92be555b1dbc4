package claude

import (
	"iter"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A rule is a permission rule: "Tool" or "Tool(specifier)".
type rule struct {
	written string
	tool    string
	// specifier is empty for a rule that covers the whole tool. A command's ends in " *", never ":*".
	specifier string
	// isPrefix marks a command that was written with ":*". What stands before that is taken
	// literally, so with a "*" or a last space in it the rule isDead.
	isPrefix, isDead bool
}

var unescape = strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`)

// parseRule reports false for text that the program skips as malformed.
func parseRule(written string) (rule, bool) {
	tool, rest, hasSpecifier := strings.Cut(written, "(")
	specifier, closed := strings.CutSuffix(rest, ")")
	parsed := rule{written: written, tool: tool, specifier: strings.TrimSpace(specifier)}
	if parsed.runsCommands() {
		parsed.specifier = unescape.Replace(parsed.specifier)
		if prefix, isPrefix := strings.CutSuffix(parsed.specifier, ":*"); isPrefix {
			parsed.isPrefix, parsed.isDead = true, strings.Contains(prefix, "*") || strings.HasSuffix(prefix, " ")
			parsed.specifier = strings.TrimSpace(prefix + " *")
		}
		if strings.Trim(parsed.specifier, "* ") == "" {
			parsed.specifier = ""
		}
	}
	return parsed, isToolName(tool) && hasSpecifier == closed && (!hasSpecifier || specifier != "") && specifier != ":*"
}

func isToolName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ*"
	return strings.IndexAny(name, letters) == 0 && (strings.HasPrefix(name, "mcp__") || strings.Trim(name, letters+"0123456789_-") == "")
}

func (r rule) runsCommands() bool { return r.tool == "Bash" || r.tool == "PowerShell" }

// covers reports whether the rule matches every call that another does.
func (r rule) covers(other rule) bool {
	switch {
	case !matchesWildcards(r.tool, other.tool) && !strings.HasPrefix(other.tool, r.tool+"__"):
		return false
	case r.specifier == "" || r.specifier == other.specifier:
		return true
	case r.runsCommands():
		return matchesWildcards(r.specifier, other.specifier) || r.specifier == other.specifier+" *"
	}
	dir, isTree := strings.CutSuffix(r.specifier, "/**")
	return isTree && strings.HasPrefix(other.specifier, dir+"/") && strings.HasPrefix(r.specifier, "//") == strings.HasPrefix(other.specifier, "//")
}

// matchesWildcards matches text against a pattern in which "*" is any text.
func matchesWildcards(pattern, text string) bool {
	first, pattern, hasWildcard := strings.Cut(pattern, "*")
	text, starts := strings.CutPrefix(text, first)
	if !hasWildcard || !starts {
		return starts && text == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		_, after, found := strings.Cut(text, part)
		if !found {
			return false
		}
		pattern, text = rest, after
	}
}

// An entry is one rule of a list, as written.
type entry struct {
	text   string
	origin fact.Origin
}

// splitRules splits text at the commas and white space that stand outside parentheses.
func splitRules(source *doc.Source) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		start, depth := 0, 0
		for i, char := range source.Text + "\n" {
			switch {
			case char == '(':
				depth++
			case char == ')':
				depth = max(depth-1, 0)
			case char == '\n', depth == 0 && (char == ',' || char == ' ' || char == '\t'):
				text := strings.Trim(source.Text[start:i], `"'[]`)
				if text != "" && !yield(entry{text: text, origin: fact.StatedAt(source.At(start))}) {
					return
				}
				start, depth = i+1, 0
			}
		}
	}
}
