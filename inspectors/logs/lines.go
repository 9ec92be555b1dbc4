package logs

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"golang.org/x/text/transform"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

const (
	// maxLine is the limit on a line, without its end.
	maxLine = 4 << 20
	// usualLine is what is read at once. Only a longer line is copied.
	usualLine = 64 << 10
)

// A line is valid until the next is read.
type line struct {
	text   []byte
	number int
	// isTooLong marks a line past the limit, whose text is not whole.
	isTooLong bool
	// isUnfinished marks a last line with no end, as in a log that is still being written.
	isUnfinished bool
}

func eachLine(stream io.Reader, take func(line)) error {
	plain, err := unzipped(stream)
	if err != nil {
		return err
	}
	lines := bufio.NewReaderSize(transform.NewReader(doc.DecodeStream(plain), bareCR{}), usualLine)
	var long []byte
	for next := (line{number: 1}); ; {
		text, err := lines.ReadSlice('\n')
		goesOn := errors.Is(err, bufio.ErrBufferFull)
		if goesOn || len(long) > 0 {
			if next.isTooLong = next.isTooLong || len(long)+len(text) > maxLine+len("\r\n"); !next.isTooLong {
				long = append(long, text...)
			}
			text = long
		}
		if goesOn {
			continue
		}
		// Logs that were joined end to end have a byte order mark on a later line.
		next.text, next.isUnfinished = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))), err != nil
		next.isTooLong = next.isTooLong || len(next.text) > maxLine
		if len(next.text) > 0 || next.isTooLong {
			take(next)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		next, long = line{number: next.number + 1}, long[:0]
	}
}

// unzipped undoes gzip, as on a log that was rotated.
func unzipped(stream io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(stream, usualLine)
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" { // a stream that fails here fails again when it is read
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

// bareCR ends a line at a CR that no LF follows.
type bareCR struct{ transform.NopResetter }

func (bareCR) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	read = copy(dst, src)
	if read < len(src) {
		err = transform.ErrShortDst
	} else if !atEOF && read > 0 && src[read-1] == '\r' {
		read, err = read-1, transform.ErrShortSrc
	}
	for at := 0; ; at++ {
		next := bytes.IndexByte(src[at:read], '\r')
		if next < 0 {
			return read, read, err
		}
		if at += next; !bytes.HasPrefix(src[at+1:], []byte("\n")) {
			dst[at] = '\n'
		}
	}
}
