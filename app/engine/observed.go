package engine

import (
	"embed"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

// Observed returns a target that has no files: only what observe adds to it.
func Observed(observe func(*analyzers.Context)) *analyzers.Target {
	// The zero embed.FS is an empty file system.
	return &analyzers.Target{Tree: embed.FS{}, Place: analyzers.Repository, Observe: observe}
}
