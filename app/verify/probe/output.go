package probe

import "strings"

// MaxOutput bounds what is kept of an answer, a file or a process's output.
const MaxOutput = 64 << 20

// Output keeps the first MaxOutput bytes that are written to it, and drops the rest.
type Output struct{ kept strings.Builder }

func (o *Output) Write(text []byte) (int, error) {
	o.kept.Write(text[:min(len(text), MaxOutput-o.kept.Len())])
	return len(text), nil
}

func (o *Output) String() string { return o.kept.String() }
