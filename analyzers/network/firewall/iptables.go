package firewall

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// iptables reads one command line of iptables 1.8. Only the filter table decides what leaves.
func (s *Ruleset) iptables(of family, words []shell.Word) {
	if len(words) == 0 {
		return
	}
	var action, chain string
	read := rule{Origin: fact.Origin{At: words[0].At, Condition: words[0].Condition}}
	negated := false
	for i, word := range words {
		value := wordAt(words, i+1)
		if items := strings.Count(value.Text, ","); items > 0 && !s.budget.Afford(value.At, items*stepsPerWord) {
			return
		}
		switch word.Text {
		case "-t", "--table":
			if value.Text != "filter" {
				return
			}
		case "-P", "--policy":
			action, chain = "-P", value.Text
			read.target(wordAt(words, i+2).Text)
		case "-A", "--append", "-I", "--insert", "-F", "--flush", "-D", "--delete", "-R", "--replace":
			action, chain = "-"+strings.ToUpper(strings.TrimLeft(word.Text, "-")[:1]), value.Text
		default:
			read.match(word.Text, value, negated)
		}
		negated = word.Text == "!"
	}
	switch {
	case action == "-P" && chain == outputChain && of == ipv4:
		s.policies = append(s.policies, read)
	case action == "-A" || action == "-I":
		s.add(of, chain, read, action == "-I")
	case action == "-D" && read.verdict != other:
		s.remove(of, chain, read)
	case action == "-D":
		// It goes by a number, which counts the rules that were there before too.
		s.doubt(of, chain, read.Origin)
	case action == "-R":
		s.doubt(of, chain, read.Origin)
		s.add(of, chain, read, true)
	case action == "-F" && read.Condition == "":
		s.flush(of, chain)
	}
}

func wordAt(words []shell.Word, index int) shell.Word {
	if index < len(words) {
		return words[index]
	}
	return shell.Word{}
}

func (s *Ruleset) flush(of family, chain string) {
	if chain != "" && chain[0] != '-' {
		delete(s.chains[of], chain)
	} else {
		clear(s.chains[of])
	}
}

func (r *rule) target(name string) {
	switch strings.ToUpper(name) {
	case "ACCEPT":
		r.verdict = accept
	case "DROP", "REJECT":
		r.verdict = drop
	default:
		r.verdict, r.chain = jump, name
	}
}

func (r *rule) match(option string, value shell.Word, negated bool) {
	if negated {
		// All but loopback is everything that leaves.
		r.partial = r.partial || value.Text != "lo" && !strings.HasSuffix(option, "-owner")
		return
	}
	switch option {
	case "-j", "--jump", "-g", "--goto":
		r.target(value.Text)
	case "-d", "--destination", "--dst", "--dst-range":
		r.addHosts(value)
	case "--dport", "--dports", "--destination-port", "--destination-ports":
		r.addPorts(value.Text)
	case "--match-set":
		r.set = value.Text
	case "-p", "--protocol":
		r.protocol(value.Text)
	case "-o", "--out-interface":
		r.narrow = r.narrow || value.Text == "lo"
	case "--state", "--ctstate":
		r.narrow = r.narrow || !strings.Contains(strings.ToUpper(value.Text), "NEW")
	case "--uid-owner", "--gid-owner", "--sport", "--sports", "--source-port":
		r.narrow = true
	}
}

func (r *rule) protocol(name string) {
	r.partial = r.partial || name != "all"
	r.narrow = r.narrow || strings.Contains(name, "icmp")
}

func (r *rule) addHosts(list shell.Word) {
	for text := range strings.SplitSeq(list.Text, ",") {
		if host := list; !slices.Contains([]string{"0.0.0.0/0", "0/0", "::/0", ""}, text) {
			host.Text = text
			r.hosts = append(r.hosts, host)
		}
	}
}

var serviceNames = map[string]int{"ssh": 22, "domain": dnsPort, "http": 80, "https": 443, "ntp": 123}

// addPorts reads "80,443" and "1000:2000". A port that is not known may be any.
func (r *rule) addPorts(list string) {
	number := func(text string, otherwise int) int {
		if port, err := strconv.Atoi(text); err == nil {
			return port
		}
		if port, named := serviceNames[text]; named {
			return port
		}
		return otherwise
	}
	for text := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(strings.Replace(text, "-", ":", 1), ":")
		if !isRange {
			to = from
		}
		r.ports = append(r.ports, fact.PortRange{From: number(from, 1), To: number(to, 65535)})
	}
}

// restore reads the input of iptables-restore.
func (s *Ruleset) restore(of family, input shell.Word) {
	var line []shell.Word
	table := "*filter"
	for token := range s.tokens(input, "\n") {
		if token.Text != "\n" {
			line = append(line, token)
			continue
		}
		switch first := wordAt(line, 0); {
		case strings.HasPrefix(first.Text, "*"):
			table = first.Text
		case table != "*filter":
		case first.Text == ":"+outputChain:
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
