package watch

import (
	"context"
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
