package source

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

var errEmpty = errors.New("it lists no image")

// byTag returns the entries that carry the wanted tag, and that tag in full.
// With none wanted, the entries must not be different images under different tags.
func byTag[T any](entries []T, wanted string, tagsOf func(T) []string, isSame func(a, b T) bool) (chosen []T, tag string, err error) {
	var offered []string
	for _, entry := range entries {
		tags := tagsOf(entry)
		if len(tags) > 0 && !slices.Contains(offered[max(len(offered)-maxListed, 0):], tags[0]) {
			offered = append(offered, tags[0])
		}
		match := slices.IndexFunc(tags, func(tag string) bool { return wanted == "" || isSameTag(tag, wanted) })
		if match >= 0 {
			tag = tags[match]
		}
		if match >= 0 || wanted == "" {
			chosen = append(chosen, entry)
		}
	}
	switch {
	case len(entries) == 0:
		err = errEmpty
	case len(chosen) == 0:
		err = fmt.Errorf("it holds no image tagged %s; it has %s", wanted, list(offered))
	case wanted == "" && len(offered) > 1 && slices.ContainsFunc(entries, func(other T) bool { return !isSame(other, entries[0]) }):
		err = fmt.Errorf("it holds several images; choose one with --tag: %s", list(offered))
	}
	return chosen, tag, err
}

// isSameTag lets "agent" stand for "docker.io/library/agent:latest", and for Podman's "localhost/agent:latest".
func isSameTag(stored, wanted string) bool {
	inFull := func(tag string) string {
		if parsed, err := name.NewTag(strings.TrimPrefix(tag, "localhost/")); err == nil {
			return parsed.Name()
		}
		return tag
	}
	return inFull(stored) == inFull(wanted)
}

func tagsOf(entry v1.Descriptor) []string {
	var tags []string
	for _, annotation := range []string{"io.containerd.image.name", "org.opencontainers.image.ref.name"} {
		if tag := entry.Annotations[annotation]; tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// isAttachment recognises the attestations and signatures that are listed beside an image. Their tags hold its digest.
func isAttachment(entry v1.Descriptor) bool {
	return entry.Platform != nil && entry.Platform.OS == "unknown" || entry.ArtifactType != "" && !types.MediaType(entry.ArtifactType).IsConfig() ||
		slices.ContainsFunc(tagsOf(entry), func(tag string) bool { return strings.HasPrefix(tag[strings.LastIndex(tag, ":")+1:], "sha256-") }) ||
		entry.Annotations["vnd.docker.reference.type"] != "" || entry.Annotations["io.containerd.manifest.subject"] != ""
}

// byPlatform takes an only entry as it is. Among several, the default is what an engine on this machine would run.
func (r reader) byPlatform(entries []v1.Descriptor) (v1.Descriptor, error) {
	if len(entries) == 0 {
		return v1.Descriptor{}, errEmpty
	}
	if !slices.ContainsFunc(entries, func(entry v1.Descriptor) bool { return entry.Digest != entries[0].Digest }) {
		return entries[0], nil
	}
	wanted := v1.Platform{OS: "linux", Architecture: runtime.GOARCH}
	if r.platform != nil {
		wanted = *r.platform
	}
	var offered []string
	var matching []v1.Descriptor
	for _, entry := range entries {
		if entry.Platform == nil {
			continue
		}
		if offered = append(offered, entry.Platform.String()); runsOn(*entry.Platform, wanted) {
			matching = append(matching, entry)
		}
	}
	switch {
	case len(offered) == 0:
		return v1.Descriptor{}, errors.New("it holds several images that neither a tag nor a platform tells apart")
	case len(matching) == 0:
		return v1.Descriptor{}, fmt.Errorf("it has no image for %s; choose one with --platform: %s", wanted, list(offered))
	}
	return matching[0], nil
}

// runsOn overlooks a variant that the image leaves out, as most do for arm64.
func runsOn(has, wanted v1.Platform) bool {
	if has.Variant == "" {
		wanted.Variant = ""
	}
	return has.Satisfies(wanted)
}

const maxListed = 12

func list(choices []string) string {
	switch {
	case len(choices) == 0:
		return "no tags"
	case len(choices) > maxListed:
		return strings.Join(choices[:maxListed], ", ") + " and more"
	}
	return strings.Join(choices, ", ")
}
