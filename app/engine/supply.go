package engine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// policyFormat reads the files of --policy, --within and --constraints.
const policyFormat fact.Format = "policy"

// valuesFormat reads the files of --values, with the charts that they are for.
const valuesFormat fact.Format = "kubernetes"

// Supplies are the files that the auditor names on the command line. They are read
// once, so that a pipe serves every revision and a watched guest cannot change them.
type Supplies []supply

type supply struct {
	kind analyzers.Supply
	// name is the real path, where there is one.
	name   string
	saved  []byte
	beside func() []supply
}

// PolicyDirs returns the directories of the files that --policy names.
func (s Supplies) PolicyDirs() (dirs []string) {
	for _, each := range s {
		if each.kind == analyzers.SuppliedPolicy {
			dirs = append(dirs, filepath.Dir(each.name))
		}
	}
	return dirs
}

// ReadSupplies reads the files that each flag names.
func ReadSupplies(named map[analyzers.Supply][]string) (Supplies, error) {
	var supplies Supplies
	for _, kind := range []analyzers.Supply{
		analyzers.SuppliedWithin, analyzers.SuppliedPolicy, analyzers.SuppliedConstraints, analyzers.SuppliedManaged, analyzers.SuppliedValues,
	} {
		for _, given := range named[kind] {
			saved, err := ReadNamed(given)
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", kind, err)
			}
			each := supply{kind: kind, name: filepath.Clean(given), saved: saved} // a pipe has no real path
			if name, err := tree.RealPath(given); err == nil {
				each.name, each.beside = name, sync.OnceValue(func() []supply { return policiesIn(filepath.Dir(name)) })
			}
			supplies = append(supplies, each)
		}
	}
	return supplies, nil
}

// policiesIn reads the policies of a directory. One that cannot be read shows as a `within` that names no policy.
func policiesIn(dir string) []supply {
	files, err := tree.Open(dir, analyzers.Repository)
	if err != nil {
		return nil
	}
	defer files.Close()
	var policies []supply
	format := builtin.Registry().Format(policyFormat)
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		if !slices.Contains(format.Candidates, "*"+strings.ToLower(filepath.Ext(entry.Name()))) {
			continue
		}
		if file, err := analyzers.ReadFile(files, entry.Name()); err == nil && format.Sniff(file.Text) {
			policies = append(policies, supply{name: filepath.Join(dir, entry.Name()), saved: []byte(file.Text)})
		}
	}
	return policies
}

// Load offers the files for analysis. One that lies in the root takes its name there, so that it is not read twice.
func (s Supplies) Load(root string) ([]Supplied, error) {
	var loaded []Supplied
	registry := builtin.Registry()
	for _, each := range s {
		input := Supplied{File: each.file(root), Format: registry.Format(policyFormat)}
		if each.kind == analyzers.SuppliedValues {
			input.Format = registry.Format(valuesFormat)
		}
		if each.kind == analyzers.SuppliedManaged {
			if input.Format = managedFormat(registry, input.File); input.Format == nil {
				return nil, fmt.Errorf("--%s: %s holds no agent settings that bulkhead recognises", each.kind, Display(each.name))
			}
		}
		loaded = append(loaded, input)
	}
	return loaded, nil
}

func (s supply) file(root string) *analyzers.File {
	name := s.name
	if below, err := filepath.Rel(root, name); root != "" && err == nil && filepath.IsLocal(below) {
		name = below
	} else if filepath.VolumeName(name) != "" {
		name = "/" + name
	}
	file := analyzers.NewFile(filepath.ToSlash(name), s.saved)
	// What lies beside a file in the root is found by the walk.
	if file.Supply = s.kind; s.beside != nil && path.IsAbs(file.Path) {
		file.Beside = func() (files []*analyzers.File) {
			for _, each := range s.beside() {
				files = append(files, each.file(root))
			}
			return files
		}
	}
	return file
}

// managedFormat finds the reader of a managed file. Several vendors call theirs
// managed-settings.json, so a vendor's directory or its own keys beat the bare name.
func managedFormat(registry *analyzers.Registry, file *analyzers.File) *analyzers.Format {
	byPath := registry.ByPath(file.Path)
	if len(byPath) == 0 {
		return registry.ByContent(file.Path, file.Text)
	}
	base := path.Base(file.Path)
	for _, format := range registry.Formats() {
		keepsInOwnDir := !slices.Contains(format.Paths, base) && slices.ContainsFunc(format.Paths, func(glob string) bool { return path.Base(glob) == base })
		isShown := slices.Contains(byPath, format) || format.Sniff != nil && slices.Contains(byPath[0].Paths, base) && format.Sniff(file.Text)
		if keepsInOwnDir && isShown {
			return format
		}
	}
	return byPath[0]
}

// ReadNamed reads a file that the auditor named, up to the limit on a configuration file.
func ReadNamed(name string) ([]byte, error) {
	opened, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return ReadLimited(name, opened)
}

// ReadLimited reads a stream, up to the limit on a configuration file.
func ReadLimited(name string, stream io.Reader) ([]byte, error) {
	saved, err := analyzers.ReadAll(stream)
	if errors.Is(err, analyzers.ErrTooLarge) {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return saved, err
}
