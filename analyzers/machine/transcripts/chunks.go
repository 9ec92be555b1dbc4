package transcripts

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	chunkSize = 1 << 20
	readSize  = 64 << 10
	// margin is the context on each side of a chunk, so that no secret is cut in two.
	margin = secret.Reach
)

// A chunk is a stretch of a file. It answers for the secrets that start in text[from:to].
type chunk struct {
	text     string
	from, to int
	// at is the position of text[from].
	at fact.Position
}

// advance moves a position past a text.
func advance(at fact.Position, text string) fact.Position {
	if lines := strings.Count(text, "\n"); lines > 0 {
		at.Line += lines
		at.Column = len(text) - strings.LastIndexByte(text, '\n')
	} else {
		at.Column += len(text)
	}
	return at
}

// split cuts a file into chunks with no regard for lines, which may be of any length.
func split(tree fs.FS, name string, buffer []byte, emit func(chunk)) (fs.FileInfo, error) {
	file, err := tree.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// A running agent may append without end.
	stream := doc.DecodeStream(bufio.NewReaderSize(io.LimitReader(file, info.Size()), readSize))
	next := chunk{at: fact.Position{Path: name, Line: 1, Column: 1}}
	for kept := 0; ; {
		size, err := io.ReadFull(stream, buffer[kept:])
		next.text = string(buffer[:kept+size])
		if next.to = len(next.text); err != nil {
			emit(next)
			return info, unlessEnd(err)
		}
		next.to -= margin
		emit(next)
		kept = copy(buffer, next.text[next.to-margin:])
		next = chunk{from: margin, at: advance(next.at, next.text[next.from:next.to])}
	}
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}
