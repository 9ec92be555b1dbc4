package image

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A ledger lists each secret of a path once, from the highest layer that holds it.
type ledger struct {
	*Image
	listed map[[2]string]bool
	// stores are the paths that are reported as a whole.
	stores map[string]bool
	// samples gathers, by toolchain or test directory, the values that are not live credentials.
	samples map[string]*fact.Secret
	added   []fact.Fact
}

// isNew records a secret, which is told by its name where it has no digest.
func (l *ledger) isNew(shown string, found *fact.Secret) bool {
	key := [2]string{shown, cmp.Or(found.Digest, found.Name)}
	isListed := l.listed[key]
	l.listed[key] = true
	return !isListed
}

// annotate gives the secrets that analyzers found in the final filesystem their layers.
func (l *ledger) annotate(subjects []*fact.Subject) {
	for _, subject := range subjects {
		for store := range fact.Of[fact.CredentialStore](subject) {
			l.stores[store.At.Path] = true
		}
		for found := range fact.Of[fact.Secret](subject) {
			l.isNew(found.At.Path, found)
			if file, inLayer := l.final[layer.CleanName(found.At.Path)]; inLayer && found.At.Layer != "" {
				l.place(found, file, false)
			}
		}
	}
}

// addSearched lists what the search of a file's layer found in it.
func (l *ledger) addSearched(file placed, isHidden bool) {
	if file.Detail == nil {
		return
	}
	at := l.position(file.Name, file.layer)
	isSample := false
	for _, seen := range file.Secrets {
		// A hard link shares its file's secrets.
		found := *seen
		found.At.Path, found.At.Layer, found.Name = at.Path, at.Layer, secret.Redact(found.Name)
		root := knowledge.SampleRoot(file.Name, found.What)
		switch isSample = root != ""; {
		case !l.isNew(at.Path, &found), l.stores[at.Path] && !isHidden:
		case isSample:
			l.addSample(root, &found)
		default:
			l.place(&found, file, isHidden)
			l.added = append(l.added, &found)
		}
	}
	if file.MoreSecrets {
		reason := flaw.TooManyImageSecrets.With(strconv.Itoa(layer.MaxSecrets))
		l.added = append(l.added, &fact.Problem{Origin: fact.StatedAt(at), Kind: fact.TooLarge, Reason: reason, Peripheral: isSample})
	}
}

func (l *ledger) addSample(root string, found *fact.Secret) {
	first := l.samples[root]
	if first == nil {
		first, l.samples[root] = found, found
		first.Strength, first.Count = fact.SecretStock, 0
		first.SamplesIn = secret.Redact("/" + root)
		l.added = append(l.added, first)
	} else if last := len(first.Via) - 1; last < maxRelated-1 && (last < 0 || first.Via[last].Path != found.At.Path) {
		first.Via = append(first.Via, fact.Related{Position: found.At, Label: "another one"})
	}
}

const maxRelated = 5

// place says which step put a secret in the image.
func (l *ledger) place(found *fact.Secret, file placed, isHidden bool) {
	found.Fix = remedy.RevokeAndRebuild
	found.Baked = &fact.Baking{Layer: file.layer + 1, Layers: len(l.Layers), Instruction: l.instructions[file.layer]}
	if isHidden {
		found.Baked.HiddenBy = file.hiddenBy + 1
	}
}

// subjects puts each added fact on a subject for its file.
func (l *ledger) subjects() []*fact.Subject {
	byPath := map[string]*fact.Subject{}
	for _, each := range l.added {
		shown := each.Source().At.Path
		if byPath[shown] == nil {
			name := secret.Redact(path.Base(shown))
			byPath[shown] = &fact.Subject{Kind: fact.KindFile, Name: name, Label: "file " + name, At: fact.Position{Path: shown}, File: shown[1:]}
		}
		byPath[shown].Add(each)
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *fact.Subject) int { return cmp.Compare(a.File, b.File) })
}
