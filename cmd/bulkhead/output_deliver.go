package main

import (
	"fmt"
	"io"
	"os"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"
)

// deliver writes to standard output or a file. It replaces a plain file atomically,
// and writes through a link, device or pipe, which renaming would destroy.
func deliver(cmd *cobra.Command, file string, content []byte) error {
	if file == "" || file == "-" {
		_, err := cmd.OutOrStdout().Write(content)
		return err
	}
	var err error
	if info, statErr := os.Lstat(file); statErr != nil || info.Mode().IsRegular() {
		err = maybe.WriteFile(file, content, 0o644)
	} else if stream := ownStream(cmd, file); stream != nil {
		_, err = stream.Write(content)
	} else {
		err = os.WriteFile(file, content, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return nil
}

// ownStream returns the stream that a name such as /dev/stdout leads to, or nil. Opening it anew would empty a log that is being appended to.
func ownStream(cmd *cobra.Command, name string) *os.File {
	target, err := os.Stat(name)
	for _, stream := range []io.Writer{cmd.OutOrStdout(), cmd.ErrOrStderr()} {
		if file, isFile := stream.(*os.File); isFile && err == nil {
			if info, err := file.Stat(); err == nil && os.SameFile(info, target) {
				return file
			}
		}
	}
	return nil
}
