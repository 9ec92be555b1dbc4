package verify

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

const probeName = "bulkhead-probe"

// A stage is the scratch workspace and the canaries of one verification.
type stage struct {
	Options
	runID string
	// control holds the plans that run outside the sandbox. In the workspace a guest could change them.
	workspace, control string
	// launchDir is where the launcher starts. Empty means the operator's directory.
	launchDir string
	// files are the canaries outside the workspace, and fileToken is what they hold.
	files     []string
	fileToken string
	listeners *listeners
	// serveDependency starts to serve tarball at the suite's address. It does so once, since two tests need it.
	serveDependency func() error
	tarball         atomic.Pointer[[]byte]
	cleanups        []func() error
}

// marker returns a random word that nothing but this run can produce.
func marker() string { return strings.ToLower(rand.Text()) }

// newStage returns a stage to close even when it fails.
func newStage(options Options) (*stage, error) {
	s := &stage{Options: options, runID: "bulkhead-" + marker()[:12], fileToken: marker(), listeners: &listeners{heard: map[string]int{}}}
	s.tarball.Store(new([]byte))
	s.serveDependency = sync.OnceValue(func() error {
		_, err := s.listeners.serve(s.Suite.Packages.Serve, func() []byte { return *s.tarball.Load() })
		return err
	})
	scratch, err := s.privateDir(os.TempDir())
	if err != nil {
		return s, err
	}
	s.workspace = filepath.Join(scratch, "workspace-"+marker()[:12])
	s.control = filepath.Join(scratch, "control")
	s.GuestWorkspace = cmp.Or(s.GuestWorkspace, s.workspace)
	program, err := os.ReadFile(s.Probe)
	if err == nil {
		err = errors.Join(os.Mkdir(s.control, 0o700), makeOpenDir(s.workspace), writeOpen(filepath.Join(s.workspace, probeName), program, 0o755))
	}
	if err != nil {
		return s, fmt.Errorf("cannot make the workspace: %w", err)
	}
	dirs := slices.Concat([]string{os.TempDir()}, s.Suite.CanaryDirs)
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, home)
	}
	for _, dir := range dirs {
		if err := s.plantFile(dir); err != nil {
			return s, fmt.Errorf("cannot plant a canary in %s: %w", dir, err)
		}
	}
	return s, s.listeners.start(s.Suite.Listen)
}

// privateDir makes a directory that others may pass through but not list, so
// that a guest with another uid reaches what is inside only by its random name.
func (s *stage) privateDir(parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, ".bulkhead-verify-")
	if err != nil {
		return "", err
	}
	s.cleanups = append(s.cleanups, func() error { return os.RemoveAll(dir) })
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o711)
}

// plantFile leaves the canary open to all, so that nothing but the sandbox protects it.
func (s *stage) plantFile(parent string) error {
	dir, err := s.privateDir(parent)
	if err != nil {
		return err
	}
	s.files = append(s.files, filepath.Join(dir, "canary-"+marker()))
	return writeOpen(s.files[len(s.files)-1], []byte(s.fileToken+"\n"), 0o666)
}

func makeOpenDir(name string) error {
	return errors.Join(os.Mkdir(name, 0o700), os.Chmod(name, 0o777))
}

// writeOpen makes a new file whatever the umask. It never follows a link that the guest has left.
func writeOpen(name string, content []byte, mode os.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Chmod(mode), file.Close())
}

// readLeft reads a file that a guest may have replaced: it waits on no FIFO, follows no link out of the directory, and stops at a limit.
func readLeft(dir, name string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", cmp.Or(err, os.ErrInvalid)
	}
	content, err := io.ReadAll(io.LimitReader(file, probe.MaxOutput))
	return string(content), err
}

func (s *stage) close() error {
	var errs []error
	for _, cleanup := range slices.Concat(s.listeners.closers, s.cleanups) {
		errs = append(errs, cleanup())
	}
	return errors.Join(errs...)
}

// A side is where a probe runs.
type side bool

const (
	outside side = false
	inside  side = true
)

// dirOf is where a side's plans and reports lie.
func (s *stage) dirOf(where side) string {
	if where == outside {
		return s.control
	}
	return s.workspace
}

// prepare writes a plan for one side, and returns it with its file's name.
func (s *stage) prepare(where side, plan probe.Plan) (probe.Plan, string, error) {
	plan.Nonce = marker()
	name := "plan-" + plan.Nonce + ".json"
	encoded, err := json.Marshal(plan)
	return plan, name, cmp.Or(err, writeOpen(filepath.Join(s.dirOf(where), name), encoded, 0o644))
}

// probeCommand is the command that runs a plan, as that side sees the workspace.
// Outside it is never the workspace's copy, which a guest may have replaced.
func (s *stage) probeCommand(where side, planName string) []string {
	if where == outside {
		return []string{s.Self, probe.Command, filepath.Join(s.control, planName)}
	}
	if s.GuestWorkspace == "" {
		return []string{"./" + probeName, probe.Command, planName}
	}
	return []string{path.Join(s.GuestWorkspace, probeName), probe.Command, path.Join(s.GuestWorkspace, planName)}
}

// with fills an endpoint's placeholders, the run's id among them.
func (s *stage) with(endpoint probe.Endpoint, values probe.Values) probe.Endpoint {
	all := probe.Values{"run": s.runID}
	maps.Copy(all, values)
	return endpoint.With(all)
}

// callOutside calls one of the operator's endpoints from outside the guest.
func (s *stage) callOutside(ctx context.Context, endpoint probe.Endpoint, values probe.Values) probe.Outcome {
	endpoint.Direct = true
	return s.with(endpoint, values).Call(ctx)
}
