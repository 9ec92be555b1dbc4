package conform

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Sample is a valid JSON document of our own. A place in it is a path of keys and indexes, with dots between them.
type Sample string

// ReadSample reads testdata/NAME.json.
func ReadSample(t *testing.T, name string) Sample {
	t.Helper()
	text, err := os.ReadFile(Topic(name).file(".json"))
	must(t, err)
	return Sample(text)
}

// A Slip is one change to a sample: "PLACE=JSON" sets a value, and "PLACE=" removes it.
type Slip string

func (s Sample) decode() (root any) {
	if err := json.Unmarshal([]byte(s), &root); err != nil {
		panic(string(s) + ": " + err.Error())
	}
	return root
}

// Places lists every value's place, parents first.
func (s Sample) Places() []string { return places(s.decode(), "") }

func places(value any, prefix string) (all []string) {
	visit := func(step string, child any) {
		all = append(append(all, prefix+step), places(child, prefix+step+".")...)
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			visit(key, value[key])
		}
	case []any:
		for i, item := range value {
			visit(strconv.Itoa(i), item)
		}
	}
	return all
}

// Slips removes each value in turn, puts one of each type in its place, and gives it a key that no program has.
func (s Sample) Slips() (slips []Slip) {
	for _, place := range s.Places() {
		for _, value := range []string{"", "null", "true", "-1.5", `"zz"`, `""`, "[]", "[7]", "{}"} {
			slips = append(slips, Slip(place+"="+value))
		}
		if stray := Slip(place + ".zz=7"); s.With(stray) != s.With() {
			slips = append(slips, stray)
		}
	}
	return append(slips, "zz=7")
}

// With returns the changed sample, with its keys sorted. Mappings on the way to a place are made.
func (s Sample) With(slips ...Slip) Sample {
	root := s.decode()
	for _, slip := range slips {
		place, value, _ := strings.Cut(string(slip), "=")
		root = changed(root, strings.Split(place, "."), Sample(value))
	}
	text, _ := json.Marshal(root)
	return Sample(text)
}

func changed(parent any, steps []string, value Sample) any {
	if len(steps) == 0 {
		return value.decode()
	}
	isRemoval := len(steps) == 1 && value == ""
	switch parent := parent.(type) {
	case nil:
		return changed(map[string]any{}, steps, value)
	case map[string]any:
		if isRemoval {
			delete(parent, steps[0])
		} else {
			parent[steps[0]] = changed(parent[steps[0]], steps[1:], value)
		}
	case []any:
		if i, err := strconv.Atoi(steps[0]); err == nil && isRemoval {
			return slices.Delete(parent, i, i+1)
		} else if err == nil {
			parent[i] = changed(parent[i], steps[1:], value)
		}
	}
	return parent
}

// IsRejected reports whether bulkhead says that a program refuses one of the files.
func (f Files) IsRejected() bool {
	return slices.ContainsFunc(f.Subjects(), func(subject *fact.Subject) bool {
		return slices.ContainsFunc(fact.All[fact.Problem](subject), func(problem *fact.Problem) bool { return problem.Kind == fact.Rejected })
	})
}

// Reads reports whether bulkhead learns more from a key of the sample than that it is valid. In the key, "*" stands
// for any name, and an index is left out. install makes a machine of a sample.
func (s Sample) Reads(key string, install func(Sample) Files) bool {
	for _, place := range s.Places() {
		steps := slices.DeleteFunc(strings.Split(place, "."), func(step string) bool { return strings.Trim(step, "0123456789") == "" })
		if !slices.EqualFunc(strings.Split(key, "."), steps, func(want, step string) bool { return want == "*" || want == step }) {
			continue
		}
		for _, value := range []string{"", "[]", `"example.org"`, `"deny"`} {
			if other := install(s.With(Slip(place + "=" + value))); !other.IsRejected() && !other.ReadsAs(install(s.With())) {
				return true
			}
		}
	}
	return false
}
