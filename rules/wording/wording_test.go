package wording

import (
	"crypto/sha256"
	"fmt"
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

func TestFrozenIdentitiesNeverChange(t *testing.T) {
	const released = "c20dd3fcf752bf3a2a8e7515d5b1b8aa43756ca1b7ede5a19b3250259e6cbbd0"
	if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(identityTable, "\r", "")))); sum != released {
		t.Errorf("identities.tsv has the digest %s; a change to it breaks users' baselines", sum)
	}
	for code := range identities() {
		if flawsByCode()[code] == "" {
			t.Errorf("the flaw %s is gone or renamed, and with it the fingerprints that users stored", code)
		}
	}
}
