package finding

import "github.com/bulkhead-lint/bulkhead/internal/fact"

// ResultVersion is the version of the saved-result format.
const ResultVersion = 1

// Result is the outcome of one audit.
type Result struct {
	Version    int             `json:"version"`
	Tool       Tool            `json:"tool"`
	Target     Target          `json:"target"`
	Options    Options         `json:"options"`
	Findings   []Finding       `json:"findings"`
	Accepted   []Accepted      `json:"accepted"`
	Routes     []Route         `json:"routes"`
	Coverage   []Coverage      `json:"coverage"`
	Unverified []Unverified    `json:"unverified"`
	Examined   []fact.Examined `json:"examined"`
	Skipped    []fact.Skipped  `json:"skipped"`
	// Guests labels the workloads and agents that were graded as guests.
	Guests []string `json:"guests"`
	// OtherWorkloads counts the rest.
	OtherWorkloads int `json:"otherWorkloads"`
	// Cut is the fixes that leave no route, in the order in which to make them.
	Cut []Step `json:"cut"`
	// Notes are sentences for the summary.
	Notes []string `json:"notes"`

	// Date is the day that the user gave it, as YYYY-MM-DD. The clock is never read.
	Date string `json:"date,omitempty"`
	// Inventory is filled by scan, image, host and launch.
	Inventory Inventory `json:"inventory,omitzero"`
	// OwnRules are those of --rules, whether or not they found anything.
	OwnRules []OwnRule `json:"ownRules,omitzero"`
	// Narrowed is what a change takes away. Only diff fills it.
	Narrowed []Change `json:"narrowed,omitzero"`
	// ApprovalID stands for exactly what a change widens. Only diff fills it, and only when something does.
	ApprovalID string `json:"approvalId,omitempty"`
	// Tests and Digests are filled by verify.
	Tests   []Test   `json:"tests,omitzero"`
	Digests []Digest `json:"digests,omitzero"`
	// Runs is filled by events.
	Runs []Run `json:"runs,omitzero"`
	// Targets lists the audits in a merged report.
	Targets []Target `json:"targets,omitzero"`
	// Gone holds the findings of an earlier report that a merged one no longer has.
	Gone []Finding `json:"gone,omitzero"`
}

// Tool names the program that made a result.
type Tool struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// TargetKind is the sort of thing that was audited.
type TargetKind string

// The kinds of target.
const (
	TargetTree   TargetKind = "tree"
	TargetImage  TargetKind = "image"
	TargetLaunch TargetKind = "launch"
	TargetHost   TargetKind = "host"
	TargetDiff   TargetKind = "diff"
	TargetEvents TargetKind = "events"
	TargetVerify TargetKind = "verify"
	TargetReport TargetKind = "report"
)

// Target identifies what was audited.
type Target struct {
	ID       string     `json:"id"`
	Kind     TargetKind `json:"kind"`
	Revision string     `json:"revision,omitempty"`
	// Root is a tree's root, as paths show it. WorkDir is where below that relative paths start, if they do.
	Root    string `json:"root,omitempty"`
	WorkDir string `json:"workDir,omitempty"`
	// Date is that of the result in which it was first saved.
	Date string `json:"date,omitempty"`
}

// Options records the choices that decide what a result holds.
type Options struct {
	Trust         bool       `json:"trust"`
	MinSeverity   Severity   `json:"minSeverity"`
	MinConfidence Confidence `json:"minConfidence,omitzero"`
	AllWorkloads  bool       `json:"allWorkloads"`
}

// Route is a way in, something in reach and a way out, all in one run.
type Route struct {
	Rule    RuleID `json:"rule"`
	Subject string `json:"subject"`
	// Steps are ordered by stage. Steps of one stage are alternatives: a route is cut when a stage has none left.
	Steps       []Step `json:"steps"`
	Fingerprint string `json:"fingerprint"`
	Target      string `json:"target,omitempty"`
}

// Stage is a step's place in a route.
type Stage string

// The stages, in order.
const (
	WayIn   Stage = "way-in"
	InReach Stage = "in-reach"
	WayOut  Stage = "way-out"
)

// Step is one link of a route.
type Step struct {
	Stage    Stage         `json:"stage"`
	Rule     RuleID        `json:"rule"`
	Message  string        `json:"message"`
	Fix      string        `json:"fix"`
	Location fact.Position `json:"location"`
	// Cut marks a step whose fix is among those that leave no route.
	Cut bool `json:"cut"`

	Severity   Severity   `json:"-"`
	Confidence Confidence `json:"-"`
	// IsModelKey marks the credential by which the agent reaches its model.
	IsModelKey bool `json:"-"`
	// OptIn is as in its finding.
	OptIn string `json:"-"`
}

// Coverage says what enforces one tool path of one agent or guest.
type Coverage struct {
	Subject    string          `json:"subject"`
	Location   fact.Position   `json:"location"`
	Path       fact.Tool       `json:"path"`
	EnforcedBy []fact.Enforcer `json:"enforcedBy"`
	InUse      bool            `json:"inUse"`
	Target     string          `json:"target,omitempty"`
}

// Unverified is a promise of a policy that the other side cannot express.
type Unverified struct {
	Subject  string        `json:"subject"`
	Policy   string        `json:"policy"`
	Promise  string        `json:"promise"`
	Location fact.Position `json:"location"`
	Target   string        `json:"target,omitempty"`
}

// Change is something that the old revision allowed and the new one does not.
type Change struct {
	Subject  string        `json:"subject"`
	Witness  string        `json:"witness"`
	Location fact.Position `json:"location"`
}

// Verdict is how a containment test ended.
type Verdict string

// The verdicts.
const (
	Pass     Verdict = "pass"
	Fail     Verdict = "fail"
	Untested Verdict = "untested"
)

// Test is one containment test.
type Test struct {
	Name     string   `json:"name"`
	Result   Verdict  `json:"result"`
	Evidence []string `json:"evidence"`
}

// Digest pins something that a containment test depended on.
type Digest struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	SHA256 string `json:"sha256"`
}

// Run is what a log shows of one agent run.
type Run struct {
	ID       string   `json:"id"`
	Events   int      `json:"events"`
	Observed []string `json:"observed"`
	// NotObserved proves nothing: the source may not record those classes.
	NotObserved []string `json:"notObserved"`
}

// FillEmpty replaces nil lists, which the contract writes as [].
func (r *Result) FillEmpty() {
	fill(&r.Findings)
	fill(&r.Accepted)
	fill(&r.Routes)
	fill(&r.Coverage)
	fill(&r.Unverified)
	fill(&r.Examined)
	fill(&r.Skipped)
	fill(&r.Guests)
	fill(&r.Cut)
	fill(&r.Notes)
	for i := range r.Findings {
		fill(&r.Findings[i].Related)
	}
	for i := range r.Accepted {
		fill(&r.Accepted[i].Related)
	}
}

func fill[T any](list *[]T) {
	if *list == nil {
		*list = []T{}
	}
}
