package chart

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
)

func chartOf(template string) fstest.MapFS {
	return fstest.MapFS{
		MetadataFile:       {Data: []byte("name: wren\n")},
		"values.yaml":      {Data: []byte("list: [a, b]\nmap: {a: b}\nloop: '{{ tpl .Values.loop . }}'\n")},
		"templates/a.yaml": {Data: []byte(template)},
	}
}

func rendered(tree fstest.MapFS) (Rendering, *budget.Budget) {
	allowance := &budget.Budget{}
	return (Shelf{}).Load(tree, ".", allowance).Render(Release{Name: "trial"}, allowance), allowance
}

const (
	cycle   = `{{ $d := dict }}{{ $_ := set $d "d" $d }}`
	lattice = `{{ $l := list 1 }}{{ range until 60 }}{{ $l = list $l $l }}{{ end }}`
	long    = `{{ $s := repeat 1000000 "a" }}`
)

var floods = map[string]string{
	"silent loop":       `{{ range 9000000000 }}{{ end }}`,
	"nested loops":      `{{ range until 9000 }}{{ range until 9000 }}{{ end }}{{ end }}`,
	"loud loop":         `{{ range 9000000000 }}` + strings.Repeat("a", 5000) + `{{ end }}`,
	"until":             `{{ until 2000000000 }}`,
	"overflowing step":  `{{ untilStep 9223372036854775800 9223372036854775807 5 }}`,
	"seq":               `{{ seq 900000000 }}`,
	"repeat":            `{{ repeat 9000000000 "abc" }}`,
	"indent":            `{{ indent 9000000000 "a" }}`,
	"doubling":          `{{ $s := "ab" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}`,
	"doubling list":     `{{ $l := list 1 }}{{ range 99 }}{{ $l = concat $l $l }}{{ end }}`,
	"replace":           long + `{{ replace "a" $s $s }}`,
	"regexp":            long + `{{ regexFindAll "a*b|a" $s -1 }}`,
	"split":             `{{ split "" (repeat 9000000 "a") }}`,
	"padding":           `{{ printf "%999999d" (until 99999) }}`,
	"repeated argument": long + `{{ printf (repeat 9000 "%[1]s") $s }}`,
	"uniq":              `{{ uniq (until 200000) }}`,
	"comparison":        long + `{{ $t := repeat 1000000 "a" }}{{ range 900000 }}{{ if lt $s $t }}{{ end }}{{ end }}`,
	"include":           `{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`,
	"template":          `{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`,
	"fanning out":       `{{ define "a" }}{{ if . }}{{ include "a" (sub . 1) }}{{ include "a" (sub . 1) }}{{ end }}{{ end }}{{ include "a" 90 }}`,
	"tpl":               `{{ tpl .Values.loop . }}`,
	"deep nesting":      strings.Repeat("{{ if 1 }}", 50_000) + strings.Repeat("{{ end }}", 50_000),
	"many variables":    `{{ $a := 1 }}` + strings.Repeat(`{{ $b := $a }}`, 100_000),
	"printed cycle":     cycle + `{{ $d }}`,
	"encoded cycle":     cycle + `{{ toYaml $d }}`,
	"compared cycle":    cycle + `{{ eq $d $d }}`,
	"cycle as a key":    cycle + `{{ dict $d 1 }}`,
	"merged cycle":      cycle + `{{ merge $d $d }}`,
	"printed lattice":   lattice + `{{ $l }}`,
	"copied lattice":    lattice + `{{ $_ := deepCopy $l }}`,
	"files":             `{{ range 9000000 }}{{ $_ := $.Files.Get "absent" }}{{ end }}`,
	"objects":           `{{ range 900000 }}{{ "\n" }}---{{ "\n" }}a: [b, c, d]{{ end }}`,
}

func TestAFloodSpendsTheBudget(t *testing.T) {
	const mostAllocated = 1 << 30
	for name, template := range floods {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			rendering, allowance := rendered(chartOf(template))
			runtime.ReadMemStats(&after)
			if !allowance.Exhausted() || len(rendering.Manifests) > 0 {
				t.Errorf("%d steps gave %d manifests and %d failures", allowance.Spent(), len(rendering.Manifests), len(rendering.Failures))
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > mostAllocated {
				t.Errorf("it allocated %d MiB", allocated>>20)
			}
		})
	}
}

func TestAnArchiveThatExplodesSpendsTheBudget(t *testing.T) {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	archive, filler := tar.NewWriter(zipper), make([]byte, 4<<20)
	for range 20 {
		_ = archive.WriteHeader(&tar.Header{Name: "bomb/filler", Size: int64(len(filler))})
		_, _ = archive.Write(filler)
	}
	if archive.Close() != nil || zipper.Close() != nil {
		t.Fatal("the archive was not written")
	}
	tree := chartOf("")
	tree["charts/bomb.tgz"] = &fstest.MapFile{Data: packed.Bytes()}
	if _, allowance := rendered(tree); !allowance.Exhausted() {
		t.Errorf("only %d steps", allowance.Spent())
	}
}

func TestATemplateReachesNothingOutsideItsChart(t *testing.T) {
	t.Setenv("TRIAL", "leaked")
	for _, template := range []string{`{{ env "TRIAL" }}`, `{{ expandenv "$TRIAL" }}`, `{{ _step -9000000 }}`} {
		if rendering, _ := rendered(chartOf("a: " + template)); len(rendering.Failures) != 1 {
			t.Errorf("%s gave %+v", template, rendering)
		}
	}
	tree := fstest.MapFS{"beside.txt": {Data: []byte("leaked")}}
	for name, file := range chartOf(`a: "{{ .Files.Get "../beside.txt" }}{{ getHostByName "localhost" }}{{ now | date "2006" }}"`) {
		tree["chart/"+name] = file
	}
	allowance := &budget.Budget{}
	if got := (Shelf{}).Load(tree, "chart", allowance).Render(Release{}, allowance).Manifests[0].Get("a").Text(); got != "1970" {
		t.Errorf("got %q", got)
	}
}

func FuzzRender(f *testing.F) {
	f.Add("a: {{ toYaml .Values | nindent 2 }}\n{{ if .Values.map.a }}b: c{{ end }}")
	f.Add("{{ define \"a\" }}x: {{ . }}\ny: z{{ end }}{{ range .Values.list }}\n- {{- include \"a\" . | nindent 2 }}{{ end }}")
	f.Fuzz(func(t *testing.T, template string) {
		rendering, _ := rendered(chartOf(template))
		for _, manifest := range rendering.Manifests {
			if manifest.At.Path == "" {
				t.Error("an object has no place")
			}
		}
	})
}
