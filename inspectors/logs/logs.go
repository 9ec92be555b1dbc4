// Package logs streams event logs of any size through the sensors, and detects their formats line by line.
package logs

import (
	"fmt"
	"io"
	"os"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/ironproxylog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/native"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/ocsf"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/otlp"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/sensor"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/smokescreenlog"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/squidlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Reader takes logs one after another. A run may span several of them.
type Reader struct {
	formats []eventlog.Format
	sensors *sensor.Sensors
	logs    []*log
}

// NewReader starts with no logs. Formats with the most telling markers are asked first.
func NewReader(options sensor.Options) *Reader {
	return &Reader{sensors: sensor.New(options), formats: []eventlog.Format{
		otlp.Format(), native.Format(), smokescreenlog.Format(), ocsf.Format(), ironproxylog.Format(), squidlog.Format(),
	}}
}

// ReadFile reads the log at a path, which reports show as name. It fails only when there is no such log.
func (r *Reader) ReadFile(path, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a directory; name the logs in it", path)
	}
	r.Read(file, name)
	return nil
}

// Read reads a stream, plain or gzip. Whatever is wrong with it becomes a fact.
func (r *Reader) Read(stream io.Reader, name string) {
	read := &log{Reader: r, name: name}
	r.logs = append(r.logs, read)
	read.failure = eachLine(stream, read.take)
}

// State adds what the logs showed to an analysis.
func (r *Reader) State(ctx *analyzers.Context) {
	for _, each := range r.logs {
		// The file has no text, so no line of a log is ever quoted.
		ctx.Sources.Examine(analyzers.NewFile(each.name, nil), each.formatName())
		for _, problem := range each.problems() {
			ctx.Report(problem)
		}
	}
	r.sensors.State(ctx)
}

func (l *log) formatName() fact.Format {
	if l.format == nil {
		return "unknown-log"
	}
	return l.format.Name
}
