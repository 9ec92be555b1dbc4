package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// billSchema compiles the copies in the source of the CycloneDX library.
func billSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	const base = "http://cyclonedx.org/schema/"
	dir, err := exec.Command(testtool.Need(t, "go"), "list", "-f", "{{.Dir}}", reflect.TypeFor[cdx.BOM]().PkgPath()).Output()
	must(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for name, file := range map[string]string{
		"bom-1.6.schema.json": "bom-1.6.schema.json", "spdx.schema.json": "spdx.schema.json", "jsf-0.82.schema.json": "jsf-0.82.schemax.json",
	} {
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema", file))
		must(t, err)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(text)))
		must(t, err)
		must(t, compiler.AddResource(base+name, document))
	}
	schema, err := compiler.Compile(base + "bom-1.6.schema.json")
	must(t, err)
	return schema
}

func withInventory(id string) finding.Result {
	at := []finding.Place{{Position: fact.Position{Path: ".mcp.json", Line: 2}}, {Position: fact.Position{Path: "CLAUDE.md"}}}
	result := finding.Result{Version: finding.ResultVersion, Target: finding.Target{ID: id, Kind: finding.TargetTree}, Date: "2031-02-03"}
	result.Inventory = finding.Inventory{
		{Kind: finding.ItemAgent, Name: "Codex", Version: "0.134.0", PURL: "pkg:npm/%40openai/codex@0.134.0", Places: at},
		{Kind: finding.ItemServer, Name: "notes", Version: "latest", Detail: "npx notes@latest", PURL: "pkg:npm/notes", Places: at},
		{Kind: finding.ItemServer, Name: "tracker", Detail: "https://${HOST}/mcp", Places: at},
		{Kind: finding.ItemPlugin, Name: "review", Version: "1.0.0", Places: at},
		{Kind: finding.ItemSkill, Name: "ship", Places: at},
		{Kind: finding.ItemHook, Name: "Stop hook", Detail: "make \x1b check", Places: at},
		{Kind: finding.ItemImage, Name: "node", Version: "22", PURL: "pkg:oci/node?tag=22", Places: at},
		{Kind: finding.ItemCredential, Name: "GITHUB_TOKEN", Places: at},
		{Kind: finding.ItemDestination, Name: "*.example.com", Places: at},
		{Kind: "of a later release", Name: "other", Places: at},
	}.Joined()
	return result
}

func TestBillIsValidCycloneDX(t *testing.T) {
	schema := billSchema(t)
	for name, result := range map[string]finding.Result{
		"one": withInventory("a"), "merged": Merge(withInventory("a"), withInventory("b")), "empty": {Inventory: finding.Inventory{}},
	} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(rendered(t, "cyclonedx", result)))
		must(t, err)
		if err := schema.Validate(document); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBillNamesPackagesAsScannersMatchThem(t *testing.T) {
	var bill cdx.BOM
	must(t, cdx.NewBOMDecoder(strings.NewReader(rendered(t, "cyclonedx", withInventory("a"))), cdx.BOMFileFormatJSON).Decode(&bill))
	versions := map[string]string{}
	for _, component := range *bill.Components {
		versions[component.Name] = component.Version
	}
	want := map[string]string{"@openai/codex": "0.134.0", "notes": "", "review": "1.0.0", "ship": "", "Stop hook": "", "node": "", "GITHUB_TOKEN": "", "other": ""}
	if !reflect.DeepEqual(versions, want) || len(*bill.Services) != 2 || bill.Metadata.Timestamp != "2031-02-03T00:00:00Z" {
		t.Errorf("components %v, services %v, at %s", versions, *bill.Services, bill.Metadata.Timestamp)
	}
}
