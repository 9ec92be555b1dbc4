package dockerfile

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// bytesPerStep is how much of a copied file is searched for one step of the budget.
const bytesPerStep = 16

// namedPaths returns the absolute paths that the image may run without a command that shows it: its commands, those in an
// alias or a crontab line, and those in the files that it takes in one by one or under /etc, such as a supervisor's settings.
func (b *builder) namedPaths(s *stage) (named []shell.Word) {
	for _, node := range b.instructions {
		if node.Value == command.Run && has.Any(node.Original, "alias ", "cron", "command=") {
			named = append(named, pathsIn(b.code.Embed(node.Original, b.at(node)))...)
		}
	}
	seen := map[string]bool{}
	for _, target := range slices.Sorted(maps.Keys(s.copies)) {
		if !analyzers.IsInside(s.copies[target]) {
			continue
		}
		if path.Base(path.Dir(target)) == "bin" {
			named = append(named, shell.Word{Text: target, Origin: fact.StatedAt(s.baseAt)})
		}
		// A file that cannot be read names nothing, and what it would have named is then judged as on a host.
		_ = fs.WalkDir(b.ctx.Tree, s.copies[target], func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !b.ctx.Afford(s.baseAt, wordSteps) || entry.IsDir() && !fact.Path(target).Within("/etc") {
				return fs.SkipAll
			}
			if seen[name] || !entry.Type().IsRegular() || !slices.Contains(namingExtensions, path.Ext(name)) {
				return nil
			}
			seen[name] = true
			if file, err := analyzers.ReadFile(b.ctx.Tree, name); err == nil && !strings.Contains(file.Text, "\x00") && b.ctx.Afford(s.baseAt, len(file.Text)/bytesPerStep) {
				named = append(named, pathsIn(file.Source)...)
			}
			return nil
		})
	}
	return named
}

// namingExtensions are those of the files from which supervisors and schedulers start programs.
var namingExtensions = []string{"", ".conf", ".ini", ".service", ".cron", ".py", ".js"}

// pathsIn finds the absolute paths of shell scripts outside comments.
func pathsIn(source *doc.Source) (paths []shell.Word) {
	offset := 0
	for line := range strings.Lines(source.Text) {
		if strings.Contains(line, ".sh") && !has.AnyPrefix(strings.TrimSpace(line), "#", ";", "//") {
			for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`=,;()[]\\", r) }) {
				if path.IsAbs(word) && path.Ext(word) == ".sh" {
					paths = append(paths, shell.Word{Text: word, Origin: fact.StatedAt(source.At(offset))})
				}
			}
		}
		offset += len(line)
	}
	return paths
}
