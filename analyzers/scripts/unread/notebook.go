package unread

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// inNotebook judges the code cells of a Jupyter notebook as one Python program and one shell script. Its prose and outputs run nothing.
func inNotebook(name, text string) (analyzers.Sign, bool) {
	document, _ := doc.Parse(doc.NewSource(name, text), doc.JSON) // one that does not parse has no cells to run
	var python, script excerpt
	for _, cell := range document.Root().Get("cells").Items() {
		if cell.Get("cell_type").Text() != "code" {
			continue
		}
		isScript := false
		for _, line := range cell.Get("source").OneOrMany() {
			isScript = isScript || strings.HasPrefix(line.Text(), "%%bash") || strings.HasPrefix(line.Text(), "%%sh")
			if isScript || strings.HasPrefix(strings.TrimSpace(line.Text()), "!") {
				script.add(line)
			} else {
				python.add(line)
			}
		}
	}
	if sign, shows := python.find(name+".py", text); shows {
		return sign, true
	}
	return script.find(name+".sh", text)
}

// An excerpt is lines taken from a notebook, with the number of each in it.
type excerpt struct {
	text    strings.Builder
	numbers []int
}

func (e *excerpt) add(node *doc.Node) {
	for line := range strings.SplitSeq(strings.TrimSuffix(node.Text(), "\n"), "\n") {
		e.text.WriteString(line + "\n")
		e.numbers = append(e.numbers, node.At.Line)
	}
}

func (e *excerpt) find(name, notebook string) (analyzers.Sign, bool) {
	sign, shows := inText(name, e.text.String())
	if shows {
		number := e.numbers[strings.Count(e.text.String()[:sign.Offset], "\n")]
		sign.Offset = 0
		for range number - 1 {
			sign.Offset = endOf(notebook, sign.Offset, "\n") + 1
		}
	}
	return sign, shows
}
