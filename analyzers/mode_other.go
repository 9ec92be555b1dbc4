//go:build !windows

package analyzers

import "io/fs"

func modeOf(info fs.FileInfo) fs.FileMode { return info.Mode() }
