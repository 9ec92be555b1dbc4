package compose

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// readWritten reads a file that a script writes. Its services alone are judged: what it is merged with is not known.
func readWritten(ctx *analyzers.Context, _ *fact.Subject, source *doc.Source) {
	if knowledge.IsTest(source.Path) {
		return
	}
	conditions := map[fact.Position]string{}
	file := &analyzers.File{Source: placedByLine(withoutUnknownLines(ctx, source), conditions), Sniffed: true}
	dir := file.Dir()
	if name, inCheckout := fact.Path(source.SavedAs).InCheckout(); inCheckout {
		dir = path.Dir(name)
	}
	l := newLoader(ctx, file)
	in := l.place(dir, nil)
	// The script has filled in its own directory, which is no variable of Compose's.
	in.variables.entries[string(fact.Checkout[1:])] = dotenv.Entry{Value: string(fact.Checkout)}
	root := l.files([]*analyzers.File{file}, in)
	root.Walk(func(node *doc.Node) {
		l.definitions[node] = slices.DeleteFunc(l.definitions[node], func(each fact.Related) bool { return each.Path == "" })
		if condition := conditions[node.At.Start()]; condition != "" {
			l.conditions[node] = condition
		}
	})
	project := newProject(l, root)
	for _, service := range root.Get("services").Members() {
		project.declare(service.Key)
		for _, start := range []*doc.Node{service.Get("command"), service.Get("entrypoint")} {
			start.Walk(func(node *doc.Node) { ctx.Sources.Understand(node.At) })
		}
	}
	project.read()
}

// placedByLine puts a value where its line is written, not where a variable in it is set, and notes the condition of that line.
func placedByLine(source *doc.Source, conditions map[fact.Position]string) *doc.Source {
	return source.Assembled(source.SavedAs, source.Text, func(start, end int) fact.Origin {
		const reach = 200
		origin, before := source.Origin(start, end), source.Text[max(start-reach, 0):start]
		lead := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " ")
		if lead != "" {
			line := source.Origin(start-len(lead), start)
			if line.At.Line != origin.At.Line {
				origin.At = line.At
			}
			origin.Condition = line.Condition
		}
		conditions[origin.At.Start()] = origin.Condition
		return origin
	})
}

// withoutUnknownLines names the unknown parts that stand for whole lines, and makes comments of them. Every byte keeps its place.
func withoutUnknownLines(ctx *analyzers.Context, source *doc.Source) *doc.Source {
	text, isNamed := []byte(source.Text), false
	for start := 0; start < len(text); {
		line, _, _ := strings.Cut(source.Text[start:], "\n")
		if rest := strings.TrimLeft(line, " "); strings.HasPrefix(rest, "$") && (rest == line || !strings.Contains(rest, ":")) {
			if !isNamed {
				ctx.Report(&fact.Problem{Origin: source.Origin(start, start+len(line)), Kind: fact.Unknown, Reason: flaw.UnknownLines})
			}
			text[start+len(line)-len(rest)], isNamed = '#', true
			// A part that ends its own last line is followed by the next one.
			if end := strings.Index(line, "} "); rest == line && strings.HasPrefix(line, "${") && end >= 0 {
				text[start+end] = '\n'
			}
		}
		start += len(line) + 1
	}
	return source.Assembled(source.SavedAs, string(text), source.Origin)
}
