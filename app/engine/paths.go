package engine

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var workingDir = sync.OnceValue(func() string {
	dir, _ := tree.RealPath(".")
	return dir
})

// IsAbsolute reports whether a path starts at "/" or, on Windows, at a drive.
func IsAbsolute(name string) bool { return strings.HasPrefix(name, "/") || filepath.IsAbs(name) }

// Display returns an absolute path as reports show it: with "/", and relative
// to the working directory when it lies below that.
func Display(name string) string {
	// Analyzers know a supplied file on Windows as "/C:/…".
	if onDrive := strings.TrimPrefix(name, "/"); filepath.IsAbs(onDrive) && !strings.HasPrefix(onDrive, "/") {
		name = onDrive
	}
	if below, err := filepath.Rel(workingDir(), filepath.FromSlash(name)); err == nil && filepath.IsLocal(below) {
		name = below
	}
	return filepath.ToSlash(name)
}

// inRoot returns a path as reports show it, relative to a root. One outside the root comes back absolute.
func inRoot(root, shown string) string {
	if root == "" {
		return shown
	}
	if !filepath.IsAbs(shown) {
		shown = filepath.ToSlash(filepath.Join(workingDir(), shown))
	}
	return strings.TrimPrefix(shown, strings.TrimSuffix(root, "/")+"/")
}

// Below returns the Locate function of a target whose root is an absolute directory.
func Below(dir string) func(*fact.Position) {
	return func(at *fact.Position) { at.Path = Display(filepath.Join(dir, filepath.FromSlash(at.Path))) }
}
