package fact

// Boundary is one of the four things that must hold for an agent to be contained.
type Boundary string

// The boundaries.
const (
	Execution Boundary = "execution"
	Egress    Boundary = "egress"
	Identity  Boundary = "identity"
	Control   Boundary = "control"
)

// Boundaries lists the four in their usual order.
func Boundaries() []Boundary { return []Boundary{Execution, Egress, Identity, Control} }

// Binding says how a policy came into an audit.
type Binding string

// The bindings.
const (
	InTarget   Binding = ""       // found in the target
	FromPolicy Binding = "policy" // named by --policy: binds every guest
	FromWithin Binding = "within" // named by --within: binds every policy and guest
)

// Runtime is the kind of isolation that a policy asks for.
type Runtime string

// The runtimes, strongest first.
const (
	RuntimeVM        Runtime = "vm"
	RuntimeContainer Runtime = "container"
	RuntimeProcess   Runtime = "process"
	RuntimeNone      Runtime = "none"
)

// Isolation is the runtime that a policy asks for.
type Isolation struct {
	Origin
	Runtime Runtime `json:"runtime"`
}

// PolicyHeader is the one fact that every KindPolicy subject has.
type PolicyHeader struct {
	Origin
	// Baseline marks a ceiling for other policies, never graded for what it leaves out.
	Baseline bool    `json:"baseline,omitempty"`
	Binding  Binding `json:"binding,omitempty"`
	// Invalid marks a policy that failed its schema, so that its facts are incomplete.
	Invalid bool `json:"invalid,omitempty"`
	// Idle marks a policy that binds no guest and no other policy. Linking fills it.
	Idle bool `json:"idle,omitempty"`
}

// Within names a policy that this one may not exceed. The analyzer has
// already reported a name that is unknown or closes a cycle, and left it out.
type Within struct {
	Origin
	Name string `json:"name"`
	// File is the Subject.File of the policy that the name resolves to.
	File string `json:"file"`
}

// AppliesTo selects the real configuration that a policy binds.
type AppliesTo struct {
	Origin
	// Glob is relative to the target's root.
	Glob string `json:"glob"`
	// Subjects are name globs; none selects the guests in the file.
	Subjects []string `json:"subjects,omitempty"`
}

// MissingBoundary is a section that a policy leaves out. It promises nothing there and has no other fact about it.
type MissingBoundary struct {
	Origin
	Boundary Boundary `json:"boundary"`
}

// Inventory is a list that a policy may leave open.
type Inventory string

// The inventories, spelt as in a policy.
const (
	Mounts      Inventory = "mounts"
	Variables   Inventory = "env"
	Commands    Inventory = "commands"
	Hooks       Inventory = "hooks"
	MCPServers  Inventory = "mcpServers"
	Credentials Inventory = "credentials"
	Images      Inventory = "image"
)

// Unbounded says that a policy allows anything in a list that it leaves out.
type Unbounded struct {
	Origin
	Inventory Inventory `json:"inventory"`
}

// Comparison is one of the three uses of "does A allow anything that B does not?".
type Comparison string

// The comparisons.
const (
	AgainstBaseline Comparison = "baseline"
	AgainstPolicy   Comparison = "policy"
	AgainstOld      Comparison = "old"
)

// Excess is something that a subject allows and the other side of a comparison does not.
type Excess struct {
	Origin
	Comparison Comparison `json:"comparison"`
	// Witness is a concrete thing that only this side allows: "POST api.example.com/v1/x".
	Witness string `json:"witness"`
	// Limit names the other side: "policy billing".
	Limit string `json:"limit"`
	// Narrow marks an excess too small to fail a run, with a clause saying why.
	Narrow string `json:"narrow,omitempty"`
	// Unseen stands for the witness, where a change could not be read.
	Unseen Remark `json:"unseen,omitzero"`
	// Loophole is the code of the one that is new, if that is the excess.
	Loophole Code `json:"loophole,omitempty"`
	// Basis is the state of the fact that exceeds. The excess itself counts as stated.
	Basis State `json:"basis,omitempty"`
	// ForManagement marks what an agent's or editor's own defaults allow beyond a baseline that is all that binds it.
	ForManagement bool `json:"forManagement,omitempty"`
	// Grounds tells apart two changes that share a witness, which is only an example.
	Grounds string `json:"-"`
}
