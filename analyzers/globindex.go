package analyzers

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MatchEnd matches a glob against the end of a path, as Format.Paths are, and returns the directory at which the match starts.
func MatchEnd(glob, name string) (dir string, matches bool) {
	glob = Fold(glob)
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if doublestar.MatchUnvalidated(glob, Fold(rest)) {
			return path.Clean(name[:len(name)-len(rest)]), true
		}
	}
	return "", false
}

// A globIndex matches every path of a large tree against many globs. Most
// paths are dismissed by their extension or by a literal part of the glob.
type globIndex struct {
	plain globTable
	// dotted holds the globs with a segment that starts with a dot, which few paths have.
	dotted globTable
}

type globTable struct {
	byExtension  map[string][]indexedGlob
	anyExtension []indexedGlob
}

type indexedGlob struct {
	// pattern is empty where the extension alone decides.
	pattern string
	literal string
	owner   int
	// ofBase marks a pattern for the last segment alone.
	ofBase bool
}

const globSyntax = "*?[]"

func (g *globIndex) add(globs []string, owner int) {
	for _, glob := range withoutBraces(nil, globs...) {
		if glob = Fold(glob); isDotted(glob) {
			g.dotted.add(glob, owner)
		} else {
			g.plain.add(glob, owner)
		}
	}
}

func isDotted(name string) bool { return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") }

func (t *globTable) add(glob string, owner int) {
	entry := indexedGlob{owner: owner}
	extension, fixed := fixedExtension(path.Base(glob))
	if glob != NoExtension && (!fixed || glob != "*"+extension) {
		pattern, anchored := strings.CutPrefix(glob, "/")
		entry.pattern, entry.literal, entry.ofBase = pattern, longestLiteral(pattern), !strings.Contains(glob, "/")
		if !anchored && !entry.ofBase {
			entry.pattern = "**/" + pattern
		}
	}
	if !fixed {
		t.anyExtension = append(t.anyExtension, entry)
		return
	}
	if t.byExtension == nil {
		t.byExtension = map[string][]indexedGlob{}
	}
	t.byExtension[extension] = append(t.byExtension[extension], entry)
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

// longestLiteral returns the longest text that every match holds.
func longestLiteral(pattern string) (longest string) {
	for pattern != "" {
		end := strings.IndexAny(pattern, "*?[")
		if end < 0 {
			end = len(pattern)
		}
		if part := strings.Trim(pattern[:end], "/"); len(part) > len(longest) {
			longest = part
		}
		if strings.HasPrefix(pattern[end:], "[") {
			_, pattern, _ = strings.Cut(pattern[end:], "]")
		} else {
			pattern = pattern[min(end+1, len(pattern)):]
		}
	}
	return longest
}

// spells reports whether a glob gives the very name of a file without an extension, as "Makefile" does.
func (g *globIndex) spells(name string) bool {
	return slices.ContainsFunc(g.plain.byExtension[""], func(glob indexedGlob) bool { return glob.literal == Fold(path.Base(name)) })
}

// match returns the owners of the globs that match, in order and once each.
func (g *globIndex) match(name string) []int {
	name = Fold(strings.TrimPrefix(name, "/"))
	owners := g.plain.appendOwners(nil, name)
	if isDotted(name) {
		owners = g.dotted.appendOwners(owners, name)
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

func (t *globTable) appendOwners(owners []int, name string) []int {
	base := name[strings.LastIndexByte(name, '/')+1:]
	for _, globs := range [...][]indexedGlob{t.byExtension[path.Ext(base)], t.anyExtension} {
		for i := range globs {
			if globs[i].matches(name, base) {
				owners = append(owners, globs[i].owner)
			}
		}
	}
	return owners
}

func (g *indexedGlob) matches(name, base string) bool {
	if g.ofBase {
		name = base
	}
	return g.pattern == "" || strings.Contains(name, g.literal) && doublestar.MatchUnvalidated(g.pattern, name)
}
