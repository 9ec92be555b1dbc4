package transcripts

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

func searchTexts(tb testing.TB, texts ...string) []fact.Fact {
	tb.Helper()
	tree, names := fstest.MapFS{}, []string{"vanished"}
	for i, text := range texts {
		names = append(names, fmt.Sprint(i))
		tree[fmt.Sprint(i)] = &fstest.MapFile{Data: []byte(text)}
	}
	learned := search(tree, names)
	if len(learned.problems) > 0 {
		tb.Fatalf("problems: %+v", learned.problems[0])
	}
	return learned.secrets
}

func TestASecretOnAChunkBoundaryIsFoundOnce(t *testing.T) {
	for _, kind := range []secrettest.Kind{secrettest.GitHub, secrettest.PrivateKey} {
		token := secrettest.Token(kind, "")
		for _, boundary := range []int{chunkSize + margin, chunkSize + 2*margin, 2*chunkSize + margin} {
			for _, before := range []int{-1, 0, 1, 20, len(token), len(token) + 1} {
				column := boundary - before - len("first\n")
				found := searchTexts(t, "first\n"+strings.Repeat(" ", column)+token+strings.Repeat(" ", 3*margin))
				want := fact.Position{Path: "0", Line: 2, Column: column + 1}
				if len(found) != 1 || found[0].Source().At.Start() != want || found[0].(*fact.Secret).Count != 0 {
					t.Errorf("%s %d before %d: got %d facts, want one at %+v", kind, before, boundary, len(found), want)
				}
			}
		}
	}
}

func TestARepeatedSecretIsOneFact(t *testing.T) {
	line := strings.Repeat("word ", 2000) + secrettest.Token(secrettest.GitHub, "") + "\n"
	found := searchTexts(t, "", strings.Repeat(line, 400), strings.Repeat(line, 100))
	if len(found) != 1 {
		t.Fatalf("got %d facts", len(found))
	}
	if got := found[0].(*fact.Secret); got.Count != 500 || got.At.String() != "1:1" || len(got.Via) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestEndlessSecretsAreCutOffAndSaidToBe(t *testing.T) {
	var text strings.Builder
	for i := range maxSecrets + 50 {
		fmt.Fprintln(&text, secrettest.Token(secrettest.GitHub, fmt.Sprint(i)))
	}
	found := searchTexts(t, text.String())
	if problem, ok := found[len(found)-1].(*fact.Problem); len(found) != maxSecrets+1 || !ok || problem.Kind != fact.TooLarge {
		t.Errorf("got %d facts, the last %+v", len(found), found[len(found)-1])
	}
}

type failingTree struct{}

func (failingTree) Open(string) (fs.File, error) { panic("broken") }

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("recovered %v", got)
		}
	}()
	search(failingTree{}, []string{"a"})
}

func TestAnOrdinarySessionHoldsNoSecret(t *testing.T) {
	for _, each := range searchTexts(t, session(16<<20)) {
		t.Errorf("found %+v", each)
	}
}

// session imitates a transcript: ids and digests on every line, code, signatures and the odd screenshot.
func session(size int) string {
	source := rand.NewChaCha8([32]byte{})
	random := func(length int) []byte {
		made := make([]byte, length)
		_, _ = source.Read(made)
		return made
	}
	id := func() string {
		return strings.NewReplacer("-", "a", "_", "b").Replace(base64.RawURLEncoding.EncodeToString(random(18)))
	}
	uuid := func() string {
		return fmt.Sprintf("%x-%x-%x-%x-%x", random(4), random(2), random(2), random(2), random(6))
	}
	const code = `func (s *Server) handleAuthenticationRequest(w http.ResponseWriter, r *http.Request) {\n\ttoken := r.Header.Get(\"Authorization\")\n` +
		`\t// The configuration is read once, from https://docs.example.com/reference/settings.\n\treturn s.store.Lookup(ctx, key)\n}\n`
	var text strings.Builder
	for line := 0; text.Len() < size; line++ {
		fmt.Fprintf(&text, `{"parentUuid":"%s","sessionId":"%s","uuid":"%s","requestId":"req_%s","message":{"id":"msg_%s","content":[{"tool_use_id":"toolu_%s",`,
			uuid(), uuid(), uuid(), id(), id(), id())
		fmt.Fprintf(&text, `"text":"commit %x\n%s"`, random(20), strings.Repeat(code, 1+line%12))
		if line%5 == 0 {
			fmt.Fprintf(&text, `,"signature":"%s"`, base64.StdEncoding.EncodeToString(random(600)))
		}
		if line%2000 == 0 {
			fmt.Fprintf(&text, `,"data":"%s"`, base64.StdEncoding.EncodeToString(random(1<<20)))
		}
		text.WriteString(`}],"usage":{"input_tokens":4,"cache_read_input_tokens":18231}}}` + "\n")
	}
	return text.String()
}

func BenchmarkSearch(b *testing.B) {
	tree := fstest.MapFS{"session": {Data: []byte(session(64 << 20))}}
	b.SetBytes(int64(len(tree["session"].Data)))
	for b.Loop() {
		search(tree, []string{"session"})
	}
}
