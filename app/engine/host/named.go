package host

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/environment"
	"github.com/bulkhead-lint/bulkhead/inspectors/mounts"
	"github.com/bulkhead-lint/bulkhead/inspectors/process"
	"github.com/bulkhead-lint/bulkhead/inspectors/sockets"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func (a *audit) open() error {
	if !a.AreNamed() {
		return a.openInherited()
	}
	hasProcess := a.PID != 0
	for _, source := range []struct {
		name, flag string
		given      []string
		// implied marks a source that --pid brings with it.
		implied bool
		open    func(string) error
	}{
		{"process", "pid", nonZero(a.PID), false, a.openProcess},
		{"environment", "env", nonZero(a.Env), hasProcess, a.openEnvironment},
		{"mounts", "mounts", nonZero(a.Mounts), hasProcess, a.openMounts},
		{"sockets", "sockets", a.Sockets, hasProcess, a.openSockets},
		{"homes", "home", a.Homes, false, a.openHome},
		{"leftover homes", "root", nonZero(a.Root), false, a.openRoot},
	} {
		if len(source.given) == 0 && !source.implied {
			a.skip(source.name, "not named")
		}
		for _, given := range source.given {
			if err := source.open(given); err != nil {
				return fmt.Errorf("--%s: %w", source.flag, err)
			}
		}
	}
	return nil
}

func nonZero[T comparable](value T) []string {
	var zero T
	if value == zero {
		return nil
	}
	return []string{fmt.Sprint(value)}
}

func (a *audit) openProcess(string) error {
	if runtime.GOOS != "linux" {
		return errors.New("only Linux shows a process's confinement")
	}
	found, err := process.Find(procDir, a.PID)
	a.observe(found.Dir(), func(ctx *analyzers.Context, host *fact.Subject) { found.Inspect(ctx, host, nil, a.Connect) })
	return err
}

func (a *audit) openEnvironment(given string) error { return a.openFile(given, environment.Inspect) }

func (a *audit) openMounts(given string) error {
	return a.openFile(given, func(ctx *analyzers.Context, host *fact.Subject, file *analyzers.File) {
		mounts.Inspect(ctx, host, file, "")
	})
}

func (a *audit) openFile(given string, inspect func(*analyzers.Context, *fact.Subject, *analyzers.File)) error {
	name, read := shownAs(given), func() ([]byte, error) { return engine.ReadNamed(given) }
	if given == "-" {
		name, read = "<stdin>", func() ([]byte, error) { return engine.ReadLimited(given, a.Stdin) }
	}
	saved, err := read()
	if err != nil {
		return a.unread(name, err)
	}
	a.observe(name, func(ctx *analyzers.Context, host *fact.Subject) { inspect(ctx, host, analyzers.NewFile(name, saved)) })
	return nil
}

func (a *audit) openSockets(given string) error {
	return a.openDir(given, analyzers.Repository, func(dir *tree.Tree) {
		a.observe(dir.Dir(), func(ctx *analyzers.Context, host *fact.Subject) {
			(&sockets.Search{Ctx: ctx, Host: host, Tree: dir, Connect: a.Connect}).Everywhere()
		})
	})
}

func (a *audit) openDir(given string, place analyzers.Place, use func(*tree.Tree)) error {
	dir, err := tree.Open(given, place)
	if err != nil {
		return a.unread(shownAs(given), err)
	}
	a.trees = append(a.trees, dir)
	use(dir)
	return nil
}

// unread makes a finding of a source that exists and cannot be read. Any other error ends the audit.
func (a *audit) unread(name string, err error) error {
	if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, analyzers.ErrTooLarge) {
		return err
	}
	a.observe(name, func(ctx *analyzers.Context, _ *fact.Subject) { ctx.Sources.Unread(name, err, false) })
	return nil
}

// shownAs returns a named path in the absolute form from which reports make their own.
func shownAs(given string) string {
	if dir, err := tree.RealPath(filepath.Dir(given)); err == nil {
		given = filepath.Join(dir, filepath.Base(given))
	}
	return filepath.ToSlash(filepath.Clean(given))
}
