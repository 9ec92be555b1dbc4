// Package watch calls a scan again whenever something changes in the directories that it read.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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
	// missing holds the directories that the last scan listed, and that were not there to be watched.
	missing map[string]bool
}

func run(ctx context.Context, scan Scan, source notifier) error {
	source.seen, source.missing = map[string]fs.FileInfo{}, map[string]bool{}
	for {
		dirs, err := scanUntil(ctx, scan)
		if err != nil || ctx.Err() != nil {
			return err
		}
		isStale, err := source.cover(dirs)
		if err != nil {
			return explain(err)
		}
		if !isStale {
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

// cover watches the directories that are not watched yet, and reports whether the scan may be out of date:
// what was written to one before its watch began has sent no event, and neither has its removal.
func (n notifier) cover(dirs []string) (isStale bool, err error) {
	watched, wasMissing := map[string]bool{}, maps.Clone(n.missing)
	clear(n.missing)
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
		switch err := n.add(dir); {
		case err == nil:
			isStale, watched[dir] = true, true
		case errors.Is(err, fs.ErrNotExist):
			isStale, n.missing[dir] = isStale || !wasMissing[dir], true
		case !errors.Is(err, fs.ErrPermission): // that is the scan's to report
			return false, err
		}
	}
	return isStale, nil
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
