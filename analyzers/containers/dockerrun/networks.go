package dockerrun

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// readNetworkCommand takes the words after "network".
func (e *engine) readNetworkCommand(ctx *analyzers.Context, runner *fact.Subject, words []shell.Word) {
	line := parse(argv.Grammar{Flags: networkFlags, Mixed: true}, relativeTo(words[0], words[1:]), func([]shell.Word) bool { return false })
	switch last := len(line.operands) - 1; {
	case words[0].Text == "create" && last >= 0:
		recordNetwork(runner, line, line.operands[last])
	case words[0].Text == "connect" && last >= 1:
		e.connect(ctx, runner, line.operands[last-1], line.operands[last].Text)
	}
}

// recordNetwork remembers a network for the script's later commands.
func recordNetwork(runner *fact.Subject, line commandLine, name shell.Word) {
	network := &fact.CreatedNetwork{Name: name.Text}
	for _, given := range line.flags {
		// Podman takes an IPv6 subnet for --ipv6.
		if given.name == "ipv6" && given.isOn() || given.name == "subnet" && strings.Contains(given.value, "::") {
			network.Origin, network.IPv6 = fact.StatedAt(given.At), true
		}
	}
	if internal, _ := line.value("internal"); internal.isOn() && internal.Condition == "" {
		network.Origin, network.Internal = fact.StatedAt(internal.At), true
	}
	if network.Internal || network.IPv6 {
		runner.Add(network)
	}
}

func createdNetwork(runner *fact.Subject, name string) fact.CreatedNetwork {
	for network := range fact.Of[fact.CreatedNetwork](runner) {
		if network.Name == name {
			return *network
		}
	}
	return fact.CreatedNetwork{}
}

// connect takes the credit from an enclosed container that the script joins to a network with a way out.
func (e *engine) connect(ctx *analyzers.Context, runner *fact.Subject, network shell.Word, name string) {
	if createdNetwork(runner, network.Text).Internal {
		return
	}
	enclosed, key := e.memoryOf(ctx).enclosed, started{runner, name}
	for _, subject := range enclosed[key] {
		container.Workload{Subject: subject}.Reopen(container.Decided(network.Origin, "").WithFix(remedy.RemoveThis.With("network connect")))
	}
	delete(enclosed, key)
}

// modesOf returns what a value of --network joins. Docker also writes "name=NAME,alias=A", and Podman "A,B" or "NAME:alias=A".
func modesOf(value string) []string {
	head, _, hasOptions := strings.Cut(value, ":")
	switch {
	case strings.Contains(head, "="):
		// Docker lowers the case of the long form.
		if value = container.ValueOfPair(value, "name"); !container.IsUnknown(value) {
			value = strings.ToLower(value)
		}
	case container.IsUnknown(head), slices.Contains([]string{"container", "ns", "pasta", "slirp4netns"}, head):
	case hasOptions:
		return []string{head}
	default:
		return strings.Split(value, ",")
	}
	return []string{value}
}

// joinNetworks reads the --network flags. Egress is denied when the runner made every network of the container internal.
func joinNetworks(runner *fact.Subject, w container.Workload, line commandLine) {
	var enclosure fact.Origin
	var ipv6 *fact.Origin
	isRouted := false
	for _, given := range line.flags {
		switch given.name {
		case "network", "net":
			for _, mode := range modesOf(given.value) {
				// The first flag decides the mode, so a later "none" takes nothing away.
				if mode != "none" || !isRouted {
					setMode(w, mode, given.Origin)
				}
				made := createdNetwork(runner, mode)
				if isRouted = isRouted || !made.Internal; made.Internal {
					enclosure = container.Decided(given.Origin, "")
					enclosure.Via = append(slices.Clip(enclosure.Via), fact.Related{Position: made.At, Label: "the network is internal"})
				} else if made.IPv6 {
					ipv6 = &made.Origin
				}
			}
		case "ip6":
			ipv6 = &given.Origin
		}
	}
	if !isRouted && enclosure.Via != nil {
		w.Enclose(enclosure)
	} else if ipv6 != nil && !slices.ContainsFunc(line.flags, disablesIPv6) {
		w.Subject.Add(&fact.IPv6Network{Origin: fact.StatedAt(ipv6.At)})
	}
}

func setMode(w container.Workload, mode string, origin fact.Origin) {
	w.Network(mode, origin)
	if mode == "bridge" && origin.Certain() {
		// It is the default, which the line only spells out.
		w.Guard(fact.EgressDenied, false, fact.DefaultedAt(origin.At))
	}
}

func disablesIPv6(given flag) bool {
	return given.name == "sysctl" && given.Certain() && given.value == container.NoIPv6+"=1"
}
