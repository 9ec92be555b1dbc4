package native

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/schema"
)

func documented(tb testing.TB) []string {
	tb.Helper()
	page, err := os.ReadFile("../../../docs/events.md")
	if err != nil {
		tb.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(page), "\n"), func(line string) bool { return !strings.HasPrefix(line, `{"schema"`) })
}

func violations(t *testing.T, line []byte) []schema.Violation {
	t.Helper()
	document, err := doc.Parse(doc.NewSource("event", string(line)), doc.JSON)
	if err != nil {
		t.Fatal(err)
	}
	_, found := schema.Root("event").Validate(document.Root())
	return found
}

func decode(line []byte) (event eventlog.Event, err error) {
	err = Format().Parse(line, func(read *eventlog.Event) { event = *read })
	return event, err
}

func TestDocumentedEventsAreValidAndCoverEveryClass(t *testing.T) {
	var classes []fact.EventClass
	for _, line := range documented(t) {
		event, err := decode([]byte(line))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		if found := violations(t, []byte(line)); len(found) > 0 {
			t.Errorf("%s: %v", line, found)
		}
		classes = append(classes, event.Class)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(classes)))) != len(fact.AllEventClasses()) {
		t.Errorf("the examples show only %v", classes)
	}
}

func TestDecoderAndSchemaAgree(t *testing.T) {
	for _, line := range documented(t) {
		var whole map[string]any
		if err := json.Unmarshal([]byte(line), &whole); err != nil {
			t.Fatal(err)
		}
		for _, key := range append(slices.Sorted(maps.Keys(whole)), "unlisted") {
			values := []any{nil, "odd", []string{"odd"}}
			if _, isNumber := whole[key].(float64); isNumber {
				values = append(values, -1)
			}
			for _, value := range values {
				changed := maps.Clone(whole)
				if changed[key] = value; value == nil {
					delete(changed, key)
				}
				text, _ := json.Marshal(changed)
				_, err := decode(text)
				if found := violations(t, text); (err == nil) != (len(found) == 0) {
					t.Errorf("%s event with %s = %v: the decoder says %v, and the schema %v", whole["class"], key, value, err, found)
				}
			}
		}
	}
}
