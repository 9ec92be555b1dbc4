package analyzers

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// Fold returns a name in the form in which names are compared. macOS and Windows serve a file whatever its letter case.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(letter rune) bool { return letter >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	// By way of upper case, as "ſ" is an "s" there too.
	return strings.Map(func(letter rune) rune {
		if letter >= utf8.RuneSelf {
			letter = unicode.ToUpper(letter)
		}
		return unicode.ToLower(letter)
	}, name)
}

// IsSpeltOtherwise reports whether a file that a format takes by its path is that only where case is ignored.
func (f *Format) IsSpeltOtherwise(name string) bool {
	return !slices.ContainsFunc(f.Paths, func(glob string) bool {
		return doublestar.MatchUnvalidated("**/"+strings.TrimPrefix(glob, "/"), strings.TrimPrefix(name, "/"))
	})
}

// Spelling returns the name under which a repository has a file that another refers to.
// Only the listing decides, since the disks of Windows and macOS open any spelling.
func (t *Target) Spelling(name string) string {
	if t.Place != Repository || name == "." || !IsInside(name) {
		return name
	}
	found := "."
	for segment := range strings.SplitSeq(name, "/") {
		spelt := t.namesIn(found)[Fold(segment)]
		if len(spelt) == 0 {
			return name
		}
		if !slices.Contains(spelt, segment) {
			segment = spelt[0]
		}
		found = path.Join(found, segment)
	}
	return found
}

// namesIn lists a directory once, by folded name, since most neighbours that are looked for do not exist.
func (t *Target) namesIn(dir string) map[string][]string {
	t.listing.Lock()
	defer t.listing.Unlock()
	if t.listed == nil {
		t.listed = map[string]map[string][]string{}
	}
	if t.listed[dir] == nil {
		t.listed[dir] = map[string][]string{}
		entries, _ := fs.ReadDir(t.Tree, dir) // the walk reports one that cannot be listed
		for _, entry := range entries {
			t.listed[dir][Fold(entry.Name())] = append(t.listed[dir][Fold(entry.Name())], entry.Name())
		}
	}
	return t.listed[dir]
}
