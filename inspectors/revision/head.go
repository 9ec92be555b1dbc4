package revision

import (
	"bufio"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// symbolic leads the value of a ref that names another. Git follows five.
const symbolic, symbolicDepth = "ref:", 5

// Head returns the commit that a checkout is on, or "". It reads through
// confined trees and starts no git, because every scan calls it, also on a hostile target.
func Head(checkout *tree.Tree) string {
	refs := refStore{files: checkout, own: ".git", shared: ".git"}
	if link, isLinked := strings.CutPrefix(refs.read(".git"), "gitdir:"); isLinked {
		dir := pathFrom(checkout.Dir(), link)
		if isElsewhere(dir, checkout.Dir()) {
			return ""
		}
		if refs.own, refs.shared = ".", "."; filepath.Base(filepath.Dir(dir)) == "worktrees" {
			refs.own, dir = "worktrees/"+filepath.Base(dir), filepath.Dir(filepath.Dir(dir))
		}
		outside, err := tree.Open(dir, analyzers.Repository)
		if err != nil {
			return ""
		}
		defer outside.Close()
		if refs.files = outside; !refs.belongsTo(checkout.Dir(), outside.Dir()) {
			return ""
		}
	}
	value := refs.lookUp(refs.own, "HEAD")
	for range symbolicDepth {
		if name, isSymbolic := strings.CutPrefix(value, symbolic); isSymbolic {
			if name = strings.TrimSpace(name); !strings.HasPrefix(name, "refs/") || !fs.ValidPath(name) {
				return ""
			}
			value = refs.lookUp(refs.shared, name)
		}
	}
	if !isObjectID(value) {
		return ""
	}
	return value
}

func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// isElsewhere reports a Windows share other than the checkout's, which could be on a server that the target chose.
func isElsewhere(name, checkout string) bool {
	volume := filepath.VolumeName(name)
	return len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(checkout))
}

func pathFrom(dir, written string) string {
	if written = filepath.FromSlash(strings.TrimSpace(written)); filepath.IsAbs(written) || filepath.VolumeName(written) != "" {
		return filepath.Clean(written)
	}
	return filepath.Join(dir, written)
}

// A refStore is a git directory. A linked worktree has its own HEAD, and shares the branches.
type refStore struct {
	files       fs.FS
	own, shared string
	work        budget.Budget
}

func (s *refStore) afford(bytes int) bool { return s.work.Afford(fact.Position{}, 1+bytes/16) }

func (s *refStore) read(name string) string {
	file, err := analyzers.ReadFile(s.files, name)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(file.Text)
}

// belongsTo reports whether a git directory lies in a checkout or points back at it, as a
// worktree's and a submodule's do. Otherwise a target could claim, and so disclose, another repository's commit.
func (s *refStore) belongsTo(checkout, dir string) bool {
	if below, err := filepath.Rel(checkout, dir); err == nil && filepath.IsLocal(below) {
		return true
	}
	isCheckout := func(name string) bool {
		if isElsewhere(name, checkout) {
			return false
		}
		resolved, err := tree.RealPath(name)
		return err == nil && resolved == checkout
	}
	if s.own != s.shared {
		return isCheckout(filepath.Dir(pathFrom(filepath.Join(dir, s.own), s.read(s.own+"/gitdir"))))
	}
	_, rest, isSet := strings.Cut(s.read("config"), "\tworktree = ")
	written, _, _ := strings.Cut(rest, "\n")
	return isSet && isCheckout(pathFrom(dir, written))
}

// lookUp returns an object id, a symbolic value or nothing.
func (s *refStore) lookUp(dir, name string) string {
	if tables := s.read(path.Join(dir, "reftable/tables.list")); tables != "" {
		return s.inTables(path.Join(dir, "reftable"), strings.Fields(tables), name)
	}
	if _, err := fs.Stat(s.files, path.Join(dir, name)); err == nil {
		return s.read(path.Join(dir, name)) // what is packed is older, even if this is damaged
	}
	packed, err := s.files.Open(path.Join(dir, "packed-refs"))
	if err != nil {
		return ""
	}
	defer packed.Close()
	for lines := bufio.NewScanner(packed); lines.Scan() && s.afford(len(lines.Bytes())); {
		if id, ref, _ := strings.Cut(lines.Text(), " "); ref == name {
			return id
		}
	}
	return ""
}
