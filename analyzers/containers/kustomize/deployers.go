package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An overlay is a kustomization with the directory at which its paths start.
type overlay struct {
	*doc.Node
	dir string
}

// patchesOnDeploy recognises a Flux Kustomization or an Argo CD Application that changes what it deploys.
func patchesOnDeploy(text string) bool {
	return (strings.Contains(text, "kustomize.toolkit.fluxcd.io/") || strings.Contains(text, "argoproj.io/") && strings.Contains(text, " kustomize:")) &&
		has.Any(text, " patches:", " components:")
}

// deployed returns the overlays that such objects lay over a kustomization of the target.
func (f *forest) deployed(file *analyzers.File) (overlays []overlay) {
	if !patchesOnDeploy(file.Text) {
		return nil
	}
	for _, object := range f.manifests.Roots(file) {
		spec := object.Get("spec")
		for _, source := range slices.Concat([]*doc.Node{spec, spec.Get("source")}, spec.Get("sources").Items()) {
			changes := cmp.Or(source.Get("kustomize"), source)
			dir, isHere := f.locate(file.Dir(), source.Get("path").Text())
			if !isHere || cmp.Or(changes.Get("patches"), changes.Get("components")) == nil {
				continue
			}
			members := []*doc.Node{{Kind: doc.List, Key: "resources", Children: []*doc.Node{scalar("", ".", source.Get("path"))}}}
			for _, member := range changes.Members() {
				if member.Key == "targetNamespace" {
					members = append(members, scalar("namespace", member.Text(), member))
				} else if slices.Contains(words("patches components images namespace namePrefix nameSuffix commonLabels"), member.Key) {
					members = append(members, member)
				}
			}
			overlays = append(overlays, overlay{changes.With(members), dir})
		}
	}
	return overlays
}

// locate finds a kustomization by its path in a repository, whose root is one of the directories above.
func (f *forest) locate(from, name string) (string, bool) {
	for ; name != ""; from = path.Dir(from) {
		if dir := f.nameOf(from, name); f.kustomizations[dir] != nil {
			return dir, true
		} else if from == path.Dir(from) {
			break
		}
	}
	return "", false
}
