package agentconfig

import (
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestPlace(t *testing.T) {
	product := Product{Dirs: []string{".tool"}, UserPaths: []string{".config/tool"}, ManagedPaths: []string{"etc/tool"}}
	for _, test := range []struct {
		place     analyzers.Place
		name, dir string
		scope     fact.Scope
	}{
		{analyzers.Repository, "app/.tool/rules/a.json", "app", fact.ScopeProject},
		{analyzers.Repository, ".tool/settings.local.json", ".", fact.ScopeLocal},
		{analyzers.Repository, ".config/tool/a.json", ".config/tool", fact.ScopeUser},
		{analyzers.Repository, "etc/tool/a.json", "etc/tool", fact.ScopeManaged},
		{analyzers.Home, ".tool/a.json", ".", fact.ScopeUser},
		{analyzers.Home, ".config/tool/a.json", ".", fact.ScopeUser},
		{analyzers.Filesystem, "home/dev/.tool/a.json", "home/dev", fact.ScopeUser},
		{analyzers.Filesystem, "etc/tool/a.json", "", fact.ScopeManaged},
		{analyzers.Filesystem, "srv/etc/tool/a.json", "srv/etc/tool", fact.ScopeManaged},
	} {
		ctx := analyzers.NewContext(&analyzers.Target{Place: test.place}, nil)
		if dir, scope := product.place(ctx, analyzers.NewFile(test.name, nil)); dir != test.dir || scope != test.scope {
			t.Errorf("%s in a %s: got %q, %s; want %q, %s", test.name, test.place, dir, scope, test.dir, test.scope)
		}
	}
}
