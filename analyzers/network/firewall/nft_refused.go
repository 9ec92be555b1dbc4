package firewall

import (
	"net/netip"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// nftLoads is the condition of the rules that stand beside a slip, since nft loads all of its input or none.
const nftLoads = "nft loads rules that it should refuse"

// A load is one run of nft.
type load struct {
	// slip is the first word that nft refuses.
	slip *shell.Word
	// needs may be declared after they are used.
	needs []need
	// isPartial says that a part which is not known may declare anything.
	isPartial bool
}

// A declaration is a chain, a set, or the flag with which a set takes ranges.
type declaration struct {
	table      *table
	kind, name string
}

type need struct {
	declaration
	by shell.Word
}

func (l *load) refuse(word shell.Word) {
	if l.slip == nil {
		l.slip = &word
	}
}

// refuseUndefined is for a variable of nft's own. One of the shell's has braces or brackets.
func (l *load) refuseUndefined(value shell.Word) {
	if name, isVariable := strings.CutPrefix(value.Text, "$"); isVariable && syntax.ValidName(name) && !l.isPartial {
		l.refuse(value)
	}
}

// checkRule finds the usual slips in a rule, and notes the chains and sets that it needs.
func (l *load) checkRule(in *table, words []shell.Word) {
	for i, word := range words {
		before, next := wordAt(words, max(i-1, 0)).Text, wordAt(words, i+1)
		switch set, isSet := strings.CutPrefix(word.Text, "@"); {
		case word.Text == "comment":
			return
		case i > 0 && has.Field("prefix jump goto", before):
		case word.Text == "jump" || word.Text == "goto":
			l.needs = append(l.needs, need{declaration{in, "chain", next.Text}, next})
		case isSet && next.Text != ",":
			l.needs = append(l.needs, need{declaration{in, "set", set}, word})
		case has.Field("ACCEPT DROP REJECT allow deny", word.Text) && i == len(words)-1,
			word.Text == "{" && next.Text == "}",
			has.Field("dport sport", word.Text) && !has.Field("tcp udp th sctp dccp udplite", before),
			has.Field("accept drop", word.Text) && has.Field("counter log", next.Text),
			has.Field("ip ip6", word.Text) && has.Field("daddr saddr", next.Text) && isOtherFamily(in, nftFamilies[word.Text], words[i+2:]):
			l.refuse(word)
		}
	}
}

// isOtherFamily reports whether a table, or one of the addresses that start some words, is not of a family.
func isOtherFamily(in *table, of family, words []shell.Word) bool {
	for _, word := range words {
		written, _, _ := strings.Cut(word.Text, "/")
		if address, err := netip.ParseAddr(written); err == nil && address.Is6() != (of == ipv6) {
			return true
		} else if err != nil && !has.Field("{ != ==", word.Text) {
			break
		}
	}
	return in.families != 0 && in.families&of == 0
}

// checkMembers notes that a set needs a flag for a prefix.
func (l *load) checkMembers(set object, members []shell.Word) {
	for _, member := range members {
		if _, err := netip.ParsePrefix(member.Text); err == nil {
			l.needs = append(l.needs, need{declaration{set.table, "interval", set.name}, member})
			return
		}
	}
}

// end takes the credit from what a refused load added.
func (n *nftReader) end() {
	for _, each := range n.needs {
		if !n.declared[each.declaration] && each.by.State != fact.Unresolved && !n.isPartial && n.included == nil {
			n.refuse(each.by)
		}
	}
	if n.slip == nil {
		return
	}
	n.refused = n.slip
	for _, within := range n.tables {
		for _, each := range within.chains {
			if !n.mayFollow(1 + len(each.rules)) {
				return
			}
			for _, rules := range [][]rule{each.rules, each.policies} {
				for i := range rules {
					if rules[i].load == &n.load {
						rules[i].weaken(nftLoads)
					}
				}
			}
		}
	}
}
