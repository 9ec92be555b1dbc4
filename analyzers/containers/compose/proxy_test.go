package compose

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestProxyRulesGoToTheEnclosedGuestAlone(t *testing.T) {
	tree := fstest.MapFS{
		"proxy/hosts.allow": {Data: []byte("example.com")},
		"compose.yaml": {Data: []byte(`
services:
  claude: {image: tools, networks: [jail]}
  codex: {image: tools, networks: [jail, default]}
  db: {image: postgres, networks: [jail]}
  proxy: {image: proxy, networks: [jail, default], volumes: ["./proxy:/etc/proxy:ro"]}
networks:
  jail: {internal: true}`)},
	}
	allowlist := analyzers.Format{Name: "allowlist", Paths: []string{"*.allow"}, Embed: func(_ *analyzers.Context, subject *fact.Subject, source *doc.Source) {
		subject.Add(&fact.Destination{Effect: fact.Allow, Host: fact.HostPattern(source.Text)})
	}}
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, analyzers.NewRegistry([]analyzers.Format{allowlist}, nil, noCommands{}))
	analyze(ctx, ctx.Sources.Optional("compose.yaml", Name))
	found, claimed := analyzers.Finish(ctx)
	var filtered []string
	for _, subject := range found.Subjects {
		if fact.First[fact.Destination](subject) != nil {
			filtered = append(filtered, subject.Name)
		}
	}
	if !slices.Equal(filtered, []string{"claude"}) || !slices.Equal(claimed, []string{"proxy/hosts.allow"}) {
		t.Errorf("the rules went to %v, and %v was claimed", filtered, claimed)
	}
}
