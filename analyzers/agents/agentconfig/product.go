package agentconfig

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Product says where an agent keeps its files, and how their values name variables.
type Product struct {
	Agent fact.AgentName
	// Dirs hold the settings of the project or home that they stand in: ".codex".
	Dirs []string
	// UserPaths are files and directories that count only for a user: ".config/opencode".
	UserPaths []string
	// ManagedPaths are the administrator's, from the root of a file system.
	ManagedPaths []string
	References   References
	// ProjectVariables hold the project's directory. Spaces stand between them.
	ProjectVariables string
	// InEditor names what only the editor or a dashboard sets, as a noun phrase.
	InEditor string
}

// Layer prepares to read the product's configuration for the project in a directory.
func (p Product) Layer(ctx *analyzers.Context, subject *fact.Subject, dir string) Layer {
	layer := Layer{Ctx: ctx, Subject: subject, Dir: cmp.Or(dir, "."), References: p.References, Variables: map[string]string{}}
	for name := range strings.FieldsSeq(p.ProjectVariables) {
		layer.Variables[name] = string(layer.Project())
	}
	return layer
}

// Open declares the layer of configuration that a file is.
func (p Product) Open(ctx *analyzers.Context, file *analyzers.File) Layer {
	dir, scope := p.place(ctx, file)
	layer := p.layerOf(ctx, ctx.Agent(p.Agent, dir, scope, file.Whole()))
	if p.InEditor != "" {
		layer.Files().SkipEditorSettings(file, p.InEditor)
	}
	return layer
}

// OpenIfUsed is Open for an editor's file, which is a layer only if read finds something about agents in it.
func (p Product) OpenIfUsed(ctx *analyzers.Context, file *analyzers.File, read func(Layer)) {
	dir, scope := p.place(ctx, file)
	draft := ctx.Aside().Agent(p.Agent, dir, scope, file.Whole())
	read(p.layerOf(ctx, draft))
	if slices.ContainsFunc(draft.Facts, func(each fact.Fact) bool { return each.Source().State != fact.Defaulted }) {
		ctx.Declare(*draft)
	}
}

func (p Product) layerOf(ctx *analyzers.Context, subject *fact.Subject) Layer {
	if subject.Scope.FromRepository() || ctx.IsHome(subject.Dir) {
		return p.Layer(ctx, subject, subject.Dir)
	}
	return p.Layer(ctx, subject, ".")
}

// place returns the directory whose sessions a file configures, and its scope
// there. A copy of a user's or administrator's file configures no project beside it.
func (p Product) place(ctx *analyzers.Context, file *analyzers.File) (string, fact.Scope) {
	if file.Supply == analyzers.SuppliedManaged {
		return "", fact.ScopeManaged
	}
	if owner, marker := ownerBy(file.Path, p.UserPaths); marker != "" && ctx.IsHome(owner) {
		return owner, fact.ScopeUser
	} else if marker != "" {
		return path.Join(owner, marker), fact.ScopeUser
	}
	if owner, marker := ownerBy(file.Path, p.ManagedPaths); marker != "" && owner == "." && ctx.Place == analyzers.Filesystem {
		return "", fact.ScopeManaged
	} else if marker != "" {
		return path.Join(owner, marker), fact.ScopeManaged
	}
	if file.Sniffed {
		return file.Path, fact.ScopeUser
	}
	owner, _ := ownerBy(file.Path, p.Dirs)
	if strings.HasSuffix(file.Name(), ".local.json") && !ctx.IsHome(owner) {
		return owner, fact.ScopeLocal
	}
	return owner, ctx.ScopeOf(owner)
}

// ownerBy returns the directory that holds the first marker that is in a path, or else the file's own.
func ownerBy(name string, markers []string) (owner, marker string) {
	for _, marker := range markers {
		if strings.Contains(analyzers.Fold("/"+name+"/"), analyzers.Fold("/"+marker+"/")) {
			return analyzers.Owner(name, marker), marker
		}
	}
	return path.Dir(name), ""
}

// Under returns the globs for files of some names in each of some directories.
func Under(dirs []string, names ...string) []string {
	var globs []string
	for _, dir := range dirs {
		for _, name := range names {
			globs = append(globs, dir+"/"+name)
		}
	}
	return globs
}
