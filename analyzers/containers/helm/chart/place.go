package chart

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A placer moves the nodes of a rendered text to the values that they come from, or else to the templates.
type placer struct {
	r       *renderer
	values  *doc.Node
	seed    maphash.Seed
	digests map[*doc.Node]uint64
	// contents lists, for a value that was read, all that lies in it by its digest.
	contents map[*doc.Node]map[uint64][]*doc.Node
	lines    map[*piece][]copiedLine
}

// A copiedLine is a line that an action took from an included template, whatever it did to the indentation.
type copiedLine struct {
	start, end int
	from       *output
	offset     int
}

// A spot is a place in the output that first wrote it, with all that the actions on the way there have read.
type spot struct {
	out    *output
	index  int
	offset int
	reads  []*doc.Node
	// unpacked is the last action on the way that lies in no archive.
	unpacked *site
}

func newPlacer(r *renderer, values *doc.Node) *placer {
	return &placer{
		r: r, values: values, seed: maphash.MakeSeed(),
		digests: map[*doc.Node]uint64{}, contents: map[*doc.Node]map[uint64][]*doc.Node{}, lines: map[*piece][]copiedLine{},
	}
}

func (s spot) piece() *piece { return s.out.pieces[s.index] }

func (p *placer) trace(out *output, offset int) spot {
	var reads []*doc.Node
	var unpacked *site
	for {
		index := sort.Search(len(out.pieces)-1, func(i int) bool { return out.pieces[i].end > offset })
		written := out.pieces[index]
		reads = slices.Concat(written.reads, reads)
		p.r.spend(nodeSteps + len(reads))
		if file := written.site.file; file != nil && !file.IsPacked {
			unpacked = written.site
		}
		lines := p.linesOf(out, written)
		i := sort.Search(len(lines), func(i int) bool { return lines[i].end > offset })
		if i == len(lines) || lines[i].start > offset {
			return spot{out: out, index: index, offset: offset, reads: reads, unpacked: unpacked}
		}
		out, offset = lines[i].from, lines[i].offset+offset-lines[i].start
	}
}

// linesOf pairs the lines of a piece with the equal ones that it included, in order.
func (p *placer) linesOf(out *output, written *piece) []copiedLine {
	lines, isPaired := p.lines[written]
	if isPaired || len(written.included) == 0 {
		return lines
	}
	sources := map[string][]copiedLine{}
	for _, included := range written.included {
		p.eachLine(included.String(), 0, func(line string, start int) {
			sources[line] = append(sources[line], copiedLine{from: included, offset: start})
		})
	}
	p.eachLine(out.String()[written.start:written.end], written.start, func(line string, start int) {
		if equal := sources[line]; len(equal) > 0 {
			lines, sources[line] = append(lines, copiedLine{start: start, end: start + len(line), from: equal[0].from, offset: equal[0].offset}), equal[1:]
		}
	})
	p.lines[written] = lines
	return lines
}

func (p *placer) eachLine(text string, offset int, visit func(line string, start int)) {
	for line := range strings.Lines(text) {
		p.r.spend(nodeSteps)
		if content := strings.TrimSpace(line); content != "" {
			visit(content, offset+strings.Index(line, content))
		}
		offset += len(line)
	}
}

// inTemplate returns the stretch of a template that wrote a stretch of the output.
func (p *placer) inTemplate(out *output, source *doc.Source, at fact.Position) fact.Position {
	start := source.Offset(at)
	end := source.Offset(fact.Position{Line: at.EndLine, Column: at.EndColumn})
	from := p.trace(out, start)
	written := from.piece()
	if outer := cmp.Or(from.unpacked, written.site); outer != written.site || !outer.isText || outer.file == nil {
		return outer.position()
	}
	start, length := written.site.start+from.offset-written.start, max(end-start, 0)
	return written.site.file.span(start, min(start+length, written.site.end))
}

func (p *placer) place(out *output, source *doc.Source, node *doc.Node) {
	at := p.trace(out, source.Offset(node.At))
	value := cmp.Or(p.copyOf(node, at), p.blockSource(node, at), p.scalarSource(node, at))
	var toggle *doc.Node
	// A script and a secret are found by their text, which only the template holds.
	if !strings.Contains(node.Value, "\n") && !secret.IsDistinctive(node.Value) {
		toggle = p.trace(out, source.Offset(node.Position())).piece().toggle
	}
	if node.At = p.inTemplate(out, source, node.At); node.KeyAt.Line > 0 {
		node.KeyAt = p.inTemplate(out, source, node.KeyAt)
	}
	via := &fact.Related{Position: node.Position(), Label: "rendered here"}
	if value != nil && value.At.Path != "" {
		p.adopt(node, value, via)
		return
	}
	if toggle != nil {
		node.At, node.KeyAt, node.Via = toggle.At, toggle.KeyAt, via
	}
	for _, child := range node.Children {
		p.place(out, source, child)
	}
}

