package export_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/app/verify"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// stackOf returns the files of a stack, in the checkout's directory "stack".
func stackOf(t rapid.TB, policy string, target export.Target) (map[string]string, []export.Gap) {
	t.Helper()
	written, gaps, err := export.Stack(target, read(nil, policy).Subjects[0], export.Place{Checkout: "..", Stack: "stack"})
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range written {
		files["stack/"+file.Path] = file.Text
	}
	return files, gaps
}

func onDisk(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return filepath.Join(dir, "stack")
}

func expectLoads(t *rapid.T, files map[string]string) {
	if _, err := verify.ParseSuite(doc.NewSource("suite.yaml", files["stack/suite.yaml"])); err != nil {
		t.Fatal(err)
	}
	if text, isCompose := files["stack/compose.yaml"]; isCompose {
		if _, err := loader.LoadWithContext(t.Context(), types.ConfigDetails{
			WorkingDir: "/repo/stack", Environment: types.Mapping{"IMAGE": "a"}, ConfigFiles: []types.ConfigFile{{Filename: "compose.yaml", Content: []byte(text)}},
		}); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
}

func TestAStackDriftsOnlyWhereItSays(t *testing.T) {
	for _, target := range export.StackTargets() {
		t.Run(target, rapid.MakeCheck(func(t *rapid.T) {
			policy, fields := generatePolicy(t)
			files, gaps := stackOf(t, policy, export.Target(target))
			expectLoads(t, files)
			for _, found := range engine.Judge(read(files, policy), engine.Options{}).Findings {
				// Behind a proxy, a scan credits no denial of part of a grant. In a cluster it reads the same rules by themselves.
				if found.Rule == "policy/drift" && target != "kubernetes" && strings.Contains(files[found.Location.Path], "denied1") {
					continue
				}
				named := func(gap export.Gap) bool {
					return !gap.Denied && !strings.HasPrefix(gap.Reason, "the expiry") && strings.HasPrefix(gap.Field, driftField(found, fields))
				}
				if misread(found) || found.Rule == "policy/drift" && !slices.ContainsFunc(gaps, named) {
					t.Fatalf("%s: %s %v\n%s\n%s", found.Location, found.Message, found.Related, policy, files[found.Location.Path])
				}
			}
		}))
	}
}

func TestHostsThatAreSpeltAlikeHaveKeysOfTheirOwn(t *testing.T) {
	files, gaps := stackOf(t, `{bulkhead: v1, name: a, egress: {default: deny, grants: [
  {host: a-b.example.com, via: broker}, {host: a.b.example.com, via: broker}, {host: a-b.example.com, ports: [8443], via: broker}, {host: "*", via: broker}]}}`, "compose")
	want := "  add 'key1' Authorization 'Bearer ' KEY_A_B_EXAMPLE_COM\n  add 'key2 !key1' Authorization 'Bearer ' KEY_A_B_EXAMPLE_COM_2\n}"
	if !strings.Contains(files["stack/proxy/start.sh"], want) {
		t.Errorf("got %s", files["stack/proxy/start.sh"])
	}
	if !slices.ContainsFunc(gaps, func(gap export.Gap) bool { return gap.Denied && strings.HasPrefix(gap.Reason, "`*`") }) {
		t.Errorf("a key may go to any host: %v", gaps)
	}
}

func TestShellCheckPassesTheScripts(t *testing.T) {
	for _, target := range []export.Target{"compose", "kubernetes"} {
		files, _ := stackOf(t, export.Starter, target)
		check := exec.CommandContext(t.Context(), testtool.Need(t, "shellcheck"), "--severity=warning", "stack.sh", "proxy/start.sh")
		check.Dir = onDisk(t, files)
		if output, err := check.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", target, err, output)
		}
	}
}

// apiSchemas compiles the Kubernetes API's own definitions, closed so that an unknown field is an error.
func apiSchemas(t *testing.T) *jsonschema.Compiler {
	t.Helper()
	text, err := json.Marshal(openapi.Schema().Definitions)
	must(t, err)
	definitions, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	must(t, err)
	for _, each := range definitions.(object) {
		if definition := each.(object); definition["format"] == "int-or-string" {
			delete(definition, "type")
		} else if definition["properties"] != nil {
			definition["additionalProperties"] = false
		}
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft4)
	must(t, compiler.AddResource("api.json", object{"definitions": definitions}))
	return compiler
}

func TestKustomizeBuildsWhatTheAPITakes(t *testing.T) {
	files, _ := stackOf(t, export.Starter, "kubernetes")
	built, err := exec.CommandContext(t.Context(), testtool.Need(t, "kustomize"), "build", onDisk(t, files)).Output()
	must(t, err)
	compiler := apiSchemas(t)
	groups := map[any]string{"v1": "core.v1", "networking.k8s.io/v1": "networking.v1"}
	var kinds []string
	for text := range strings.SplitSeq(string(built), "\n---\n") {
		var manifest object
		must(t, yaml.Unmarshal([]byte(text), &manifest))
		kind := manifest["kind"].(string)
		schema, err := compiler.Compile("api.json#/definitions/io.k8s.api." + groups[manifest["apiVersion"]] + "." + kind)
		must(t, err)
		must(t, schema.Validate(manifest))
		if manifest["metadata"].(object)["unheardOf"] = "a"; schema.Validate(manifest) == nil {
			t.Errorf("the schema of %s takes an unknown field", kind)
		}
		kinds = append(kinds, kind)
	}
	if slices.Sort(kinds); strings.Join(kinds, " ") != "NetworkPolicy NetworkPolicy Pod Pod" {
		t.Errorf("got %v", kinds)
	}
}
