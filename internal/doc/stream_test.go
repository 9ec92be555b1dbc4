package doc

import (
	"slices"
	"testing"
)

func TestPartsKeepTheirLinesAndKnowWhatWrapsThem(t *testing.T) {
	const stream = `a: 1
---
{{ x }}: [
---
{{- if .on }}
b: 2
---
c: 3
{{- end }}
---
d: 4
`
	type seen struct {
		line      int
		isWrapped bool
	}
	var got []seen
	for _, part := range Parts(NewSource("all.yaml", stream)) {
		if part.Root != nil {
			got = append(got, seen{part.Root.Members()[0].At.Line, part.IsWrapped})
		}
	}
	if want := []seen{{1, false}, {6, true}, {8, true}, {11, false}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
