package firewall

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A selector names a field of a packet. Some are only for one family or transport.
type selector struct {
	field         field
	notFamilies   family
	notTransports transport
}

// selectors leave out the "meta" that may stand before some.
var selectors = map[string]selector{
	"ip daddr": {addressField, ipv6, 0}, "ip6 daddr": {addressField, ipv4, 0},
	"tcp dport": {portField, 0, udp}, "udp dport": {portField, 0, tcp}, "th dport": {field: portField},
	"ip protocol": {protocolField, ipv6, 0}, "ip6 nexthdr": {protocolField, ipv4, 0}, "l4proto": {field: protocolField},
	"oif": {field: interfaceField}, "oifname": {field: interfaceField}, "fib daddr type": {field: localField},
	"ct state": {field: stateField}, "ct direction": {field: stateField}, "skuid": {field: userField}, "skgid": {field: groupField},
}

const longestSelector = 3

var nftVerdicts = map[string]verdict{"accept": accept, "queue": accept, "drop": drop, "reject": drop, "return": leave, "jump": jump, "goto": goTo, "continue": carryOn}

// operators change what the value beside them means.
const operators = "& | ^ << >> < > <= >= and or xor lt gt le ge / . map"

// rules reads one rule, which is several if it has a verdict map. It stops at the verdict.
func (n *nftReader) rules(head shell.Word, words []shell.Word) []rule {
	read := ruleAt(head)
	read.load = &n.load
	for len(words) > 0 {
		keyword := words[0].Text
		if read.takesVerdict(words) {
			break
		}
		of, length := selectorAt(words)
		switch words = words[max(length, 1):]; {
		case length > 0 && wordAt(words, 0).Text == "vmap":
			return n.verdictMap(read, of, words[1:])
		case length > 0:
			words = n.match(&read, of, words)
		case keyword == "vmap":
			return n.verdictMap(read, selector{}, words)
		case keyword == "icmp" || keyword == "icmpv6":
			read.misses = true
		case keyword == "nfproto" && has.Field("ipv4 ipv6", wordAt(words, 0).Text):
			read.notFamilies, words = read.notFamilies|map[string]family{"ipv4": ipv6, "ipv6": ipv4}[words[0].Text], words[1:]
		case has.Field("prefix level group comment packets bytes name", keyword) && len(words) > 0:
			words = words[1:]
		case !has.Field("meta counter log", keyword):
			read.uncertain = true
			if strings.HasPrefix(keyword, "$") {
				// It may hold a verdict.
				read.verdict = accept
			}
		}
	}
	return []rule{read}
}

func (r *rule) takesVerdict(words []shell.Word) bool {
	known, isVerdict := nftVerdicts[wordAt(words, 0).Text]
	if isVerdict {
		r.verdict = known
	}
	if isVerdict && (known == jump || known == goTo) {
		r.chain = wordAt(words, 1).Text
	}
	return isVerdict
}

func selectorAt(words []shell.Word) (of selector, length int) {
	for length = 1; length <= min(len(words), longestSelector); length++ {
		if of, isKnown := selectors[strings.Join(shell.Texts(words[:length]), " ")]; isKnown {
			return of, length
		}
	}
	return selector{}, 0
}

// match applies the comparison that follows a selector, and returns the words after it.
func (n *nftReader) match(to *rule, of selector, words []shell.Word) []shell.Word {
	to.notFamilies, to.notTransports = to.notFamilies|of.notFamilies, to.notTransports|of.notTransports
	// Of a concatenation, only an address at its start is taken.
	isJoined := false
	for wordAt(words, 0).Text == "." {
		_, length := selectorAt(words[1:])
		if isJoined, to.uncertain = true, true; length == 0 || of.field != addressField {
			return words[1:]
		}
		words = words[1+length:]
	}
	comparison := wordAt(words, 0).Text
	if has.Field("== eq != ne", comparison) {
		words = words[1:]
	}
	values, length := n.operand(words)
	if length == 0 || comparison == "vmap" || has.Field(operators, words[0].Text) || has.Field(operators, wordAt(words, length).Text) && !isJoined {
		to.uncertain = true
		return words
	}
	to.match(of.field, firstParts(values), comparison == "!=" || comparison == "ne")
	return words[min(length, len(words)):]
}

// firstParts keeps the first of each "a . b".
func firstParts(values []shell.Word) (first []shell.Word) {
	for i, value := range values {
		if value.Text != "." && (i == 0 || values[i-1].Text != ".") {
			first = append(first, value)
		}
	}
	return first
}

// verdictMap makes a rule of each "VALUE : VERDICT". A map that has a name may accept anything.
func (n *nftReader) verdictMap(base rule, of selector, words []shell.Word) (rules []rule) {
	base.notFamilies, base.notTransports = base.notFamilies|of.notFamilies, base.notTransports|of.notTransports
	entries, _ := n.operand(words)
	for i, entry := range entries {
		each := base
		each.owners = slices.Clip(each.owners)
		if entry.Text == ":" && i > 0 && each.takesVerdict(entries[i+1:]) {
			each.match(of.field, entries[i-1:i], false)
			rules = append(rules, each)
		}
	}
	// An entry without spaces around its colon is not taken apart.
	isUnread := func(word shell.Word) bool {
		return word.Text != ":" && strings.Contains(word.Text, ":") && of.notFamilies != ipv4 || word.State == fact.Unresolved
	}
	if len(rules) == 0 || slices.ContainsFunc(entries, isUnread) {
		base.verdict = accept
		return []rule{base}
	}
	return rules
}

// operand reads a value, a list in braces, or values parted by commas.
func (n *nftReader) operand(words []shell.Word) (values []shell.Word, length int) {
	switch {
	case len(words) == 0:
		return nil, 0
	case words[0].Text == "{":
		end := slices.IndexFunc(words, func(word shell.Word) bool { return word.Text == "}" })
		if end < 0 {
			end = len(words)
		}
		values, length = words[1:end], end+1
	default:
		for values, length = words[:1:1], 1; wordAt(words, length).Text == ","; length += 2 {
			values = append(values, wordAt(words, length+1))
		}
	}
	var expanded []shell.Word
	for _, value := range values {
		defined, isDefined := n.defined[value.Text]
		if !isDefined && n.included == nil {
			n.refuseUndefined(value)
		}
		if defined == nil || !n.budget.Afford(value.At, len(defined)*stepsPerWord) {
			defined = []shell.Word{value}
		}
		expanded = append(expanded, defined...)
	}
	return expanded, length
}
