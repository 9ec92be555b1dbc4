package fact

// Door is the sort of name by which a command finds a container.
type Door string

// The doors.
const (
	ContainerName  Door = "container"
	ComposeService Door = "service"
	MachineName    Door = "machine"
	DevContainer   Door = "dev container"
)

// Handle is a name that a workload answers to. Linking uses it up.
type Handle struct {
	Origin
	Door Door   `json:"door"`
	Name string `json:"name,omitempty"`
	// Lasting marks a container that is left running for later commands.
	Lasting bool `json:"lasting,omitempty"`
}

// Entrance marks a subject that holds what one command does in a container which something else defines, as `docker exec` does.
// Linking gives its facts to that container.
type Entrance struct {
	Origin
	Door Door   `json:"door"`
	Name string `json:"name,omitempty"`
	// Near is the file of the target that defines the container, or one beside which it is looked for.
	Near string `json:"near,omitempty"`
}

// Copy shows that a script copies a credential to another place on the host. Linking hands it to whatever mounts that place.
type Copy struct {
	Origin
	From Path `json:"source"`
	To   Path `json:"destination"`
}
