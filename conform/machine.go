package conform

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The folders of a made-up machine.
const (
	Home    = "/home/user"
	Project = "/work/project"
	// Modules holds the installed npm packages. A script in its parent, or in Scripts, can import them.
	Modules = "/opt/oracles/node_modules"
	// Scripts is the test's own folder.
	Scripts = "/opt/oracles/scripts"
)

// Files gives the text at each absolute path of a made-up machine.
type Files map[string]string

// A Machine is a made-up root, with the system's programs and none of its settings, homes or variables.
// Its network is the test's, so that a mock on loopback can stand in for a model.
type Machine struct {
	t    *testing.T
	root string
}

// NewMachine lays out the files. It refuses to run where there is more than loopback.
func NewMachine(t *testing.T, files Files) Machine {
	t.Helper()
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, each := range interfaces {
		if each.Flags&net.FlagLoopback == 0 && each.Flags&net.FlagUp != 0 {
			t.Fatal("the programs may run only in a network without a way out; use `make conform`")
		}
	}
	machine := Machine{t: t, root: t.TempDir()}
	for _, dir := range []string{Home, Project, "/tmp"} {
		must(t, os.MkdirAll(machine.Path(dir), 0o755))
	}
	machine.Write(Files{"/etc/passwd": "user:x:1000:1000::" + Home + ":/bin/bash\n", "/etc/group": "user:x:1000:\n", "/etc/hosts": "127.0.0.1 localhost\n"})
	machine.Write(files)
	return machine
}

// Path returns where a file of the machine lies, for the test to read it.
func (m Machine) Path(name string) string { return filepath.Join(m.root, name) }

// Write adds or replaces files.
func (m Machine) Write(files Files) {
	for name, text := range files {
		write(m.t, m.Path(name), text)
	}
}

// A Command runs in Project as an ordinary user.
type Command struct {
	Args []string
	// Env is added to HOME and PATH.
	Env   []string
	Stdin string
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

const patience = 10 * time.Minute

// Run waits for a command.
func (m Machine) Run(command Command) Outcome {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	process := exec.CommandContext(ctx, "bwrap", append(m.confinement(), command.Args...)...)
	process.Env = append([]string{"HOME=" + Home, "PATH=/opt/node:/usr/bin:/bin:/usr/sbin"}, command.Env...)
	process.Stdin, process.Stdout, process.Stderr = bytes.NewBufferString(command.Stdin), &stdout, &stderr
	if err := process.Run(); ctx.Err() != nil || err != nil && !errors.As(err, new(*exec.ExitError)) {
		m.t.Errorf("%v: %v\n%s", command.Args, err, &stderr)
	}
	return Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Status: process.ProcessState.ExitCode()}
}

func (m Machine) confinement() []string {
	node, err := exec.LookPath("node")
	must(m.t, err)
	scripts, err := os.Getwd()
	must(m.t, err)
	args := []string{
		"--bind", m.root, "/", "--proc", "/proc", "--dev", "/dev", "--chdir", Project,
		"--ro-bind", node, "/opt/node/node", "--ro-bind", scripts, Scripts,
		"--ro-bind", filepath.Join(os.Getenv("BULKHEAD_ORACLES"), "node_modules"), Modules,
		"--unshare-user", "--uid", "1000", "--gid", "1000", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--die-with-parent", "--new-session",
	}
	for _, dir := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	return append(args, "--")
}
