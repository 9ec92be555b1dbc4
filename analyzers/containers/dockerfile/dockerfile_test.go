package dockerfile_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestAFileThatIsCutShortEarnsNoCreditForItsUser(t *testing.T) {
	text := "FROM a\nUSER app\n" + strings.Repeat("COPY a b c d e f g h /\n", 20_000) + "USER root\n"
	tree, subject := fstest.MapFS{"Dockerfile": {Data: []byte(text)}}, &fact.Subject{}
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, builtin.Registry())
	dockerfile.Read(ctx, subject, dockerfile.Build{File: "Dockerfile", Context: "."})
	if !ctx.Budget("Dockerfile").Exhausted() {
		t.Fatal("it was read to its end")
	}
	if user := fact.First[fact.User](subject); user == nil || !user.IsRoot() {
		t.Errorf("got the user %v", user)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("ARG A=b\nFROM ${A:-c} AS d\nENV E=\"$A\" F=g\nCOPY <<H /etc/sudoers\nu ALL=NOPASSWD: ALL\nH\nRUN <<I\nls\nI\n" +
		"FROM d\nADD https://example.com/a.sh /\nHEALTHCHECK CMD [\"a\"]\nUSER $E\nENTRYPOINT [\"gosu\", \"u\"]\n")
	f.Fuzz(func(t *testing.T, text string) {
		tree, subject := fstest.MapFS{"Dockerfile": {Data: []byte(text)}}, &fact.Subject{}
		ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, builtin.Registry())
		dockerfile.Read(ctx, subject, dockerfile.Build{File: "Dockerfile", Context: "."})
		if fact.First[fact.User](subject) == nil && fact.First[fact.Problem](subject) == nil {
			t.Error("it has neither a user nor a problem")
		}
	})
}
