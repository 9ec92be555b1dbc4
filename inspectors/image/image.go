// Package image offers a container image for analysis: its configuration, its
// final filesystem, and what lower layers still hold. Nothing is unpacked to disk.
package image

import (
	"context"
	"errors"
	"strconv"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/imageconfig"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/source"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Image is an image that has been read to its end.
type Image struct {
	*source.Image
	selector selector
	// final is the filesystem that a container starts with, and hidden the files that later layers cover.
	final  map[string]placed
	hidden []placed
	// instructions are what made each layer.
	instructions []string
	// unread holds a flaw for each limit that was passed.
	unread []fact.Remark
}

// Read streams an image, and keeps the files that the registry's analyzers would read.
func Read(ctx context.Context, request source.Request, registry *analyzers.Registry) (*Image, error) {
	image := &Image{selector: selector{registry}}
	scanner := layer.NewScanner(image.selector)
	found, err := source.Read(ctx, request, scanner)
	if passed, isLimit := errors.AsType[layer.LimitError](err); isLimit {
		image.Image, image.unread = &source.Image{Name: request.Target}, []fact.Remark{flaw.ImageNotRead.With(string(passed))}
		return image, nil
	}
	if err != nil {
		return nil, err
	}
	image.Image = found
	if passed, isLimit := errors.AsType[layer.LimitError](scanner.Exceeded()); isLimit {
		image.Layers, image.unread = nil, []fact.Remark{flaw.ImageFilesNotRead.With(string(passed))}
		return image, nil
	}
	for i, contents := range image.Layers {
		if contents.Cut != "" {
			image.unread = append(image.unread, flaw.LayerCutShort.With(strconv.Itoa(i+1), contents.Cut))
		}
	}
	if scanner.Overflowed() {
		image.unread = append(image.unread, flaw.TooMuchImageConfiguration.With(strconv.Itoa(layer.MaxKept>>20)))
	}
	layer.Relist(image.Layers)
	image.final, image.hidden = stack(image.Layers)
	image.instructions = instructionsOf(image.Config)
	return image, nil
}

// position is where reports show a file of a layer.
func (i *Image) position(name string, index int) fact.Position {
	return fact.Position{Path: "/" + name, Layer: i.Config.RootFS.DiffIDs[index].String()}
}

// instructionsOf returns the step that made each layer, redacted and cut to fit a
// sentence. They are empty when the history does not line up with the layers.
func instructionsOf(config *v1.ConfigFile) []string {
	const longest = 120
	var steps []string
	for _, step := range config.History {
		if step.EmptyLayer {
			continue
		}
		made := secret.RedactLine(strings.Join(strings.Fields(imageconfig.Instruction(step.CreatedBy)), " "), nil)
		steps = append(steps, strings.ReplaceAll(secret.Shortened(made, longest), "`", "'"))
	}
	if len(steps) != len(config.RootFS.DiffIDs) {
		return make([]string, len(config.RootFS.DiffIDs))
	}
	return steps
}
