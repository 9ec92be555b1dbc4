package layer

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"
)

// Most files of an image matter only in that they exist, and replace what lay
// below them. Those are unlisted: all that is kept of one is a hash of its name.
// The seed is random, so an image cannot be made to hold names that collide.
var seed = maphash.MakeSeed()

// record keeps what is needed of an entry. A file is listed where its order or its implied directory matters.
func (s *scan) record(entry Entry) {
	dir := path.Dir(entry.Name)
	_, isRepeated := s.isDir[entry.Name]
	if entry.Detail == nil && entry.Mode.IsRegular() && s.isDir[dir] && !isRepeated && !s.selector.Lists(entry.Name, entry.Size) {
		s.contents.unlisted = append(s.contents.unlisted, maphash.String(seed, entry.Name))
		return
	}
	s.isDir[dir], s.isDir[entry.Name] = true, entry.Mode.IsDir()
	s.contents.Entries = append(s.contents.Entries, entry)
	s.meter.listed++
}

// Relist gives an entry to each unlisted file whose name is that of a listed
// entry or of a directory above one, since either may replace the other.
func Relist(layers []*Contents) {
	names := map[uint64]string{}
	for _, contents := range layers {
		for _, entry := range contents.Entries {
			for name := entry.Name; names[maphash.String(seed, name)] == ""; name = path.Dir(name) {
				names[maphash.String(seed, name)] = name
			}
		}
	}
	for _, contents := range layers {
		var relisted []Entry
		for _, hash := range contents.unlisted {
			if name := names[hash]; name != "" {
				relisted = append(relisted, Entry{Name: name})
			}
		}
		contents.Entries = slices.Insert(contents.Entries, 0, relisted...)
	}
}

// FindUnlisted returns the highest layer that has an unlisted file, unless one above it has a whiteout for that.
func FindUnlisted(layers []*Contents, name string) (index int, found bool) {
	hash := maphash.String(seed, name)
	for index, contents := range slices.Backward(layers) {
		if _, found := slices.BinarySearch(contents.unlisted, hash); found {
			return index, !slices.ContainsFunc(layers[index+1:], func(above *Contents) bool { return above.deletes(name) })
		}
	}
	return 0, false
}

func (c *Contents) deletes(name string) bool {
	takesIn := func(dir string) bool {
		rest, isPrefix := strings.CutPrefix(name, dir)
		return dir == "." || isPrefix && (rest == "" || rest[0] == '/')
	}
	return slices.ContainsFunc(c.Removed, takesIn) || slices.ContainsFunc(c.Emptied, takesIn)
}
