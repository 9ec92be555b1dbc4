package fix

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// secrets is what the scan knows of those in one file.
type secrets struct {
	lines map[int]bool
	// values may be repeated where nothing shows what they are.
	values []string
}

func (p *planner) secretsIn(file *patch.File) secrets {
	found := secrets{lines: map[int]bool{}}
	mark := func(at fact.Position) {
		for line := at.Line; line <= max(at.Line, at.EndLine); line++ {
			found.lines[line] = true
		}
	}
	for _, match := range secret.Find(file.Text) {
		mark(file.Span(match.Start, match.End))
	}
	for _, subject := range p.first.reading.Subjects {
		for _, each := range subject.Facts {
			_, isSecret := each.(*fact.Secret)
			at := each.Source().At
			if at.Line == 0 || !isSecret && !strings.Contains(each.Source().Excerpt, fact.Mask) {
				continue
			}
			holder, err := p.open(at.Path)
			if err == nil && holder.File == file {
				mark(at)
			}
			if err == nil && isSecret {
				found.values = append(found.values, lastWord(holder.File, at)...)
			}
		}
	}
	return found
}

func lastWord(file *patch.File, at fact.Position) []string {
	const shortest = 6
	span := file.SpanOf(at)
	words := strings.FieldsFunc(file.Text[span.Start:span.End], func(r rune) bool { return strings.ContainsRune(" \t\n\"'=:", r) })
	return slices.DeleteFunc(words[max(len(words)-1, 0):], func(word string) bool { return len(word) < shortest })
}

// hides reports whether a text holds a secret, or something that a terminal or a CI runner would obey.
func (s secrets) hides(text string) bool {
	text = strings.TrimPrefix(text, "\ufeff")
	isControl := func(r rune) bool {
		return unicode.IsControl(r) && r != '\t' && r != '\n' || unicode.Is(unicode.Bidi_Control, r)
	}
	return strings.ContainsFunc(strings.ReplaceAll(text, "\r\n", "\n"), isControl) || has.Any(text, "##[", "##vso[", "##teamcity[") ||
		strings.HasPrefix(strings.TrimSpace(text), "::") || secret.RedactLine(text, s.values) != text
}

// Diff returns a unified diff. It leaves out each change that it could not show without a secret, and says if there is one.
func (c Change) Diff() (diff string, isWhole bool) {
	if !c.Before.IsUTF8() {
		return "", false
	}
	before := string(c.Before.Saved())
	lines, context := strings.SplitAfter(before, "\n"), 3
	isHidden := func(i int) bool {
		return i >= 0 && i < len(lines) && (c.secrets.lines[i+1] || c.secrets.hides(lines[i]))
	}
	all := udiff.Lines(before, string(c.After.Saved()))
	shown := slices.DeleteFunc(slices.Clone(all), func(edit udiff.Edit) bool {
		first := strings.Count(before[:edit.Start], "\n")
		end := first + len(slices.Collect(strings.Lines(before[edit.Start:edit.End])))
		for i := first; i < end; i++ {
			if isHidden(i) {
				return true
			}
		}
		for distance := range context {
			if isHidden(first-1-distance) || isHidden(end+distance) {
				context = min(context, distance)
			}
		}
		return c.secrets.hides(edit.New)
	})
	if isWhole = len(shown) == len(all); !isWhole && !c.loadsAfter(shown) {
		return "", false
	}
	unified, err := udiff.ToUnifiedDiff(label("a/", c.Path), label("b/", c.Path), before, shown, context)
	return printed(unified), isWhole && err == nil
}

// printed stands in for the library's own printing, which miscounts a hunk without context that has no line on one side.
func printed(diff udiff.UnifiedDiff) string {
	if len(diff.Hunks) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", diff.From, diff.To)
	stretch := func(first, count int) string { return fmt.Sprintf("%d,%d", first-1+min(count, 1), count) }
	growth := 0
	for _, hunk := range diff.Hunks {
		var body strings.Builder
		counts := map[udiff.OpKind]int{}
		for _, line := range hunk.Lines {
			counts[line.Kind]++
			body.WriteString(map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}[line.Kind] + line.Content)
			if !strings.HasSuffix(line.Content, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
		}
		before, after := counts[udiff.Equal]+counts[udiff.Delete], counts[udiff.Equal]+counts[udiff.Insert]
		fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", stretch(hunk.FromLine, before), stretch(hunk.FromLine+growth, after), body.String())
		growth += after - before
	}
	return out.String()
}

func (c Change) loadsAfter(edits []udiff.Edit) bool {
	saved, err := udiff.ApplyBytes(c.Before.Saved(), edits)
	if err != nil {
		return false
	}
	file, err := patch.Open(c.Before.Path, saved)
	return err == nil && file.Loads()
}

// label names a file as `patch -p1` reads it.
func label(side, name string) string {
	name = side + strings.TrimPrefix(secret.Redact(name), "/")
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` || strings.Contains(name, " ") {
		return quoted
	}
	return name
}
