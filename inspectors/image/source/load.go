package source

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
	"github.com/bulkhead-lint/bulkhead/internal/progress"
)

const (
	// maxParallel bounds memory on a machine with many cores, and the load on a registry.
	maxParallel = 8
	// maxLayers is well past what any storage driver can stack.
	maxLayers = 1000
)

// load reads the configuration and layers of a plan.
func (r reader) load(parts store, chosen plan) (*Image, error) {
	image := &Image{Name: chosen.name}
	if len(chosen.others) > 0 {
		image.OtherPlatforms = list(chosen.others)
	}
	raw, err := readDocument(parts, chosen.config)
	if err == nil {
		image.ID = digestOf(raw)
		image.Config, err = v1.ParseConfigFile(bytes.NewReader(raw))
	}
	if err != nil {
		return nil, fmt.Errorf("the configuration %w", damaged(err))
	}
	if has := image.Config.Platform(); r.platform != nil && has != nil && !runsOn(*has, *r.platform) {
		return nil, fmt.Errorf("it is an image for %s, not %s", has, r.platform)
	}
	diffIDs := image.Config.RootFS.DiffIDs
	if len(diffIDs) != len(chosen.layers) {
		return nil, fmt.Errorf("the manifest lists %d layers and the configuration %d", len(chosen.layers), len(diffIDs))
	}
	if len(diffIDs) > maxLayers {
		return nil, layer.LimitError(fmt.Sprintf("it has more than %d layers", maxLayers))
	}
	image.Layers, err = r.scanAll(parts, chosen.layers, diffIDs)
	return image, err
}

func (r reader) scanAll(parts store, layers []part, diffIDs []v1.Hash) ([]*layer.Contents, error) {
	scan, finish := r.scanning(parts, layers)
	defer finish()
	// A part that is listed again is read once.
	scans := map[string]func() (*layer.Contents, error){}
	for _, each := range layers {
		name := parts.resolve(each.name)
		scans[name] = sync.OnceValues(func() (*layer.Contents, error) { return scan(name) })
	}
	scanned, failures := make([]*layer.Contents, len(layers)), make([]error, len(layers))
	var failed atomic.Pointer[int]
	parallel.EachOn(maxParallel, len(layers), func(i int) {
		if below := failed.Load(); below != nil && *below < i {
			return
		}
		if scanned[i], failures[i] = scans[parts.resolve(layers[i].name)](); failures[i] == nil {
			failures[i] = verifyLayer(scanned[i], layers[i].digest, diffIDs[i].String())
		}
		if failures[i] != nil {
			failed.CompareAndSwap(nil, &i)
		}
	})
	// The lowest layer's failure is reported, whichever came first.
	for i, err := range failures {
		if err != nil {
			return nil, fmt.Errorf("layer %d of %d %w", i+1, len(layers), damaged(err))
		}
	}
	return withoutRepeats(scanned), nil
}

// withoutRepeats empties each layer that comes again higher up, where it covers all that it did below.
func withoutRepeats(layers []*layer.Contents) []*layer.Contents {
	for i, contents := range layers {
		if slices.Contains(layers[i+1:], contents) {
			layers[i] = &layer.Contents{}
		}
	}
	return layers
}

// scanning returns the function that scans a layer of a store, and one to call after the last.
func (r reader) scanning(parts store, layers []part) (scan func(name string) (*layer.Contents, error), finish func()) {
	if done, isStream := parts.(streamed); isStream {
		return done.scanned, func() {}
	}
	var total int64
	for _, each := range layers {
		total += sizeOf(parts, each)
	}
	bar := progress.Start(r.Progress, "reading layers", total)
	return func(name string) (*layer.Contents, error) {
		opened, size, err := parts.open(name)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		return r.scanner.Scan(bar.Reader(opened), size)
	}, bar.Finish
}

// sizeOf is only for the progress bar. Docker's manifest gives no sizes.
func sizeOf(parts store, stored part) int64 {
	if stored.size > 0 {
		return stored.size
	}
	opened, size, err := parts.open(stored.name)
	if err == nil {
		opened.Close()
	}
	return size
}

func verifyLayer(contents *layer.Contents, digest, diffID string) error {
	if contents.Cut != "" {
		return nil
	}
	return cmp.Or(verify(contents.Digest, digest), verify(contents.DiffID, diffID))
}

// A digestError is for content that is not what the image says.
type digestError struct{ got, want string }

func (e digestError) Error() string {
	return fmt.Sprintf("has the wrong digest: %s in place of %s", Short(e.got), Short(e.want))
}

func verify(got, want string) error {
	switch {
	case want == "" || got == want:
		return nil
	case !strings.HasPrefix(want, "sha256:"):
		return fmt.Errorf("only sha256 digests can be checked, not %s", Short(want))
	}
	return digestError{got, want}
}

// Short abbreviates a digest as engines do.
func Short(digest string) string { return digest[:min(len(digest), len("sha256:")+12)] }
