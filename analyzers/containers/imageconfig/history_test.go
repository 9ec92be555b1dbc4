package imageconfig

import "testing"

var steps = map[string]string{
	"RUN /bin/sh -c make # buildkit":                  "RUN make",
	"RUN |2 A=1 B=x y /bin/sh -c make all # buildkit": "RUN make all",
	"RUN /bin/bash -o pipefail -c a | b # buildkit":   "RUN a | b",
	"|1 A=1 /bin/sh -c make":                          "RUN make",
	"/bin/sh -c sudo /bin/sh -c make":                 "RUN sudo /bin/sh -c make",
	"/bin/sh -c #(nop)  ENV A=1":                      "ENV A=1",
	"COPY . /app # buildkit":                          "COPY . /app",
	"RUN |999999999999 A=1":                           "RUN",
	"":                                                "",
}

func TestInstruction(t *testing.T) {
	for createdBy, want := range steps {
		if got := Instruction(createdBy); got != want {
			t.Errorf("Instruction(%q) = %q, want %q", createdBy, got, want)
		}
	}
}

func FuzzStep(f *testing.F) {
	for createdBy := range steps {
		f.Add(createdBy)
	}
	f.Fuzz(func(t *testing.T, createdBy string) {
		if parsed := parseStep(createdBy); len(parsed.text) > len(createdBy) {
			t.Errorf("%q grew to %q", createdBy, parsed.text)
		}
	})
}
