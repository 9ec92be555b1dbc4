package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// ParseStrictJSON reads settings whose program takes no comments or trailing
// commas. A file with those is reported and read all the same, so that one slip hides nothing.
func (l Layer) ParseStrictJSON(file *analyzers.File) (root *doc.Node, accepted bool) {
	if root, accepted = l.Ctx.ParseSettings(l.Subject, file, doc.JSON); !accepted {
		root = lenient(file.Source)
	}
	return root, accepted
}

// Glance parses text for a Sniff function. It returns nil unless that is a JSON mapping.
func Glance(text string) *doc.Node { return lenient(doc.NewSource("", text)) }

func lenient(source *doc.Source) *doc.Node {
	if document, err := doc.Parse(source, doc.JSONC); err == nil && document.Root().Is(doc.Map) {
		return document.Root()
	}
	return nil
}

// IsList spares searching a JSON list, however long, for the keys of settings.
func IsList(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "[") }
