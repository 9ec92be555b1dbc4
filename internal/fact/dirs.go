package fact

// Dirs finds, among many directories, the one that a path lies within. The zero value is empty.
type Dirs[T any] struct {
	values []T
	// index holds each directory's place in values.
	index map[Path]int
	// lengths spares looking up every prefix of a very deep path.
	lengths map[int]bool
}

// Add records a directory with a value. An empty one holds nothing.
func (d *Dirs[T]) Add(dir Path, value T) {
	if _, known := d.index[dir]; known || dir == "" {
		return
	}
	if d.index == nil {
		d.index, d.lengths = map[Path]int{}, map[int]bool{}
	}
	d.index[dir], d.lengths[len(dir)] = len(d.values), true
	d.values = append(d.values, value)
}

// Around returns the value of the first directory added that the path is Within.
func (d *Dirs[T]) Around(path Path) (value T, found bool) {
	first := len(d.values)
	try := func(dir Path) {
		if i, known := d.index[dir]; known && path.Within(dir) {
			first = min(first, i)
		}
	}
	try(Root)
	for end := 1; end <= len(path); end++ {
		if (end == len(path) || path[end] == '/') && d.lengths[end] {
			try(path[:end])
		}
	}
	if first == len(d.values) {
		return value, false
	}
	return d.values[first], true
}

// Hold reports whether the path is Within any of the directories.
func (d *Dirs[T]) Hold(path Path) bool {
	_, found := d.Around(path)
	return found
}
