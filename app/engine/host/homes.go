package host

import (
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/homes"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/progress"
)

func (a *audit) openHome(given string) error {
	return a.openDir(given, analyzers.Home, func(home *tree.Tree) {
		a.homeDirs = append(a.homeDirs, filepath.ToSlash(home.Dir()))
		a.examine(home.Dir(), "home")
		a.list(home, engine.Below(home.Dir()), homes.Lister.Home)
		a.skipUnseen()
		if a.Root == "" {
			a.skip("managed settings", "not named")
		}
	})
}

func (a *audit) openRoot(given string) error {
	return a.openDir(given, analyzers.Filesystem, func(root *tree.Tree) {
		a.rootDir = filepath.ToSlash(root.Dir())
		a.examine(root.Dir(), "root")
		a.list(root, engine.Below(root.Dir()), homes.Lister.Root)
		a.skipUnseen()
	})
}

// noteDenied finds what the policies deny in a home, whether they write "~" or its absolute path.
func (a *audit) noteDenied(policies []*fact.Subject) {
	for _, policy := range policies {
		for rule := range fact.Of[fact.PathRule](policy) {
			if rule.Effect != fact.Deny || rule.Access != fact.Read {
				continue
			}
			for _, home := range a.homeDirs {
				if home != "/" && rule.Path.Within(fact.Path(home)) {
					rule.Path = fact.Home + rule.Path[len(home):]
				}
			}
			name, isInHome := strings.CutPrefix(string(knowledge.WithoutGlob(rule.Path)), "~/")
			if isInHome && analyzers.IsInside(name) && !slices.Contains(a.denied, name) {
				a.denied = append(a.denied, name)
			}
		}
	}
}

func (a *audit) skipUnseen() {
	for _, source := range []string{"keychains", "editors' secret storage", "device-management settings"} {
		a.skip(source, "bulkhead cannot see them")
	}
}

// examine records a directory as looked into, even if it holds nothing.
func (a *audit) examine(dir string, format fact.Format) {
	a.observe(dir, func(ctx *analyzers.Context, _ *fact.Subject) {
		ctx.Sources.Examine(analyzers.NewFile(dir, nil), format)
	})
}

func (a *audit) list(files homes.Tree, locate func(*fact.Position), list func(homes.Lister) *analyzers.Target) {
	a.targets = append(a.targets, func() *analyzers.Target {
		target := list(homes.Lister{Tree: files, Wants: engine.Wants, Denied: a.denied})
		target.Locate = locate
		return target
	})
}

// analyze shows the progress of the streamed files, which are nearly all of the work.
func (a *audit) analyze(target *analyzers.Target) fact.Set {
	if !progress.CanDraw(a.Progress) {
		return engine.Analyze(target)
	}
	watched := watchedTree{FS: target.Tree, streamed: map[string]bool{}}
	var total int64
	for _, file := range target.Files {
		if slices.ContainsFunc(builtin.Registry().ByPath(file.Name), func(format *analyzers.Format) bool { return format.Streamed }) {
			if info, err := fs.Stat(target.Tree, file.Name); err == nil {
				watched.streamed[file.Name] = true
				total += info.Size()
			}
		}
	}
	if watched.bar = progress.Start(a.Progress, "Reading transcripts", total); watched.bar != nil {
		defer watched.bar.Finish()
		target.Tree = watched
	}
	return engine.Analyze(target)
}

type watchedTree struct {
	fs.FS
	streamed map[string]bool
	bar      *progress.Bar
}

func (w watchedTree) Open(name string) (fs.File, error) {
	file, err := w.FS.Open(name)
	if err != nil || !w.streamed[name] {
		return file, err
	}
	return watchedFile{File: file, counted: w.bar.Reader(file)}, nil
}

func (w watchedTree) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(w.FS, name) }
func (w watchedTree) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.FS, name) }
func (w watchedTree) ReadLink(name string) (string, error)   { return fs.ReadLink(w.FS, name) }

type watchedFile struct {
	fs.File
	counted io.Reader
}

func (w watchedFile) Read(into []byte) (int, error) { return w.counted.Read(into) }
