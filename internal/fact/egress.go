package fact

import (
	"slices"
	"strings"
	"time"
)

// HostPattern is a lower-case name, "*.name" (one label), "**.name" (any
// depth, never the name itself), "*", an address or a CIDR. An analyzer whose
// product means something else by a wildcard states several destinations.
type HostPattern string

// AnyHost matches every name and address.
const AnyHost HostPattern = "*"

// Matches reports whether the pattern takes in a name.
func (h HostPattern) Matches(name string) bool {
	if base, ok := strings.CutPrefix(string(h), "**."); ok {
		return strings.HasSuffix(name, "."+base)
	}
	if base, ok := strings.CutPrefix(string(h), "*."); ok {
		_, parent, _ := strings.Cut(name, ".")
		return parent == base
	}
	return h == AnyHost || string(h) == name
}

// Purpose is what a grant or credential is for.
type Purpose string

// The purposes.
const (
	DependencyFetch       Purpose = "dependency-fetch"
	DocumentationRead     Purpose = "documentation-read"
	ModelInference        Purpose = "model-inference"
	SourceControlRead     Purpose = "source-control-read"
	SourceControlMutation Purpose = "source-control-mutation"
	IssueTracker          Purpose = "issue-tracker"
	CloudAPI              Purpose = "cloud-api"
	Deployment            Purpose = "deployment"
	PackagePublish        Purpose = "package-publish"
)

// ReadsOnly reports whether the purpose needs no method that writes.
func (p Purpose) ReadsOnly() bool {
	return p == DependencyFetch || p == DocumentationRead || p == SourceControlRead
}

// Mutates reports whether the purpose can change something outside.
func (p Purpose) Mutates() bool { return p != "" && p != ModelInference && !p.ReadsOnly() }

// Channel is how granted traffic leaves.
type Channel string

// The channels. Formats that cannot say leave it empty.
const (
	ViaBroker Channel = "broker"
	ViaProxy  Channel = "proxy"
	ViaDirect Channel = "direct"
)

// Lifetime is how long authority lasts. The zero value means that the format cannot say.
type Lifetime struct {
	Ends     Expiry        `json:"ends"`
	Duration time.Duration `json:"duration,omitempty"`
}

// Expiry is what ends a lifetime.
type Expiry string

// The ways in which authority ends.
const (
	WithRun       Expiry = "run"
	AfterDuration Expiry = "duration"
	Never         Expiry = "never"
)

// PortRange is an inclusive range of ports.
type PortRange struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Port is the range that holds one port.
func Port(number int) PortRange { return PortRange{From: number, To: number} }

// Destination allows or denies outbound traffic. Nil ports, methods or paths mean all of them.
type Destination struct {
	Origin
	Effect Effect      `json:"effect"`
	Host   HostPattern `json:"host"`
	// Except narrows an address range.
	Except []HostPattern `json:"except,omitempty"`
	Ports  []PortRange   `json:"ports,omitempty"`
	// Methods are upper case. A web-fetch tool's rule has GET alone.
	Methods []string `json:"methods,omitempty"`
	// Paths are globs: "*" stays within a segment, "**" is any number of segments.
	Paths []string `json:"paths,omitempty"`
	// HostOnly marks a filter that cannot see methods or paths, so that a promise about them is unverified.
	HostOnly bool     `json:"hostOnly,omitempty"`
	Purpose  Purpose  `json:"purpose,omitempty"`
	Channel  Channel  `json:"channel,omitempty"`
	Lifetime Lifetime `json:"lifetime,omitzero"`
	// Fields places the parts that stand on lines of their own.
	Fields Fields `json:"-"`
}

// LimitsPaths reports whether some path of the host is left out.
func (d *Destination) LimitsPaths() bool {
	return d.Paths != nil && !slices.Contains(d.Paths, "/**") && !slices.Contains(d.Paths, "**")
}

// Field names a part of a grant or credential, as a policy spells it.
type Field string

// The parts that findings point at.
const (
	FieldHost      Field = "host"
	FieldPorts     Field = "ports"
	FieldMethods   Field = "methods"
	FieldPaths     Field = "paths"
	FieldPurpose   Field = "purpose"
	FieldVia       Field = "via"
	FieldExpires   Field = "expires"
	FieldStore     Field = "store"
	FieldDelivery  Field = "delivery"
	FieldResources Field = "resources"
	FieldBranches  Field = "branches"
	FieldActions   Field = "actions"
)

// Fields holds the origin of each part of a compound fact, defaulted ones included.
type Fields map[Field]*Origin

// Or returns the origin of a part, or that of the whole fact.
func (f Fields) Or(field Field, whole Fact) *Origin {
	if origin := f[field]; origin != nil {
		return origin
	}
	return whole.Source()
}

// EndpointUse is what an endpoint receives.
type EndpointUse string

// The uses.
const (
	ForModel     EndpointUse = "model"
	ForProxy     EndpointUse = "proxy"
	ForRegistry  EndpointUse = "registry"
	ForMCP       EndpointUse = "MCP"
	ForHook      EndpointUse = "hook"
	ForTelemetry EndpointUse = "telemetry"
	ForAudit     EndpointUse = "audit"
	ForCommand   EndpointUse = "command" // a URL that a command which runs unasked contacts
)

// Endpoint is a URL that configuration sends traffic to.
type Endpoint struct {
	Origin
	URL string      `json:"url"`
	Use EndpointUse `json:"use"`
}

// Listener is a port that a workload publishes.
type Listener struct {
	Origin
	// Address is empty, "0.0.0.0" or "::" for all interfaces.
	Address string `json:"address,omitempty"`
	Port    string `json:"port"`
}

// GuestFilter is a packet filter that a workload sets up inside itself. It stands on the rule that denies by default.
type GuestFilter struct {
	Origin
	// ForUser is whom its rules on owners were judged for, if it has any.
	ForUser string `json:"forUser,omitempty"`
	// LeavesIPv6 marks one that denies only over IPv4.
	LeavesIPv6 bool `json:"leavesIPv6,omitempty"`
	// Elevated marks a script that goes through sudo, and Unprivileged one that someone other than root starts.
	Elevated     bool `json:"elevated,omitempty"`
	Unprivileged bool `json:"unprivileged,omitempty"`
}

// StartAsLastUser records that the user whom a workload has stated last starts the script.
func (f *GuestFilter) StartAsLastUser(workload *Subject) {
	for user := range Of[User](workload) {
		if user.State != Defaulted {
			f.Unprivileged = user.Certain() && !user.IsRoot()
		}
	}
}

// Gives reports whether a fact is the filter, or a safeguard that stands on its rule.
func (f *GuestFilter) Gives(other Fact) bool {
	guard, isGuard := other.(*Safeguard)
	return other == f || isGuard && guard.At.Start() == f.At.Start()
}

// IPv6Network shows that a workload joins a network that has IPv6.
type IPv6Network struct{ Origin }
