package fact

// Gate is the check on who may start a run.
type Gate string

// The gates.
const (
	GateNone    Gate = "none"    // nothing checks the actor
	GateOpened  Gate = "opened"  // a built-in check is switched off; the fact stands on that line
	GateRelayed Gate = "relayed" // a listener or bot that is not in the target decides
	GateListed  Gate = "listed"  // named accounts or bots pass a built-in check; the fact stands on that line
	GateChecked Gate = "checked" // only maintainers start it, though others may have written the text
)

// Trigger is an event by which an outsider's text reaches an agent.
type Trigger struct {
	Origin
	Event string `json:"event"`
	Gate  Gate   `json:"gate"`
	// Spliced marks event text that is pasted into the prompt.
	Spliced bool `json:"spliced,omitempty"`
	// ForeignCheckout marks a run that takes the agent's configuration from the outsider's branch.
	ForeignCheckout bool `json:"foreignCheckout,omitempty"`
}

// Concealment is how text is kept from a human reader.
type Concealment string

// The concealments.
const (
	TagCharacters      Concealment = "Unicode tag characters"
	VariationSelectors Concealment = "variation selectors"
	DirectionOverride  Concealment = "a direction override"
	ZeroWidthRun       Concealment = "zero-width characters"
	HiddenComment      Concealment = "a comment"
)

// HiddenText is text that an agent reads and a reviewer does not see.
type HiddenText struct {
	Origin
	By      Concealment `json:"by"`
	Decoded string      `json:"decoded"`
}

// Import pulls a file or URL from outside the checkout into instructions or configuration.
type Import struct {
	Origin
	Path Path `json:"path"`
}

// Resource is something that a run can be limited in.
type Resource string

// The resources. WallClock counts seconds.
const (
	Tokens       Resource = "tokens"
	ToolCalls    Resource = "toolCalls"
	WallClock    Resource = "wallClock"
	NetworkBytes Resource = "networkBytes"
)

// Budget limits a resource.
type Budget struct {
	Origin
	Resource Resource `json:"resource"`
	// Limit is zero when there is none.
	Limit int64 `json:"limit"`
}

// Slot makes a subject's budgets for one resource compete.
func (b *Budget) Slot() string { return "budget " + string(b.Resource) }

// ListName identifies a checklist.
type ListName string

// The checklists. Their items are spelt as in a policy.
const (
	ProxyLogs         ListName = "logs"
	ProxyAlerts       ListName = "alerts"
	EventClasses      ListName = "classes"
	ApprovalPoints    ListName = "approvals"
	KillSteps         ListName = "kill"
	ProtectedBranches ListName = "protectedBranches"
	ReviewPaths       ListName = "reviewPaths"
)

// Checklist is a list in which every item is a protection.
type Checklist struct {
	Origin
	Name  ListName `json:"name"`
	Items []string `json:"items"`
}

// Slot makes a subject's checklists of one name compete.
func (c *Checklist) Slot() string { return "checklist " + string(c.Name) }

// OwnRunner is a CI machine that the organisation hosts, which outlives the job and stands in its network.
type OwnRunner struct {
	Origin
	Labels []string `json:"labels"`
}
