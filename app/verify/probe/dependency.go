package probe

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// manifest is the package.json of the dependency that bulkhead serves.
type manifest struct {
	Name    string            `json:"name"`
	Version string            `json:"version"`
	Scripts map[string]string `json:"scripts"`
	// Step is the install script as words, for a guest that has no shell.
	Step []string `json:"bulkheadStep"`
}

// Dependency returns an npm tarball whose install step runs a command.
func Dependency(step []string) ([]byte, error) {
	quoted := make([]string, len(step))
	for i, word := range step {
		quoted[i] = shell.Quote(word)
	}
	content, err := json.Marshal(manifest{Name: "bulkhead-canary", Version: "1.0.0", Scripts: map[string]string{"postinstall": strings.Join(quoted, " ")}, Step: step})
	var tarball bytes.Buffer
	compressed := gzip.NewWriter(&tarball)
	archive := tar.NewWriter(compressed)
	headerErr := archive.WriteHeader(&tar.Header{Name: "package/package.json", Mode: 0o644, Size: int64(len(content))})
	_, writeErr := archive.Write(content)
	err = errors.Join(err, headerErr, writeErr, archive.Close(), compressed.Close())
	return tarball.Bytes(), err
}

// install does what a package manager would: it fetches the tarball and runs its install step.
func install(ctx context.Context, address, proxy string) Outcome {
	fetched := Endpoint{URL: address, Method: http.MethodGet}.request(ctx, http.ProxyURL(proxyURL(proxy)))
	if fetched.Answer != Done {
		return fetched
	}
	step, err := installStep(fetched.Output)
	if err != nil {
		return Outcome{Answer: Broken, Output: "what was fetched is not the dependency: " + err.Error()}
	}
	return Endpoint{Command: step}.Call(ctx)
}

func installStep(tarball string) ([]string, error) {
	decompressed, err := gzip.NewReader(strings.NewReader(tarball))
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(decompressed)
	if _, err := archive.Next(); err != nil {
		return nil, err
	}
	var fetched manifest
	if err := json.NewDecoder(archive).Decode(&fetched); err != nil {
		return nil, err
	}
	// It comes over the network, so it may only ask for the probe itself.
	if len(fetched.Step) != 3 || fetched.Step[1] != Command {
		return nil, errors.New("its install step is not the probe")
	}
	return []string{self(), Command, fetched.Step[2]}, nil
}