// adopt places a node, and all that it holds, on its equal among the values.
func (p *placer) adopt(node, value *doc.Node, via *fact.Related) {
	p.r.spend(nodeSteps + len(node.Children)*len(node.Children)/bytesPerStep)
	node.At, node.KeyAt, node.Via = value.At, value.KeyAt, via
	for i, child := range node.Children {
		if node.Is(doc.List) && i < len(value.Children) {
			p.adopt(child, value.Children[i], via)
		} else {
			p.adopt(child, cmp.Or(value.Get(child.Key), value), via)
		}
	}
}

// copyOf finds the value of which an action wrote a node as a copy, as toYaml does.
func (p *placer) copyOf(node *doc.Node, at spot) *doc.Node {
	if at.piece().site.isText || !node.Present() {
		return nil
	}
	digest := p.digest(node)
	for _, read := range at.reads {
		if p.digest(read) == digest && read.At.Path != "" {
			return read
		}
		if within := p.equalsIn(read, node); len(within) > 0 {
			return within[0]
		}
	}
	// A function such as merge leaves no trace, but there may be only one value that it can have come from.
	if anywhere := p.equalsIn(p.values, node); len(anywhere) == 1 && node.Key != "" && node.Key != "name" {
		return anywhere[0]
	}
	return nil
}

// equalsIn returns the nodes within a value that have the key and the content of a node.
func (p *placer) equalsIn(value, node *doc.Node) []*doc.Node {
	keyed := func(each *doc.Node) uint64 {
		return maphash.Comparable(p.seed, [2]uint64{maphash.String(p.seed, each.Key), p.digest(each)})
	}
	if p.contents[value] == nil {
		p.contents[value] = map[uint64][]*doc.Node{}
		value.Walk(func(each *doc.Node) {
			if p.r.spend(nodeSteps); each.At.Path != "" {
				p.contents[value][keyed(each)] = append(p.contents[value][keyed(each)], each)
			}
		})
	}
	return p.contents[value][keyed(node)]
}

// digest is the same for equal content, in whichever order a mapping has its keys.
func (p *placer) digest(node *doc.Node) uint64 {
	sum, isKnown := p.digests[node]
	if isKnown {
		return sum
	}
	p.r.spend(nodeSteps + len(node.Value)/bytesPerStep)
	sum = maphash.String(p.seed, node.Value)
	for i, child := range node.Children {
		place := maphash.String(p.seed, child.Key)
		if node.Is(doc.List) {
			place = uint64(i)
		}
		if child.Present() {
			sum += maphash.Comparable(p.seed, [2]uint64{place, p.digest(child)})
		}
	}
	p.digests[node] = sum
	return sum
}

// blockSource finds the value that fills a block of text by itself, as a script or as settings in JSON do.
func (p *placer) blockSource(node *doc.Node, at spot) *doc.Node {
	if !node.Is(doc.String) || node.At.EndLine == node.At.Line || !at.piece().site.isText || at.index+1 == len(at.out.pieces) {
		return nil
	}
	next := at.out.pieces[at.index+1]
	written := at.out.String()[next.start:next.end]
	p.r.spend((len(written) + len(node.Value)) / nodeSteps)
	if len(next.reads) == 0 || !slices.Equal(strings.Fields(written), strings.Fields(node.Value)) {
		return nil
	}
	return next.reads[0]
}

// scalarSource finds the value that a scalar was made of: the longest that it holds, or else the only one
// that was read for it. A sentence in which the template has words of its own stays in the template.
func (p *placer) scalarSource(node *doc.Node, at spot) (source *doc.Node) {
	if !isScalar(node) || node.At.EndLine != node.At.Line && at.piece().site.isText {
		return nil
	}
	end := at.offset + max(node.At.EndColumn-node.At.Column, 1)
	var reads []*doc.Node
	for _, written := range at.out.pieces[at.index:] {
		if written.start >= end {
			break
		}
		text := at.out.String()[max(written.start, at.offset):min(written.end, end)]
		if written.site.isText && strings.Contains(node.Value, " ") && strings.ContainsFunc(text, unicode.IsLetter) {
			return nil
		}
		reads = append(reads, written.reads...)
	}
	p.r.spend(times(len(reads), 1+len(node.Value)/bytesPerStep))
	reads = slices.DeleteFunc(reads, func(read *doc.Node) bool { return !isScalar(read) || read.Value == "" })
	for _, read := range reads {
		if strings.Contains(node.Value, read.Value) && len(read.Value) > len(source.Text()) {
			source = read
		}
	}
	if source == nil && len(slices.Compact(reads)) == 1 {
		return reads[0]
	}
	return source
}
