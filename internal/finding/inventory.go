package finding

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// An Inventory lists the agents of the targets, and what they are given. It is nil where none was taken.
type Inventory []Item

// ItemKind is the sort of thing that an item is.
type ItemKind string

// The kinds of item.
const (
	ItemAgent       ItemKind = "agent"
	ItemSDK         ItemKind = "sdk"
	ItemServer      ItemKind = "mcp-server"
	ItemPlugin      ItemKind = "plugin"
	ItemSkill       ItemKind = "skill"
	ItemHook        ItemKind = "hook"
	ItemPackage     ItemKind = "package" // other code that is fetched to run beside an agent, such as an action
	ItemImage       ItemKind = "image"
	ItemCredential  ItemKind = "credential"
	ItemDestination ItemKind = "destination"
)

var itemKinds = []ItemKind{ItemAgent, ItemSDK, ItemServer, ItemPlugin, ItemSkill, ItemHook, ItemPackage, ItemImage, ItemCredential, ItemDestination}

// Title is the heading of a list of such items.
func (k ItemKind) Title() string {
	titles := []string{"Agents", "SDKs", "MCP servers", "Plugins", "Skills", "Hooks", "Packages", "Images", "Credentials", "Destinations"}
	if i := slices.Index(itemKinds, k); i >= 0 {
		return titles[i]
	}
	return string(k)
}

// An Item is one thing, with every place that shows it. Two that differ in any other field are two items.
type Item struct {
	Kind ItemKind `json:"kind"`
	Name string   `json:"name"`
	// Version is as the target asks for it, and so may be a range or a tag.
	Version string `json:"version,omitempty"`
	// Detail is what the name leaves out: a server's command or address, a hook's command, what a destination is for.
	Detail string `json:"detail,omitempty"`
	// PURL is a package URL. It has a version only if that names one release.
	PURL   string  `json:"purl,omitempty"`
	Places []Place `json:"places"`
}

// A Place is where an item stands.
type Place struct {
	fact.Position
	// Target is the id of the audit that it came from, in a merged report.
	Target string `json:"target,omitempty"`
}

// Targets lists the audits that have the item, in a merged report.
func (i Item) Targets() (ids []string) {
	for _, place := range i.Places {
		if place.Target != "" {
			ids = append(ids, place.Target)
		}
	}
	return slices.Compact(ids)
}

// Joined returns each item once, in order, with the places of all its repeats. It takes over the list.
func (inv Inventory) Joined() Inventory {
	slices.SortFunc(inv, compareItems)
	joined := inv[:0]
	for _, item := range inv {
		if last := len(joined) - 1; last >= 0 && compareItems(joined[last], item) == 0 {
			joined[last].Places = append(joined[last].Places, item.Places...)
		} else {
			item.Places = append([]Place{}, item.Places...)
			joined = append(joined, item)
		}
	}
	for i := range joined {
		slices.SortFunc(joined[i].Places, comparePlaces)
		joined[i].Places = slices.Compact(joined[i].Places)
	}
	return joined
}

// ByKind splits a joined inventory into a list for each kind that it has.
func (inv Inventory) ByKind() (lists []Inventory) {
	for start, end := 0, 1; end <= len(inv); end++ {
		if end == len(inv) || inv[end].Kind != inv[start].Kind {
			lists, start = append(lists, inv[start:end:end]), end
		}
	}
	return lists
}

func compareItems(a, b Item) int {
	if a.Kind != b.Kind {
		return cmp.Or(cmp.Compare(slices.Index(itemKinds, a.Kind), slices.Index(itemKinds, b.Kind)), cmp.Compare(a.Kind, b.Kind))
	}
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.PURL, b.PURL))
}

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Layer, b.Layer))
}
