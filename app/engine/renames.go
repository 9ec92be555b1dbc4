package engine

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// renames maps names in one revision to those in a later one.
type renames struct {
	before, after *Reading
	files         map[string]string
	// dirs holds each directory that is gone, with the new one that took its files.
	dirs map[string]string
}

// FollowRenames gives the files of a reading the names that a later one has for them, so that a
// rename adds nothing. Their facts stay as they were read, so a move that changes a meaning still shows.
func (r *Reading) FollowRenames(later *Reading) {
	found := renames{before: r, after: later, files: map[string]string{}, dirs: map[string]string{}}
	found.pairFiles()
	found.pairDirs()
	found.dropAwakenings()
	if len(found.files) > 0 {
		found.apply()
	}
}

// signs are what two files may have in common.
type signs struct {
	content   digest
	base, dir string
	format    fact.Format
}

// pairFiles tries the surest sign first. A wrong pair hides nothing, because the two are still compared.
func (n renames) pairFiles() {
	gone, arrived := onlyIn(n.before, n.after), onlyIn(n.after, n.before)
	for _, shared := range []func(signs) signs{
		func(of signs) signs { return signs{format: of.format, content: of.content, base: of.base} },
		func(of signs) signs { return signs{format: of.format, content: of.content} },
		func(of signs) signs { return signs{format: of.format, base: of.base} },
		func(of signs) signs { return signs{format: of.format, dir: of.dir} },
	} {
		candidates := map[signs][]string{}
		for _, name := range slices.Sorted(maps.Keys(arrived)) {
			key := shared(arrived[name])
			candidates[key] = append(candidates[key], name)
		}
		for _, old := range slices.Sorted(maps.Keys(gone)) {
			if key := shared(gone[old]); len(candidates[key]) > 0 {
				n.files[old], candidates[key] = candidates[key][0], candidates[key][1:]
				delete(gone, old)
				delete(arrived, n.files[old])
			}
		}
	}
}

func onlyIn(reading, other *Reading) map[string]signs {
	formats := map[string]fact.Format{}
	for _, examined := range reading.Examined {
		name := reading.options.inRoot(examined.Path)
		formats[name] = cmp.Or(formats[name], examined.Format)
	}
	only := map[string]signs{}
	for name, content := range reading.digests {
		if theirs, isShared := other.digests[name]; content != missing && (!isShared || theirs == missing) {
			only[name] = signs{content: content, base: path.Base(name), dir: path.Dir(name), format: formats[name]}
		}
	}
	return only
}

func (n renames) pairDirs() {
	for _, old := range slices.Sorted(maps.Keys(n.files)) {
		for from, to := path.Dir(old), path.Dir(n.files[old]); !n.after.hasDir(from) && !n.before.hasDir(to) && n.dirs[from] == ""; {
			n.dirs[from] = to
			if path.Base(from) != path.Base(to) {
				break
			}
			from, to = path.Dir(from), path.Dir(to)
		}
	}
}

func (r *Reading) hasDir(name string) bool {
	_, isWalked := slices.BinarySearch(r.dirs, name)
	return isWalked || name == "."
}

// dropAwakenings drops the moves that put a file in force: to another project, or to the name under which a program obeys it.
func (n renames) dropAwakenings() {
	oldProjects, newProjects := projectsOf(n.before), projectsOf(n.after)
	for _, file := range n.after.unreadFiles(n.after.Subjects) {
		// What is not understood may take effect by its very name and place.
		if name := n.after.options.inRoot(file.Path); newProjects[name] == "" && path.Dir(name) == "." {
			newProjects[name] = "."
		}
	}
	maps.DeleteFunc(n.files, func(old, name string) bool {
		project := cmp.Or(newProjects[name], aboveDotted(name))
		if project == "" {
			return false
		}
		oldProject := cmp.Or(oldProjects[old], aboveDotted(old), path.Dir(old))
		formats := builtin.Registry().ByPath(name)
		return cmp.Or(n.dirs[oldProject], oldProject) != project || !slices.Equal(builtin.Registry().ByPath(old), formats) ||
			len(formats) == 0 && strings.HasPrefix(path.Base(name), ".") && path.Base(name) != path.Base(old)
	})
}

