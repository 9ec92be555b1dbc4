package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/script"
	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/app/inventory"
	"github.com/bulkhead-lint/bulkhead/app/own"
	"github.com/bulkhead-lint/bulkhead/inspectors/owners"
	"github.com/bulkhead-lint/bulkhead/inspectors/revision"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A Scan audits workspaces.
type Scan struct {
	Supplies     Supplies
	AllWorkloads bool
	// Trust applies a target's own configuration and ignore comments.
	Trust bool
	// Config is the auditor's own. It takes the place of the target's.
	Config *config.Config
	// Rules are the auditor's own.
	Rules *own.Rules
	// Shared says that several workspaces go into one result.
	Shared bool
	// Compares says that the readings are for Diff or FollowRenames, which need to know whether a file has changed.
	Compares bool
	// Until, if set, ends a reading early with its error.
	Until context.Context
}

// A Reading is a workspace turned into linked facts.
type Reading struct {
	fact.Set
	Workspace *Workspace
	Revision  string

	options Options
	// dirs are the directories that were walked, relative to the root and sorted.
	dirs    []string
	digests map[string]digest
	owners  *owners.File
	// own parses the target's own configuration, applied or not. It is nil when the target has none.
	own func() (config.Config, error)
	// isOwnReplaced says that --config stands in its place.
	isOwnReplaced bool
}

// Read reads a workspace as it stands on disk.
func (s Scan) Read(workspace *Workspace) (*Reading, error) {
	return s.ReadThrough(workspace, func(disk fs.ReadLinkFS) (fs.ReadLinkFS, error) { return disk, nil })
}

// ReadThrough reads a view of the workspace on disk.
func (s Scan) ReadThrough(workspace *Workspace, view func(disk fs.ReadLinkFS) (fs.ReadLinkFS, error)) (*Reading, error) {
	disk, err := tree.Open(workspace.Root, analyzers.Repository)
	if err != nil {
		return nil, err
	}
	defer disk.Close()
	files, err := view(disk)
	if err != nil {
		return nil, err
	}
	reading, err := s.ReadTree(workspace, files)
	if err == nil && workspace.IsCheckout {
		reading.Revision = revision.Head(disk)
	}
	return reading, err
}

// ReadTree reads a workspace as it stands in a tree, such as a commit.
func (s Scan) ReadTree(workspace *Workspace, files fs.ReadLinkFS) (*Reading, error) {
	reading := &Reading{Workspace: workspace, owners: owners.Read(files), options: Options{
		AllWorkloads: s.AllWorkloads, Trust: s.Trust, Shared: s.Shared, Rules: s.Rules,
		Root: filepath.ToSlash(workspace.Root), Partial: !slices.Contains(workspace.Dirs, "."), IsAsked: workspace.Covers,
	}}
	if err := s.configure(reading, files); err != nil {
		return nil, err
	}
	supplied, err := s.Supplies.Load(workspace.Root)
	if err != nil {
		return nil, err
	}
	wants := func(name string) bool { return Wants(name) || script.ListsLibraries(name) }
	walker := tree.Walker{Tree: files, Place: analyzers.Repository, Wants: wants, Skip: excluder(reading.options.Config)}
	listing := walker.Walk(workspace.starts(files)...)
	target := listing.Target(files, analyzers.Repository)
	observe := target.Observe
	target.Observe = func(ctx *analyzers.Context) {
		observe(ctx)
		script.ListLibraries(ctx)
	}
	target.SecretNames = SecretNames(reading.options.Config)
	target.ChoosesGuests = s.AllWorkloads || len(reading.options.Config.Guests) > 0 ||
		slices.ContainsFunc(s.Supplies, func(each supply) bool { return each.kind == analyzers.SuppliedPolicy })
	target.Locate, target.Until = Below(workspace.Root), s.Until
	reading.Set, reading.dirs = Analyze(target, supplied...), listing.Dirs
	if err := target.Interrupt().Err(); err != nil {
		return nil, err
	}
	reading.Subjects = reading.options.Link(reading.Set)
	if slices.Sort(reading.dirs); s.Compares {
		reading.digests = reading.digestFiles(files)
	}
	return reading, nil
}

