package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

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
