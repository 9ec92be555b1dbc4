// Package compose reads Compose files as Compose would merge them, keeping the
// position of every value. It was checked against compose-go 2.16.
package compose

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Name is the format's name.
const Name fact.Format = "compose"

// Format reads Compose files.
func Format() analyzers.Format {
	var paths []string
	for _, stem := range []string{"compose", "compose.*", "docker-compose", "docker-compose.*", "podman-compose"} {
		paths = append(paths, stem+".yaml", stem+".yml")
	}
	return analyzers.Format{Name: Name, Paths: paths, Candidates: []string{"*.yaml", "*.yml"}, Cues: []string{"services:"}, Sniff: listsServices, Analyze: analyze, Embed: readWritten}
}

// serviceMarks are keys of a service that other formats with a "services" mapping lack.
var serviceMarks = []string{" image:", " build:", " volumes:", " privileged:", " cap_add:", " network_mode:", " extends:"}

// listsServices reports whether a text has a top-level mapping of services. CI formats have a list there.
func listsServices(text string) bool {
	rest, found := strings.CutPrefix(text, "services:")
	if !found {
		_, rest, found = strings.Cut(text, "\nservices:")
	}
	if !found {
		return false
	}
	_, rest, _ = strings.Cut(rest, "\n")
	for line := range strings.Lines(rest) {
		switch entry := strings.TrimSpace(line); {
		case entry == "" || entry[0] == '#':
		case entry[0] == '-' || line[0] != ' ':
			return false
		default:
			return has.Any(rest, serviceMarks...)
		}
	}
	return false
}

// The files that Compose reads when none is named, in its order of preference.
var (
	defaultNames  = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	overrideNames = []string{"compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml"}
)

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	l := newLoader(ctx, file)
	files := []*analyzers.File{file}
	isDefault := slices.Contains(defaultNames, path.Base(file.Path))
	if isDefault {
		// One in another letter case does not apply on Linux, so it takes nothing away here, and is read by itself.
		if override := firstIn(ctx, file.Dir(), overrideNames); override != nil && slices.Contains(overrideNames, path.Base(override.Path)) {
			ctx.Sources.Claim(override.Path)
			files = append(files, override)
		}
	}
	place := l.place(file.Dir(), nil)
	root := l.files(files, place)
	services := root.Get("services").Members()
	isLayer := !isDefault && (slices.ContainsFunc(services, isFragment) || strings.Contains(file.Name(), ".override."))
	if isLayer {
		if base := baseOf(ctx, file); base != nil {
			// What the fragment leaves alone is reported with the base.
			l.quiet, isLayer = true, false
			root = merge(l.files([]*analyzers.File{base}, place), root)
		} else {
			ctx.Report(&fact.Problem{
				Origin: fact.StatedAt(file.Whole()).WithFix(remedy.PipeComposeConfig),
				Kind:   fact.Unknown, Reason: flaw.LayerWithoutBase,
			})
		}
	}
	project := newProject(l, root)
	project.lacksBase = isLayer
	for _, service := range services {
		project.declare(service.Key)
	}
	project.read()
}

// isFragment reports whether a service only has meaning over another file's.
func isFragment(service *doc.Node) bool {
	return !service.Get("image").Present() && !service.Get("build").Present()
}

// baseOf returns the file that a variant such as "stack.dev.yaml" is merged over.
func baseOf(ctx *analyzers.Context, variant *analyzers.File) *analyzers.File {
	stem, _, _ := strings.Cut(path.Base(variant.Path), ".")
	names := slices.DeleteFunc(append([]string{stem + ".yaml", stem + ".yml"}, defaultNames...), func(name string) bool {
		return strings.EqualFold(name, path.Base(variant.Path))
	})
	return firstIn(ctx, variant.Dir(), names)
}

func firstIn(ctx *analyzers.Context, dir string, names []string) *analyzers.File {
	for _, name := range names {
		if file := ctx.Sources.Optional(path.Join(dir, name), Name); file != nil {
			return file
		}
	}
	return nil
}
