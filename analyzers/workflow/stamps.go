package workflow

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const templateFormat fact.Format = "github-template"

// stamps are what anybody can put on an issue, discussion or pull request of their own. They are in lower case.
type stamps struct{ labels, assignees []string }

var templateDirs = map[string]string{"issue": ".github/ISSUE_TEMPLATE", "discussion": ".github/DISCUSSION_TEMPLATE"}

func (r *repository) stampsOn(object string) stamps {
	given, isKnown := r.given[object]
	if isKnown {
		return given
	}
	if object == "pull_request" {
		// The labeler action goes by the paths and the branch, which the author chooses.
		for _, label := range r.template(path.Join(r.root, ".github/labeler.yml")).Members() {
			given.labels = append(given.labels, strings.ToLower(label.Key))
		}
	} else if dir := templateDirs[object]; dir != "" {
		dir = r.ctx.Spelling(path.Join(r.root, dir))
		entries, _ := fs.ReadDir(r.ctx.Tree, dir) // the walk reports a directory that cannot be read
		for _, entry := range entries {
			form := r.template(path.Join(dir, entry.Name()))
			given.labels = append(given.labels, namesIn(form.Get("labels"))...)
			given.assignees = append(given.assignees, namesIn(form.Get("assignees"))...)
		}
	}
	given.labels = slices.Compact(slices.Sorted(slices.Values(given.labels)))
	given.assignees = slices.Compact(slices.Sorted(slices.Values(given.assignees)))
	r.given[object] = given
	return given
}

// template parses a form, or the front matter of a Markdown template. GitHub applies nothing of a broken one.
func (r *repository) template(name string) *doc.Node {
	if !slices.Contains([]string{".md", ".yml", ".yaml"}, strings.ToLower(path.Ext(name))) {
		return nil
	}
	file := r.ctx.Sources.Optional(name, templateFormat)
	if file == nil {
		return nil
	}
	head, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(file.Text, "\n"), "---"), "\n---")
	document, _ := doc.Parse(doc.NewSource(name, head), doc.YAML)
	return document.Root()
}

// namesIn reads a list, or a text with commas.
func namesIn(listed *doc.Node) (names []string) {
	for name := range strings.SplitSeq(strings.ToLower(strings.Join(listed.Texts(), ",")), ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
