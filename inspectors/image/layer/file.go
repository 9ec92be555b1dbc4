package layer

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	// headSize is the stretch in which a zero byte marks a binary file, as it does for git.
	headSize   = 8000
	windowSize = 1 << 20
	// MaxSecrets bounds the different secrets that are listed for one file.
	MaxSecrets = 100
)

// readFile searches a regular file, and keeps it if the selector wants it.
func (s *scan) readFile(entry *Entry, content io.Reader) error {
	size := entry.Size
	if needed := int(min(size, windowSize)); needed > len(s.buffer) {
		s.buffer = make([]byte, min(2*needed, windowSize))
	}
	window := s.buffer[:min(size, windowSize)]
	head := window[:min(size, headSize)]
	if _, err := io.ReadFull(content, head); err != nil {
		return err
	}
	isBinary := bytes.IndexByte(head, 0) >= 0 && !isUTF16(head)
	if isBinary && !s.selector.SearchBinary(entry.Name) {
		s.contents.Binaries++
		return nil
	}
	if _, err := io.ReadFull(content, window[len(head):]); err != nil {
		return err
	}
	text := string(window)
	rest := &io.LimitedReader{R: content, N: size - int64(len(window))}
	if want := s.selector.Keep(entry.Name, size, text); want != Unwanted {
		whole := append(make([]byte, 0, size), window...)[:size]
		if _, err := io.ReadFull(rest, whole[len(window):]); err != nil {
			return err
		}
		if len(whole) > len(text) {
			text = string(whole)
		}
		s.shelves[want].put(entry, whole)
	}
	if isUTF16(head) {
		if rest.N > 0 {
			// It can only be decoded whole.
			s.contents.Binaries++
			return nil
		}
		text = doc.Decode([]byte(text))
	}
	return s.search(entry, text, rest)
}

func isUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

// search slides a window along a file. Each window overlaps the last by enough that no secret is cut in two.
func (s *scan) search(entry *Entry, text string, rest *io.LimitedReader) error {
	for from, line := 0, 1; ; from = secret.Reach {
		s.meter.searched += int64(len(text))
		if err := s.meter.charge(); err != nil {
			return err
		}
		to := len(text)
		if rest.N > 0 {
			to -= secret.Reach
		}
		for _, match := range secret.Find(text) {
			if match.Start >= from && match.Start < to {
				line += strings.Count(text[from:match.Start], "\n")
				from = match.Start
				s.note(entry.detail(), match, text, line)
			}
		}
		if rest.N == 0 {
			return nil
		}
		line += strings.Count(text[from:to], "\n")
		overlap := copy(s.buffer, text[to-secret.Reach:])
		window := s.buffer[:min(windowSize, int64(overlap)+rest.N)]
		if _, err := io.ReadFull(rest, window[overlap:]); err != nil {
			return err
		}
		// A hole of a sparse file costs nothing to store, and could take minutes to search.
		if bytes.Count(window, []byte{0}) == windowSize {
			s.contents.Binaries++
			return nil
		}
		text = string(window)
	}
}

func (s *scan) note(d *Detail, match secret.Match, text string, line int) {
	// A clone lets go of the window.
	found := match.In(text).Fact(strings.Clone(match.Key(text)), fact.StatedAt(fact.Position{Line: line}))
	known := slices.IndexFunc(d.Secrets, func(other *fact.Secret) bool { return other.Digest == found.Digest })
	switch {
	case known >= 0:
		d.Secrets[known].Count = max(d.Secrets[known].Count, 1) + 1
	case len(d.Secrets) < MaxSecrets:
		d.Secrets = append(d.Secrets, found)
		s.meter.secrets++
	default:
		d.MoreSecrets = true
	}
}
