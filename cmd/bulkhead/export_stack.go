package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

func (f *exportFlags) writeStack(cmd *cobra.Command, given string) error {
	policy, err := f.policyAt(given)
	if err != nil {
		return err
	}
	place, err := placeOf(f.stack, given)
	if err != nil {
		return err
	}
	files, gaps, err := export.Stack(export.Target(f.to), policy, place)
	if err != nil {
		return err
	}
	replaced, err := writeFiles(f.stack, files, f.force)
	if err != nil {
		return fmt.Errorf("--stack: %w", err)
	}
	notes := export.Notes(gaps)
	if len(replaced) > 0 {
		notes = append(notes, "Replaced "+strings.Join(replaced, ", ")+".")
	}
	for _, note := range append(notes, "Wrote the stack. "+filepath.Join(f.stack, "README.md")+" says how to start it.") {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Plain(note))
	}
	return nil
}

// placeOf relates a directory to the checkout of a policy.
func placeOf(dir, policy string) (export.Place, error) {
	workspaces, err := engine.Workspaces([]string{policy})
	if err != nil {
		return export.Place{}, err
	}
	root, rootErr := resolved(workspaces[0].Root)
	dir, dirErr := resolved(dir)
	up, upErr := filepath.Rel(dir, root)
	down, downErr := filepath.Rel(root, dir)
	if down == "." {
		return export.Place{}, errors.New("--stack: name a directory of its own, so that the agent cannot change it")
	}
	return export.Place{Checkout: filepath.ToSlash(up), Stack: filepath.ToSlash(down)}, errors.Join(rootErr, dirErr, upErr, downErr)
}

// aroundStack gives an exported stack the root that it was written for, where no git checkout shows that.
// Only the auditor's own policy can, so that a target cannot pass off its parent as its checkout.
func aroundStack(workspace *engine.Workspace, supplies engine.Supplies) *engine.Workspace {
	parent := filepath.Dir(workspace.Root)
	if workspace.IsCheckout || !slices.Equal(workspace.Dirs, []string{"."}) || len(workspace.Files) > 0 || !slices.Contains(supplies.PolicyDirs(), parent) {
		return workspace
	}
	name := filepath.Join(workspace.Root, "compose.yaml")
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return workspace
	}
	if saved, err := engine.ReadNamed(name); err != nil || !strings.HasPrefix(doc.Decode(saved), strings.TrimSpace(export.StackMark)) {
		return workspace
	}
	return &engine.Workspace{Root: parent, Dirs: []string{filepath.Base(workspace.Root)}}
}

// resolved follows the links in as much of a path as exists.
func resolved(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(name) != name {
		target, err = resolved(filepath.Dir(name))
		target = filepath.Join(target, filepath.Base(name))
	}
	return target, err
}

// writeFiles writes nothing if that would replace a file unasked, and never writes through a link.
func writeFiles(dir string, files []export.File, force bool) (replaced []string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var changed []export.File
	for _, file := range files {
		info, err := root.Lstat(file.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case info.Mode().IsRegular() && holdsText(root, file):
			continue
		default:
			replaced = append(replaced, file.Path)
		}
		changed = append(changed, file)
	}
	if len(replaced) > 0 && !force {
		return nil, fmt.Errorf("%s already holds a different %s; pass --force to replace what is there", dir, strings.Join(replaced, ", "))
	}
	for _, file := range changed {
		if err := replaceIn(root, file); err != nil {
			return nil, err
		}
	}
	return replaced, nil
}

func holdsText(root *os.Root, file export.File) bool {
	text, err := root.ReadFile(file.Path)
	return err == nil && string(text) == file.Text
}

func replaceIn(root *os.Root, file export.File) error {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(file.Text, "#!") {
		mode = 0o755
	}
	if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
		return err
	}
	if err := root.Remove(file.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return root.WriteFile(file.Path, []byte(file.Text), mode)
}
