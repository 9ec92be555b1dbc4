package fact

// Registry is where a package is published.
type Registry string

// The registries. It is empty where nothing says which.
const (
	NPM       Registry = "npm"
	PyPI      Registry = "pypi"
	GoModules Registry = "go"
	GitHub    Registry = "github" // a repository, such as an action's
)

// ComponentKind is the sort of thing that a component is.
type ComponentKind string

// The kinds of component.
const (
	AgentComponent  ComponentKind = "agent"
	SDKComponent    ComponentKind = "sdk"
	PluginComponent ComponentKind = "plugin"
	SkillComponent  ComponentKind = "skill"
)

// A Component is an agent, or something that one loads, where no other fact shows it. Only the inventory reads it.
type Component struct {
	Origin
	Kind ComponentKind `json:"kind"`
	// Name is an AgentName for an agent and its SDK.
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Spec is the package or address that it comes from, as written.
	Spec     string   `json:"spec,omitempty"`
	Registry Registry `json:"registry,omitempty"`
}
