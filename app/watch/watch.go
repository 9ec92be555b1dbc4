// Package watch calls a scan again whenever something changes in the directories that it read.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long a burst of changes must pause before a scan.
	quiet = 100 * time.Millisecond
	// patience keeps a target that never stops changing from never being scanned.
	patience = time.Second
	// pulse is how often the roots are looked at, since one that is missing, or was replaced, sends no event.
	pulse = time.Second / 2
)

// A Scan reads the target, reports on it, and returns the directories to watch.
type Scan func() (dirs []string, err error)

// Run scans once, and again after every change, until the context ends or a scan fails.
// It watches directories rather than files, which editors replace by renaming.
func Run(ctx context.Context, roots []string, scan Scan) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return explain(err)
	}
	defer watcher.Close()
	return run(ctx, scan, notifier{
		add: watcher.Add, remove: watcher.Remove, watching: watcher.WatchList, events: watcher.Events, errors: watcher.Errors, roots: roots,
	})
}

type notifier struct {
	add, remove func(dir string) error
	watching    func() []string
	events      <-chan fsnotify.Event
	errors      <-chan error
	roots       []string
	// seen holds what stood at each name when its watch began. A watch follows the directory, not the name.
	seen map[string]fs.FileInfo
}

func run(ctx context.Context, scan Scan, source notifier) error {
	source.seen = map[string]fs.FileInfo{}
	for {
		dirs, err := scanUntil(ctx, scan)
		if err != nil || ctx.Err() != nil {
			return err
		}
		added, err := source.cover(dirs)
		if err != nil {
			return explain(err)
		}
		// What was written to a directory before its watch began has sent no event.
		if !added {
			err = source.await(ctx)
		}
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
}

// scanUntil does not wait for a scan that is interrupted, since a parser or CUE may take seconds to notice.
func scanUntil(ctx context.Context, scan Scan) ([]string, error) {
	var dirs []string
	ended := make(chan error, 1)
	go func() {
		var err error
		dirs, err = scan()
		ended <- err
	}()
	select {
	case <-ctx.Done():
		return nil, nil
	case err := <-ended:
		if errors.Is(err, context.Canceled) {
			err = nil
		}
		return dirs, err
	}
}

// cover watches the directories that are not watched yet, and reports whether there were any.
func (n notifier) cover(dirs []string) (added bool, err error) {
	watched := map[string]bool{}
	for _, dir := range n.watching() {
		if watched[dir] = !n.isReplaced(dir); !watched[dir] {
			_ = n.remove(dir) // the system may have ended the watch already
		}
	}
	for _, dir := range slices.Concat(n.roots, dirs) {
		if watched[dir] {
			continue
		}
		n.seen[dir], _ = os.Stat(dir)
		// One that has gone or is closed to this user is the scan's to report.
		if err := n.add(dir); err == nil {
			added, watched[dir] = true, true
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return false, err
		}
	}
	return added, nil
}

func (n notifier) isReplaced(dir string) bool {
	now, _ := os.Stat(dir)
	return (now == nil) != (n.seen[dir] == nil) || now != nil && !os.SameFile(now, n.seen[dir])
}

// await returns when a burst of changes is over, or the context ends.
func (n notifier) await(ctx context.Context) error {
	var paused, overdue <-chan time.Time
	beat := time.NewTicker(pulse)
	defer beat.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-paused:
			return nil
		case <-overdue:
			return nil
		case err := <-n.errors:
			// Lost events cost nothing, since every scan reads everything.
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return fmt.Errorf("watching failed: %w", err)
			}
		case <-beat.C:
			if !slices.ContainsFunc(n.roots, n.isReplaced) {
				continue
			}
		case <-n.events:
		}
		if paused = time.After(quiet); overdue == nil {
			overdue = time.After(patience)
		}
	}
}

func explain(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return errors.New("the system's limit on watched directories is reached; raise fs.inotify.max_user_watches with sysctl, or exclude large directories in the configuration")
	case errors.Is(err, syscall.EMFILE):
		return errors.New("the system's limit on watchers or open files is reached; raise fs.inotify.max_user_instances with sysctl, or `ulimit -n`")
	}
	return fmt.Errorf("cannot watch: %w", err)
}
