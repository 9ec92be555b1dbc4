// Package owners says whom a repository's CODEOWNERS file names for a path, as GitHub or GitLab would.
package owners

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const gitHubsOwn, gitLabsOwn = ".github/CODEOWNERS", ".gitlab/CODEOWNERS"

// places holds GitHub's order, which ends before the last, and GitLab's, which starts at the second.
var places = []string{gitHubsOwn, "CODEOWNERS", "docs/CODEOWNERS", gitLabsOwn}

// A File is a repository's CODEOWNERS. The zero value names nobody.
type File struct {
	// Name is its path in the repository.
	Name string

	text     string
	failure  error
	isGitLab bool

	sections []*section
	// badLines are skipped, in whole or in part.
	badLines []string
	known    map[string][]string
	work     budget.Budget
}

// A section has its own last match. GitHub's files have one.
type section struct {
	entries    []entry
	exclusions []pattern
}

type entry struct {
	pattern
	owners []string
}

// Read finds the file that counts. It is parsed only when an owner is asked for.
func Read(repository fs.FS) *File {
	has := func(name string) bool {
		_, err := fs.Stat(repository, name)
		return err == nil
	}
	for _, name := range places {
		info, err := fs.Stat(repository, name)
		if err == nil && info.IsDir() || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		file, err := analyzers.ReadFile(repository, name)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		if err != nil {
			return &File{Name: name, failure: err}
		}
		isGitLab := name == gitLabsOwn || name != gitHubsOwn && (hasHeading(file.Text) || !has(".github") && (has(".gitlab") || has(".gitlab-ci.yml")))
		return &File{Name: name, text: file.Text, isGitLab: isGitLab}
	}
	return &File{}
}

// Of returns the owners of a path, which is relative to the root.
func (f *File) Of(name string) []string {
	if f.known == nil {
		f.known = map[string][]string{}
		f.parse()
	}
	owners, isKnown := f.known[name]
	if !isKnown {
		owners = f.match(name)
		f.known[name] = owners
	}
	// Every finding repeats them.
	for _, owner := range owners {
		if !f.afford(len(owner) / 2) {
			return nil
		}
	}
	return slices.Clone(owners)
}

func (f *File) afford(steps int) bool { return f.work.Afford(fact.Position{}, steps) }

func (f *File) match(name string) (owners []string) {
	matches := func(each pattern) bool {
		return f.afford(1) && strings.Contains(name, each.literal) && f.afford(200+each.size*(8+len(name)/8)) && each.matches(name)
	}
	isNamed := map[string]bool{}
	for _, each := range f.sections {
		if slices.ContainsFunc(each.exclusions, matches) {
			continue
		}
		for _, last := range slices.Backward(each.entries) {
			if !matches(last.pattern) {
				continue
			}
			for _, owner := range last.owners {
				if key := strings.ToLower(owner); f.afford(1) && !isNamed[key] {
					owners, isNamed[key] = append(owners, owner), true
				}
			}
			break
		}
		if f.work.Exhausted() {
			return nil // a line that was not tried might have won
		}
	}
	return owners
}

// Doubt says, after the file's name, why the owners that it gave may be wrong. It is empty when there is no reason.
func (f *File) Doubt() string {
	const few = 5
	switch count := len(f.badLines); {
	case f.known == nil:
		return ""
	case f.failure != nil:
		return fmt.Sprintf("could not be read (%s), so no finding has an owner.", f.failure)
	case f.work.Exhausted():
		return "takes too much work to match, so some findings lack their owner."
	case count == 1:
		return "has a mistake on line " + f.badLines[0] + ", so a finding may not have the owner that was meant."
	case count > few:
		return fmt.Sprintf("has mistakes on lines %s and %d more, so a finding may not have the owner that was meant.", strings.Join(f.badLines[:few], ", "), count-few)
	case count > 1:
		return "has mistakes on lines " + strings.Join(f.badLines, ", ") + ", so a finding may not have the owner that was meant."
	}
	return ""
}

func (f *File) parse() {
	reader := lineReader{named: map[string]*section{}}
	reader.enter("", nil)
	read, number := reader.gitHub, 0
	if f.isGitLab {
		read = reader.gitLab
	}
	for line := range strings.Lines(f.text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if !f.afford(40 + len(line)) {
			return
		}
		if !read(line) {
			f.badLines = append(f.badLines, strconv.Itoa(number))
		}
	}
	f.sections = reader.sections
}
