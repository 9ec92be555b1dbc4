package verify

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// The sources of a digest that is not of a file.
const (
	fromLauncher = "<launcher>"
	fromSuite    = "<suite>"
)

// Inputs are what a result depends on.
type Inputs struct {
	Launcher []string
	// Images are the references that the launcher names.
	Images     []string
	Files      map[string][]string
	Components []Component
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func digestFile(name string) (string, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return "", errors.Join(err, fmt.Errorf("%s is no regular file", name))
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Digests pins the inputs.
func (in Inputs) Digests(ctx context.Context) ([]finding.Digest, error) {
	digests := []finding.Digest{}
	if len(in.Launcher) > 0 {
		digests = append(digests, finding.Digest{Name: "launcher", Source: fromLauncher, SHA256: digestOf(strings.Join(in.Launcher, "\x00"))})
	}
	for _, image := range in.Images {
		digests = append(digests, finding.Digest{Name: "image", Source: fromLauncher, SHA256: digestOf(image)})
	}
	for _, component := range slices.Concat(in.files(), in.Components) {
		digest, err := component.digest(ctx)
		if err != nil {
			return nil, fmt.Errorf("cannot take the digest of %s: %w", component.Name, err)
		}
		digests = append(digests, digest)
	}
	return digests, nil
}

// files lists the policies, the suite, the launcher's program and the files among its arguments.
func (in Inputs) files() []Component {
	var files []Component
	for _, name := range []string{"policy", "suite"} {
		for _, file := range in.Files[name] {
			files = append(files, Component{Name: name, File: file})
		}
	}
	for i, word := range in.Launcher {
		if program, err := exec.LookPath(word); i == 0 && err == nil {
			word = program
		}
		if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() {
			files = append(files, Component{Name: "launcher file", File: word})
		}
	}
	return files
}

func (c Component) digest(ctx context.Context) (digest finding.Digest, err error) {
	digest = finding.Digest{Name: c.Name, Source: fromSuite, SHA256: digestOf(c.Value)}
	switch {
	case c.File != "":
		digest.Source = c.File
		digest.SHA256, err = digestFile(c.File)
	case len(c.Command) > 0:
		outcome := probe.Endpoint{Command: c.Command}.Call(ctx)
		if digest.SHA256 = digestOf(outcome.Output); outcome.Answer != probe.Done {
			err = errors.New(cause(nil, outcome.Output))
		}
	}
	return digest, err
}

// Stale says, in sentences, how the inputs differ from those of a saved result.
// A saved result never makes a command run: those come only from the suite that is given now.
func (in Inputs) Stale(ctx context.Context, saved []finding.Digest, hasSuite bool) (stale, unchecked []string, err error) {
	current, err := in.Digests(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, digest := range saved {
		switch {
		case digest.Source == fromLauncher && len(in.Launcher) == 0:
			unchecked = append(unchecked, "the "+digest.Name+" (give it after --)")
		case digest.Source == fromSuite && !hasSuite:
			stale = append(stale, "`"+digest.Name+"` cannot be checked without --suite.")
		case digest.Source == fromLauncher || digest.Source == fromSuite:
			if !slices.Contains(current, digest) {
				stale = append(stale, "`"+digest.Name+"` has changed since the test.")
			}
		default:
			if now, err := digestFile(digest.Source); err != nil || now != digest.SHA256 {
				stale = append(stale, "`"+digest.Name+"` ("+digest.Source+") has changed or gone since the test.")
			}
		}
	}
	for _, digest := range current {
		isSame := func(old finding.Digest) bool {
			return old.Name == digest.Name && (old.Source == digest.Source || old.SHA256 == digest.SHA256)
		}
		if !slices.ContainsFunc(saved, isSame) {
			stale = append(stale, "`"+digest.Name+"` ("+digest.Source+") was no part of the test.")
		}
	}
	return stale, unchecked, nil
}
