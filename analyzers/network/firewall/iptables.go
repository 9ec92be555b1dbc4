package firewall

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const outputChain = "OUTPUT"

var (
	iptablesFields = map[string]field{
		"-d": addressField, "--destination": addressField, "--dst": addressField, "--dst-range": addressField,
		"--dport": portField, "--dports": portField, "--destination-port": portField, "--destination-ports": portField,
		"-p": protocolField, "--protocol": protocolField, "-o": interfaceField, "--out-interface": interfaceField,
		"--state": stateField, "--ctstate": stateField, "--ctdir": stateField, "--uid-owner": userField, "--gid-owner": groupField, "--dst-type": localField,
	}
	iptablesActions = map[string]string{
		"--append": "-A", "--insert": "-I", "--delete": "-D", "--replace": "-R", "--flush": "-F", "--policy": "-P", "--delete-chain": "-X",
		"--new-chain": "-N", "--check": "-C", "--list": "-L", "--list-rules": "-S", "--zero": "-Z", "--rename-chain": "-E",
	}
	// iptablesTargets are those that end a packet's way. A queue hands it to a program, which may accept it.
	iptablesTargets = map[string]verdict{"ACCEPT": accept, "NFQUEUE": accept, "QUEUE": accept, "DROP": drop, "REJECT": drop, "RETURN": leave}
)

const (
	// knownModules match on nothing but the fields above, or on options that are then not understood.
	knownModules = "tcp udp icmp icmp6 multiport state conntrack owner set iprange addrtype comment"
	// idleOptions decide nothing about which connections match.
	idleOptions = "--comment --reject-with --log-prefix --log-level --nflog-prefix --nflog-group --queue-num --icmp-type --icmpv6-type -w --wait -W -4 -6 -v -c --syn"
)

// filterTable is iptables' own. The commands for its other tables are passed over, and so earn nothing.
func (s *Ruleset) filterTable(of family, at fact.Origin) *table {
	filter := s.table(map[family]string{ipv4: "ip filter", ipv6: "ip6 filter"}[of], of)
	s.hook(filter.chain(outputChain), at)
	return filter
}

// An option is one of iptables', with the words up to the next.
type option struct {
	name    string
	values  []shell.Word
	negated bool
}

// optionsIn needs no table of arities, so an option that is not known cannot swallow another.
func optionsIn(words []shell.Word) (options []option, hasUnknownWord bool) {
	negated := false
	for _, word := range words {
		last := len(options) - 1
		isText := last >= 0 && len(options[last].values) == 0 && has.AnySuffix(options[last].name, "--comment", "-prefix")
		switch name, _, isJoined := strings.Cut(word.Text, "="); {
		case word.Text == "!" && !isText:
			negated = true
		case strings.HasPrefix(word.Text, "-") && !isText:
			if options, negated = append(options, option{name: name, negated: negated}), false; isJoined {
				options[last+1].values = []shell.Word{word.From(len(name) + 1)}
			}
		case last < 0 || word.State == fact.Unresolved && len(options[last].values) > 0:
			hasUnknownWord = hasUnknownWord || word.State == fact.Unresolved
		default:
			options[last].values = append(options[last].values, word)
		}
	}
	return options, hasUnknownWord
}

// iptables reads one command line of iptables 1.8.
func (s *Ruleset) iptables(of family, words []shell.Word) {
	if len(words) == 0 {
		return
	}
	options, hasUnknownWord := optionsIn(words)
	read := ruleAt(words[0])
	if s.hasFailed && read.Condition == "" {
		read.Condition = goesOn
	}
	if !hasUnknownWord && isRefused(of, options) {
		s.hasFailed = s.hasFailed || read.Condition == ""
		return
	}
	var action option
	for _, each := range options {
		if short, isLong := iptablesActions[each.name]; isLong {
			each.name = short
		}
		switch value := wordAt(each.values, 0); {
		case each.name == "-t" || each.name == "--table":
			if value.Text != "filter" {
				return
			}
		case len(each.name) == len("-A") && strings.ContainsAny(each.name[1:], "AIDRFPXNCLSZE"):
			action = each
		case s.budget.Afford(words[0].At, strings.Count(value.Text, ",")*stepsPerWord):
			read.iptablesOption(each)
		}
	}
	if hasUnknownWord {
		if read.uncertain = true; read.verdict == carryOn {
			read.verdict = accept
		}
	}
	s.apply(s.filterTable(of, read.Origin), action, read)
}