// aboveDotted returns the directory that holds a path's first dot directory or dot file, or "".
func aboveDotted(name string) string {
	if above, _, isDotted := strings.Cut("/"+name, "/."); isDotted {
		return path.Clean("." + above)
	}
	return ""
}

func projectsOf(reading *Reading) map[string]string {
	projects := map[string]string{}
	for _, subject := range reading.Subjects {
		if subject.Kind == fact.KindAgent {
			for _, file := range subject.Files {
				projects[file] = subject.Dir
			}
		}
	}
	return projects
}

func (n renames) apply() {
	shown := map[string]string{}
	for old, name := range n.files {
		shown[n.before.shown(old)] = n.before.shown(name)
	}
	move := func(at *fact.Position) { at.Path = cmp.Or(shown[at.Path], at.Path) }
	moved := map[*fact.Path]bool{}
	for _, subject := range n.before.Subjects {
		move(&subject.At)
		fact.Rewrite(subject.Facts, fact.Rewriter{Position: move})
		n.followScripts(subject, moved)
		if n.files[subject.File] != "" {
			n.moveSubject(subject, moved)
		}
		for i, file := range subject.Files {
			subject.Files[i] = cmp.Or(n.files[file], file)
		}
	}
	for old, name := range n.files {
		n.before.digests[name] = n.before.digests[old]
	}
}

// followScripts renames the scripts in a subject's commands.
func (n renames) followScripts(subject *fact.Subject, moved map[*fact.Path]bool) {
	for script := range fact.Of[fact.RunsFile](subject) {
		old, _ := script.Path.InCheckout()
		name := n.files[old]
		if name == "" || moved[&script.Path] {
			continue
		}
		script.Path, moved[&script.Path] = fact.HostPath(name, "."), true
		// A command names it from the project's directory, which may have moved too.
		written, rewritten := strings.TrimPrefix(old, subject.Dir+"/"), strings.TrimPrefix(name, cmp.Or(n.dirs[subject.Dir], subject.Dir)+"/")
		for run := range fact.Of[fact.AutoRun](subject) {
			if run.At.String() == script.At.String() {
				run.Command = strings.Replace(run.Command, written, rewritten, 1)
			}
		}
	}
}

func (r *Reading) shown(name string) string {
	return secret.Redact(Display(path.Join(r.options.Root, name)))
}

func (n renames) moveSubject(subject *fact.Subject, moved map[*fact.Path]bool) {
	old, name := subject.File, n.files[subject.File]
	from, to := path.Dir(old), path.Dir(name)
	for n.dirs[path.Dir(from)] != "" {
		from, to = path.Dir(from), n.dirs[path.Dir(from)]
	}
	// Relative paths go along with their directory, and with a file that moves unchanged to a new one.
	if n.dirs[from] != "" || !n.before.hasDir(to) && n.before.digests[old] == n.after.digests[name] {
		fact.Rewrite(subject.Facts, fact.Rewriter{Path: func(place *fact.Path) {
			if rest, isBelow := strings.CutPrefix(string(*place), string(fact.HostPath(".", from))); isBelow && place.Within(fact.HostPath(".", from)) && !moved[place] {
				*place, moved[place] = fact.HostPath(".", to)+fact.Path(rest), true
			}
		}})
	}
	subject.File, subject.Dir = name, cmp.Or(n.dirs[subject.Dir], subject.Dir)
	if subject.Kind != fact.KindAgent && subject.Kind != fact.KindPolicy {
		names := strings.NewReplacer(old, name, path.Base(old), path.Base(name))
		subject.Name, subject.Label = names.Replace(subject.Name), names.Replace(subject.Label)
	}
}
