package compose

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// documents returns the YAML documents of a file that have the shape of a project, and reports the rest.
func documents(ctx *analyzers.Context, file *analyzers.File) []*doc.Node {
	if isTemplate(file) {
		// Parse goes easy on a templated file that only its content gave away.
		file = &analyzers.File{Source: file.Source, Sniffed: true}
	}
	document := ctx.Parse(file, doc.YAML)
	if document == nil {
		document = &doc.Document{Roots: intact(file)}
	}
	refuse := func(at *doc.Node, reason fact.Remark) {
		ctx.Report(&fact.Problem{Origin: at.Origin(), Kind: fact.Unreadable, Reason: reason, Peripheral: file.Sniffed})
	}
	for _, duplicate := range document.Duplicates {
		refuse(duplicate.Kept, flaw.ComposeDuplicateKey.With(duplicate.Kept.Key))
	}
	var roots []*doc.Node
	for _, root := range document.Roots {
		services := root.Get("services")
		switch {
		case !root.Is(doc.Map):
			refuse(root, flaw.ComposeNotMapping.With(string(root.Kind)))
		case services.Present() && !services.Is(doc.Map):
			refuse(services, flaw.ServicesNotMapping.With(string(services.Kind)))
		case services == nil && slices.ContainsFunc(root.Members(), isLegacyService):
			root.Key = "services"
			roots = append(roots, &doc.Node{Kind: doc.Map, At: root.At, Children: []*doc.Node{root}})
		default:
			for _, member := range root.Members() {
				if _, isSlip := doc.NearMiss(member.Key, []string{"services"}); isSlip {
					refuse(member, flaw.ServicesMisspelt.With(member.Key))
				}
			}
			roots = append(roots, root)
		}
	}
	return roots
}

// intact returns the documents with services that parse, in a file that as a whole does not.
func intact(file *analyzers.File) (roots []*doc.Node) {
	for _, part := range doc.Parts(file.Source) {
		if part.Root.Get("services").Is(doc.Map) && !part.Root.HoldsAction() {
			roots = append(roots, part.Root)
		}
	}
	return roots
}

// isLegacyService recognises the first file format, which had its services at the top.
func isLegacyService(member *doc.Node) bool {
	return !strings.HasPrefix(member.Key, "x-") && !isFragment(member)
}

// isTemplate tells a template's directives from the Go templates that a command or label may hold.
func isTemplate(file *analyzers.File) bool {
	if strings.Contains(file.Path, "{{") || strings.Contains(analyzers.Fold(file.Name()), ".template.") {
		return true
	}
	for line := range strings.Lines(file.Text) {
		line = strings.TrimSpace(line)
		if has.AnyPrefix(line, "{%", "{{", "<%") || strings.Contains(line, ": {{") {
			return true
		}
	}
	return false
}
