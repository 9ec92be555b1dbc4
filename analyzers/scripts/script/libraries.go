package script

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A dependency is a package as a manifest asks for it.
type dependency struct {
	origin       fact.Origin
	name, wanted string
}

// manifestOf returns the registry of the packages that a file asks for, and how to read them.
func manifestOf(name string) (fact.Registry, func(*analyzers.File) ([]dependency, error)) {
	switch base := path.Base(name); {
	case base == "package.json":
		return fact.NPM, inPackageJSON
	case base == "go.mod":
		return fact.GoModules, inGoModule
	case base == "pyproject.toml" || base == "Pipfile":
		return fact.PyPI, inPythonProject
	case has.AnySuffix(base, ".txt", ".in") && (strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements"):
		return fact.PyPI, inRequirements
	}
	return "", nil
}

// ListsLibraries reports whether ListLibraries reads a file.
func ListsLibraries(name string) bool {
	registry, _ := manifestOf(name)
	return registry != "" && !knowledge.IsDependency(name)
}

// ListLibraries lists the agents' SDKs that the target's manifests ask for. It is no format, since
// that would make a manifest count as examined, with whatever else it holds.
func ListLibraries(ctx *analyzers.Context) {
	locks := newLocks(ctx.Aside())
	for _, entry := range ctx.Files {
		if !ListsLibraries(entry.Name) || ctx.Interrupt().Err() != nil {
			continue
		}
		registry, read := manifestOf(entry.Name)
		file, err := analyzers.ReadFile(ctx.Tree, entry.Name)
		if err != nil || !knowledge.MentionsLibrary(registry, file.Text) {
			continue
		}
		dependencies, err := read(file)
		// The format of package scripts names a manifest that it takes.
		if err != nil && !isLaunchingManifest(file.Text) {
			ctx.Report(&fact.Problem{Origin: fact.StatedAt(file.Whole()), Kind: fact.Unreadable, Peripheral: true, Reason: flaw.UnreadManifest})
		}
		for _, each := range dependencies {
			if listed, isSDK := sdkOf(each, registry, file.Dir(), locks); isSDK {
				ctx.List(listed)
			}
		}
	}
}

// sdkOf takes the version from a lock file where the manifest leaves it open.
func sdkOf(each dependency, registry fact.Registry, dir string, locks locks) (fact.Component, bool) {
	agent, isLibrary := knowledge.AgentOfLibrary(registry, each.name)
	if !isLibrary || has.AnyPrefix(each.wanted, "workspace:", "file:", "link:") {
		return fact.Component{}, false
	}
	spec := each.name + "@" + each.wanted
	if registry == fact.PyPI {
		spec = each.name + each.wanted
	}
	if fact.ExactRelease(each.wanted) == "" {
		if version, _ := locks.find(registry, dir, each.name); version != "" {
			spec = each.name + "@" + version
		}
	}
	return fact.Component{Origin: each.origin, Kind: fact.SDKComponent, Name: string(agent), Spec: spec, Registry: registry}, true
}

func inPackageJSON(file *analyzers.File) ([]dependency, error) {
	document, err := doc.Parse(file.Source, doc.JSON)
	return npmDependencies(document.Root()), err
}

type requirementPatterns struct{ python, egg, module *regexp.Regexp }

var requirement = sync.OnceValue(func() requirementPatterns {
	return requirementPatterns{
		python: regexp.MustCompile(`(?m)^[ \t]*(\w[\w.-]*)[ \t]*(?:\[[^\]\n]*\])?[ \t(]*((?:[=<>~!]=*[ \t]*[\w.*+!-]+[ \t,]*)*)`),
		egg:    regexp.MustCompile(`(?m)^[^#\n]*[^#\s]#(?:\S*&)?egg=([\w.-]+)()`),
		module: regexp.MustCompile(`(?m)^[ \t]*(?:require[ \t]+)?(\S+)[ \t]+(v\S+)[ \t]*(?://.*)?$`),
	}
})

// inRequirements goes line by line, so that a broken one hides no other. An address names its package as an "egg".
func inRequirements(file *analyzers.File) ([]dependency, error) {
	return append(inLines(file.Source, requirement().python), inLines(file.Source, requirement().egg)...), nil
}

func inGoModule(file *analyzers.File) ([]dependency, error) {
	return inLines(file.Source, requirement().module), nil
}

func inLines(text *doc.Source, line *regexp.Regexp) (found []dependency) {
	for _, at := range line.FindAllStringSubmatchIndex(text.Text, analyzers.MaxFacts) {
		found = append(found, dependency{text.Origin(at[2], at[3]), text.Text[at[2]:at[3]], strings.Join(strings.Fields(text.Text[at[4]:at[5]]), "")})
	}
	return found
}

// inPythonProject reads the lists of the packaging standards, and the tables of Poetry and Pipenv.
func inPythonProject(file *analyzers.File) (found []dependency, err error) {
	document, err := doc.Parse(file.Source, doc.TOML)
	if err != nil {
		return nil, err
	}
	root := document.Root()
	sections := slices.Concat(root.Get("project", "optional-dependencies").Members(), root.Get("dependency-groups").Members())
	root.Walk(func(node *doc.Node) {
		if has.Field("dependencies dev-dependencies packages dev-packages", node.Key) {
			sections = append(sections, node)
		}
	})
	for _, section := range sections {
		for _, item := range section.Items() {
			if parts := requirement().python.FindStringSubmatch(item.Text()); parts != nil {
				found = append(found, dependency{item.Origin(), parts[1], strings.Join(strings.Fields(parts[2]), "")})
			}
		}
		for _, member := range section.Members() {
			wanted := cmp.Or(member.Text(), member.Get("version").Text())
			if wanted != "" && !strings.ContainsAny(wanted[:1], "=<>~!") {
				wanted = "@" + wanted
			}
			found = append(found, dependency{member.Origin(), member.Key, wanted})
		}
	}
	return found, nil
}
