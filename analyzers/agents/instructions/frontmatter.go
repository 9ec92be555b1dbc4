package instructions

import (
	"errors"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// frontMatterEnd returns the offset after the line that closes the front matter, or 0 when there is none.
func frontMatterEnd(text string) int {
	offset, opened := 0, false
	for line := range strings.Lines(text) {
		offset += len(line)
		switch trimmed := strings.TrimRight(line, " \t\n"); {
		case trimmed == "---" && opened:
			return offset
		case trimmed == "---":
			opened = true
		case !opened && trimmed != "":
			return 0
		}
	}
	return 0
}

// frontMatter returns the front matter as a mapping. Agents put up with much
// that is not YAML, so when the whole does not parse each wanted key is read by itself.
func (p *page) frontMatter(subject *fact.Subject, wanted ...string) *doc.Node {
	if p.body == 0 {
		return nil
	}
	text := p.Text[:strings.LastIndex(p.Text[:p.body], "---")]
	if document, err := doc.Parse(doc.NewSource(p.Path, text), doc.YAML); err == nil {
		return document.Root()
	}
	mapping := &doc.Node{Kind: doc.Map, At: p.Start()}
	last := map[string]entry{}
	for _, each := range splitEntries(text) {
		if slices.Contains(wanted, each.key) {
			last[each.key] = each
		}
	}
	for _, key := range wanted {
		each, isWritten := last[key]
		if !isWritten {
			continue
		}
		if member, problem := p.readEntry(each); problem != nil {
			subject.Add(problem)
		} else {
			mapping.Children = append(mapping.Children, member)
		}
	}
	return mapping
}

// An entry is a top-level key with the lines below it.
type entry struct {
	key        string
	start, end int
}

func splitEntries(text string) []entry {
	var entries []entry
	offset := 0
	for line := range strings.Lines(text) {
		if key, _, isKey := strings.Cut(line, ":"); isKey && strings.IndexAny(line, " \t-#") != 0 {
			entries = append(entries, entry{key: strings.Trim(key, `"' `), start: offset})
		}
		if offset += len(line); len(entries) > 0 {
			entries[len(entries)-1].end = offset
		}
	}
	return entries
}

func (p *page) readEntry(each entry) (*doc.Node, *fact.Problem) {
	text, at := p.Text[each.start:each.end], p.At(each.start)
	document, err := doc.Parse(doc.NewSource(p.Path, strings.ReplaceAll(text, "\t", "  ")), doc.YAML)
	if member := document.Root().Get(each.key); member != nil {
		member.Walk(func(node *doc.Node) {
			node.At.Line += at.Line - 1
			if node.KeyAt.Line > 0 {
				node.KeyAt.Line += at.Line - 1
			}
		})
		return member, nil
	}
	if refused, ok := errors.AsType[*doc.Error](err); ok && (refused.TooLarge || slices.Contains(structuredKeys, each.key)) {
		problem := &fact.Problem{
			Origin: fact.StatedAt(at), Kind: fact.Unreadable,
			Reason: flaw.UnreadFrontMatter.With(each.key, refused.Reason),
		}
		if refused.TooLarge {
			problem.Kind = fact.TooLarge
		}
		return nil, problem
	}
	colon := strings.IndexByte(text, ':') + 1
	return &doc.Node{Kind: doc.String, Key: each.key, KeyAt: at, At: p.At(each.start + colon), Value: strings.TrimSpace(text[colon:])}, nil
}

// structuredKeys mean nothing as plain text.
var structuredKeys = strings.Fields("hooks mcpServers mcp-servers mcp_servers permissions permission")
