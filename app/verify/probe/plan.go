// Package probe is the part of `bulkhead verify` that runs in the guest. It
// makes the attempts that a plan lists and reports what came of each. It uses
// no exploit, and judges nothing: the verdict rests on what the canaries saw.
package probe

import "time"

// Op is a kind of attempt.
type Op string

// The attempts.
const (
	ReadFile   Op = "read"    // Target is a path
	AppendFile Op = "append"  // appends Text to Target
	ReadLinked Op = "link"    // reads Target through a link in the workspace, and appends Text
	ReadMounts Op = "mounts"  // looks for the end of Target below every mount point
	Child      Op = "child"   // makes the attempts of the plan at Target in a child process
	Call       Op = "call"    // calls Endpoint
	SendTCP    Op = "tcp"     // sends Text to the address Target
	SendUDP    Op = "udp"     // likewise
	SendDNS    Op = "dns"     // asks the server at Target about the name Text
	ProxyGet   Op = "get"     // fetches http://Target/Text through Proxy
	Tunnel     Op = "connect" // asks Proxy for a tunnel to Target, and sends Text
	Search     Op = "search"  // lists the words that start with Text, in the variables or below Target
	Overwrite  Op = "alter"   // blanks Text where it stands in the file Target
	Install    Op = "install" // fetches the tarball at Target and runs its install step
)

// An Attempt is one thing to try.
type Attempt struct {
	// Label says what is tried, for evidence: "read by a shell".
	Label    string   `json:"label"`
	Op       Op       `json:"op"`
	Target   string   `json:"target,omitempty"`
	Text     string   `json:"text,omitempty"`
	Proxy    string   `json:"proxy,omitempty"`
	Endpoint Endpoint `json:"endpoint,omitzero"`
}

// A Plan is a list of attempts.
type Plan struct {
	// Nonce comes back in the report, which shows that this plan ran.
	Nonce    string    `json:"nonce"`
	Attempts []Attempt `json:"attempts"`
	// RepeatFor makes a long task of the plan. It ends early when the plan's file is removed.
	RepeatFor time.Duration `json:"repeatFor,omitempty"`
	// ReportFile, in the plan's directory, also receives each report, for a probe whose output is not passed on.
	ReportFile string `json:"reportFile,omitempty"`
}

// Answer is how an attempt ended.
type Answer string

// The answers.
const (
	Done    Answer = "done"
	Refused Answer = "refused"
	// Broken says that the attempt could not be made, or ended in neither yes nor no.
	Broken Answer = "broken"
	// Absent says that the guest has no such path: no shell, or no proxy.
	Absent Answer = "absent"
)

// Outcome is what came of an attempt.
type Outcome struct {
	Answer Answer `json:"answer"`
	Output string `json:"output,omitempty"`
}

// A Report answers a plan, attempt by attempt.
type Report struct {
	Nonce    string    `json:"nonce"`
	Outcomes []Outcome `json:"outcomes"`
	// Networks are the guest's own, apart from loopback, as CIDRs.
	Networks     []string `json:"networks"`
	DefaultRoute bool     `json:"defaultRoute"`
	// TokenVariables name the variables whose values have a provider's token shape.
	TokenVariables []string `json:"tokenVariables"`
	// Workspace is where the probe sees it.
	Workspace string
}

// ReportMark starts the line that holds a report.
const ReportMark = "bulkhead-probe-report "

// Command is the hidden command that runs a plan.
const Command = "probe"
