// Package revision reads a commit, the index or the working tree of a git
// repository as a tree. It asks the user's git, which knows every state that a
// repository can be in, and only through commands that obey no hook or filter.
package revision

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repository is a git checkout. Close ends the processes that its trees have started.
type Repository struct {
	program, checkout string
	// index is the file to read in place of the repository's own index, or "".
	index      string
	blobs      blobStore
	submodules map[string]*Repository
}

// Open opens the repository of a checkout, which may be a linked worktree. index is
// the value of GIT_INDEX_FILE, by which `git commit -a` hands hooks an index of its own.
func Open(checkout, index string) (*Repository, error) {
	if _, err := os.Lstat(filepath.Join(checkout, ".git")); err != nil {
		return nil, fmt.Errorf("%s is not in a git repository", checkout)
	}
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, errors.New("--staged and --base need git, which is not on the PATH; install it, or compare two directories with `bulkhead diff OLD NEW`")
	}
	if index != "" {
		// Git takes it from the top of the checkout, wherever a hook has gone since.
		if !filepath.IsAbs(index) {
			index = filepath.Join(checkout, index)
		}
		// The repository's own does not exist until something is added.
		if _, err := os.Stat(index); err != nil && filepath.Base(index) != "index" {
			return nil, fmt.Errorf("cannot read the index that GIT_INDEX_FILE names: %w", err)
		}
	}
	repository := &Repository{program: program, checkout: checkout, index: index, submodules: map[string]*Repository{}}
	repository.blobs.repository = repository
	if _, err := repository.answer("rev-parse", "--git-dir"); err != nil {
		return nil, fmt.Errorf("cannot read the repository: %w", err)
	}
	return repository, nil
}

// Close releases the repository. Its trees can no longer be read.
func (r *Repository) Close() {
	r.blobs.stop()
	for _, submodule := range r.submodules {
		if submodule != nil {
			submodule.Close()
		}
	}
}

// locatingVariables would point git at the repository of the hook that started us, which need not be this one.
var locatingVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
}

// command prepares a plumbing command. A hostile configuration has three ways to make
// one start a program: a file system monitor, a hook, and the fetch of a missing object.
func (r *Repository) command(words ...string) *exec.Cmd {
	cmd := exec.Command(r.program, append([]string{
		"--git-dir", filepath.Join(r.checkout, ".git"), "--work-tree", r.checkout,
		"--no-pager", "--no-optional-locks", "--no-replace-objects",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	}, words...)...)
	cmd.Dir = r.checkout
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(locatingVariables, name)
	})
	// A git that predates GIT_NO_LAZY_FETCH still tries, and finds no protocol allowed.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0")
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	return cmd
}

// answer returns the one line that a command prints.
func (r *Repository) answer(words ...string) (line string, err error) {
	err = r.each('\n', words, func(record string) error {
		line = cmp.Or(line, record)
		return nil
	})
	return line, err
}

// each hands over the records that a command prints as they come, and ends it at the first error.
func (r *Repository) each(end byte, words []string, take func(record string) error) error {
	cmd := r.command(words...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	for records := bufio.NewReader(output); ; {
		record, err := records.ReadString(end)
		if err != nil {
			break
		}
		if err := take(record[:len(record)-1]); err != nil {
			abandon(cmd)
			return err
		}
	}
	if err := cmd.Wait(); err != nil {
		said := strings.TrimSpace(complaint.String())
		return fmt.Errorf("git says: %s", cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], err.Error()))
	}
	return nil
}

func abandon(cmd *exec.Cmd) {
	// Neither error matters, since nothing more is wanted of it.
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