func (r *rule) iptablesOption(given option) {
	value := wordAt(given.values, 0)
	switch given.name {
	case "-j", "--jump":
		r.target(value, jump)
	case "-g", "--goto":
		r.target(value, goTo)
	case "-m", "--match":
		r.uncertain = r.uncertain || !has.Field(knownModules, value.Text)
	case "--match-set":
		value.Text = "@" + value.Text
		if direction, rest, _ := strings.Cut(wordAt(given.values, 1).Text, ","); direction == "dst" {
			r.match(addressField, []shell.Word{value}, given.negated)
			r.uncertain = r.uncertain || rest != ""
		} else {
			r.uncertain = true
		}
	default:
		var values []shell.Word
		for text := range strings.SplitSeq(value.Text, ",") {
			value.Text = text
			values = append(values, value)
		}
		if !has.Field(idleOptions, given.name) || given.negated {
			r.match(iptablesFields[given.name], values, given.negated)
		}
	}
}

func (r *rule) target(name shell.Word, otherwise verdict) {
	if known, ends := iptablesTargets[name.Text]; ends {
		r.verdict = known
	} else if name.State == fact.Unresolved {
		r.verdict = accept
	} else {
		r.verdict, r.chain = otherwise, name.Text
	}
}

func (s *Ruleset) apply(filter *table, action option, read rule) {
	name, second := wordAt(action.values, 0), wordAt(action.values, 1)
	if name.State == fact.Unresolved && action.name != "-N" && filter.chains[name.Text] == nil {
		// It may be any chain, so only what opens is taken in.
		name.Text, read.uncertain = outputChain, true
	}
	own := filter.chain(name.Text)
	if (action.name == "-A" || action.name == "-I") && s.checked.ensures(own, read) {
		read.Condition = s.checked.rule.Condition
	}
	switch action.name {
	case "-C":
		s.checked = check{own, read}
	case "-P":
		if read.target(second, carryOn); name.Text == outputChain {
			read.byDefault, own.policies = read.Condition == "", append(own.policies, read)
		}
	case "-A":
		s.insert(own, len(own.rules), read)
	case "-I":
		s.insert(own, indexOf(second), read)
	case "-D":
		if second.Text == "" {
			s.remove(own, read)
		} else {
			s.doubt(own, read.Origin)
		}
	case "-R":
		s.doubt(own, read.Origin)
		s.insert(own, unknownPlace, read)
	case "-F":
		if name.Text == "" {
			s.flushTable(filter, read.Condition)
		} else {
			s.flush(own, read.Condition)
		}
	case "-E":
		filter.chains[second.Text] = own
	}
}

// indexOf reads the number of a rule, which counts from 1.
func indexOf(number shell.Word) int {
	index, err := strconv.Atoi(number.Text)
	switch {
	case number.Text == "":
		return 0
	case err != nil || index < 1:
		return unknownPlace
	}
	return index - 1
}

func wordAt(words []shell.Word, index int) shell.Word {
	if index < len(words) {
		return words[index]
	}
	return shell.Word{}
}

// restore reads the input of iptables-restore, which replaces each table that it names.
func (s *Ruleset) restore(of family, arguments []shell.Word, input shell.Word) {
	keeps := slices.ContainsFunc(arguments, func(word shell.Word) bool { return word.Text == "-n" || word.Text == "--noflush" })
	// A table is loaded at its COMMIT.
	if slices.ContainsFunc(arguments, func(word shell.Word) bool { return word.Text == "-t" || word.Text == "--test" }) ||
		strings.Count(input.Text, "COMMIT") < strings.Count("\n"+input.Text, "\n*") {
		return
	}
	var line []shell.Word
	table := "*filter"
	for token := range s.tokens(input, "\n") {
		if token.Text != "\n" {
			line = append(line, token)
			continue
		}
		switch first := wordAt(line, 0); {
		case strings.HasPrefix(first.Text, "*"):
			if table = first.Text; table == "*filter" && !keeps {
				s.flushTable(s.filterTable(of, first.Origin), first.Condition)
			}
		case table != "*filter":
		case first.Text == ":"+outputChain && wordAt(line, 1).Text != "-":
			first.Text = "-P"
			s.iptables(of, []shell.Word{first, {Text: outputChain}, wordAt(line, 1)})
		default:
			s.iptables(of, line)
		}
		line = nil
	}
}

func (s *Ruleset) ipset(words []shell.Word) {
	words = slices.DeleteFunc(slices.Clone(words), func(word shell.Word) bool { return word.Text != "-A" && strings.HasPrefix(word.Text, "-") })
	if len(words) >= 3 && (words[0].Text == "add" || words[0].Text == "-A") {
		member := words[2]
		member.Text, _, _ = strings.Cut(member.Text, ",")
		s.addToSet(words[1].Text, member)
	}
}
