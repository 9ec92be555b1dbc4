package wording

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func TestValuesStayText(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Fix(remedy.AddTo.With("{2}", "%s")), "Add `{2}` to `%s`."},
		{Fix(remedy.UseOneOf.With("a", "b", "c")), "Use one of `a`, `b`, `c`."},
		{Fix(remedy.Remove.With("a").And(remedy.DeleteComment)), "Remove `a`. Delete the comment."},
		{Fix(nil), ""},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestRewordingKeepsIdentity(t *testing.T) {
	missing := flaw.MissingFile.With("run.sh")
	defer func(kept Sentence) { flawsByCode()[missing.Code] = kept }(flawsByCode()[missing.Code])
	flawsByCode()[missing.Code] = "There is no `{1}`."
	if said, known := Flaw(missing), Identity(missing); said != "There is no `run.sh`." || known != "`run.sh` is missing, so it was not read." {
		t.Errorf("it is worded %q and known as %q", said, known)
	}
}

func TestNewFlawIsKnownByCodeAndValues(t *testing.T) {
	later := fact.Remark{Code: "later"}
	if Identity(later.With("a", "b")) == Identity(later.With("ab")) || !strings.HasPrefix(Identity(later), "later") {
		t.Errorf("identities %q and %q", Identity(later.With("a", "b")), Identity(later.With("ab")))
	}
}

// retired are the flaws that nothing reports any more.
//
//go:embed testdata/retired.txt
var retired string

func TestFrozenIdentitiesNeverChange(t *testing.T) {
	const released = "5fb27cbce0f5ec0fee0bf5015647e78c5ddf790f79fcacd43eb1a2324fbd7cb2"
	if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(identityTable, "\r", "")))); sum != released {
		t.Errorf("identities.tsv has the digest %s; a change to it breaks users' baselines", sum)
	}
	for code := range identities() {
		if flawsByCode()[code] == "" && !slices.Contains(strings.Fields(retired), string(code)) {
			t.Errorf("the flaw %s is gone or renamed, and with it the fingerprints that users stored", code)
		}
	}
}
