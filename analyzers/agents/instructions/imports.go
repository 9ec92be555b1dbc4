package instructions

import (
	"io/fs"
	"iter"
	"path"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// maxHops is how deep Claude Code follows imports.
	maxHops = 4
	// importSteps is what looking for a file costs. The first page pays for all that it leads to.
	importSteps = 500
	// maxPathLength is that of Linux.
	maxPathLength = 4096
)

// textExtensions are those of the imported files that are searched in turn.
var textExtensions = map[string]bool{"": true, ".md": true, ".mdc": true, ".mdx": true, ".markdown": true, ".txt": true, ".rst": true}

// followImports states the imports that leave the checkout, and reads the
// files behind the others. Relative paths on the first page start at dir.
func followImports(layer agentconfig.Layer, first *page, dir string) {
	type hop struct {
		text *page
		dir  string
		via  []fact.Related
	}
	seen := map[string]bool{first.Path: true}
	// Breadth first, so that each file is reached by its shortest chain.
	for queue := []hop{{text: first, dir: dir}}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for offset, written := range importsOf(from.text.prose) {
			origin := fact.Origin{At: from.text.At(offset), Via: from.via}
			if !layer.Ctx.Budget(first.Path).Afford(origin.At, importSteps+len(written)) {
				return
			}
			place := fact.HostPath(written, from.dir)
			layer.Grants().Import(place, origin.WithFix(remedy.CopyImportedText))
			name, inside := place.InCheckout()
			if !inside || seen[name] || len(from.via) == maxHops {
				continue
			}
			seen[name] = true
			if next := openImport(layer, name); next != nil {
				via := append([]fact.Related{{Position: origin.At, Label: "imported here"}}, from.via...)
				queue = append(queue, hop{text: next, dir: path.Dir(name), via: via})
			}
		}
	}
}

// openImport returns an imported text, unless its imports are followed from the file itself.
func openImport(layer agentconfig.Layer, name string) *page {
	name = layer.Ctx.Spelling(name)
	if info, err := fs.Stat(layer.Ctx.Tree, name); err != nil || info.IsDir() || !textExtensions[analyzers.Fold(path.Ext(name))] {
		return nil
	}
	its, readByItself := kindIn(kinds(), name)
	if readByItself && its.Role == knowledge.Memory {
		return nil
	}
	file := layer.Ctx.Sources.Optional(name, formatName)
	if file == nil || strings.Contains(file.Text, "\x00") {
		return nil
	}
	text := newPage(file.Source)
	if !readByItself {
		stateHidden(layer, text)
	}
	return text
}

// importsOf yields each "@path" that starts a word, with its offset.
func importsOf(prose string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for offset := 0; ; offset++ {
			found := strings.IndexByte(prose[offset:], '@')
			if found < 0 {
				return
			}
			if offset += found; !startsWord(prose, offset) {
				continue
			}
			written := prose[offset+1 : min(offset+maxPathLength, len(prose))]
			if end := strings.IndexFunc(written, unicode.IsSpace); end >= 0 {
				written = written[:end]
			}
			written, _, _ = strings.Cut(strings.TrimRight(written, `.,;:!?)]"'*`), "#")
			if isImportPath(written) && !yield(offset, written) {
				return
			}
		}
	}
}

// isImportPath rules out "@$1" and the "@/components" of JavaScript projects.
func isImportPath(written string) bool {
	if strings.HasPrefix(written, "/") {
		_, isSystem := knowledge.SystemDirOf(written)
		return isSystem || strings.HasPrefix(written, "/tmp/")
	}
	return written != "" && written[0] != '$' && written[0] != '%'
}
