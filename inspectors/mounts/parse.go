package mounts

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// An entry is one line of a mount table.
type entry struct {
	at fact.Position
	// root is the mounted directory within its filesystem, and device tells
	// filesystems apart. Only mountinfo gives them.
	root, device           string
	source, target, fsType string
	// options are the mount's own, and fsOptions those of its filesystem.
	options, fsOptions []string
}

func (e entry) has(option string) bool { return slices.Contains(e.options, option) }

func (e entry) fsOption(key string) string {
	for _, option := range e.fsOptions {
		if value, found := strings.CutPrefix(option, key+"="); found {
			return value
		}
	}
	return ""
}

func (e entry) isReadOnly() bool {
	return e.has("ro") || e.has("read-only") || slices.Contains(e.fsOptions, "ro")
}

// maxEntries is the kernel's default limit on the mounts of a namespace.
const maxEntries = 100_000

// parse returns the entries, of which there is at most one past the limit, and the first line that is none.
func parse(file *analyzers.File) (entries []entry, malformed fact.Position) {
	number := 0
	for line := range strings.Lines(file.Text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parsed, ok := parseLine(line)
		if parsed.at = file.AtLine(number, 1); ok && strings.HasPrefix(parsed.target, "/") {
			entries = append(entries, parsed)
		} else if malformed.Line == 0 {
			malformed = parsed.at
		}
		if len(entries) > maxEntries {
			break
		}
	}
	return entries, malformed
}

var unescape = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace

func parseLine(line string) (entry, bool) {
	if source, rest, found := strings.Cut(line, " on /"); found {
		return parseListing(source, "/"+rest)
	}
	if strings.Contains(line, " - ") {
		return parseMountinfo(line)
	}
	const fewest, most = 4, 6
	fields := strings.Fields(line)
	if len(fields) < fewest || len(fields) > most {
		return entry{}, false
	}
	options := strings.Split(fields[3], ",")
	return entry{source: unescape(fields[0]), target: unescape(fields[1]), fsType: fields[2], options: options, fsOptions: options}, true
}

// parseListing reads what `mount` prints after "SOURCE on": "TARGET type TYPE (OPTIONS)", or on macOS "TARGET (TYPE, OPTIONS)".
func parseListing(source, rest string) (entry, bool) {
	opening := strings.LastIndex(rest, " (")
	if opening < 0 {
		return entry{}, false
	}
	listed, _, _ := strings.Cut(rest[opening+len(" ("):], ")")
	options := strings.Split(strings.ReplaceAll(listed, ", ", ","), ",")
	parsed := entry{source: source, target: rest[:opening], fsType: options[0], options: options, fsOptions: options}
	if keyword := strings.LastIndex(parsed.target, " type "); keyword >= 0 {
		parsed.target, parsed.fsType = parsed.target[:keyword], parsed.target[keyword+len(" type "):]
	}
	return parsed, true
}

// parseMountinfo reads "ID PARENT DEVICE ROOT TARGET OPTIONS [TAG...] - TYPE SOURCE OPTIONS", in which the source may be empty.
func parseMountinfo(line string) (entry, bool) {
	before, after, _ := strings.Cut(line, " - ")
	mount, filesystem := strings.Split(before, " "), strings.SplitN(after, " ", 3)
	if len(mount) < 6 || len(filesystem) < 3 || !strings.Contains(mount[2], ":") {
		return entry{}, false
	}
	return entry{
		device: mount[2], root: strings.TrimSuffix(unescape(mount[3]), "//deleted"), target: unescape(mount[4]), options: strings.Split(mount[5], ","),
		fsType: unescape(filesystem[0]), source: unescape(filesystem[1]), fsOptions: strings.Split(filesystem[2], ","),
	}, true
}
