package engine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// OwnRoot returns a directory as a workspace of its own, whatever checkout it lies in.
func OwnRoot(dir string) (*Workspace, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrNoTarget
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, errors.New("not a directory")
	}
	root, err := tree.RealPath(dir)
	if err != nil {
		return nil, err
	}
	_, err = os.Lstat(filepath.Join(root, ".git"))
	return &Workspace{Root: root, Dirs: []string{"."}, IsCheckout: err == nil}, nil
}

// NotScanned stands in for the result of a tree that could not be audited, so that no report shows it as clean.
func NotScanned(dir string, cause error) finding.Result {
	result := Judge(Analyze(Observed(func(ctx *analyzers.Context) {
		problem := analyzers.ReadProblem(filepath.ToSlash(dir), cause)
		problem.Kind, problem.Fix = fact.Unreadable, remedy.ScanTargetAlone
		ctx.Report(problem)
	})), Options{})
	result.Target.Kind = finding.TargetTree
	return result
}
