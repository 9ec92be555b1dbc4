package image

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Facts has the image analyzed, and adds the secrets of every layer.
func (i *Image) Facts(analyze func(*analyzers.Target) fact.Set) fact.Set {
	found := analyze(i.target())
	secrets := &ledger{Image: i, listed: map[[2]string]bool{}, stores: map[string]bool{}, samples: map[string]*fact.Secret{}}
	secrets.annotate(found.Subjects)
	holding := slices.DeleteFunc(slices.Collect(maps.Values(i.final)), func(file placed) bool { return file.Detail == nil || file.Secrets == nil })
	slices.SortFunc(holding, func(a, b placed) int { return cmp.Compare(a.Name, b.Name) })
	for _, file := range holding {
		secrets.addSearched(file, false)
	}
	kept := make([]map[string]placed, len(i.Layers))
	for _, file := range i.hidden {
		secrets.addSearched(file, true)
		if kept[file.layer] == nil {
			kept[file.layer] = map[string]placed{}
		}
		if file.IsKept() {
			kept[file.layer][file.Name] = file
		}
	}
	for index, files := range slices.Backward(kept) {
		if len(files) > 0 {
			target, _ := i.targetOf(newFilesystem(files, nil))
			secrets.addAnalyzed(analyze(target).Subjects, files)
		}
		found.Examined = append(found.Examined, fact.Examined{Path: i.position("", index).Layer, Format: layerFormat})
	}
	found.Subjects = append(found.Subjects, secrets.subjects()...)
	return found
}

// addAnalyzed lists the passwords and logins in hidden files, which no shape
// gives away. Whatever else such a file says has no effect.
func (l *ledger) addAnalyzed(subjects []*fact.Subject, files map[string]placed) {
	for _, subject := range subjects {
		for _, each := range subject.Facts {
			at := each.Source().At
			file, isFile := files[at.Path[min(len(at.Path), 1):]]
			found, isSecret := each.(*fact.Secret)
			if store, isStore := each.(*fact.CredentialStore); isStore && isFile && file.Secrets == nil && !l.stores[at.Path] {
				found, isSecret = &fact.Secret{Origin: store.Origin, What: store.What, Strength: fact.SecretCertain}, true
			}
			if isSecret && isFile && l.isNew(at.Path, found) {
				l.place(found, file, true)
				l.added = append(l.added, found)
			}
		}
	}
}
