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
	// Elevated is set once the script has used sudo.
	Elevated bool

	// hasFailed is set after a command that iptables refuses.
	hasFailed bool
	// namesOwner is set once a rule has been settled by who the agent is.
	namesOwner bool
	budget     *budget.Budget
	tables     map[string]*table
	// hooks are the chains that outgoing packets pass.
	hooks []*chain
	sets  map[string][]shell.Word
	// included is the first included file that was not read, and removal the last command that removes unknown rules.
	included *shell.Word
	removal  fact.Origin
	// refused is the last word for which nft loaded nothing.
	refused  *shell.Word
	declared map[declaration]bool
	// lookedUp holds the condition under which the script asked for each program, and checked the last rule that it asked for.
	lookedUp map[string]string
	checked  check
}

// New returns an empty ruleset.
func New(left *budget.Budget) *Ruleset {
	return &Ruleset{
		budget: left, tables: map[string]*table{}, sets: map[string][]shell.Word{}, declared: map[declaration]bool{}, lookedUp: map[string]string{},
	}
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

// toolOf returns a program's name without its variants, and the family of its chains.
func toolOf(program string) (tool string, of family) {
	of = ipv4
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
func (s *Ruleset) Read(program shell.Word, arguments []shell.Word, input shell.Word) {
	tool, of := toolOf(program.Text)
	isLoad := tool == "iptables-restore" || tool == "nft" && loadsFile(arguments)
	// Input that is not known is at most one word.
	if isLoad && !strings.ContainsAny(strings.TrimSpace(input.Text), " \n") {
		if s.doubtAll(program.Origin); tool == "iptables-restore" {
			// Its rules stand ahead of any that are added later.
			s.insert(s.filterTable(of, program.Origin).chain(outputChain), 0, rule{Origin: program.Origin, verdict: accept, uncertain: true})
		}
	}
	switch tool {
	case "iptables":
		s.iptables(of, arguments)
	case "iptables-restore":
		s.restore(of, arguments, input)
	case "ipset":
		s.ipset(arguments)
	case "nft":
		s.nftCommand(arguments, input)
	}
}

func (s *Ruleset) addToSet(name string, members ...shell.Word) {
	s.sets[name] = append(s.sets[name], members...)
}

// StateInGuest adds the filter to the workload in which the script runs.
func (s *Ruleset) StateInGuest(subject *fact.Subject) {
	agent := agentOf(subject)
	found := s.strictest(ipv4, agent)
	if s.nameUnread(subject, found.denial); found.denial == nil {
		return
	}
	inGuest := &fact.GuestFilter{Origin: fact.StatedAt(found.denial.At), Elevated: s.Elevated}
	if inGuest.StartAsLastUser(subject); agent != nil && s.namesOwner {
		inGuest.ForUser = agent.Name
	}
	if overIPv6 := s.strictest(ipv6, agent); overIPv6.denial == nil || overIPv6.denial.Condition != found.denial.Condition {
		inGuest.LeavesIPv6 = true
	} else {
		found.before = withRulesOf(overIPv6, found.before)
	}
	s.state(subject, found)
	subject.Add(inGuest, &fact.Safeguard{Origin: found.denial.WithFix(remedy.FilterOutsideGuest), Name: fact.ExternalFilter})
}

// withRulesOf adds the rules of another family's filter, but not those that a table for both has given already.
func withRulesOf(other filter, rules []rule) []rule {
	stated := map[fact.Position]bool{}
	for _, each := range rules {
		stated[each.At.Start()] = true
	}
	isRepeated := func(each rule) bool { return stated[each.At.Start()] && each.notFamilies == 0 && !each.isNamed() }
	return slices.Concat(rules, slices.DeleteFunc(other.before, isRepeated))
}

// StateAlone gives a filter that no workload is known to run a subject of its
// own. One that does not restrict outbound traffic is some server's affair.
func (s *Ruleset) StateAlone(ctx *analyzers.Context) {
	if found := s.strictest(ipv4, nil); found.denial != nil {
		denial := found.denial
		found.before = withRulesOf(s.strictest(ipv6, nil), found.before)
		name := path.Base(denial.At.Path)
		subject := ctx.Declare(fact.Subject{Kind: fact.KindProxy, Name: name, Label: "firewall " + name, At: denial.At})
		if _, forAgent := knowledge.AgentOfName(denial.At.Path); forAgent || strings.Contains(denial.At.Path, ".devcontainer/") {
			subject.Role = fact.Guest
		}
		s.nameUnread(subject, denial)
		s.state(subject, found)
	}
}
