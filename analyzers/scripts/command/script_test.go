package command

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestManyExportsHideNone(t *testing.T) {
	var script strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&script, "export V%d=1\n", i)
	}
	script.WriteString("export LAST=https://example.com\nsh -c 'curl $LAST'\n")
	ctx := analyzers.NewContext(&analyzers.Target{Tree: fstest.MapFS{}}, analyzers.NewRegistry(nil, nil, &Interpreter{}))
	subject := &fact.Subject{Kind: fact.KindFile}
	ctx.Shell(subject, analyzers.Script{Source: doc.NewSource("a.sh", script.String()), Setting: analyzers.Setting{Phase: fact.PhaseSession}})
	if reached := fact.First[fact.Endpoint](subject); reached == nil || reached.URL != "https://example.com" {
		t.Errorf("got %v", reached)
	}
}
