// Package source finds an image in an archive, a layout, a registry or an
// engine, and has its layers scanned and checked against their digests.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
)

// A Request says which image to read.
type Request struct {
	// Target is a path, a registry reference, "docker-daemon:NAME", "podman:NAME", or "-" for Stdin.
	Target string
	// Platform chooses from an index, and Tag from an archive or layout of several images. Both may be empty.
	Platform, Tag string
	Stdin         io.Reader
	// Progress is where a bar is drawn, if it is a terminal.
	Progress io.Writer
}

// Image is an image that has been read.
type Image struct {
	// Name is the tag that the image goes by, or else the name of its file.
	Name string
	// ID is the digest of the configuration.
	ID     string
	Config *v1.ConfigFile
	// Layers are lowest first, and correspond to the configuration's diff IDs.
	Layers []*layer.Contents
	// OtherPlatforms names those of its index whose images were not read.
	OtherPlatforms string
}

// A store holds the parts of images by name: "manifest.json", "blobs/sha256/…".
type store interface {
	// open returns a part and its size, or fs.ErrNotExist.
	open(name string) (io.ReadCloser, int64, error)
	// resolve returns the name of the part that a name is a link to, or else that name.
	resolve(name string) string
}

// A reader serves one request.
type reader struct {
	Request
	scanner  *layer.Scanner
	platform *v1.Platform
}

// Read reads the image that a request names. The error holds a layer.LimitError if the image is past a limit.
func Read(ctx context.Context, request Request, scanner *layer.Scanner) (*Image, error) {
	r := reader{Request: request, scanner: scanner}
	if request.Platform != "" {
		platform, err := v1.ParsePlatform(request.Platform)
		if err != nil || platform.Architecture == "" {
			return nil, fmt.Errorf("--platform: %q is not of the form OS/ARCH[/VARIANT]", request.Platform)
		}
		r.platform = platform
	}
	image, err := r.read(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Target, err)
	}
	if image.Name == "" {
		image.Name = filepath.Base(request.Target)
	}
	return image, nil
}

func (r reader) read(ctx context.Context) (*Image, error) {
	if r.Target == "-" {
		return r.fromStream(r.Stdin, layer.UnknownSize)
	}
	prefix, rest, _ := strings.Cut(r.Target, ":")
	if engine, isEngine := engines[prefix]; isEngine && rest != "" {
		return r.fromEngine(ctx, engine, rest)
	}
	info, err := os.Stat(r.Target)
	switch {
	case err == nil && info.IsDir():
		return r.fromDirectory()
	case err == nil:
		return r.fromFile(info)
	case strings.Contains(r.Target, "://") || slices.Contains(transports, prefix):
		return nil, errors.New("give a path or a registry reference with no prefix, or docker-daemon:NAME or podman:NAME for an engine")
	case !looksLikePath(r.Target):
		return r.fromRegistry(ctx)
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("no such file or directory")
	}
	return nil, errors.Unwrap(err)
}

// transports are the prefixes that skopeo takes. As references they would name a public repository.
var transports = strings.Fields("docker-archive oci-archive oci dir containers-storage docker-daemon")

var archiveExtensions = strings.Fields(".tar .tgz .gz .zst .zstd .tzst .xz .bz2 .oci .img .json")

// looksLikePath keeps a mistyped file name from being sent to a registry.
func looksLikePath(target string) bool {
	if target == "" || strings.ContainsAny(target[:1], "./~") || strings.Contains(target, `\`) || strings.HasSuffix(target, "/") {
		return true
	}
	if slices.Contains(archiveExtensions, strings.ToLower(filepath.Ext(target))) || filepath.IsAbs(target) {
		return true
	}
	first, _, hasDir := strings.Cut(target, "/")
	info, err := os.Stat(first)
	return hasDir && err == nil && info.IsDir() && !strings.ContainsAny(target, ":@")
}
