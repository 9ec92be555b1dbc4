package layer

import (
	"archive/tar"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A Scanner reads the layers of one image, which share its limits. It is safe for concurrent use.
type Scanner struct {
	selector Selector
	total    usage
	shelves  map[Want]*shelf
}

// NewScanner starts on an image.
func NewScanner(selector Selector) *Scanner {
	return &Scanner{selector: selector, shelves: map[Want]*shelf{Needed: {room: MaxKept}, Spare: {room: maxSpare}}}
}

// Scan reads a gzip, zstd or plain tar layer to its end. The size is that of the layer as stored.
func (s *Scanner) Scan(stored io.Reader, size int64) (*Contents, error) {
	counted := &counter{source: stored}
	return s.scan(counted, size, counted.count.Load)
}

func (s *Scanner) scan(source io.Reader, size int64, stored func() int64) (*Contents, error) {
	stream, err := unpack(source, size)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	// The contents are allocated apart, so that they do not keep the buffers of the reading alive.
	contents := &Contents{}
	reading := &scan{Scanner: s, meter: meter{stream: stream, total: &s.total, size: size, stored: stored}, contents: contents, isDir: map[string]bool{}}
	err = reading.all()
	slices.Sort(contents.unlisted)
	if passed, isLimit := errors.AsType[LimitError](err); isLimit {
		contents.Cut = string(passed)
		return contents, nil
	}
	if err != nil {
		return nil, err
	}
	contents.Digest, contents.DiffID = stream.digests()
	return contents, nil
}

// scan is the reading of one layer.
type scan struct {
	*Scanner
	meter    meter
	contents *Contents
	// isDir holds the names of the listed entries, and of their directories.
	isDir  map[string]bool
	buffer []byte
}

func (s *scan) all() error {
	archive := tar.NewReader(&s.meter)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// The digests cover the padding too.
			_, err = io.Copy(io.Discard, &s.meter)
			return err
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := s.add(header, archive); err != nil {
			return err
		}
	}
}

const (
	whiteout       = ".wh."
	opaqueWhiteout = ".wh..wh..opq"
)

func (s *scan) add(header *tar.Header, content io.Reader) error {
	entry := Entry{Name: CleanName(header.Name), Mode: header.FileInfo().Mode(), Size: header.Size}
	if err := s.meter.admit(entry.Name, header); err != nil {
		return err
	}
	base := path.Base(entry.Name)
	switch {
	case entry.Name == "." || header.Typeflag == tar.TypeXGlobalHeader:
		return nil
	case base == opaqueWhiteout:
		s.meter.listed++
		s.contents.Emptied = append(s.contents.Emptied, path.Dir(entry.Name))
		return nil
	case strings.HasPrefix(base, whiteout):
		if removed := base[len(whiteout):]; strings.Trim(removed, ".") != "" {
			s.meter.listed++
			s.contents.Removed = append(s.contents.Removed, path.Join(path.Dir(entry.Name), removed))
		}
		return nil
	case header.Typeflag == tar.TypeSymlink:
		entry.detail().Link = strings.Clone(header.Linkname)
	case header.Typeflag == tar.TypeLink:
		entry.detail().Link = CleanName(header.Linkname)
	case entry.Mode.IsRegular():
		if err := s.readFile(&entry, content); err != nil {
			return err
		}
	}
	notePrivileges(&entry, header)
	s.record(entry)
	return nil
}

// CleanName confines the name of a tar entry to the root, as an engine does on unpacking.
func CleanName(written string) string {
	if name := path.Clean("/" + written); name != "/" {
		return name[1:]
	}
	return "."
}

func notePrivileges(entry *Entry, header *tar.Header) {
	if !entry.Mode.IsRegular() {
		return
	}
	if entry.Mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		entry.detail().UID, entry.detail().GID = header.Uid, header.Gid
	}
	if mask := permitted([]byte(header.PAXRecords["SCHILY.xattr.security.capability"])); mask != 0 {
		entry.detail().Capabilities = mask
	}
}

// permitted decodes the kernel's vfs_cap_data: a header, then the low words of
// the permitted and inheritable sets, then from version 2 their high words.
func permitted(attribute []byte) (mask uint64) {
	if len(attribute) >= 12 {
		mask = uint64(binary.LittleEndian.Uint32(attribute[4:]))
	}
	if len(attribute) >= 20 {
		mask |= uint64(binary.LittleEndian.Uint32(attribute[12:])) << 32
	}
	return mask
}
