package form

import (
	"fmt"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

func TestCheck(t *testing.T) {
	entry := Either(Filled, Object(Fields{"path!": String}).Closed())
	settings := Object(Fields{"mode!": OneOf("on off"), "port": Port, "read write": ListOf(entry), "env": MapOf(Bool)})
	for text, want := range map[string]string{
		`{"mode": "on", "port": 80, "read": ["a", {"path": "b"}], "other": 1}`: "",
		`{}`:                             "2 mode: a string;",
		`{"mode": "ON", "port": 1.5}`:    "1 mode: `on` or `off`;1 port: a whole number from 1 to 65535;",
		`{"mode": null, "write": [1]}`:   "0 mode: a string;0 write: a list of strings;",
		`{"mode": "on", "env": {"A":1}}`: "0 env.A: `true` or `false` without quotes;",
		`{"mode": "on", "read": [{"path": "a", "paths": 1}]}`: "3 read.paths: ;",
	} {
		document, err := doc.Parse(doc.NewSource("", text), doc.JSON)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, misfit := range settings.Check(document.Root()) {
			got += fmt.Sprintf("%d %s: %s;", misfit.Fault, misfit.Key, misfit.Wants)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
