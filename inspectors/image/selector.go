package image

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// maxSpareSize is the largest file that is kept in case a setting, a link or the entrypoint leads to it.
const maxSpareSize = 256 << 10

// A selector chooses the files of a layer that analysis may need.
type selector struct{ registry *analyzers.Registry }

// Keep implements layer.Selector.
func (s selector) Keep(name string, size int64, text string) layer.Want {
	if size > analyzers.MaxFileSize {
		return layer.Unwanted
	}
	isShipped := knowledge.ShippedIn(name) != ""
	if installed, _ := analyzers.InstalledAgent(name); installed.Name != "" && installed.Registry != "" || !isShipped && s.isRead(name, text) {
		return layer.Needed
	}
	isScript := strings.HasPrefix(text, "#!") || path.Ext(name) == ".sh"
	mayBeNamed := isScript || !isShipped && (isAmongSettings(name) || s.registry.MaySniff(name))
	if mayBeNamed && size <= maxSpareSize {
		return layer.Spare
	}
	return layer.Unwanted
}

// Lists implements layer.Selector.
func (s selector) Lists(name string, size int64) bool {
	return (size > analyzers.MaxFileSize || isAmongSettings(name) || len(s.registry.ByPath(name)) > 0) && knowledge.ShippedIn(name) == ""
}

func isAmongSettings(name string) bool {
	return has.AnyPrefix(name, ".", "etc/") || strings.Contains(name, "/.")
}

func (s selector) isRead(name, text string) bool {
	if formats := s.registry.ByPath(name); len(formats) > 0 {
		// A streamed format only searches for secrets, which the layer's scan has done.
		return !isStreamed(formats)
	}
	if name == "etc/passwd" || strings.HasPrefix(name, "etc/sudoers") {
		return true
	}
	return s.registry.MaySniff(name) && s.registry.ByContent(name, doc.Decode([]byte(text))) != nil
}

// SearchBinary implements layer.Selector: some agents keep their transcripts, and some tools their logins, in a database.
func (s selector) SearchBinary(name string) bool {
	return len(s.registry.ByPath(name)) > 0 && knowledge.ShippedIn(name) == ""
}

func isStreamed(formats []*analyzers.Format) bool {
	return !slices.ContainsFunc(formats, func(format *analyzers.Format) bool { return !format.Streamed })
}
