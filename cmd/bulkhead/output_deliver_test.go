//go:build linux

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// The devices here are stand-ins in a temporary folder. No test writes to the real /dev.
func TestOutputGoesThroughWhatIsNoPlainFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	writeFile(t, at("compose.yaml"), []byte(sound))
	writeFile(t, at("log.txt"), []byte("earlier\n"))
	writeFile(t, at("plain.txt"), []byte("earlier\n"))
	must(t, errors.Join(
		os.Symlink("linked.txt", at("link")), os.Symlink("/proc/self/fd/1", at("stdout")), syscall.Mkfifo(at("pipe"), 0o600), os.Link(at("plain.txt"), at("replaced.txt")),
	))
	log, err := os.OpenFile(at("log.txt"), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer log.Close()
	pipe, err := os.OpenFile(at("pipe"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer pipe.Close()
	for _, name := range []string{"link", "stdout", "pipe", "plain.txt"} {
		command := bulkheadCommand(t, dir, "scan", "compose.yaml", "--fail-on=never", "--output", name)
		command.Stdout = log
		must(t, command.Run())
	}

	piped, err := io.ReadAll(pipe)
	must(t, err)
	if !bytes.Contains(piped, []byte("egress/open")) {
		t.Fatalf("the pipe got %q", piped)
	}
	for name, want := range map[string]string{"linked.txt": string(piped), "plain.txt": string(piped), "log.txt": "earlier\n" + string(piped), "replaced.txt": "earlier\n"} {
		if got, _ := os.ReadFile(at(name)); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
}