// configure chooses the configuration. A mistake in the target's own stops the audit only when it would apply.
func (s Scan) configure(reading *Reading, files fs.FS) (err error) {
	reading.own = ownConfig(reading.Workspace.Root, files)
	if s.Config != nil {
		reading.options.Config, reading.isOwnReplaced = *s.Config, true
	} else if s.Trust && reading.own != nil {
		if reading.options.Config, err = reading.own(); err == nil {
			err = reading.options.Config.CheckOwn(s.Rules.List())
		}
		if err != nil {
			return fmt.Errorf("invalid configuration: %w", err)
		}
	}
	return nil
}

// TrustingOnly returns the scan with the settings of a revision, to read others with.
// A mistake there counts as no settings, so that it does not block the commit that repairs it.
func (s Scan) TrustingOnly(root string, files fs.FS) Scan {
	if s.Config == nil && s.Trust {
		s.Config = new(settingsOf(ownConfig(root, files)))
	}
	return s
}

// settingsOf takes a configuration that is absent, or has a mistake and so never applies, for an empty one.
func settingsOf(parse func() (config.Config, error)) (settings config.Config) {
	if parse != nil {
		settings, _ = parse()
	}
	return settings
}

// ownConfig leaves parsing until it is needed, since that compiles a schema.
func ownConfig(root string, files fs.FS) func() (config.Config, error) {
	file, err := analyzers.ReadFile(files, config.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return sync.OnceValues(func() (config.Config, error) {
		if err != nil {
			return config.Config{}, fmt.Errorf("%s: %w", config.Path, err)
		}
		return config.Parse(doc.NewSource(Display(filepath.Join(root, config.Path)), file.Text))
	})
}

func excluder(settings config.Config) func(name string) string {
	return func(name string) string {
		if name != "." && slices.ContainsFunc(settings.Exclude, func(glob config.Glob) bool { return glob.MatchesPath(name) }) {
			return "excluded by the configuration"
		}
		return ""
	}
}

// SecretNames returns the globs for the organisation's own credential variables.
func SecretNames(settings config.Config) []string {
	var names []string
	for _, glob := range settings.SecretNames {
		names = append(names, glob.Pattern)
	}
	return names
}

// Judge gives the findings that bear on what the user asked about. It may be called once.
func (r *Reading) Judge() finding.Result {
	result := r.options.judge(r.Set, r.Subjects)
	result.Target = r.target(finding.TargetTree)
	if r.own != nil && !r.options.Trust && !r.isOwnReplaced {
		result.Notes = append(result.Notes, "The target's own "+config.Path+" was left unapplied; --trust applies it.")
	}
	if r.options.Partial {
		r.narrow(&result)
	} else {
		result.Inventory = inventory.Take(r.Subjects)
	}
	r.options.assignOwners(&result, r.owners)
	return result
}

func (r *Reading) target(kind finding.TargetKind) finding.Target {
	target := finding.Target{ID: path.Base(r.options.Root), Kind: kind, Revision: r.Revision}
	if r.options.Root != "" {
		target.Root = secret.Redact(Display(r.options.Root))
		if dir := inRoot(r.options.Root, "."); filepath.IsLocal(dir) {
			target.WorkDir = dir
		}
	}
	return target
}

// WatchedDirs returns the directories in which a change could alter the reading, as absolute paths.
func (r *Reading) WatchedDirs() []string {
	dirs := slices.Clone(r.dirs)
	for _, file := range r.Workspace.Files {
		dirs = append(dirs, path.Dir(file))
	}
	for _, examined := range r.Examined {
		if name := r.options.inRoot(examined.Path); !isSupplied(name) {
			dirs = append(dirs, path.Dir(name))
		}
	}
	for i, dir := range dirs {
		dirs[i] = filepath.Join(r.Workspace.Root, dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
