package plan

import (
	"encoding/base64"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// encodes has the functions that read files, and that turn structures into text and back.
func (a application) encodes() *Value {
	first := a.args[0]
	switch a.name {
	case "file":
		return a.File(first)
	case "filebase64":
		return inBase64(a.File(first))
	case "fileexists":
		if name := a.Locate(first); name != "" && a.ctx.Exists(name) {
			return boolean(true, a.site)
		}
	case "templatefile":
		return a.render(a.File(first), a.arg(1))
	case "base64encode", "base64gzip", "textencodebase64":
		return inBase64(first)
	case "base64decode":
		if plain, err := base64.StdEncoding.DecodeString(first.Text()); err == nil && first.decoded == nil {
			return scalar(doc.String, string(plain), first.At).from(first)
		}
		return first.decoded
	case "jsonencode", "yamlencode":
		return a.encoded(first)
	case "jsondecode", "yamldecode":
		return a.Parse(first)
	}
	return nil
}

// Locate returns the file or directory of the target that a value names, or "".
func (p *Plan) Locate(name *Value) string {
	located := path.Join(p.Dir, name.Text())
	if name.IsUnknown() || name.Text() == "" || strings.ContainsAny(name.Text()[:1], "/~") || !analyzers.IsInside(located) {
		return ""
	}
	return located
}

// File returns the text of a file. One that is not there, such as a key of the user's, is unknown.
func (p *Plan) File(name *Value) *Value {
	if name == nil {
		return nil
	}
	var file *analyzers.File
	if located := p.Locate(name); located != "" && p.Afford(name.At, 10*instanceSteps+len(p.Texts)) && !p.ctx.IsDir(located) {
		file = p.open(located)
	}
	if file == nil {
		return outer("file."+strings.Trim(path.Base(name.Text()), "${}"), name.At)
	}
	if !slices.Contains(p.Texts, file) {
		p.Texts = append(p.Texts, file)
	}
	return p.paid(scalar(doc.String, file.Text, file.Start()))
}

// render fills in a template that is the whole of a file.
func (s scope) render(template, variables *Value) *Value {
	if template == nil || template.IsUnknown() {
		return template
	}
	file := s.files[template.At.Path]
	if file.Text != template.Text() {
		return template
	}
	parsed := s.template(file)
	if parsed == nil {
		return outer("file."+path.Base(file.Path), template.At)
	}
	inner := scope{module: s.module}
	for _, variable := range variables.Members() {
		inner = inner.with(variable.Key, variable)
	}
	return inner.eval(parsed)
}

// inBase64 does not compress. The pieces after the first only remember the unknown parts.
func inBase64(plain *Value) *Value {
	if plain.isOuter() {
		return plain
	}
	encoded := scalar(doc.String, base64.StdEncoding.EncodeToString([]byte(plain.Text())), plain.At).from(plain)
	for _, piece := range plain.Pieces {
		if piece.Outer != "" {
			piece.Text = ""
			encoded.Pieces = append(encoded.Pieces, piece)
		}
	}
	encoded.decoded, encoded.size = plain, encoded.size+plain.size
	return encoded
}

// encoded writes JSON, which is YAML too. YAML gets a line for each entry, so that it can be spliced into more.
func (a application) encoded(value *Value) *Value {
	w := writer{Plan: a.Plan}
	if a.name == "jsonencode" || len(value.Children) == 0 {
		w.write(value)
	} else {
		for _, child := range sortedChildren(value) {
			if value.Kind == doc.Map {
				w.mark(quote(child.Key)+": ", child.Position())
			} else {
				w.mark("- ", child.At)
			}
			w.write(child)
			w.mark("\n", child.At)
		}
	}
	text := &Value{Kind: doc.String, At: a.site, Pieces: w.pieces, decoded: value, certainty: min(max(w.sure, value.certainty), unknown), Refs: value.Refs}
	text.size = value.size + len(w.pieces) + len(text.Text())/bytesPerStep
	return text
}

type writer struct {
	*Plan
	pieces []Piece
	sure   certainty
}

func (w *writer) mark(text string, at fact.Position) {
	if w.Afford(at, valueSteps+len(text)/bytesPerStep) {
		w.pieces = append(w.pieces, Piece{Text: text, At: at})
	}
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

func (w *writer) write(value *Value) {
	w.sure = max(w.sure, value.certainty)
	switch value.Kind {
	case doc.Null:
		w.mark("null", value.At)
	case doc.Bool, doc.Number:
		w.mark(value.Text(), value.At)
	case doc.String:
		w.mark(`"`, value.At)
		for _, piece := range value.Pieces {
			w.escape(piece)
		}
		w.mark(`"`, value.At)
	case doc.List, doc.Map:
		brackets := "[]"
		if value.Kind == doc.Map {
			brackets = "{}"
		}
		w.mark(brackets[:1], value.At)
		for i, child := range sortedChildren(value) {
			if i > 0 {
				w.mark(",", child.At)
			}
			if value.Kind == doc.Map {
				w.mark(quote(child.Key)+":", child.Position())
			}
			w.write(child)
		}
		w.mark(brackets[1:], value.At)
	}
}

// escape places each line by itself, since an escaped line break hides the word after it.
func (w *writer) escape(piece Piece) {
	if piece.Outer != "" {
		w.pieces = append(w.pieces, piece)
		return
	}
	placed, offset := w.stretch(piece), 0
	if !w.Afford(piece.At, len(piece.Text)/valueSteps) {
		return
	}
	for line := range strings.Lines(piece.Text) {
		quoted, start := quote(line), offset+len(line)-len(strings.TrimLeft(line, " \t"))
		w.mark(quoted[1:len(quoted)-1], placed.Span(start, start))
		offset += len(line)
	}
}

// Parse returns the structure that a text of JSON or YAML holds, or nil. One that does not parse is reported.
func (p *Plan) Parse(text *Value) *Value {
	switch {
	case text.Decoded() != text && len(text.decoded.Pieces) == 0:
		return text.decoded
	case text.Text() == "" || text.isOuter() || !p.Afford(text.At, 2*len(text.Text())):
		return nil
	}
	document, err := doc.Parse(p.Source(text), doc.YAML)
	if err != nil {
		p.ctx.Report(&fact.Problem{Origin: text.Origin(), Kind: fact.Unknown, Reason: flaw.ComputedDocument})
	}
	if document.Root() == nil {
		return nil
	}
	parsed := valueOf(document.Root())
	if parsed.Refs = text.Refs; !p.Afford(text.At, parsed.size) {
		return nil
	}
	return parsed
}

func valueOf(node *doc.Node) *Value {
	value := scalar(node.Kind, node.Value, node.At)
	if node.Kind == doc.Map || node.Kind == doc.List || node.Kind == doc.Null {
		var children []*Value
		for _, child := range node.Children {
			children = append(children, valueOf(child))
		}
		value = collection(node.Kind, node.At, children)
	} else if strings.Contains(node.Value, "${") {
		value.certainty = unknown
	}
	value.Key, value.KeyAt = node.Key, node.KeyAt
	return value
}
