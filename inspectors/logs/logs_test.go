package logs

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/sensor"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

// Each sample takes a number, so that every line can differ.
var samples = map[string]string{
	"squid":       `1798000000.120 412 192.0.2.7 TCP_MISS/200 5310 GET http://packages.example.com/simple/p%d/ - HIER_DIRECT/192.0.2.10 text/html`,
	"combined":    `192.0.2.7 - - [01/Dec/2026:09:00:00 +0000] "CONNECT h%d.example.com:443 HTTP/1.1" 403 3890 "-" "curl/8 (x)" TCP_DENIED:HIER_NONE`,
	"smokescreen": `{"msg":"CANONICAL-PROXY-DECISION","time":"2026-12-01T09:00:00Z","id":"r%d","role":"agent","proxy_type":"connect","requested_host":"docs.example.com:443","allow":true}`,
	"iron-proxy":  `{"time":"2026-12-01T09:00:00Z","msg":"request","audit":{"host":"docs.example.com","method":"GET","path":"/%d","action":"allow","status_code":200}}`,
	"ocsf":        `{"class_uid":4001,"time":1798000000000,"action":"Allowed","container":{"uid":"box"},"dst_endpoint":{"domain":"h%d.example.com","port":443}}`,
	"ocsf-text":   `2026-12-01T09:00:00.000Z OCSF NET:OPEN [MED] DENIED /usr/bin/wget(%d) -> files.example.com:443 [policy:- engine:opa]`,
	"otlp":        `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"claude_code.user_prompt"},"attributes":[{"key":"event.sequence","value":{"intValue":"%d"}}]}]}]}]}`,
	"bulkhead":    `{"schema":"bulkhead.event/v1","run":"r","seq":%d,"time":"2026-12-01T09:00:00Z","class":"network","host":"docs.example.com","port":443,"operation":"GET","path":"/a","decision":"allow"}`,
}

func read(stream io.Reader) (events int, problems []*fact.Problem) {
	options := sensor.Defaults()
	options.Requests = true
	reader := NewReader(options)
	reader.Read(stream, "log")
	ctx := analyzers.NewContext(&analyzers.Target{}, nil)
	reader.State(ctx)
	found, _ := analyzers.Finish(ctx)
	for _, subject := range found.Subjects {
		for recording := range fact.Of[fact.Recording](subject) {
			events += recording.Events
		}
		problems = append(problems, fact.All[fact.Problem](subject)...)
	}
	return events, problems
}

func zipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = io.WriteString(writer, text) // A buffer takes any write.
	_ = writer.Close()
	return out.String()
}

func TestEveryFormatIsReadHoweverItWasSaved(t *testing.T) {
	for name, sample := range samples {
		text := fmt.Sprintf(sample+"\n\n"+sample, 1, 2)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for how, saved := range map[string]string{
			"plain": text, "windows": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "bare CR": strings.ReplaceAll(text, "\n", "\r"),
			"utf-16": wide, "gzip": zipped(text),
		} {
			if events, problems := read(strings.NewReader(saved)); events != 2 || len(problems) > 0 {
				t.Errorf("%s, %s: %d events and %+v", name, how, events, problems)
			}
		}
	}
}

func TestBadInputIsNamedAndLosesNothingElse(t *testing.T) {
	good := fmt.Sprintf(samples["squid"], 1) + "\n"
	whole := zipped(good + good)
	for _, test := range []struct {
		log, says    string
		events       int
		isPeripheral bool
	}{
		{good + "junk\n" + good + "{\n", "2 lines (2, 4) are not read", 2, false},
		{good + strings.Repeat("x", maxLine+1) + "\n" + good, "1 line (2) is longer than 4 MiB", 2, false},
		{good + strings.Repeat("x", 3*maxLine), "1 line (2) is longer than 4 MiB", 1, false},
		{good + strings.Replace(good, " GET", strings.Repeat(" ", maxLine-len(good))+" GET", 1) + "junk\n", "1 line (3) is not read", 2, false},
		{good + strings.Replace(good, "\n", "\v", 1) + good, "several records", 1, false},
		{good + good[:50], "unfinished", 1, true},
		{whole[:len(whole)-4], "cut short", 2, false},
		{good + `{"tool":"resourceLogs"}` + "\n", "no OpenTelemetry batch", 1, false},
		{strings.Replace(fmt.Sprintf(samples["otlp"], 1), `[{"body"`, `[{"body":1},{"body"`, 1) + "\n", "`body` has the wrong type", 1, false},
		{"", "no event", 0, false},
		{"hello\nworld\n", "no known format", 0, false},
		{`{"level":"info","msg":"starting"}` + "\n", "no known format", 0, false},
		{`{"schema":"bulkhead.event/v2"}` + "\n", "`schema` is not", 0, false},
	} {
		events, problems := read(strings.NewReader(test.log))
		if events != test.events || len(problems) != 1 || !strings.Contains(wording.Flaw(problems[0].Reason), test.says) || problems[0].Peripheral != test.isPeripheral {
			t.Errorf("want %d events and %q, got %d and %+v", test.events, test.says, events, problems)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(fmt.Sprintf(sample, 1))
	}
	f.Fuzz(func(t *testing.T, log string) {
		if events, problems := read(strings.NewReader(log)); events == 0 && len(problems) == 0 {
			t.Error("a log that showed nothing is clean")
		}
	})
}

// generated is a log that is never whole in memory.
type generated struct {
	sample string
	left   int
	bytes.Buffer
}

func (g *generated) Read(into []byte) (int, error) {
	for ; g.left > 0 && g.Len() < len(into); g.left-- {
		fmt.Fprintf(&g.Buffer, g.sample+"\n", g.left)
	}
	return g.Buffer.Read(into)
}

// BenchmarkMillionLines also reports all the memory that the process has taken from the system.
func BenchmarkMillionLines(b *testing.B) {
	const lines = 1_000_000
	for name, sample := range samples {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if events, _ := read(&generated{sample: sample, left: lines}); events != lines {
					b.Fatalf("read %d events", events)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "peak-MiB")
		})
	}
}
