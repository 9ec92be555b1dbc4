package layer

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	blockSize     = 256 << 10
	smallestBlock = 4 << 10
	// storedBlockSize is small, so that the count of bytes read keeps close to those unpacked.
	storedBlockSize = 32 << 10
	// maxWindow is the most that the zstd program accepts unasked.
	maxWindow = 128 << 20
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// IsCompressed reports whether the first four bytes of a stream are those of gzip or zstd.
func IsCompressed(head []byte) bool {
	return bytes.HasPrefix(head, gzipMagic) || isZstd(head)
}

// isZstd also knows the sixteen kinds of skippable frame, with which pzstd starts a stream.
func isZstd(head []byte) bool {
	return bytes.HasPrefix(head, zstdMagic) || len(head) >= len(zstdMagic) && head[0]&0xf0 == 0x50 && bytes.HasPrefix(head[1:], []byte{0x2a, 0x4d, 0x18})
}

// decompress undoes gzip or zstd, and passes anything else through. It goes by
// content, as engines do, because media types are often wrong.
func decompress(stored *bufio.Reader) (io.ReadCloser, error) {
	// A stream too short to tell, or a failing one, gives its error on the next read.
	head, _ := stored.Peek(len(zstdMagic))
	switch {
	case bytes.HasPrefix(head, gzipMagic):
		return gzip.NewReader(stored)
	case isZstd(head):
		decoder, err := zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(stored), nil
}

// unpacked is a layer's tar. It is decompressed one block ahead of its reader, on another core.
type unpacked struct {
	io.Reader
	pipe *io.PipeReader
	done chan struct{}

	// plain is stored itself for a layer that is not compressed.
	stored, plain hash.Hash
}

func unpack(source io.Reader, size int64) (*unpacked, error) {
	// An archive may hold thousands of small members.
	block := int(min(max(size, smallestBlock), blockSize))
	stream := &unpacked{stored: sha256.New(), done: make(chan struct{})}
	stored := bufio.NewReaderSize(io.TeeReader(source, stream.stored), min(block, storedBlockSize))
	head, err := stored.Peek(len(zstdMagic))
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection
		return nil, err
	}
	isCompressed := IsCompressed(head)
	plain, err := decompress(stored)
	if err != nil {
		return nil, err
	}
	var ahead *io.PipeWriter
	stream.pipe, ahead = io.Pipe()
	go func() {
		defer close(stream.done)
		defer plain.Close()
		ahead.CloseWithError(copyBlocks(ahead, plain, block))
	}()
	stream.plain, stream.Reader = stream.stored, bufio.NewReaderSize(stream.pipe, block)
	if isCompressed {
		stream.plain = sha256.New()
		stream.Reader = bufio.NewReaderSize(io.TeeReader(stream.pipe, stream.plain), block)
	}
	return stream, nil
}

func copyBlocks(to io.Writer, from io.Reader, block int) error {
	blocks := bufio.NewWriterSize(to, block)
	if _, err := blocks.ReadFrom(from); err != nil {
		return err
	}
	return blocks.Flush()
}

// Close returns once the source is no longer being read.
func (u *unpacked) Close() {
	u.pipe.Close()
	<-u.done
}

// digests may be called once the stream has been read to its end.
func (u *unpacked) digests() (stored, plain string) {
	return fmt.Sprintf("sha256:%x", u.stored.Sum(nil)), fmt.Sprintf("sha256:%x", u.plain.Sum(nil))
}

// A counter counts what is read through it, for another goroutine to see.
type counter struct {
	source io.Reader
	count  atomic.Int64
}

func (c *counter) Read(into []byte) (int, error) {
	size, err := c.source.Read(into)
	c.count.Add(int64(size))
	return size, err
}
