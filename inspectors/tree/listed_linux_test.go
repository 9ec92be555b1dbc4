package tree

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

func TestOpenListedRefusesWhatHasTakenAFilesPlace(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "target")
	err := errors.Join(
		os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(outer, "outside"), nil, 0o600), os.WriteFile(filepath.Join(dir, "file"), []byte("text"), 0o600),
		os.Symlink("file", filepath.Join(dir, "link")), os.Symlink("..", filepath.Join(dir, "up")), unix.Mkfifo(filepath.Join(dir, "fifo"), 0o600),
	)
	files, openErr := Open(dir, analyzers.Repository)
	if err = errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	for _, name := range []string{"link", "up/outside", "../outside", "fifo", "."} {
		if _, _, err := files.OpenListed(name); err == nil {
			t.Errorf("%s was opened", name)
		}
	}
	opened, size, err := files.OpenListed("file")
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if text, err := io.ReadAll(opened); string(text) != "text" || size != 4 || err != nil {
		t.Errorf("read %q of %d bytes: %v", text, size, err)
	}
}
