package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

var goSources = os.DirFS(filepath.Join(build.Default.GOROOT, "src"))

func write(name, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
}

// writePilots lays out the pilot repository, and further copies of it below that.
func writePilots(dir string, scale int) error {
	archive, err := txtar.ParseFile("fixtures/scenarios/pilot/pilot.txtar")
	for i := 0; i < scale && err == nil; i++ {
		for _, file := range archive.Files {
			planted, _ := secrettest.Plant(string(file.Data))
			err = errors.Join(err, write(filepath.Join(dir, strings.Repeat(fmt.Sprint("copy", i), min(i, 1)), file.Name), planted))
		}
	}
	return err
}

func writeLargeTree(dir string, scale int) (err error) {
	for i := 0; i < 3*scale && err == nil; i++ {
		err = os.CopyFS(filepath.Join(dir, fmt.Sprint("go", i)), goSources)
	}
	return errors.Join(err, writePilots(dir, 1))
}

// writeImage makes a layer each of Go's src, pkg and test, and a script that only unpacks and lists them.
func writeImage(dir string, scale int) error {
	image := empty.Image
	for i := range 3 * scale {
		file := filepath.Join(dir, fmt.Sprintf("layer%d.tar.gz", i))
		rename := fmt.Sprintf("--transform=s,^,usr/local/go%s/,", strings.Repeat(fmt.Sprint(i/3), min(i/3, 1)))
		if output, err := exec.Command("tar", "-czf", file, rename, "-C", build.Default.GOROOT, []string{"src", "pkg", "test"}[i%3]).CombinedOutput(); err != nil {
			return fmt.Errorf("tar: %w: %s", err, output)
		}
		layer, err := tarball.LayerFromFile(file)
		if err != nil {
			return err
		}
		if image, err = mutate.AppendLayers(image, layer); err != nil {
			return err
		}
	}
	return errors.Join(
		tarball.WriteToFile(filepath.Join(dir, "image.tar"), name.MustParseReference("registry.example.com/go:1"), image),
		write(filepath.Join(dir, "unpack.sh"), "for layer in layer*.tar.gz; do gzip -dc $layer | tar -t; done\n"),
	)
}

// writeTranscripts writes 1 GiB of sessions whose messages are Go's own sources, with ids, and a token now and then.
func writeTranscripts(dir string, scale int) error {
	const files, fileSize = 32, 32 << 20
	messages, err := sourceTexts()
	for i := 0; i < files*scale && err == nil; i++ {
		err = write(filepath.Join(dir, ".claude/projects/app", fmt.Sprintf("%d.jsonl", i)), transcript(messages, fileSize, rand.New(rand.NewPCG(uint64(i), 0))))
	}
	return err
}

func sourceTexts() ([][]byte, error) {
	names, err := fs.Glob(goSources, "*/*.go")
	var texts [][]byte
	for _, each := range names {
		source, readErr := fs.ReadFile(goSources, each)
		text, encodeErr := json.Marshal(string(source[:min(len(source), 8<<10)]))
		texts, err = append(texts, text), errors.Join(err, readErr, encodeErr)
	}
	return append(texts, []byte(`"use `+secrettest.Token(secrettest.GitHub, "")+`"`)), err
}

func transcript(messages [][]byte, size int, random *rand.Rand) string {
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, `{"uuid":"%08x-%04x-4000-8000-%012x","requestId":"req_%016X","message":{"content":%s}}`+"\n",
			random.Uint32(), random.Uint32()>>16, random.Uint64()>>16, random.Uint64(), messages[random.IntN(len(messages))])
	}
	return text.String()
}

// writePolicies writes 5,000 complete policies that differ in their name, repository, hosts and paths.
func writePolicies(dir string, scale int) error {
	archive, err := txtar.ParseFile("fixtures/scenarios/policy/sound.txtar")
	for i := 0; i < 5000*scale && err == nil; i++ {
		team := fmt.Sprint("team", i)
		text := strings.NewReplacer("billing", team, "packages.example.com", team+".example.com", "/var/cache/deps", "/var/cache/"+team).Replace(string(archive.Files[0].Data))
		err = write(filepath.Join(dir, fmt.Sprint("unit", i/100), team+".bulkhead.yaml"), text)
	}
	return err
}
