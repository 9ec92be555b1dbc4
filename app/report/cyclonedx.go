package report

import (
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/package-url/packageurl-go"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// componentTypes leaves out destinations, which are services.
var componentTypes = map[finding.ItemKind]cdx.ComponentType{
	finding.ItemPlugin: cdx.ComponentTypeLibrary, finding.ItemPackage: cdx.ComponentTypeLibrary, finding.ItemSkill: cdx.ComponentTypeFile,
	finding.ItemSDK: cdx.ComponentTypeLibrary, finding.ItemImage: cdx.ComponentTypeContainer, finding.ItemCredential: cdx.ComponentTypeCryptographicAsset,
}

// writeBill writes the inventory as CycloneDX 1.6. It has no serial number, so that the same input gives the same bytes.
func writeBill(out io.Writer, result finding.Result, _ Options) error {
	if result.Inventory == nil {
		return errors.New("--format cyclonedx: this result has no inventory; scan, image, host and launch take one")
	}
	components, services := []cdx.Component{}, []cdx.Service{}
	for _, item := range result.Inventory {
		if isRemote := item.Kind == finding.ItemServer && isAddress(item.Detail); isRemote || item.Kind == finding.ItemDestination {
			services = append(services, serviceOf(item))
		} else {
			components = append(components, componentOf(item))
		}
	}
	return WriteJSON(out, cdx.BOM{
		JSONSchema: "http://cyclonedx.org/schema/bom-1.6.schema.json", BOMFormat: cdx.BOMFormat, SpecVersion: cdx.SpecVersion1_6, Version: 1,
		Metadata: billMetadata(result), Components: &components, Services: &services,
		// It holds neither the target's other software nor what these packages depend on.
		Compositions: &[]cdx.Composition{{Aggregate: cdx.CompositionAggregateIncomplete}},
	})
}

func isAddress(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && !strings.ContainsAny(scheme, " /")
}

func billMetadata(result finding.Result) *cdx.Metadata {
	metadata := &cdx.Metadata{
		Tools:     &cdx.ToolsChoice{Components: &[]cdx.Component{{Type: cdx.ComponentTypeApplication, Name: result.Tool.Name, Version: result.Tool.Version}}},
		Component: &cdx.Component{Type: cdx.ComponentTypeApplication, Name: result.Target.ID, Version: result.Target.Revision},
	}
	if result.Target.Kind == finding.TargetImage {
		metadata.Component.Type = cdx.ComponentTypeContainer
	}
	if result.Date != "" {
		metadata.Timestamp = result.Date + "T00:00:00Z"
	}
	about := slices.Concat(properties("target", targetIDs(result)...), properties("note", slices.Concat(skippedSentences(result.Skipped), result.Notes)...))
	if len(about) > 0 {
		metadata.Properties = &about
	}
	return metadata
}

// properties leaves out the empty values.
func properties(name string, values ...string) (list []cdx.Property) {
	for _, value := range values {
		if value != "" {
			list = append(list, cdx.Property{Name: "bulkhead:" + name, Value: value})
		}
	}
	return list
}

func referenceOf(item finding.Item) string {
	return finding.Fingerprint(finding.RuleID(item.Kind), item.Name, item.Version, item.Detail+"\x00"+item.PURL)
}

func propertiesOf(item finding.Item) []cdx.Property {
	return slices.Concat(properties("kind", string(item.Kind)), properties("name", item.Name), properties("version", item.Version), properties("target", item.Targets()...))
}

// componentOf takes the name and the version from the package URL, since scanners match by them.
func componentOf(item finding.Item) cdx.Component {
	component := cdx.Component{
		BOMRef: referenceOf(item), Type: cmp.Or(componentTypes[item.Kind], cdx.ComponentTypeApplication),
		Name: item.Name, Description: item.Detail, Properties: new(propertiesOf(item)),
	}
	if parsed, err := packageurl.FromString(item.PURL); err == nil {
		component.PackageURL, component.Name, component.Version = item.PURL, path.Join(parsed.Namespace, parsed.Name), parsed.Version
	} else if fact.ExactRelease(item.Version) != "" {
		component.Version = item.Version
	}
	if item.Kind == finding.ItemCredential {
		component.CryptoProperties = &cdx.CryptoProperties{
			AssetType:                       cdx.CryptoAssetTypeRelatedCryptoMaterial,
			RelatedCryptoMaterialProperties: &cdx.RelatedCryptoMaterialProperties{Type: cdx.RelatedCryptoMaterialTypeCredential},
		}
	}
	occurrences := []cdx.EvidenceOccurrence{}
	for _, place := range item.Places {
		occurrence := cdx.EvidenceOccurrence{Location: place.Path, AdditionalContext: place.Target}
		if place.Line > 0 {
			occurrence.Line = new(place.Line)
		}
		occurrences = append(occurrences, occurrence)
	}
	component.Evidence = &cdx.Evidence{Occurrences: &occurrences}
	return component
}

func serviceOf(item finding.Item) cdx.Service {
	about := append(propertiesOf(item), properties("place", mapped(item.Places, placeIn)...)...)
	return cdx.Service{BOMRef: referenceOf(item), Name: item.Name, Description: item.Detail, Properties: &about}
}
