// Package firewall reads the packet filter that a script sets up with
// iptables, ipset or nft, and states what it lets out.
package firewall

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A Ruleset gathers the commands of a script, which only have a meaning together.
type Ruleset struct {
	// Include returns the text of a file that nftables rules include.
	Include func(file shell.Word) (shell.Word, bool)

	budget *budget.Budget
	// chains holds, for each family, the rules of each chain in order.
	chains [families]map[string][]rule
	// policies holds what happens to IPv4 packets that no rule decides, in the order in which it is set.
	policies []rule
	sets     map[string][]shell.Word
	// hookedTables are those of nftables that filter outgoing packets.
	hookedTables map[string]bool
	// included is the first included file that was not read, and removal the last command that removes unknown rules.
	included *shell.Word
	removal  fact.Origin
}

// New returns an empty ruleset.
func New(left *budget.Budget) *Ruleset {
	return &Ruleset{budget: left, chains: [families]map[string][]rule{{}, {}}, sets: map[string][]shell.Word{}, hookedTables: map[string]bool{}}
}

// What the work takes from the budget.
const (
	stepsPerWord = 32
	bytesPerStep = 8
	includeSteps = 1000
	// stepsPerRule is what following one takes. Jumps multiply rules, and the destinations that they give.
	stepsPerRule     = 35
	destinationRules = 8
	// movesPerStep is how many rules can make way for one that is inserted.
	movesPerStep = 4
)

func (s *Ruleset) mayFollow(rules int) bool { return s.budget.Spend(rules * stepsPerRule) }

type verdict int

const (
	other verdict = iota
	accept
	drop
	jump
)

const outputChain = "OUTPUT"

// A family is a version of IP. The rules of nftables count as IPv4.
type family int

const (
	ipv4 family = iota
	ipv6
	families
)

type rule struct {
	fact.Origin
	verdict verdict
	// chain is where a jump leads.
	chain string
	hosts []shell.Word
	set   string
	ports []fact.PortRange
	// narrow marks a rule that concerns no new connection of the guest's own: loopback, replies, ICMP or another user.
	narrow bool
	// partial marks one that matches only a protocol, or all but something.
	partial bool
}

func (r rule) hasDestination() bool { return len(r.hosts) > 0 || r.set != "" }

func (r rule) matchesAll() bool {
	return !r.narrow && !r.partial && !r.hasDestination() && len(r.ports) == 0
}

// toolOf returns a program's name without its variants, and the family of its chains.
func toolOf(program string) (tool string, of family) {
	if rest, isIPv6 := strings.CutPrefix(program, "ip6"); isIPv6 {
		of, program = ipv6, "ip"+rest
	}
	return strings.Replace(strings.Replace(program, "-legacy", "", 1), "-nft", "", 1), of
}

// Reads reports whether a program sets up a firewall.
func Reads(program string) bool {
	tool, _ := toolOf(program)
	return tool == "iptables" || tool == "iptables-restore" || tool == "ipset" || tool == "nft"
}

// Read takes in a command, with its standard input.
func (s *Ruleset) Read(program string, arguments []shell.Word, input shell.Word) {
	switch tool, of := toolOf(program); tool {
	case "iptables":
		s.iptables(of, arguments)
	case "iptables-restore":
		s.restore(of, input)
	case "ipset":
		s.ipset(arguments)
	case "nft":
		s.nftCommand(arguments, input)
	}
}

func (s *Ruleset) add(of family, chain string, added rule, first bool) {
	if rules := s.chains[of][chain]; !first {
		s.chains[of][chain] = append(rules, added)
	} else if s.budget.Afford(added.At, len(rules)/movesPerStep) {
		s.chains[of][chain] = slices.Insert(rules, 0, added)
	}
}

func (s *Ruleset) addToSet(name string, members ...shell.Word) {
	s.sets[name] = append(s.sets[name], members...)
}

// StateInGuest adds the filter to the workload in which the script runs.
func (s *Ruleset) StateInGuest(subject *fact.Subject) {
	denial := s.denial()
	s.nameUnread(subject, denial)
	if denial != nil {
		s.state(subject, denial)
		origin := denial.WithFix(remedy.FilterOutsideGuest)
		subject.Add(&fact.Safeguard{Origin: origin, Name: fact.ExternalFilter})
	}
}

// StateAlone gives a filter that no workload is known to run a subject of its
// own. One that does not restrict outbound traffic is some server's affair.
func (s *Ruleset) StateAlone(ctx *analyzers.Context) {
	if denial := s.denial(); denial != nil {
		name := path.Base(denial.At.Path)
		subject := ctx.Declare(fact.Subject{Kind: fact.KindProxy, Name: name, Label: "firewall " + name, At: denial.At})
		if _, forAgent := knowledge.AgentOfName(denial.At.Path); forAgent || strings.Contains(denial.At.Path, ".devcontainer/") {
			subject.Role = fact.Guest
		}
		s.nameUnread(subject, denial)
		s.state(subject, denial)
	}
}
