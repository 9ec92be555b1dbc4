package logins

import (
	"encoding/base64"
	"encoding/pem"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

// storeIn analyzes one file, and fails if any secret of it is reported by itself.
func storeIn(t *testing.T, tree fstest.MapFS, place analyzers.Place, name string) (found *fact.CredentialStore) {
	t.Helper()
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree, Place: place}, nil)
	analyze(ctx, ctx.Sources.Optional(name, "test"))
	found = fact.First[fact.CredentialStore](ctx.FileSubject(name))
	if analyzers.Finish(ctx); fact.First[fact.Secret](ctx.FileSubject(name)) != nil {
		t.Errorf("%s: a secret is reported apart from its store", name)
	}
	return found
}

func TestOnlyAKeyThatWorksByItselfCounts(t *testing.T) {
	body := secrettest.Token(secrettest.Opaque, "1") + secrettest.Token(secrettest.Opaque, "2")
	const key, magic = "PRIVATE KEY", "openssh-key-v1\x00\x00\x00\x00"
	for block, want := range map[*pem.Block]bool{
		{Type: key, Bytes: []byte(body)}:                true,
		{Type: "ENCRYPTED " + key, Bytes: []byte(body)}: false,
		{Type: "RSA " + key, Bytes: []byte(body), Headers: map[string]string{"Proc-Type": "4,ENCRYPTED"}}: false,
		{Type: "OPENSSH " + key, Bytes: []byte(magic + "\x04none" + body)}:                                true,
		{Type: "OPENSSH " + key, Bytes: []byte(magic + "\x0aaes256-ctr" + body)}:                          false,
		{Type: "OPENSSH " + key, Bytes: []byte(magic + "\x04none sk-ssh-ed25519@openssh.com" + body)}:     false,
	} {
		tree := fstest.MapFS{".ssh/key": {Data: pem.EncodeToMemory(block)}}
		if got := storeIn(t, tree, analyzers.Home, ".ssh/key"); (got != nil) != want {
			t.Errorf("%s %q: got %+v", block.Type, block.Bytes[:30], got)
		}
	}
}

func TestModeIsStatedOnlyWhereItDecides(t *testing.T) {
	const name = "home/dev/.vault-token"
	for _, test := range []struct {
		place        analyzers.Place
		parent, want fs.FileMode
	}{{analyzers.Filesystem, 0o755, 0o644}, {analyzers.Filesystem, 0o700, 0}, {analyzers.Repository, 0o755, 0}} {
		tree := fstest.MapFS{
			"home/dev": {Mode: fs.ModeDir | test.parent},
			name:       {Data: []byte(secrettest.Token(secrettest.Opaque, "")), Mode: 0o644},
		}
		if got := storeIn(t, tree, test.place, name); got.Mode != test.want || got.Path != "~/.vault-token" || got.OwnHome {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestExpiry(t *testing.T) {
	jwt := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp":1925000000}`)) + ".x"
	for member, want := range map[string]string{
		`"expiresAt":1925000000000`: "2031-01-01", `"expires":"1925000000"`: "2031-01-01", `"expiry":"2031-01-01T10:00:00Z"`: "2031-01-01",
		`"access_token":"` + jwt + `"`: "2031-01-01", `"expires":3600`: "", `"expiry":"soon"`: "",
	} {
		tree := fstest.MapFS{".codex/auth.json": {Data: []byte(`{"refresh_token":"` + secrettest.Token(secrettest.Opaque, "") + `",` + member + "}")}}
		if got := storeIn(t, tree, analyzers.Home, ".codex/auth.json"); got.Expires != want {
			t.Errorf("%s: got %q", member, got.Expires)
		}
	}
}

func FuzzReaders(f *testing.F) {
	f.Add("machine a password b\n_auth=c\nhttps://a:b@c\n1:2:3:4:5")
	f.Fuzz(func(t *testing.T, text string) {
		for _, known := range toolStores {
			ctx := analyzers.NewContext(&analyzers.Target{Tree: fstest.MapFS{}}, nil)
			if held := known.read(ctx, analyzers.NewFile("store", []byte(text))); held.found && text == "" {
				t.Errorf("%s: found in an empty file", known.what)
			}
		}
	})
}
