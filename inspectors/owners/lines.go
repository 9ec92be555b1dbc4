package owners

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hmarr/codeowners"

	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A pattern is the first word of a line.
type pattern struct {
	matches func(name string) bool
	// literal is in every path that matches, and is quick to look for.
	literal string
	size    int
}

func newPattern(glob string, matches func(name string) bool) pattern {
	made := pattern{matches: matches, size: len(glob)}
	beforeClass, _, _ := strings.Cut(glob, "[")
	for piece := range strings.FieldsFuncSeq(beforeClass, func(r rune) bool { return strings.ContainsRune(`*?\`, r) }) {
		if piece = strings.Trim(piece, "/"); len(piece) > len(made.literal) {
			made.literal = piece
		}
	}
	return made
}

// A lineReader takes one line at a time, and reports whether it understood all of it.
type lineReader struct {
	sections []*section
	named    map[string]*section
	current  *section
	defaults []string
}

func (r *lineReader) enter(name string, defaults []string) {
	if name = strings.ToLower(name); r.named[name] == nil {
		r.named[name] = &section{}
		r.sections = append(r.sections, r.named[name])
	}
	r.current, r.defaults = r.named[name], defaults
}

// gitHub skips a line that has any mistake.
func (r *lineReader) gitHub(line string) bool {
	glob, rest := cutPattern(line)
	rest, _, _ = strings.Cut(rest, "#")
	owners, isWhole := ownersIn(rest)
	if !isWhole || glob[0] == '!' || glob[0] == '@' && len(owners) == 0 || hasClass(glob) || strings.Contains(glob, "***") {
		return false
	}
	if glob == "/" {
		return true // it matches no file, and the library would panic
	}
	// Most lines are never tried, and the library compiles each.
	spelt := spellOut(glob)
	compiled := sync.OnceValues(func() (codeowners.Ruleset, error) { return codeowners.ParseFile(strings.NewReader(spelt)) })
	r.current.entries = append(r.current.entries, entry{owners: owners, pattern: newPattern(glob, func(name string) bool {
		if spelt != glob {
			name = spellOut(name)
		}
		rules, _ := compiled() // what it refuses was refused above
		matched, err := rules.Match(name)
		return matched != nil && err == nil
	})})
	return true
}

func hasClass(glob string) bool { return strings.Contains(strings.ReplaceAll(glob, `\[`, ""), "[") }

// spellOut rewrites the characters that the library refuses in a pattern, although paths have them.
func spellOut(text string) string {
	var spelt strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`*?./@_+-\() `, r)) {
			spelt.WriteRune(r)
		} else {
			fmt.Fprintf(&spelt, "(%d)", r)
		}
	}
	return spelt.String()
}

var heading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\^?\[([^\]]+)\](?:\[[\s\d]*\])?(\s.*|$)`) })

// hasHeading looks for a section, which only GitLab has.
func hasHeading(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); opensHeading(line) && heading().MatchString(line) {
			return true
		}
	}
	return false
}

func opensHeading(line string) bool { return strings.HasPrefix(strings.TrimPrefix(line, "^"), "[") }

// gitLab keeps the owners that are well formed, even those in what looks like a comment.
func (r *lineReader) gitLab(line string) bool {
	if opensHeading(line) {
		parts := heading().FindStringSubmatch(line)
		if parts == nil {
			return false
		}
		defaults, isWhole := ownersIn(parts[2])
		r.enter(parts[1], defaults)
		return isWhole
	}
	glob, rest := cutPattern(line)
	glob, isExclusion := strings.CutPrefix(glob, "!")
	// Its patterns are fnmatch's: one without a leading slash floats, and only a trailing slash takes in a directory.
	whole, isAnchored := strings.CutPrefix(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(glob), "/")
	if strings.HasSuffix(whole, "/**") || whole == "**" {
		whole = strings.TrimSuffix(whole, "*")
	}
	if !isAnchored {
		whole = "**/" + whole
	}
	if strings.HasSuffix(glob, "/") {
		whole += "**/*"
	}
	if !doublestar.ValidatePattern(whole) {
		return false
	}
	made := newPattern(glob, func(name string) bool { return doublestar.MatchUnvalidated(whole, name) })
	if isExclusion {
		r.current.exclusions = append(r.current.exclusions, made)
		return true
	}
	owners, isWhole := ownersIn(rest)
	if rest == "" {
		owners = r.defaults
	}
	r.current.entries = append(r.current.entries, entry{made, owners})
	return isWhole
}

// cutPattern ends it at the first space that has no backslash before it.
func cutPattern(line string) (glob, rest string) {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case ' ', '\t':
			return line[:i], line[i:]
		}
	}
	return line, ""
}

// owner takes a user, a team, nested groups, a role or an address.
var owner = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(@@?[\w.-]+(/[\w.-]+)*|[\w.%+'-]+@[\w-]+(\.[\w-]+)+)$`)
})

// ownersIn also reports whether every word before a comment is one.
func ownersIn(text string) (owners []string, isWhole bool) {
	isWhole, inComment := true, false
	for word := range strings.FieldsSeq(text) {
		if inComment = inComment || word[0] == '#'; owner().MatchString(word) {
			owners = append(owners, secret.Redact(word))
		} else if !inComment {
			isWhole = false
		}
	}
	return slices.Clip(owners), isWhole
}
