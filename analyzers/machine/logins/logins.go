// Package logins reads the files in which agents and tools keep credentials.
// A file counts only when it holds one, and nothing of it is ever quoted.
package logins

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/transcripts"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Format reads credential stores.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: "credential-store", Paths: globs(agentStores(), toolStores, strayStores), Analyze: analyze,
		Candidates: []string{"*.json"},
		Cues:       cues(),
		Sniff: func(text string) bool {
			_, found := byContent(text)
			return found
		},
	}
}

// HomePaths returns globs for the stores that a home may hold, relative to it.
func HomePaths() []string { return globs(agentStores(), toolStores) }

// MovedPaths returns the names of the logins in an agent's home, wherever a variable has put that.
func MovedPaths() []string { return strings.Fields(".credentials.json auth.json") }

func globs(tables ...[]store) []string {
	var all []string
	for _, known := range slices.Concat(tables...) {
		all = append(all, strings.Fields(known.paths)...)
	}
	return all
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	known, home := identify(file)
	if ctx.Place == analyzers.Repository && known.purpose != model && isTestData(file.Path) {
		ctx.Secrets.ExpectIn(file.Path)
		ctx.Sources.Skip(file.Path, "a credential file among test data")
		return
	}
	held := known.read(ctx, file)
	if held.found || held.unquotable {
		ctx.Secrets.ExpectIn(file.Path)
	}
	if !held.found {
		return
	}
	known.state(ctx, file, home).Expires = held.expires
	if known.home != "" {
		transcripts.LeftHome(ctx, known.agent, path.Join(home, known.home))
	} else if known.agent != "" && slices.Contains(MovedPaths(), path.Base(file.Path)) {
		transcripts.LeftHome(ctx, known.agent, file.Dir())
	}
}

// AmongSettings states an agent's login that stands in a file of settings at
// the top of a home. The login is blanked out of the file, whose other secrets are still reported one by one.
func AmongSettings(ctx *analyzers.Context, file *analyzers.File, what, login string) {
	if isReal(login) {
		store{what: what, purpose: model}.state(ctx, file, file.Dir()).Fix = remedy.LogOut
		file.Source = doc.NewSource(file.Path, strings.ReplaceAll(file.Text, login, strings.Repeat("*", len(login))))
	}
}

// state records that a file is a store of this kind. The home is empty unless the file's path shows one.
func (s store) state(ctx *analyzers.Context, file *analyzers.File, home string) *fact.CredentialStore {
	stated := &fact.CredentialStore{
		Origin: fact.StatedAt(file.Whole()), What: s.what, Purpose: s.purpose, Mode: effectiveMode(ctx, file), OwnHome: ctx.Place == analyzers.Home,
	}
	if home != "" {
		stated.Path = fact.Home + "/" + fact.Path(strings.TrimPrefix(file.Path, home+"/"))
	} else if ctx.Place == analyzers.Filesystem {
		stated.Path = fact.Root + fact.Path(file.Path)
	}
	ctx.FileSubject(file.Path).Add(stated)
	return stated
}

// identify returns the kind of a store, and the directory that serves as its home if its path shows one.
func identify(file *analyzers.File) (store, string) {
	if moved, found := byContent(file.Text); found && file.Sniffed {
		return moved, ""
	}
	if known, home := byPath(slices.Concat(agentStores(), toolStores), file.Path); home != "" {
		return known, home
	}
	stray, _ := byPath(strayStores, file.Path)
	return stray, ""
}

func byPath(table []store, name string) (store, string) {
	for _, known := range table {
		for glob := range strings.FieldsSeq(known.paths) {
			if dir, matches := analyzers.MatchEnd(glob, name); matches {
				return known, dir
			}
		}
	}
	return store{what: "credential", read: anyJSON}, ""
}

// byContent asks for a value that looks real too, since schemas and samples use the same keys.
func byContent(text string) (store, bool) {
	const largestLogin = 64 << 10
	if len(text) > largestLogin {
		return store{}, false
	}
	isMissing := func(mark string) bool { return !strings.Contains(text, mark) }
	holdsAll := func(marks string) bool { return !slices.ContainsFunc(strings.Fields(marks), isMissing) }
	for _, table := range [][]store{agentStores(), markedStores} {
		for _, moved := range table {
			if slices.ContainsFunc(moved.marks, holdsAll) && len(secret.Find(text)) > 0 {
				moved.home = ""
				return moved, true
			}
		}
	}
	return store{}, false
}

var testDirs = strings.Fields("test tests testdata testing fixture fixtures __fixtures__ __tests__ test-fixtures spec e2e")

func isTestData(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool { return slices.Contains(testDirs, dir) })
}

// effectiveMode is zero where the file's permissions decide nothing: in a
// checkout, which git does not give them to, and below a private directory.
func effectiveMode(ctx *analyzers.Context, file *analyzers.File) fs.FileMode {
	const enteredByOthers = 0o011
	if ctx.Place == analyzers.Repository {
		return 0
	}
	for dir := file.Path; dir != "."; {
		// The mode of a filesystem's root is that of wherever it was unpacked.
		if dir = path.Dir(dir); dir == "." && ctx.Place == analyzers.Filesystem {
			break
		}
		if info, err := fs.Stat(ctx.Tree, dir); err == nil && info.Mode().Perm() != 0 && info.Mode()&enteredByOthers == 0 {
			return 0
		}
	}
	return file.Mode.Perm()
}

// cues are the first mark of each set that gives a moved store away.
func cues() (first []string) {
	for _, moved := range slices.Concat(agentStores(), markedStores) {
		for _, marks := range moved.marks {
			first = append(first, strings.Fields(marks)[0])
		}
	}
	return first
}
