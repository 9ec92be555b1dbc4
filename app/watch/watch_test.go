package watch

import (
	"context"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestOverflowLeadsToAScan(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	failures := make(chan error, 1)
	failures <- fsnotify.ErrEventOverflow
	scans := 0
	err := run(ctx, func() ([]string, error) {
		if scans++; scans == 2 {
			stop()
		}
		return nil, nil
	}, notifier{watching: func() []string { return nil }, errors: failures})
	if err != nil || scans != 2 {
		t.Errorf("got %d scans and %v", scans, err)
	}
}

func TestTheWatchLimitIsExplained(t *testing.T) {
	err := run(t.Context(), func() ([]string, error) { return []string{"dir"}, nil },
		notifier{watching: func() []string { return nil }, add: func(string) error { return syscall.ENOSPC }})
	if err == nil || !strings.Contains(err.Error(), "max_user_watches") {
		t.Errorf("got %v", err)
	}
}

func TestADirectoryThatGoesBeforeItsWatchLeadsToOneScan(t *testing.T) {
	source := notifier{
		watching: func() []string { return nil }, add: func(string) error { return fs.ErrNotExist },
		seen: map[string]fs.FileInfo{}, missing: map[string]bool{},
	}
	for round, want := range []bool{true, false} {
		if isStale, err := source.cover([]string{"gone"}); isStale != want || err != nil {
			t.Errorf("round %d: got %v and %v", round, isStale, err)
		}
	}
}
