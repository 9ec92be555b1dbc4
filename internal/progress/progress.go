// Package progress draws a bar for work that is measured in bytes or pieces.
package progress

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// quickWork is over before a bar could be read.
	quickWork = 16 << 20
	redraw    = 100 * time.Millisecond
)

// A Bar is safe for concurrent use. A nil one draws nothing.
type Bar struct{ drawn *progressbar.ProgressBar }

// Start returns a bar for a number of bytes, which is negative when unknown.
// It is nil unless the stream is a terminal and the work is long enough to watch.
func Start(stream io.Writer, label string, total int64) *Bar {
	if !CanDraw(stream) || total >= 0 && total < quickWork {
		return nil
	}
	return draw(stream, label, total)
}

// Count returns a bar for a number of pieces. It is nil unless the stream is a terminal.
func Count(stream io.Writer, label string, total int) *Bar {
	if !CanDraw(stream) {
		return nil
	}
	return draw(stream, label, int64(total), progressbar.OptionShowBytes(false), progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true))
}

// CanDraw reports whether a stream is a terminal, for a caller whose total is costly to work out.
func CanDraw(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func draw(stream io.Writer, label string, total int64, more ...progressbar.Option) *Bar {
	return &Bar{drawn: progressbar.NewOptions64(max(total, -1), append([]progressbar.Option{
		progressbar.OptionSetWriter(stream),
		progressbar.OptionSetDescription(label),
		progressbar.OptionShowBytes(true),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(redraw),
		progressbar.OptionClearOnFinish(),
	}, more...)...)}
}

// Write counts bytes as done. A bar that cannot be drawn is no reason to stop an audit, so errors are dropped.
func (b *Bar) Write(done []byte) (int, error) {
	if b != nil {
		_ = b.drawn.Add(len(done))
	}
	return len(done), nil
}

// Step counts one piece as done.
func (b *Bar) Step() {
	if b != nil {
		_ = b.drawn.Add(1)
	}
}

// Finish clears the bar, leaving the terminal as it was.
func (b *Bar) Finish() {
	if b != nil {
		_ = b.drawn.Finish()
	}
}

// Reader counts what is read through it.
func (b *Bar) Reader(source io.Reader) io.Reader { return io.TeeReader(source, b) }
