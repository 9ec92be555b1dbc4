package kubernetes

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// An object is one resource of a manifest.
type object struct {
	*doc.Node
	group, kind, name string
	// namespace is empty when whoever applies the manifest chooses it.
	namespace string
	dir       string
	// family is shared by the directories that are alternatives to one another.
	family string
}

// meets reports whether another object, in a namespace, belongs to the same
// deployment. Distant files must name the same namespace, so that separate
// examples in one repository lend each other nothing.
func (o *object) meets(other *object, namespace string) bool {
	if o.rivals(other) {
		return false
	}
	if o.namespace != "" && namespace != "" {
		return o.namespace == namespace
	}
	return o.dir == other.dir
}

func (o *object) rivals(other *object) bool {
	return o.family != "" && o.family == other.family && o.dir != other.dir
}

// nameUnread reports the objects that show an agent and are of no kind that is read.
func nameUnread(ctx *analyzers.Context, unread []*object) {
	// read is the last line of each file that was looked at, so that none is twice, however many objects share it.
	read := map[string]int{}
	slices.SortStableFunc(unread, func(a, b *object) int { return a.At.Line - b.At.Line })
	for _, each := range unread {
		name, last := each.At.Path, each.At.Line
		if each.kind == "CustomResourceDefinition" || last <= read[name] {
			continue
		}
		each.Walk(func(node *doc.Node) {
			if node.At.Path == name {
				last = max(last, node.At.Line+strings.Count(node.Value, "\n"))
			}
		})
		if file := ctx.Sources.Optional(name, Name); file != nil && ctx.NameUnreadPart(file.Lines(each.At.Line, last), "object.yaml") {
			last = math.MaxInt
		}
		read[name] = last
	}
}

// appendObjects unwraps lists. The items of a typed one, such as PodList, leave their kind out.
func appendObjects(objects []*object, node *doc.Node, kind, dir string) []*object {
	kind = cmp.Or(node.Get("kind").Text(), kind)
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		for _, item := range node.Get("items").Items() {
			objects = appendObjects(objects, item, itemKind, dir)
		}
		return objects
	}
	group, _ := path.Split(node.Get("apiVersion").Text())
	metadata := node.Get("metadata")
	return append(objects, &object{
		Node: node, group: strings.TrimSuffix(group, "/"), kind: kind, dir: dir,
		name:      cmp.Or(metadata.Get("name").Text(), metadata.Get("generateName").Text(), "unnamed"),
		namespace: metadata.Get("namespace").Text(),
	})
}

func parse(ctx *analyzers.Context, file *analyzers.File) []*doc.Node {
	syntax := doc.YAML
	if start := strings.TrimLeft(file.Text, " \t\n"); strings.HasPrefix(start, "{") && strings.HasPrefix(strings.TrimLeft(start[1:], " \t\n"), `"`) {
		syntax = doc.JSON
	}
	if action := firstAction(file.Text); action >= 0 {
		if document, err := doc.Parse(file.Source, syntax); err == nil && !slices.ContainsFunc(document.Roots, (*doc.Node).HoldsAction) {
			return document.Roots
		}
		ctx.Report(&fact.Problem{
			Origin: fact.StatedAt(file.At(action)).WithFix(remedy.PipeRenderedChart),
			Kind:   fact.Unreadable, Peripheral: true, Reason: flaw.UnrenderedTemplate,
		})
	} else if document := ctx.Parse(file, syntax); document != nil {
		return document.Roots
	} else if !sniff(file.Text) || !ctx.ChoosesGuests && !unread.MentionsAgent(file.Text) {
		// A file that holds no pod of a guest matters only if it shows an agent, which is looked for when the analysis ends.
		for problem := range fact.Of[fact.Problem](ctx.FileSubject(file.Path)) {
			problem.Peripheral = problem.Kind == fact.Unreadable
		}
	}
	var roots []*doc.Node
	for _, part := range doc.Parts(file.Source) {
		// A network policy that the template may leave out earns no credit.
		mayBeLeftOut := part.IsWrapped && strings.HasSuffix(part.Root.Get("kind").Text(), "Policy")
		if syntax == doc.YAML && part.Root.Is(doc.Map) && !part.Root.HoldsAction() && !mayBeLeftOut {
			roots = append(roots, part.Root)
		}
	}
	return roots
}

// firstAction returns the offset of the first template action or format field outside a comment, or -1.
func firstAction(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		for _, opener := range []string{"{{", "{%", "%{", "<%", "image: {"} {
			if found := strings.Index(code, opener); found >= 0 {
				return offset + found
			}
		}
		offset += len(line)
	}
	return -1
}

// setting returns a value's text, with a quoted template action spelt as an unknown part.
func setting(node *doc.Node) string {
	text := strings.ReplaceAll(node.Text(), "{{", "${")
	if text != node.Text() {
		return strings.ReplaceAll(text, "}}", "}")
	}
	return text
}
