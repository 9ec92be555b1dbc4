package imageconfig

import (
	"cmp"
	"io"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const defaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// readStart reads what runs when a container starts, and the scripts that this leads to.
func (i image) readStart() {
	workload := i.Workload
	workload.Dir = path.Clean("./" + i.config.Get("WorkingDir").Text())
	runner := workload.Runner(i.ctx, fact.PhaseGuest)
	runner.Variables = i.variables
	runner.Start(i.command(i.config.Get("Entrypoint").Items()), i.command(i.config.Get("Cmd").Items()))
	switch check := i.config.Get("Healthcheck", "Test").Items(); {
	case len(check) < 2:
	case check[0].Text() == "CMD-SHELL":
		runner.Shell(check[1].Text(), check[1].At, i.ctx.Sources.Text)
	default:
		runner.Exec(i.command(check[1:]))
	}
}

// command spells out the path of a program that is found on PATH and is a shell script.
func (i image) command(items []*doc.Node) []shell.Word {
	words := analyzers.Words(items...)
	if len(words) == 0 || strings.Contains(words[0].Text, "/") {
		return words
	}
	for dir := range strings.SplitSeq(cmp.Or(i.variables["PATH"], defaultPath), ":") {
		found := path.Join("/", dir, words[0].Text)
		if i.isScript(found[1:]) {
			words[0].Text = found
			break
		}
	}
	return words
}

func (i image) isScript(name string) bool {
	file, err := i.ctx.Tree.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len("#!"))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == "#!"
}
