package analyzers

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	maxExcerpt = 160
	// maxLabel bounds what each finding about a subject repeats.
	maxLabel = 1024
	// excerptMargin is redacted along with an excerpt, so that a token cut by its edge is still recognised.
	excerptMargin = 512
	// maxSecrets bounds the values that each excerpt is searched for. An analysis with more quotes nothing.
	maxSecrets = 1000
)

var fileSeed = maphash.MakeSeed()

// An ending is the work that follows the last analyzer.
type ending struct{ *Context }

// Finish ends the analysis, and returns its facts with the files that it
// claimed. No fact leaves a context any other way, so all of them are redacted.
func Finish(ctx *Context) (found fact.Set, claimed []string) {
	c := ending{ctx}
	c.nameNotUnderstood()
	c.reportBudgets()
	c.Secrets.searchRules()
	// What a trial only opened is left to the analysis that reports on it.
	if !c.isAside {
		c.Secrets.searchFiles()
		for _, name := range slices.Sorted(maps.Keys(c.Sources.files)) {
			c.readWaivers(c.Sources.files[name])
		}
		c.Secrets.hidePlaced()
	}
	c.dropExcess()
	c.Secrets.markOwn()
	c.Secrets.markThrowaways()
	c.redact()
	for _, subject := range c.found.Subjects {
		subject.Label = secret.Shortened(subject.Label, maxLabel)
	}
	return c.found, slices.Sorted(maps.Keys(c.Sources.claimed))
}

// redact masks each text by what it shows itself, and by the secrets that the analysis met anywhere else.
func (c ending) redact() {
	slices.Sort(c.Secrets.values)
	c.Secrets.values = slices.Compact(c.Secrets.values)
	distinctive := slices.DeleteFunc(slices.Clone(c.Secrets.values), func(value string) bool { return !secret.IsDistinctive(value) })
	distinctive = distinctive[:min(len(distinctive), maxSecrets)]
	redactLine := remembered(func(lines [2]string) string { return secret.RedactBelow(lines[0], lines[1], c.Secrets.values) })
	unparsed := c.unparsedLines()
	hashOf := remembered(func(file *File) uint64 { return maphash.String(fileSeed, file.Text) })
	fact.Rewrite(c.found.Subjects, fact.Rewriter{
		Origin: func(origin *fact.Origin) {
			if file := c.Sources.files[origin.At.Path]; file != nil && file.Text != "" && c.Place == Repository {
				origin.FileHash = hashOf(file)
			}
			if origin.Excerpt == "" && (len(unparsed) == 0 || !unparsed[origin.At.String()]) {
				origin.Excerpt = c.excerpt(origin.At, redactLine)
				// In a list of arguments, the flag that gives a password away stands on another line.
				if stock := c.Secrets.stock[origin.At.WholeLine()]; stock != nil && !strings.Contains(origin.Excerpt, fact.Mask) {
					origin.Excerpt = secret.RedactKnown(origin.Excerpt, stock[:min(len(stock), maxSecrets)])
				}
			}
		},
		Position: func(at *fact.Position) {
			if file := c.Sources.files[at.Path]; file != nil {
				*at = file.WithEnd(*at)
			}
		},
		Words: secret.RedactWords,
		Text:  remembered(func(text string) string { return secret.RedactKnown(text, distinctive) }),
	})
}

// unparsedLines returns the lines at which a parser gave up. Nothing says which part of one is a secret.
func (c ending) unparsedLines() map[string]bool {
	lines := map[string]bool{}
	for _, subject := range c.found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			if problem.Kind == fact.Unreadable || problem.Kind == fact.Rejected {
				lines[problem.At.String()] = true
			}
		}
	}
	return lines
}

// remembered spares doing the same work again, since facts repeat their names, fixes, lines and files.
func remembered[In comparable, Out any](work func(In) Out) func(In) Out {
	done := map[In]Out{}
	return func(given In) Out {
		result, known := done[given]
		if !known {
			result = work(given)
			done[given] = result
		}
		return result
	}
}

// excerpt gives redact the line above too, where a flag may stand.
func (c ending) excerpt(at fact.Position, redact func(lines [2]string) string) string {
	file := c.Sources.files[at.Path]
	if file == nil || len(c.Secrets.values) > maxSecrets || c.Secrets.variables[at.Path] > MaxFacts || c.Secrets.stores[at.Path] {
		return ""
	}
	above, line := file.Line(at.Line-1), file.Line(at.Line)
	if above = above[max(len(above)-maxExcerpt, 0):]; len(line) <= maxExcerpt {
		return strings.ToValidUTF8(strings.TrimSpace(redact([2]string{above, line})), "?")
	}
	// In a long line, as in minified JSON, start at the word that the fact points at.
	column := min(max(at.Column-1, 0), len(line))
	start := max(column-excerptMargin, 0)
	start += strings.LastIndexAny(line[start:column], " \t,{[") + 1
	if start > 0 {
		above = line[max(start-maxExcerpt, 0):start]
	}
	line = line[start:min(start+maxExcerpt+excerptMargin, len(line))]
	return strings.ToValidUTF8(secret.Shortened(strings.TrimSpace(redact([2]string{above, line})), maxExcerpt), "?")
}
