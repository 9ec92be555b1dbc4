package fact

// ImageBuild is an image that a script builds, and that a later command of it may run.
type ImageBuild struct {
	Origin
	Tags []string `json:"tags,omitempty"`
	// Dockerfile and Context are relative to the target's root.
	Dockerfile string `json:"dockerfile"`
	Context    string `json:"context"`
	Stage      string `json:"stage,omitempty"`
}

// InternalNetwork is a container network with no route out, which a script creates for a later command.
type InternalNetwork struct {
	Origin
	Name string `json:"name"`
}

// CopiedFile shows that a file of the checkout is built into a workload's image.
type CopiedFile struct {
	Origin
	// Name is relative to the target's root.
	Name string `json:"name"`
}
