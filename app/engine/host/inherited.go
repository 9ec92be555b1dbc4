package host

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/environment"
	"github.com/bulkhead-lint/bulkhead/inspectors/homes"
	"github.com/bulkhead-lint/bulkhead/inspectors/process"
	"github.com/bulkhead-lint/bulkhead/inspectors/sockets"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// openInherited opens everything that a process started from this one would have.
func (a *audit) openInherited() error {
	return a.openDir(machineRoot(), analyzers.Filesystem, func(root *tree.Tree) {
		a.openOwnProcess(root)
		a.openOwnHome(root, homeVariable(), ".")
		for _, agent := range knowledge.Agents {
			if mover := agent.Environment.Mover; os.Getenv(mover.Variable) != "" && filepath.Clean(os.Getenv(mover.Variable)) != filepath.Join(os.Getenv(homeVariable()), mover.Home) {
				a.openOwnHome(root, mover.Variable, mover.Home)
			}
		}
		a.list(root, engine.Below(root.Dir()), homes.Lister.Managed)
		a.skip("leftover homes", "not named")
		a.skipUnseen()
	})
}

func machineRoot() string {
	if runtime.GOOS == "windows" {
		return filepath.Dir(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`))
	}
	return "/"
}

func homeVariable() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

func (a *audit) openOwnProcess(root *tree.Tree) {
	socketDirs := []string{os.Getenv("XDG_RUNTIME_DIR"), os.Getenv("TMPDIR")}
	for _, dir := range sockets.HomeDirs {
		socketDirs = append(socketDirs, path.Join(os.Getenv("HOME"), dir))
	}
	socketDirs = slices.DeleteFunc(socketDirs, func(dir string) bool { return !path.IsAbs(dir) })
	own := process.Self(procDir)
	_, err := os.Stat(own.Dir())
	if err == nil && runtime.GOOS == "linux" {
		a.observe(own.Dir(), func(ctx *analyzers.Context, host *fact.Subject) { own.Inspect(ctx, host, socketDirs, a.Connect) })
		return
	}
	const name = "<environment>"
	a.observe(name, func(ctx *analyzers.Context, host *fact.Subject) {
		environment.Inspect(ctx, host, analyzers.NewFile(name, []byte(strings.Join(os.Environ(), "\x00")+"\x00")))
		if runtime.GOOS == "windows" {
			ctx.Sources.Skip("sockets and named pipes", "they are not looked for on Windows")
			return
		}
		(&sockets.Search{Ctx: ctx, Host: host, Tree: root, Connect: a.Connect}).At(slices.Concat(sockets.UsualDirs, socketDirs))
		if runtime.GOOS == "linux" {
			ctx.Sources.Unread(own.Dir(), err, false)
		}
	})
	for _, source := range []string{"mounts", "process", "abstract sockets and TCP listeners"} {
		a.skip(source, "they are read from Linux's /proc")
	}
}

// openOwnHome reads the directory that a variable names. It goes through the
// machine's root where it can, because an agent would follow links out of a home too.
func (a *audit) openOwnHome(root *tree.Tree, variable, as string) {
	dir, err := tree.RealPath(os.Getenv(variable))
	if os.Getenv(variable) == "" || errors.Is(err, fs.ErrNotExist) {
		a.skip("$"+variable, "it names no directory")
		return
	}
	below, _ := filepath.Rel(root.Dir(), dir) // it is empty for another drive, which Stat refuses
	view := homes.View{Tree: root, Dir: filepath.ToSlash(below), As: as}
	if _, statErr := root.Stat(view.Dir); err == nil && statErr != nil {
		// A parent may be open to pass through and not to read, or the home be on another drive.
		if root, err = tree.Open(dir, analyzers.Home); err == nil {
			a.trees = append(a.trees, root)
			view.Tree, view.Dir = root, "."
		}
	}
	if err != nil {
		a.observe("", func(ctx *analyzers.Context, _ *fact.Subject) { ctx.Sources.Unread(os.Getenv(variable), err, false) })
		return
	}
	if variable == homeVariable() {
		a.homeDirs = append(a.homeDirs, filepath.ToSlash(dir))
	}
	a.examine(dir, "home")
	a.list(view, func(at *fact.Position) {
		if actual, exists := view.Actual(at.Path); exists {
			at.Path = actual
			engine.Below(root.Dir())(at)
		}
	}, homes.Lister.Home)
}
