package layer

import (
	"archive/tar"
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

type keepNothing struct{}

func (keepNothing) Keep(string, int64, string) Want { return Unwanted }
func (keepNothing) Lists(string, int64) bool        { return false }
func (keepNothing) SearchBinary(string) bool        { return false }

// tarOf leaves the archive open after its one entry, whose size may be more than its text.
func tarOf(tb testing.TB, name string, size int, text string) []byte {
	tb.Helper()
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(size)}); err != nil {
		tb.Fatal(err)
	}
	packed.WriteString(text + strings.Repeat("\x00", -len(text)&511))
	return packed.Bytes()
}

func scanOf(t *testing.T, stored []byte) *Contents {
	t.Helper()
	contents, err := NewScanner(keepNothing{}).Scan(bytes.NewReader(stored), int64(len(stored)))
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestSecretsAtTheEdgesOfWindows(t *testing.T) {
	token := secrettest.Token(secrettest.GitHub, "")
	for _, lines := range []int{0, windowSize - secret.Reach - 5, windowSize - secret.Reach, windowSize - 5, 3 * windowSize} {
		text := strings.Repeat("\n", lines) + token + strings.Repeat("\n", windowSize)
		found := scanOf(t, tarOf(t, "log", len(text), text)).Entries[0]
		if found.Detail == nil || len(found.Secrets) != 1 || found.Secrets[0].At.Line != lines+1 || found.Secrets[0].Count != 0 {
			t.Errorf("after %d lines: %+v", lines, found.Detail)
		}
	}
}

func TestWrappedBase64IsNoToken(t *testing.T) {
	line := "EAAA" + secrettest.Token(secrettest.Opaque, "a") + secrettest.Token(secrettest.Opaque, "b")[:20] + "\n"
	for text, want := range map[string]bool{line: true, line + line: false} {
		if got := scanOf(t, tarOf(t, "data", len(text), text)).Entries[0].Detail != nil; got != want {
			t.Errorf("%d lines: found is %t", len(text)/len(line), got)
		}
	}
}

// packed makes a zstd stream of a head and a body that is repeated.
func packed(t *testing.T, head, body []byte, count int) []byte {
	t.Helper()
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	return append(encoder.EncodeAll(head, nil), bytes.Repeat(encoder.EncodeAll(body, nil), count)...)
}

func TestLimits(t *testing.T) {
	const mib = 1 << 20
	zeros := make([]byte, 8*mib)
	for name, each := range map[string]struct {
		stored []byte
		want   LimitError
	}{
		"declared size":    {tarOf(t, "sparse", maxBytes+1, ""), errBytes},
		"declared surplus": {tarOf(t, "sparse", 3<<30, ""), errExpansion},
		"long name":        {tarOf(t, strings.Repeat("a/", maxName)+"b", 0, ""), errName},
		"real zeros":       {packed(t, tarOf(t, "var/log/lastlog", 320*mib, ""), zeros, 40), ""},
		"undeclared zeros": {packed(t, nil, zeros, 1000), errExpansion},
		"text":             {packed(t, tarOf(t, "log", 800*mib, ""), bytes.Repeat([]byte("\n"), 8*mib), 100), limits[surplusText].err},
		"entries":          {packed(t, nil, bytes.Repeat(tarOf(t, "a", 0, ""), 1000), 1000), limits[surplusEntries].err},
	} {
		if cut := scanOf(t, each.stored).Cut; cut != string(each.want) {
			t.Errorf("%s: cut is %q, want %q", name, cut, each.want)
		}
	}
}

func TestALayerIsHeldToWhatItsArchiveStores(t *testing.T) {
	const size = 1_000_000 * 512
	stored := packed(t, nil, bytes.Repeat(tarOf(t, "a", 0, ""), 1000), 1000)
	archive, err := OpenArchive(bytes.NewReader(stored), int64(len(stored)))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if err := archive.Admit(3 << 30); !errors.Is(err, errExpansion) {
		t.Errorf("a member of 3 GiB: %v", err)
	}
	if contents, err := NewScanner(keepNothing{}).ScanMember(archive, archive, size); err != nil || contents.Cut != string(limits[surplusEntries].err) {
		t.Errorf("a million entries are not cut: %v", err)
	}
}

func TestUnlistedFiles(t *testing.T) {
	layerOf := func(names ...string) *Contents {
		var stored []byte
		for _, name := range names {
			stored = append(stored, tarOf(t, name, 0, "")...)
		}
		return scanOf(t, stored)
	}
	layers := []*Contents{layerOf("a/first", "a/kept", "a/gone", "a/dir/x"), layerOf("a/.wh.gone", "a/new", "a/first", "a/dir", "a/other")}
	Relist(layers)
	var listed []string
	for _, entry := range layers[1].Entries {
		listed = append(listed, entry.Name)
	}
	if slices.Sort(listed); !slices.Equal(listed, []string{"a/dir", "a/first", "a/new"}) {
		t.Errorf("the upper layer lists %v", listed)
	}
	for name, want := range map[string]bool{"a/kept": true, "a/other": true, "a/gone": false, "a/never": false} {
		if _, found := FindUnlisted(layers, name); found != want {
			t.Errorf("%s: found is %t", name, found)
		}
	}
}

func TestLongUTF16CountsAsUnsearched(t *testing.T) {
	text := "\xff\xfe" + strings.Repeat("a\x00", windowSize)
	if binaries := scanOf(t, tarOf(t, "log", len(text), text)).Binaries; binaries != 1 {
		t.Errorf("%d files count as unsearched", binaries)
	}
}

func TestShelfKeepsTheSameInAnyOrder(t *testing.T) {
	sizes := []int{10, 5000, 900, 3000, 1000, 20}
	for range sizes {
		sizes = append(sizes[1:], sizes[0])
		full, files := shelf{room: 5000}, make([]Entry, len(sizes))
		for i, size := range sizes {
			full.put(&files[i], make([]byte, size))
		}
		for i, size := range sizes {
			if isKept := files[i].IsKept(); isKept != (size <= 1000) {
				t.Errorf("in the order %v, %d kept is %t", sizes, size, isKept)
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add(tarOf(f, "../a/.wh.b", 1, "x"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		contents, err := NewScanner(keepNothing{}).Scan(bytes.NewReader(stored), int64(len(stored)))
		if err != nil {
			return
		}
		for _, entry := range contents.Entries {
			if entry.Name != CleanName(entry.Name) {
				t.Errorf("%q is not confined", entry.Name)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	text := strings.Repeat("func (s *scanner) readFile(entry *Entry) error { return nil }\n", 200)
	var stored []byte
	for i := range 1000 {
		stored = append(stored, tarOf(b, "src/"+strconv.Itoa(i), len(text), text)...)
	}
	b.SetBytes(int64(len(stored)))
	for b.Loop() {
		if _, err := NewScanner(keepNothing{}).Scan(bytes.NewReader(stored), int64(len(stored))); err != nil {
			b.Fatal(err)
		}
	}
}
