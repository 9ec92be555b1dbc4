package chart

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unsafe"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Release is what a chart is installed as.
type Release struct {
	Name, Namespace string
	// Values lie over the chart's own, or over Defaults if those are given in their place.
	Values, Defaults *doc.Node
}

// A Rendering is what came of a chart. One template that fails hides no other.
type Rendering struct {
	Manifests []Manifest
	Failures  []Failure
	// Refusal is the first `required` or `fail` at which Helm would stop. Rendering goes on, with an unknown for the value.
	Refusal fact.Position
	Missing []Missing
}

// A Manifest is one rendered object, placed on the values that it comes from, or else in the templates.
type Manifest struct {
	*doc.Node
	InSubchart bool
}

// A Failure is a file that does not parse, does not run, or gives no YAML. It has no reason, since one may quote a secret.
type Failure struct {
	File *File
	At   fact.Position
}

// A renderer serves one release.
type renderer struct {
	Rendering
	release   Release
	budget    *budget.Budget
	root      *Chart
	templates *template.Template
	defaults  map[*Chart]*doc.Node
	isDefault map[*doc.Node]bool
	// snippets names the template of each text that tpl was given.
	snippets map[string]string
	// frames are the outputs being written, the innermost last.
	frames []*output

	sites     []*site
	textSites map[*byte]*site
	// origins holds the node of each mapping and list among the values.
	origins map[unsafe.Pointer]*doc.Node
	// aliases holds the node of the scalar that a variable or the dot was last given.
	aliases map[alias]*doc.Node
}

// A job is a template with its name in Helm and the data that it runs on.
type job struct {
	file       *File
	name, base string
	data       map[string]any
	inSubchart bool
}

// Render renders the chart. When the budget runs out, it returns what it has by then.
func (c *Chart) Render(release Release, allowance *budget.Budget) (rendering Rendering) {
	r := &renderer{
		release: release, budget: allowance, root: c, defaults: map[*Chart]*doc.Node{}, isDefault: map[*doc.Node]bool{},
		snippets:  map[string]string{},
		textSites: map[*byte]*site{}, origins: map[unsafe.Pointer]*doc.Node{}, aliases: map[alias]*doc.Node{},
	}
	defer func() {
		if failure := recover(); failure != nil && failure != any(errSpent) {
			panic(failure)
		}
		rendering = r.Rendering
	}()
	r.spend(setUpSteps)
	r.templates = template.New("").Option("missingkey=zero").Funcs(r.functions())
	if release.Defaults != nil {
		r.defaults[c] = release.Defaults
	}
	top := r.resolve(c, c.Name, release.Values, nil)
	values := withoutNulls(top.values)
	_, jobs := r.plan(top, c.Name, r.dataOf(values, true))
	// Of two definitions of one name, the one that is nearer the top, or else first by name, is parsed last and counts.
	slices.SortStableFunc(jobs, func(a, b job) int {
		return cmp.Or(strings.Count(b.name, "/")-strings.Count(a.name, "/"), strings.Compare(b.name, a.name))
	})
	jobs = slices.DeleteFunc(jobs, func(each job) bool { return !r.parseFile(each) || strings.HasPrefix(path.Base(each.name), "_") })
	places := newPlacer(r, values)
	for _, each := range jobs {
		r.run(each, places)
	}
	return r.Rendering
}

