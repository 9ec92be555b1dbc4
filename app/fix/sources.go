package fix

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A source is a file as it was first read.
type source struct {
	*patch.File
	// allowance covers all the editing of the file.
	allowance budget.Budget
}

// afford takes the cost of going through the file some number of times.
func (s *source) afford(times int) bool {
	const bytesInStep = 16
	return s.allowance.Spend(times * len(s.Text) / bytesInStep)
}

// sources opens the files that findings are in, each once and under its link-free name.
type sources struct {
	tree   fs.ReadLinkFS
	target finding.Target
	opened map[string]*source
}

var errNotOwn = errors.New("it is not one of the files that were named")

func (s *sources) open(shown string) (*source, error) {
	name := s.target.InRoot(shown)
	if !fs.ValidPath(name) || strings.HasPrefix(name, ".git/") {
		return nil, errNotOwn
	}
	name, err := tree.Follow(s.tree, analyzers.Repository, name)
	if err != nil || s.opened[name] != nil {
		return s.opened[name], err
	}
	saved, err := readSaved(s.tree, name)
	if err != nil {
		return nil, err
	}
	file, err := patch.Open(name, saved)
	if err != nil {
		return nil, err
	}
	s.opened[name] = &source{File: file}
	return s.opened[name], nil
}

func readSaved(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return analyzers.ReadAll(file)
}
