package image

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/imageconfig"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// configPath stands for the path of the configuration, which is no file of the image.
	configPath              = "<config>"
	layerFormat fact.Format = "image-layer"
)

// target offers the configuration and the final filesystem.
func (i *Image) target() *analyzers.Target {
	target, missed := i.targetOf(newFilesystem(i.final, i.Layers))
	target.Skipped = i.skipped()
	target.Observe = func(ctx *analyzers.Context) {
		subject := ctx.Declare(fact.Subject{
			Kind: fact.KindContainer, Role: fact.Guest, Name: repositoryName(i.Name), Label: "image " + i.Name, At: fact.Position{Path: configPath},
		})
		for _, reason := range i.unread {
			subject.Add(&fact.Problem{Origin: fact.StatedAt(subject.At), Kind: fact.TooLarge, Reason: reason})
		}
		for _, problem := range missed {
			ctx.Report(problem)
		}
		ctx.ListInstalled(maps.Keys(i.final))
		if i.Config != nil {
			config := i.configFile()
			ctx.Sources.Examine(config, imageconfig.Name)
			ctx.Embed(imageconfig.Name, subject, config.Source)
			subject.Add(privileges(i.final)...)
		}
	}
	return target
}

// repositoryName is what a policy selects an image by: "agent" for "example.com/team/agent:1".
func repositoryName(reference string) string {
	name := path.Base(reference)
	if end := strings.IndexAny(name, ":@"); end > 0 {
		return name[:end]
	}
	return name
}

// configFile writes the configuration one value a line, so that a finding can quote it.
func (i *Image) configFile() *analyzers.File {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	// It was decoded from JSON, so it encodes.
	_ = encoder.Encode(i.Config)
	return analyzers.NewFile(configPath, text.Bytes())
}

// targetOf offers a set of files, and says which of them should have been read and were not kept.
func (i *Image) targetOf(contents filesystem) (*analyzers.Target, []*fact.Problem) {
	registry := i.selector.registry
	walker := tree.Walker{Tree: contents, Place: analyzers.Filesystem, Wants: func(name string) bool {
		return knowledge.ShippedIn(name) == "" && (len(registry.ByPath(name)) > 0 || registry.MaySniff(name))
	}}
	target := &analyzers.Target{Tree: contents, Place: analyzers.Filesystem, Files: walker.Walk(".").Files}
	target.Locate = func(at *fact.Position) {
		if at.Path == configPath {
			return
		}
		if file, found := contents.find(at.Path); found {
			at.Layer = i.position(at.Path, file.layer).Layer
		}
		at.Path = path.Join("/", at.Path)
	}
	var missed []*fact.Problem
	for _, entry := range target.Files {
		file, found := contents.find(entry.Name)
		if found && file.Mode.IsRegular() && !file.IsKept() && !isStreamed(registry.ByPath(entry.Name)) {
			missed = append(missed, notKept(entry.Name, file))
		}
	}
	return target, missed
}

func notKept(name string, file placed) *fact.Problem {
	if file.Size > analyzers.MaxFileSize {
		return analyzers.ReadProblem(name, analyzers.ErrTooLarge)
	}
	origin := fact.StatedAt(fact.Position{Path: name}).WithFix(remedy.ScanFileAlone)
	return &fact.Problem{Origin: origin, Kind: fact.Unknown, Reason: flaw.ContentNotKept}
}

func (i *Image) skipped() []fact.Skipped {
	var skipped []fact.Skipped
	if i.OtherPlatforms != "" {
		skipped = append(skipped, fact.Skipped{Path: i.OtherPlatforms, Reason: "other platforms of the index; choose one with --platform"})
	}
	binaries := 0
	for _, contents := range i.Layers {
		binaries += contents.Binaries
	}
	if binaries > 0 {
		skipped = append(skipped, fact.Skipped{Path: ".", Reason: fmt.Sprintf("binary files and archives (%d), which are not searched for secrets", binaries)})
	}
	roots := map[string]bool{}
	for name, file := range i.final {
		if root := knowledge.ShippedIn(name); root != "" && file.Mode.IsDir() {
			roots[root] = true
		}
	}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		skipped = append(skipped, fact.Skipped{Path: root, Reason: "installed software, which is only searched for secrets"})
	}
	return skipped
}
