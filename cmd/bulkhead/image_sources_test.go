package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/klauspost/compress/zstd"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func gzipped(t *testing.T, content []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(content)
	must(t, err)
	must(t, writer.Close())
	return packed.Bytes()
}

func afterSkippableFrame(t *testing.T, content []byte) []byte {
	t.Helper()
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	return encoder.EncodeAll(content, []byte{0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 'h', 'i'})
}

func TestImageLayoutWithTwoTagsAndAReferrer(t *testing.T) {
	t.Parallel()
	dir, image := t.TempDir(), leakyImage(t, "one")
	subject, err := partial.Descriptor(image)
	must(t, err)
	referrer := mutate.Subject(mutate.ConfigMediaType(empty.Image, "application/vnd.oci.empty.v1+json"), *subject)
	index := mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: referrer.(v1.Image)})
	for _, tag := range []string{"1", "latest"} {
		tagged := v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": tag}}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: tagged})
	}
	_, err = layout.Write(dir, index)
	must(t, err)
	listed, err := os.ReadFile(filepath.Join(dir, "index.json"))
	must(t, err)
	// The second index does not say which entry is the referrer.
	for _, key := range []string{"artifactType", "other"} {
		writeFile(t, filepath.Join(dir, "index.json"), bytes.ReplaceAll(listed, []byte("artifactType"), []byte(key)))
		result, _ := audit(t, dir, "image", ".")
		wantImageFindings(t, result, leakIn("one"))
	}
}

func TestImageArchives(t *testing.T) {
	t.Parallel()
	dir := savedImages(t, leakyImage(t, "one"), leakyImage(t, "two"))
	saved, err := os.ReadFile(filepath.Join(dir, "image.tar"))
	must(t, err)
	var bomb bytes.Buffer
	must(t, tar.NewWriter(&bomb).WriteHeader(&tar.Header{Name: "layer.tar", Size: 1 << 40}))
	for file, content := range map[string][]byte{
		"image.tzst": afterSkippableFrame(t, saved), "image.tgz": gzipped(t, saved), "cut.tar": saved[:700], "cut.tgz": gzipped(t, saved)[:400], "text.tar": []byte("hello"), "bomb.tgz": gzipped(t, bomb.Bytes()),
	} {
		writeFile(t, filepath.Join(dir, file), content)
	}
	for _, file := range []string{"image.tar", "image.tgz", "image.tzst"} {
		result, _ := audit(t, dir, "image", file, "--tag=agent:2")
		wantImageFindings(t, result, leakIn("two"))
	}
	result, _ := audit(t, dir, "image", "bomb.tgz")
	wantImageFindings(t, result, []string{"input/too-large <config> high"})
	for args, text := range map[string]string{
		"image.tar": "choose one with --tag", "image.tar --tag=agent:3": "no image tagged", "image.tar --tag=agent:1 --platform=linux/s390x": "not linux/s390x",
		"cut.tar": "truncated", "cut.tgz": "truncated", "text.tar": "neither", ".": "neither", "./missing": "no such file",
	} {
		wantImageError(t, bulkhead(t, dir, strings.Fields("image "+args)...), text)
	}
}

func TestImageNestedIndexes(t *testing.T) {
	t.Parallel()
	dir, index := t.TempDir(), mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: leakyImage(t, "one")})
	for range 8 {
		index = mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: index})
	}
	_, err := layout.Write(dir, index)
	must(t, err)
	result, _ := audit(t, dir, "image", ".")
	wantImageFindings(t, result, []string{"input/too-large <config> high"})
}

func TestImageWrongDigest(t *testing.T) {
	t.Parallel()
	dir, image := t.TempDir(), leakyImage(t, "one")
	_, err := layout.Write(dir, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: image}))
	must(t, err)
	manifest, err := image.Manifest()
	must(t, err)
	stored := filepath.Join(dir, "blobs", "sha256", manifest.Layers[0].Digest.Hex)
	writeFile(t, stored, gzipped(t, layerTar(t, nil)))
	wantImageError(t, bulkhead(t, dir, "image", "."), "layer 1 of 1 has the wrong digest")
	must(t, os.Remove(stored))
	wantImageError(t, bulkhead(t, dir, "image", "."), "layer 1 of 1 is missing")
}

func TestImageRegistry(t *testing.T) {
	t.Parallel()
	var locked, throttled atomic.Bool
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); locked.Load() && password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "<html>\nno\n</html>", http.StatusUnauthorized)
			return
		}
		if strings.Contains(r.URL.Path, "/manifests/") && throttled.Swap(false) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		store.ServeHTTP(w, r)
	}))
	defer server.Close()
	host := server.Listener.Addr().String()
	reference, err := name.ParseReference(host + "/agent:1")
	must(t, err)
	var index v1.ImageIndex = empty.Index
	for _, architecture := range []string{"s390x", "amd64"} {
		platform := v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: leakyImage(t, architecture), Descriptor: platform})
	}
	must(t, remote.WriteIndex(reference, index))

	dir := t.TempDir()
	throttled.Store(true)
	result, _ := audit(t, dir, "image", reference.Name(), "--platform=linux/amd64")
	wantImageFindings(t, result, leakIn("amd64"))
	if !slices.ContainsFunc(result.Skipped, func(skipped fact.Skipped) bool { return strings.HasSuffix(skipped.Path, "linux/s390x") }) {
		t.Errorf("the other platform is not named in %v", result.Skipped)
	}
	wantImageError(t, bulkhead(t, dir, "image", reference.Name(), "--platform=linux/mips"), "linux/s390x, linux/amd64")
	wantImageError(t, bulkhead(t, dir, "image", host+"/agent:2"), "does not have it")

	locked.Store(true)
	withConfig := func(config string) outcome {
		writeFile(t, filepath.Join(dir, "config.json"), []byte(config))
		command := bulkheadCommand(t, dir, "image", reference.Name(), "--platform=linux/amd64")
		command.Env = append(command.Env, "DOCKER_CONFIG="+dir, "PATH="+dir+":/usr/bin:/bin")
		return finish(t, command)
	}
	wantImageError(t, withConfig(fmt.Sprintf(`{"auths":{%q:{"auth":%q}}}`, host, base64.StdEncoding.EncodeToString([]byte("a:wrong")))), "refused the login")
	must(t, os.Symlink("helper", filepath.Join(dir, "docker-credential-madeup")))
	writeFile(t, filepath.Join(dir, "helper"), []byte("#!/bin/sh\necho '{\"Username\":\"a\",\"Secret\":\"right\"}'\n"))
	must(t, os.Chmod(filepath.Join(dir, "helper"), 0o755))
	if ran := withConfig(`{"credsStore":"madeup"}`); ran.status != exitFindings {
		t.Errorf("with a credential helper: exit %d: %s", ran.status, ran.stderr)
	}
	server.Close()
	wantImageError(t, bulkhead(t, dir, "image", reference.Name()), "cannot reach "+host)
}