// plan builds what the templates of a chart and its subcharts see.
func (r *renderer) plan(own *instance, base string, given any) (data map[string]any, jobs []job) {
	values, _ := given.(map[string]any)
	subcharts := map[string]any{}
	// What a template opens is charged to this release.
	opened := *own.Chart
	opened.budget = r.budget
	data = map[string]any{
		"Values": values, "Chart": r.metadataOf(own), "Files": &chartFiles{r: r, chart: &opened}, "Capabilities": capabilities(), "Subcharts": subcharts,
		"Release": map[string]any{
			"Name": r.release.Name, "Namespace": r.release.Namespace, "Service": "Helm", "Revision": 1, "IsInstall": true, "IsUpgrade": false,
		},
	}
	r.Missing = append(r.Missing, own.missing...)
	for _, child := range own.children {
		childData, childJobs := r.plan(child, base+"/charts/"+child.name, values[child.name])
		subcharts[child.name], jobs = childData, append(jobs, childJobs...)
	}
	for _, file := range own.Templates {
		if own.Metadata.Get("type").Text() != "library" || strings.HasPrefix(path.Base(file.Name), "_") {
			r.spend(fileSteps + len(base))
			jobs = append(jobs, job{file: file, name: base + "/" + file.Name, base: base + "/templates", data: data, inSubchart: own.Chart != r.root})
		}
	}
	return data, jobs
}

func (r *renderer) parseFile(each job) bool {
	err := r.parse(each.name, each.file.Text, each.file)
	if err != nil {
		number, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: "+each.name+":"), ":")
		line, _ := strconv.Atoi(number) // another error lies on the first line
		offset := each.file.Offset(fact.Position{Line: line})
		r.Failures = append(r.Failures, Failure{File: each.file, At: each.file.span(offset, offset)})
	}
	return err == nil
}

func (r *renderer) run(each job, places *placer) {
	each.data["Template"] = map[string]any{"Name": each.name, "BasePath": each.base}
	out, err := r.execute(each.name, each.data, true)
	r.spend(len(out.String()) / 2)
	if path.Base(each.name) == "NOTES.txt" {
		return
	}
	if err != nil {
		r.Failures = append(r.Failures, Failure{File: each.file, At: cmp.Or(out.reached.position(), each.file.Whole())})
		return
	}
	source := doc.NewSource(each.file.Path, out.String()+"\n")
	document, err := doc.Parse(source, doc.YAML)
	if refused, failed := errors.AsType[*doc.Error](err); failed {
		at := places.inTemplate(out, source, refused.At)
		if at.Path != each.file.Path {
			at = each.file.Whole()
		}
		r.Failures = append(r.Failures, Failure{File: each.file, At: at})
		return
	}
	for _, root := range document.Roots {
		places.place(out, source, root)
		r.Manifests = append(r.Manifests, Manifest{Node: root, InSubchart: each.inSubchart})
	}
}

// noValue is what text/template prints for nil. Helm removes it from a finished text.
const noValue = "<no value>"

func (r *renderer) execute(name string, data any, isFinal bool) (*output, error) {
	out := &output{r: r, isFinal: isFinal}
	if len(r.frames) > doc.MaxDepth {
		r.spend(budget.Steps)
	}
	r.spend(callSteps)
	depth := len(r.frames)
	r.frames = append(r.frames, out)
	defer func() { r.frames = r.frames[:depth] }()
	return out, r.templates.ExecuteTemplate(out, name, data)
}

func (r *renderer) frame() *output { return r.frames[len(r.frames)-1] }

func (r *renderer) include(name string, data any) (string, error) {
	out, err := r.execute(name, data, false)
	r.frame().takeIn(out)
	return out.String(), err
}

func (r *renderer) tpl(text string, data any) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	name, isParsed := r.snippets[text]
	if !isParsed {
		name = "tpl " + strconv.Itoa(len(r.snippets))
		if err := r.parse(name, text, nil); err != nil {
			return "", err
		}
		r.snippets[text] = name
	}
	out, err := r.execute(name, data, true)
	return out.String(), err
}

// unknown is spelt as the readers of manifests expect a value that is filled in later.
const unknown = "${required}"

func (r *renderer) required(_ string, value any) any {
	if text, isText := value.(string); value == nil || isText && text == "" {
		r.fail("")
		return unknown
	}
	return value
}

func (r *renderer) fail(string) string {
	for _, frame := range slices.Backward(r.frames) {
		r.Refusal = cmp.Or(r.Refusal, frame.reached.position())
	}
	return ""
}
