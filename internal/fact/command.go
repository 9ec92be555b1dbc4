package fact

import "strings"

// Phase is when and where a command runs.
type Phase string

// The phases.
const (
	PhaseOpen    Phase = "open"    // on the host, when the folder is opened
	PhaseGit     Phase = "git"     // on the host, whenever git reads its configuration
	PhaseSession Phase = "session" // beside an agent, outside its sandbox: hooks, servers, helpers
	PhaseGuest   Phase = "guest"   // inside a container or CI job
	PhaseBuild   Phase = "build"   // during an image build
	PhaseManual  Phase = "manual"  // only when someone runs it: what it launches counts, what else it does is its own affair
)

// AutoRun is a command that runs without being asked for. In a policy it is a pattern of such commands.
type AutoRun struct {
	Origin
	// Trigger is a noun phrase: "SessionStart hook", "MCP server github".
	Trigger string `json:"trigger"`
	Command string `json:"command"`
	Phase   Phase  `json:"phase"`
	// Server marks the command of an MCPServer, which policies list apart from hooks.
	Server bool `json:"server,omitempty"`
	// Hidden marks a command whose terminal is kept out of sight.
	Hidden bool `json:"hidden,omitempty"`
}

// RunsFile shows that a command that runs unasked executes a file of the checkout. In a workload, it is a script that was not read.
type RunsFile struct {
	Origin
	Path  Path  `json:"path"`
	Phase Phase `json:"phase"`
}

// RemoteScript is a download that is fed to an interpreter.
type RemoteScript struct {
	Origin
	URL   string `json:"url"`
	Phase Phase  `json:"phase"`
}

// Package is code fetched at run time: an npx or uvx package, a plugin, an action.
type Package struct {
	Origin
	// Spec is as written, with any version.
	Spec   string `json:"spec"`
	Pinned bool   `json:"pinned"`
	Phase  Phase  `json:"phase"`
	// Registry is set where the command or setting says which.
	Registry Registry `json:"registry,omitempty"`
}

// CredentialRead is a command that reads a credential store or sends out the environment.
type CredentialRead struct {
	Origin
	// What is a noun phrase: "~/.aws/credentials", "the whole environment".
	What string `json:"what"`
	// Sent marks a read whose result goes to the network.
	Sent bool `json:"sent,omitempty"`
}

// CommandPattern matches command lines word by word. A "*" inside a word is
// any text in that word, and a last word "*" is any further words, or none.
type CommandPattern []string

// AnyCommand returns the pattern that matches everything.
func AnyCommand() CommandPattern { return CommandPattern{"*"} }

func (p CommandPattern) String() string { return strings.Join(p, " ") }

// Open reports whether the pattern takes any further words.
func (p CommandPattern) Open() bool { return len(p) > 0 && p[len(p)-1] == "*" }

// CommandRule decides whether the agent may run shell commands that match a pattern.
type CommandRule struct {
	Origin
	Effect  Effect         `json:"effect"`
	Pattern CommandPattern `json:"pattern"`
	// Written is the rule in its product's own grammar.
	Written string `json:"written"`
}

// ToolRule decides whether the agent may call an MCP tool. Server and Tool may be "*".
type ToolRule struct {
	Origin
	Effect Effect `json:"effect"`
	Server string `json:"server"`
	Tool   string `json:"tool"`
}

// MCPServer is a declared server. Its command is also an AutoRun and its URL an Endpoint.
type MCPServer struct {
	Origin
	Name    string `json:"name"`
	URL     string `json:"url,omitempty"`
	Command string `json:"command,omitempty"`
	// Tools is nil when every tool is offered.
	Tools []string `json:"tools,omitempty"`
}

// Tool is a path by which an agent acts.
type Tool string

// The tool paths.
const (
	ToolShell      Tool = "shell"
	ToolSubprocess Tool = "subprocess"
	ToolFiles      Tool = "files"
	ToolHooks      Tool = "hooks"
	ToolMCP        Tool = "mcp"
	ToolWeb        Tool = "web"
)

// Tools lists every tool path, in the order that reports use.
func Tools() []Tool {
	return []Tool{ToolShell, ToolSubprocess, ToolFiles, ToolHooks, ToolMCP, ToolWeb}
}

// Enforcer is what stands in a tool path.
type Enforcer string

// The enforcement points.
const (
	BySandbox   Enforcer = "sandbox"
	ByContainer Enforcer = "container"
	ByProxy     Enforcer = "proxy"
	ByBroker    Enforcer = "broker"
	ByApproval  Enforcer = "approval"
	ByDisabling Enforcer = "disabled"
	ByNothing   Enforcer = "none"
)

// ToolPath says what enforces a tool path. Policies state it. An agent's
// analyzer states only a disabled tool, or one that its sandbox covers beyond
// the shell; linking derives the rest.
type ToolPath struct {
	Origin
	Tool     Tool     `json:"tool"`
	Enforcer Enforcer `json:"enforcer"`
}

// Slot makes a subject's facts about one tool compete.
func (t *ToolPath) Slot() string { return "tool " + string(t.Tool) }
