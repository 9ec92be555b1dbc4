package sudoers

import (
	"iter"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A line is one statement, with its continuations joined and its comment removed.
type line struct {
	text   string
	offset int
}

func lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		var joined strings.Builder
		start, offset := 0, 0
		for physical := range strings.Lines(text) {
			offset += len(physical)
			content, continues := strings.CutSuffix(strings.TrimSpace(withoutComment(physical)), `\`)
			if joined.WriteString(content + " "); continues && offset < len(text) {
				continue
			}
			if statement := strings.TrimSpace(joined.String()); statement != "" && !yield(line{statement, start}) {
				return
			}
			joined.Reset()
			start = offset
		}
	}
}

// withoutComment spares "#include" and a numeric id such as "#1000".
func withoutComment(physical string) string {
	for i := range len(physical) {
		rest := physical[i+1:]
		isID := rest != "" && rest[0] >= '0' && rest[0] <= '9'
		if physical[i] == '#' && !isID && (i > 0 || !strings.HasPrefix(rest, "include")) && !strings.HasSuffix(physical[:i], `\`) {
			return physical[:i]
		}
	}
	return physical
}

// split cuts at a separator that is neither escaped nor in parentheses, and trims the parts.
func split(text string, separator byte) []string {
	var parts []string
	start, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '(':
			depth++
		case text[i] == ')':
			depth = max(depth-1, 0)
		case text[i] == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

// targets are the users that the commands after a "(...)" may run as.
type targets struct{ users []string }

// A grant is one command of a rule, with the target users and the tag in force for it.
type grant struct {
	// runAs is nil when the rule names no one, which means root.
	runAs *targets
	// tag is "NOPASSWD", "PASSWD" or empty.
	tag     string
	command string
}

// parseRule reads `USERS HOSTS = (RUNAS) TAG: COMMAND, ...`. A target list and a tag carry over to the commands after them.
func parseRule(text string) (users []string, grants []grant) {
	subjects, commands, isRule := strings.Cut(text, "=")
	if !isRule {
		return nil, nil
	}
	for _, item := range split(subjects, ',') {
		// The hosts start at the first space that follows no comma.
		words := strings.Fields(item)
		if users = append(users, words[:min(len(words), 1)]...); len(words) > 1 {
			break
		}
	}
	var current grant
	for _, item := range split(commands, ',') {
		for _, piece := range split(item, ':') {
			if current.read(piece) {
				grants = append(grants, current)
			}
		}
	}
	return users, grants
}

// read takes what stands between two colons or commas, and reports whether it ends in a command.
func (g *grant) read(piece string) bool {
	if hosts, rest, found := strings.Cut(piece, "="); found && !strings.ContainsAny(hosts, "/(") && !isOption(hosts) {
		*g, piece = grant{}, strings.TrimSpace(rest)
	}
	if list, rest, closed := strings.Cut(piece, ")"); closed && strings.HasPrefix(list, "(") {
		users, _, _ := strings.Cut(list[1:], ":")
		g.runAs, piece = &targets{split(users, ',')}, strings.TrimSpace(rest)
	}
	for name, rest, found := strings.Cut(piece, "="); found && isOption(name); name, rest, found = strings.Cut(piece, "=") {
		_, piece, _ = strings.Cut(strings.TrimSpace(rest), " ")
	}
	if g.command = strings.TrimSpace(piece); g.command == "NOPASSWD" || g.command == "PASSWD" {
		g.tag = g.command
		return false
	}
	return g.command != ""
}

func isOption(name string) bool {
	return has.Field("CWD CHROOT ROLE TYPE APPARMOR_PROFILE NOTBEFORE NOTAFTER TIMEOUT", strings.TrimSpace(name))
}
