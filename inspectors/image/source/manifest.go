package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
)

const (
	maxDocument = analyzers.MaxFileSize
	// maxIndexDepth bounds indexes that list indexes.
	maxIndexDepth = 8
)

var errNoImage = errors.New("it is neither a `docker save` archive nor an OCI layout")

// A part is a configuration, manifest or layer in a store.
type part struct {
	name string
	// digest is empty where the format gives none.
	digest string
	size   int64
}

func blob(descriptor v1.Descriptor) part {
	digest := descriptor.Digest
	return part{name: path.Join("blobs", digest.Algorithm, digest.Hex), digest: digest.String(), size: descriptor.Size}
}

// A plan lists the parts of one image.
type plan struct {
	name   string
	config part
	layers []part
	// others are the platforms of the images that an index lists beside it.
	others []string
}

// fromStore prefers Docker's manifest, except that only an index can offer a choice of platforms.
func (r reader) fromStore(parts store) (*Image, error) {
	var saved tarball.Manifest
	var index v1.IndexManifest
	savedErr := readJSON(parts, part{name: "manifest.json"}, &saved)
	indexErr := readJSON(parts, part{name: "index.json"}, &index)
	var chosen plan
	var err error
	switch {
	case indexErr == nil && (savedErr != nil || r.platform != nil):
		chosen, err = r.planLayout(parts, index)
	case savedErr == nil:
		chosen, err = r.planSaved(saved)
	case !errors.Is(indexErr, fs.ErrNotExist):
		err = fmt.Errorf("index.json %w", damaged(indexErr))
	case !errors.Is(savedErr, fs.ErrNotExist):
		err = fmt.Errorf("manifest.json %w", damaged(savedErr))
	default:
		err = fmt.Errorf("%w, or its end is missing", errNoImage)
	}
	if err != nil {
		return nil, err
	}
	return r.load(parts, chosen)
}

func (r reader) planSaved(saved tarball.Manifest) (plan, error) {
	images, name, err := byTag(saved, r.Tag, func(image tarball.Descriptor) []string { return image.RepoTags },
		func(a, b tarball.Descriptor) bool { return a.Config == b.Config })
	if err != nil {
		return plan{}, err
	}
	if slices.ContainsFunc(images, func(other tarball.Descriptor) bool { return other.Config != images[0].Config }) {
		return plan{}, errors.New("it holds several images that no tag tells apart; save them one by one")
	}
	chosen := plan{name: name, config: savedPart(images[0].Config)}
	for _, stored := range images[0].Layers {
		// Only in a layout is a layer named for the digest of what is stored.
		if each := savedPart(stored); strings.HasPrefix(each.name, "blobs/") {
			chosen.layers = append(chosen.layers, each)
		} else {
			chosen.layers = append(chosen.layers, part{name: each.name})
		}
	}
	return chosen, nil
}

// savedPart takes a digest from a name such as "HEX.json", "sha256:HEX" or "blobs/sha256/HEX".
func savedPart(name string) part {
	saved := part{name: layer.CleanName(name)}
	hex := strings.TrimPrefix(strings.TrimSuffix(path.Base(name), ".json"), "sha256:")
	if digest, err := v1.NewHash("sha256:" + hex); err == nil {
		saved.digest = digest.String()
	}
	return saved
}

func (r reader) planLayout(parts store, index v1.IndexManifest) (plan, error) {
	listed := slices.DeleteFunc(index.Manifests, isAttachment)
	// An entry need not say that it refers to another, so its manifest is asked.
	if len(listed) > 1 && len(listed) <= maxListed {
		listed = slices.DeleteFunc(listed, func(entry v1.Descriptor) bool {
			var document manifestOrIndex
			return readJSON(parts, blob(entry), &document) == nil && document.Subject != nil && !document.Config.MediaType.IsConfig()
		})
	}
	listed, name, err := byTag(listed, r.Tag, tagsOf, func(a, b v1.Descriptor) bool { return a.Digest == b.Digest })
	if err != nil {
		return plan{}, err
	}
	chosen, err := r.planIndex(parts, listed)
	chosen.name = name
	return chosen, err
}

// manifestOrIndex decodes either, since the media type is optional in both.
type manifestOrIndex struct {
	v1.Manifest
	Manifests []v1.Descriptor `json:"manifests"`
}

// planIndex descends from the entries of an index to the manifest of one image.
func (r reader) planIndex(parts store, listed []v1.Descriptor) (plan, error) {
	var others []string
	for range maxIndexDepth {
		listed = slices.DeleteFunc(listed, isAttachment)
		entry, err := r.byPlatform(listed)
		if err != nil {
			return plan{}, err
		}
		for _, other := range listed {
			if other.Digest != entry.Digest && other.Platform != nil {
				others = append(others, other.Platform.String())
			}
		}
		var document manifestOrIndex
		if err := readJSON(parts, blob(entry), &document); err != nil {
			return plan{}, fmt.Errorf("the manifest %s %w", Short(entry.Digest.String()), damaged(err))
		}
		if listed = document.Manifests; len(listed) == 0 {
			chosen, err := planManifest(document.Manifest)
			chosen.others = others
			return chosen, err
		}
	}
	return plan{}, layer.LimitError(fmt.Sprintf("its indexes nest more than %d deep", maxIndexDepth))
}

func planManifest(manifest v1.Manifest) (plan, error) {
	if kind := manifest.Config.MediaType; manifest.Config.Digest.Hex == "" || kind != "" && !kind.IsConfig() {
		return plan{}, errors.New("it is not a container image in the OCI or Docker version 2 format")
	}
	chosen := plan{config: blob(manifest.Config)}
	for _, stored := range manifest.Layers {
		chosen.layers = append(chosen.layers, blob(stored))
	}
	return chosen, nil
}

func readJSON[T any](parts store, document part, into *T) error {
	content, err := readDocument(parts, document)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

func readDocument(parts store, document part) ([]byte, error) {
	opened, _, err := parts.open(document.name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	content, err := analyzers.ReadAll(opened)
	if err != nil {
		return nil, err
	}
	return content, verify(digestOf(content), document.digest)
}

func digestOf(content []byte) string {
	// Reading from memory cannot fail.
	digest, _, _ := v1.SHA256(bytes.NewReader(content))
	return digest.String()
}
