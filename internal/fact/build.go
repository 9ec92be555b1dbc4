package fact

// ImageBuild is an image that a script builds, and that a later command of it may run.
type ImageBuild struct {
	Origin
	Tags []string `json:"tags,omitempty"`
	// References are the Tags in full, with what follows the colon.
	References []string `json:"-"`
	// Dockerfile and Context are relative to the target's root.
	Dockerfile string `json:"dockerfile"`
	Context    string `json:"context"`
	Stage      string `json:"stage,omitempty"`
}

// CreatedNetwork is a container network that a script creates for a later command.
type CreatedNetwork struct {
	Origin
	Name string `json:"name"`
	// Internal marks one with no route out.
	Internal bool `json:"internal,omitempty"`
	IPv6     bool `json:"ipv6,omitempty"`
}

// CopiedFile shows that a file or folder of the checkout is built into a workload's image.
type CopiedFile struct {
	Origin
	// Name is relative to the target's root.
	Name string `json:"name"`
	// Target is where the image has it.
	Target string `json:"-"`
	// AsSettings marks a file that goes to a home or to /etc.
	AsSettings bool `json:"-"`
	// IsSent marks one that a command copies into a running container or machine instead.
	IsSent bool `json:"-"`
}
