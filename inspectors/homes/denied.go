package homes

import (
	"io/fs"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// maxKeySize spares reading the documents in a denied folder. A file of keys is far smaller.
const maxKeySize = 64 << 10

// keySteps is what opening a file costs.
const keySteps = 500

// searchDenied states the first file below a denied path that holds a key, beside the stores that are known by name.
func (l *listing) searchDenied(ctx *analyzers.Context, denied string) {
	left := budget.New(ctx.Interrupt())
	_ = fs.WalkDir(l.Tree, denied, func(name string, entry fs.DirEntry, err error) error { // it notes each error itself
		switch l.fail(name, err); {
		case entry == nil || !entry.Type().IsRegular() || l.files[name]:
			return nil
		case !left.Spend(keySteps):
			ctx.Sources.Skip(denied, "too many files to search all of them for keys")
		case !l.stateKey(ctx, name, entry):
			return nil
		}
		return fs.SkipAll
	})
}

// stateKey reports whether a file holds a key.
func (l *listing) stateKey(ctx *analyzers.Context, name string, entry fs.DirEntry) bool {
	info, err := entry.Info()
	if l.fail(name, err); err != nil || info.Size() > maxKeySize {
		return false
	}
	file, err := analyzers.ReadFile(l.Tree, name)
	if l.fail(name, err); err != nil {
		return false
	}
	matches := secret.Find(file.Text)
	i := slices.IndexFunc(matches, func(match secret.Match) bool { return match.In(file.Text).Strength != fact.SecretStock })
	if i >= 0 {
		ctx.FileSubject(name).Add(&fact.CredentialStore{
			Origin: fact.StatedAt(file.Whole()), What: matches[i].In(file.Text).What, OwnHome: true, Path: fact.Home + "/" + fact.Path(name),
		})
	}
	return i >= 0
}
