package agentconfig

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Settings describes one kind of a product's files that holds a mapping.
type Settings struct {
	Name   fact.Format
	Paths  []string
	Syntax doc.Syntax
	// NoTrailingCommas marks JSON whose program strips comments, and then parses strictly.
	NoTrailingCommas bool
	// Telltales are keys that no other product's file has, between spaces. One of them gives a file away wherever it is.
	Telltales string
	// Schema is a part of the file's own "$schema", which gives it away too.
	Schema string
	// Read is given a nil root for an empty file.
	Read func(Layer, *doc.Node)
}

var candidates = map[doc.Syntax][]string{
	doc.JSON: {"*.json"}, doc.JSONC: {"*.json", "*.jsonc"}, doc.TOML: {"*.toml"}, doc.YAML: {"*.yaml", "*.yml"},
}

// Format makes the analyzer for a kind of settings, whether in a file or embedded in another format.
func (p Product) Format(settings Settings) analyzers.Format {
	format := analyzers.Format{
		Name: settings.Name, Paths: settings.Paths,
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) { settings.read(p.Open(ctx, file), file) },
		Embed: func(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
			layer := p.Layer(ctx, subject, ".")
			layer.partial(func() { settings.read(layer, &analyzers.File{Source: source}) })
		},
		EmbedNode: func(ctx *analyzers.Context, subject *fact.Subject, root *doc.Node) {
			layer := p.Layer(ctx, subject, ".")
			layer.partial(func() { settings.Read(layer, root) })
		},
	}
	if settings.Telltales != "" || settings.Schema != "" {
		format.Candidates, format.Sniff, format.Cues = candidates[settings.Syntax], settings.sniff, settings.cues()
	}
	return format
}

func (s Settings) read(layer Layer, file *analyzers.File) {
	if root, accepted := layer.Ctx.ParseSettings(layer.Subject, file, s.Syntax); accepted {
		s.readParsed(layer, file, root)
	} else if s.Syntax == doc.JSON {
		// A stray comment must not hide what the file would do once it is corrected.
		if root = lenient(file.Source); root != nil {
			layer.Weaknesses(func() { s.Read(layer, root) })
		}
	}
}

func (s Settings) readParsed(layer Layer, file *analyzers.File, root *doc.Node) {
	if s.NoTrailingCommas {
		if comma, found := doc.TrailingComma(file.Source); found {
			layer.Rejected(fact.StatedAt(comma), flaw.InvalidSyntax.With(string(doc.JSON), "strict JSON allows no trailing comma"))
			layer.Weaknesses(func() { s.Read(layer, root) })
			return
		}
	}
	s.Read(layer, root)
}

// mentionsAll reports whether a text holds every part of a dotted key.
func mentionsAll(text, key string) bool {
	return !slices.ContainsFunc(partsOf(key), func(part string) bool { return !strings.Contains(text, part) })
}

func partsOf(key string) []string {
	return strings.FieldsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' && r != '-' })
}

func (s Settings) cues() []string {
	cues := strings.Fields(s.Schema)
	for key := range strings.FieldsSeq(s.Telltales) {
		cues = append(cues, slices.MaxFunc(partsOf(key), func(a, b string) int { return len(a) - len(b) }))
	}
	return cues
}

func (s Settings) sniff(text string) bool {
	if s.Syntax != doc.TOML && IsList(text) {
		return false
	}
	marked := s.Schema != "" && strings.Contains(text, s.Schema)
	for key := range strings.FieldsSeq(s.Telltales) {
		marked = marked || mentionsAll(text, key)
	}
	if !marked {
		return false
	}
	syntax := s.Syntax
	if syntax == doc.JSON {
		syntax = doc.JSONC
	}
	document, _ := doc.Parse(doc.NewSource("", text), syntax)
	root := document.Root()
	// TOML names its schema in a comment.
	schema, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if !strings.HasPrefix(schema, "#:schema ") {
		schema = root.Get("$schema").Text()
	}
	return s.Schema != "" && strings.Contains(schema, s.Schema) ||
		slices.ContainsFunc(Keys(s.Telltales), func(key Key) bool { return root.Get(key.Levels()...).Present() })
}
