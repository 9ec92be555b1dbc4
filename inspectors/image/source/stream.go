package source

import (
	"archive/tar"
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
	"github.com/bulkhead-lint/bulkhead/internal/progress"
)

// maxDocuments bounds the manifests and configurations that a stream leaves in memory.
const maxDocuments = 64 << 20

// streamed is an archive that could be read only once. Its manifest tends to come
// last, so each member was taken for a document or scanned as a layer on its way past.
type streamed struct{ members[streamedPart] }

type streamedPart struct {
	document []byte
	layer    *layer.Contents
	// err says why the member is not a layer, which matters only if a manifest says that it is.
	err error
}

func (r reader) fromStream(stream io.Reader, size int64) (*Image, error) {
	bar := progress.Start(r.Progress, "reading the image", size)
	defer bar.Finish()
	archive, err := layer.OpenArchive(bar.Reader(stream), size)
	if err != nil {
		return nil, fmt.Errorf("the archive %w", damaged(err))
	}
	defer archive.Close()
	room := int64(maxDocuments)
	listed, err := listMembers(archive, func(header *tar.Header, content io.Reader) (part streamedPart, err error) {
		if err := archive.Admit(header.Size); err != nil {
			return part, err
		}
		member := bufio.NewReader(content)
		if header.Size > min(room, maxDocument) || !startsAsJSON(member) {
			part.layer, part.err = r.scanner.ScanMember(archive, member, header.Size)
			return part, r.scanner.Exceeded()
		}
		room -= header.Size
		part.document, err = io.ReadAll(member)
		return part, err
	})
	if err != nil {
		return nil, err
	}
	return r.fromStore(streamed{listed})
}

// startsAsJSON tells a document from a tar, whose first block has zero bytes whatever its first name is.
func startsAsJSON(member *bufio.Reader) bool {
	// A short member gives what there is.
	head, _ := member.Peek(512)
	text := bytes.TrimSpace(head)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && bytes.IndexByte(head, 0) < 0
}

func (s streamed) open(name string) (io.ReadCloser, int64, error) {
	part, err := s.find(name)
	return io.NopCloser(bytes.NewReader(part.document)), int64(len(part.document)), err
}

func (s streamed) scanned(name string) (*layer.Contents, error) {
	part, err := s.find(name)
	switch {
	case err != nil:
		return nil, err
	case part.document != nil:
		return nil, tar.ErrHeader
	}
	return part.layer, part.err
}
