package fact

// FixedCommand shows that a workload is started for one command, which starts no agent, whatever its image holds.
type FixedCommand struct {
	Origin
}

// OwnProgram shows that a workload runs a program of an image that is built here and holds no agent. Its names then show none.
type OwnProgram struct {
	Origin
}

// NoEdits shows that an agent is left with no tool that writes files.
type NoEdits struct {
	Origin
}

// A Withdrawal is a flag with which one run goes without some of its project's protections.
type Withdrawal struct {
	Origin
	Flag string `json:"flag"`
	// Agent and Dir name the project.
	Agent AgentName `json:"agent"`
	Dir   string    `json:"dir"`
	Of    Withdrawn `json:"of"`
	// Keeps are the layers that still load.
	Keeps []Scope `json:"keeps,omitempty"`
	// GuardEvent is that of the hooks which can refuse an action.
	GuardEvent string `json:"-"`
}

// Withdrawn is what a run goes without.
type Withdrawn string

// What can be withdrawn.
const (
	AllSettings   Withdrawn = "settings"
	AllHooks      Withdrawn = "hooks"
	ClosedNetwork Withdrawn = "closed-network" // that of a sandbox which closes it by default
)
