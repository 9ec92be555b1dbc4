package analyzers

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MatchEnd matches a glob against the end of a path, as Format.Paths are, and returns the directory at which the match starts.
func MatchEnd(glob, name string) (dir string, matches bool) {
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if doublestar.MatchUnvalidated(glob, rest) {
			return path.Clean(name[:len(name)-len(rest)]), true
		}
	}
	return "", false
}

// A globIndex matches every path of a large tree against many globs. Most
// paths are dismissed by their extension or by a literal part of the glob.
type globIndex struct {
	byExtension  map[string][]indexedGlob
	anyExtension []indexedGlob
	// dotted are globs of any extension that start with a dot, which few paths have a segment that does.
	dotted []indexedGlob
}

type indexedGlob struct {
	pattern string
	literal string
	owner   int
	// ofBase marks a pattern for the last segment alone.
	ofBase bool
}

const globSyntax = "*?[]"

func (g *globIndex) add(globs []string, owner int) {
	if g.byExtension == nil {
		g.byExtension = map[string][]indexedGlob{}
	}
	for _, glob := range withoutBraces(nil, globs...) {
		if glob == NoExtension {
			g.byExtension[""] = append(g.byExtension[""], indexedGlob{owner: owner})
			continue
		}
		pattern, anchored := strings.CutPrefix(glob, "/")
		entry := indexedGlob{pattern: pattern, literal: longestLiteral(pattern), owner: owner}
		if entry.ofBase = !strings.Contains(glob, "/"); !anchored && !entry.ofBase {
			entry.pattern = "**/" + pattern
		}
		switch extension, fixed := fixedExtension(path.Base(glob)); {
		case fixed && glob == "*"+extension:
			g.byExtension[extension] = append(g.byExtension[extension], indexedGlob{owner: owner})
		case fixed:
			g.byExtension[extension] = append(g.byExtension[extension], entry)
		case strings.HasPrefix(pattern, "."):
			g.dotted = append(g.dotted, entry)
		default:
			g.anyExtension = append(g.anyExtension, entry)
		}
	}
}

// withoutBraces appends the globs with each {a,b} spelt out, so that every one has a literal part and most a fixed extension.
func withoutBraces(plain []string, globs ...string) []string {
	for _, glob := range globs {
		end := strings.IndexByte(glob, '}')
		if end < 0 {
			plain = append(plain, glob)
			continue
		}
		start := strings.LastIndexByte(glob[:end], '{')
		for choice := range strings.SplitSeq(glob[start+1:end], ",") {
			plain = withoutBraces(plain, glob[:start]+choice+glob[end+1:])
		}
	}
	return plain
}

func fixedExtension(base string) (string, bool) {
	extension := path.Ext(base)
	if extension == "" {
		return "", !strings.ContainsAny(base, globSyntax)
	}
	return extension, !strings.ContainsAny(extension, globSyntax)
}

func longestLiteral(pattern string) string {
	if choice := strings.IndexByte(pattern, '['); choice >= 0 {
		pattern = pattern[:choice]
	}
	longest := ""
	for part := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' }) {
		if part = strings.Trim(part, "/"); len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// spells reports whether a glob gives the very name of a file without an extension, as "Makefile" does.
func (g *globIndex) spells(name string) bool {
	return slices.ContainsFunc(g.byExtension[""], func(glob indexedGlob) bool { return glob.literal == path.Base(name) })
}

// match returns the owners of the globs that match, in order and once each.
func (g *globIndex) match(name string) []int {
	name = strings.TrimPrefix(name, "/")
	base, dotted := name[strings.LastIndexByte(name, '/')+1:], g.dotted
	if !strings.HasPrefix(name, ".") && !strings.Contains(name, "/.") {
		dotted = nil
	}
	var owners []int
	for _, globs := range [...][]indexedGlob{g.byExtension[path.Ext(base)], g.anyExtension, dotted} {
		for i := range globs {
			if globs[i].matches(name, base) {
				owners = append(owners, globs[i].owner)
			}
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

func (g *indexedGlob) matches(name, base string) bool {
	if g.ofBase {
		name = base
	}
	return g.pattern == "" || strings.Contains(name, g.literal) && doublestar.MatchUnvalidated(g.pattern, name)
}
