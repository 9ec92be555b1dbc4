package analyzers

import (
	"io/fs"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A Lookout tells whether text that is not understood plainly starts or
// configures a coding agent. There is one, so that every such text is judged alike.
type Lookout interface {
	// Wants dismisses prose, data and generated files by their path.
	Wants(name string) bool
	// IsSource reports whether a name is that of code in some language.
	IsSource(name string) bool
	// Marks are the words that belong to agents.
	Marks() []has.Word
	// Cues are the other words that make a file worth a look.
	Cues() []string
	// NeedsMark reports whether a file shows nothing without a mark or a cue.
	NeedsMark(name string) bool
	// Find looks at a text of which nothing was understood. Its name tells its language, and where its neighbours are.
	Find(tree fs.FS, name, text string) (Sign, bool)
	// FindPassedOver looks, in a file that a format has read, for what that format passes over.
	FindPassedOver(format fact.Format, name, text string) (Sign, bool)
	// IsAgentsProfile reports whether a launcher of an agent names a sandbox's profile.
	IsAgentsProfile(tree fs.FS, name string) bool
}

// A Sign is the place at which a text shows an agent.
type Sign struct {
	Offset int
	// Reason quotes nothing of the text.
	Reason fact.Remark
	// Peripheral marks an example, which configures nothing until it is copied.
	Peripheral bool
}

func (s Sign) problem(source *doc.Source) *fact.Problem {
	return &fact.Problem{Origin: fact.StatedAt(source.At(s.Offset)), Kind: fact.NotUnderstood, Reason: s.Reason, Peripheral: s.Peripheral}
}

// WithLookout has the registry name the files that show an agent and are not understood.
func (r *Registry) WithLookout(lookout Lookout) *Registry {
	r.lookout = lookout
	return r
}

// MayName reports whether a file that no format takes would be looked into for an agent.
func (r *Registry) MayName(name string) bool { return r.lookout != nil && r.lookout.Wants(name) }

// lastResort returns a format that names the file as not understood, or nil if it shows no agent.
func (r *Registry) lastResort(tree fs.FS, name, text string) *Format {
	var sign Sign
	return sniffed(&Format{
		Name: NotRead,
		Sniff: func(text string) (shows bool) {
			sign, shows = r.lookout.Find(tree, name, text)
			return shows
		},
		Analyze: func(c *Context, file *File) { c.Report(sign.problem(file.Source)) },
	}, text)
}

// NameUnreadPart reports a part of a file that its analyzer does not read, if it shows an agent.
// The part is judged as a file of the given name would be.
func (c *Context) NameUnreadPart(part *doc.Source, name string) (shows bool) {
	if c.registry.lookout == nil {
		return false
	}
	sign, shows := c.registry.lookout.Find(c.Tree, name, part.Text)
	isNamed := func(problem *fact.Problem) bool { return problem.Kind == fact.NotUnderstood }
	if shows && !slices.ContainsFunc(fact.All[fact.Problem](c.FileSubject(part.Path)), isNamed) {
		c.Report(sign.problem(part))
	}
	return shows
}

// IsNamedByLauncher reports whether a file beside a sandbox's profile names it, and starts an agent.
func (c *Context) IsNamedByLauncher(profile *doc.Source) bool {
	return c.registry.lookout != nil && c.Afford(profile.Start(), neighbourCost) && c.registry.lookout.IsAgentsProfile(c.Tree, profile.Path)
}

// neighbourCost is what opening the files beside a profile takes from the budget.
const neighbourCost = 100_000

// nameNotUnderstood goes over the examined files when their analyzer has ended. One that shows an
// agent is no longer a minor failure, and neither is an agent that its format passes over silent.
func (c ending) nameNotUnderstood() {
	if c.isAside || c.registry == nil || c.registry.lookout == nil {
		return
	}
	failures, settled := c.failures()
	for _, examined := range c.found.Examined {
		file := c.Sources.files[examined.Path]
		if settled[file.Path] {
			continue
		}
		settled[file.Path] = true
		if failure := failures[file.Path]; failure != nil {
			if sign, shows := c.registry.lookout.Find(c.Tree, file.Path, file.Text); shows && !sign.Peripheral {
				failure.Kind, failure.Peripheral = fact.NotUnderstood, false
			}
		} else if sign, shows := c.registry.lookout.FindPassedOver(examined.Format, file.Path, c.Sources.notUnderstood(file)); shows {
			c.Report(sign.problem(file.Source))
		}
	}
}

// failures returns the first minor failure to read each file, and the files that already have a graver one.
func (c ending) failures() (minor map[string]*fact.Problem, grave map[string]bool) {
	minor, grave = map[string]*fact.Problem{}, map[string]bool{}
	for _, subject := range c.found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			switch name := problem.At.Path; {
			case problem.Unread() != name:
			case !problem.Peripheral:
				grave[name] = true
			case problem.Kind == fact.Unreadable && minor[name] == nil:
				minor[name] = problem
			}
		}
	}
	return minor, grave
}
