package firewall

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
)

var ruleSets = flag.Int("rule-sets", 200, "how many generated rule sets to load into the kernel")

type generator struct {
	*rand.Rand
	strings.Builder
}

// oneOf picks from choices that are written with "|" between them.
func (g *generator) oneOf(choices string) string {
	all := strings.Split(choices, "|")
	return all[g.IntN(len(all))]
}

// rarely is oneOf a third of the time, and else nothing.
func (g *generator) rarely(choices string) string {
	if g.IntN(3) > 0 {
		return ""
	}
	return g.oneOf(choices)
}

// generate writes a script of which every command loads.
func generate(random *rand.Rand) string {
	g := &generator{Rand: random}
	switch g.IntN(4) {
	case 0:
		g.iptables("iptables", "198.51.100.1", "198.51.100.0/24")
	case 1:
		g.iptables("iptables", "198.51.100.2", "198.51.100.0/31")
		g.iptables("ip6tables", "2001:db8:1::1", "2001:db8:2::/48")
	case 2:
		g.nft("guard")
	default:
		g.nft("guard")
		g.nft("second")
	}
	return g.String()
}

func (g *generator) iptables(program, host, network string) {
	line := func(format string, values ...any) { fmt.Fprintf(g, program+" "+format+"\n", values...) }
	line("-N A")
	line("-N B")
	line("-P OUTPUT %s", g.oneOf("ACCEPT|DROP|DROP"))
	targets := map[string]string{"OUTPUT": "|-j A|-j A|-j B|-g A", "A": "|-j B|-g B|-j RETURN|-j RETURN", "B": "|-j RETURN"}
	counts := map[string]int{}
	for range 1 + g.IntN(7) {
		chain := g.oneOf("OUTPUT|OUTPUT|OUTPUT|A|A|B")
		written := strings.Join([]string{
			g.rarely(strings.NewReplacer("H", host, "N", network).Replace("-d H|-d N|-d H|! -d H|! -d N|-s N|--destination H")),
			g.rarely("-p tcp|-p udp|! -p tcp|-p tcp --dport 443|-p udp --dport 80:443|-p tcp ! --dport 443|-p tcp -m multiport --dports 80,8080|-p tcp --sport 1024:65535|-p tcp --syn"),
			g.rarely("-o lo|! -o lo|-o eth0|-o docker0|-m owner --uid-owner 1000|-m owner --uid-owner 0|-m owner ! --uid-owner 0|-m owner ! --uid-owner 1000|" +
				"-m owner --uid-owner 900-1100|-m conntrack --ctstate ESTABLISHED,RELATED|-m conntrack --ctstate NEW|-m conntrack ! --ctstate NEW|" +
				"-m mark --mark 1|-m addrtype ! --dst-type LOCAL|-m comment --comment '-j DROP'"),
			g.oneOf("-j ACCEPT|-j ACCEPT|-j DROP|-j DROP|-j REJECT|" + targets[chain]),
		}, " ")
		if counts[chain]++; g.IntN(3) > 0 {
			line("-A %s %s", chain, written)
		} else {
			line("-I %s %d %s", chain, 1+g.IntN(counts[chain]), written)
		}
		switch g.IntN(24) {
		case 0:
			line("-D %s %s", chain, written)
			counts[chain]--
		case 1:
			line("-D %s %d", chain, 1+g.IntN(counts[chain]))
			counts[chain]--
		case 2:
			line("-F %s", chain)
			counts[chain] = 0
		case 3:
			line("-R %s %d -j ACCEPT", chain, 1+g.IntN(counts[chain]))
		}
	}
}

func (g *generator) nftRule(targets, addresses string) string {
	if g.IntN(10) == 0 {
		return g.oneOf("ct state vmap { established : accept, new : drop }|ct state vmap { invalid : drop, new : accept }|tcp dport vmap { 443 : accept, 80 : drop }|oifname vmap { lo : accept, eth0 : return }")
	}
	return strings.Join([]string{
		g.rarely(addresses),
		g.rarely("tcp dport 443|udp dport { 80, 8080 }|tcp dport != 443|tcp dport > 100|th dport 80-443|meta l4proto tcp|meta l4proto { tcp, udp }|meta l4proto != udp"),
		g.rarely("oif lo|oifname != lo|oifname eth0|oifname docker0|meta skuid 1000|meta skuid 0|meta skuid != 0|ct state established,related|ct state new|ct state != new|meta mark 1"),
		g.oneOf("accept|counter accept|drop|counter drop|reject|return|counter comment \"then drop\"" + targets),
	}, " ")
}

func (g *generator) nft(name string) {
	const four, six = "ip daddr 198.51.100.1|ip daddr != 198.51.100.0/24|ip daddr { 198.51.100.1, 198.51.100.2 }|ip daddr & 255.0.0.0 == 203.0.0.0|ip saddr 192.0.2.9",
		"ip6 daddr 2001:db8:1::1|ip6 daddr != 2001:db8:1::/48"
	of := g.oneOf("inet|inet|ip|ip6")
	addresses := map[string]string{"ip": four, "ip6": six, "inet": four + "|" + six + "|meta nfproto ipv4|meta nfproto ipv6"}[of]
	fmt.Fprintf(g, "nft -f - <<'END'\ntable %s %s {\n", of, name)
	if g.IntN(12) == 0 {
		g.WriteString("flags dormant\n")
	}
	for _, chain := range [][3]string{{"b", "", ""}, {"a", "", "|jump b|goto b"}, {"out", "type filter hook output priority 0; policy " + g.oneOf("drop|drop|accept"), "|jump a|jump a|goto a"}} {
		fmt.Fprintf(g, "chain %s {\n%s\n", chain[0], chain[1])
		for range g.IntN(4) {
			g.WriteString(g.nftRule(chain[2], addresses) + "\n")
		}
		g.WriteString("}\n")
	}
	g.WriteString("}\nEND\n")
	later := g.rarely("insert rule T out R|add rule T out R|add rule T a R|flush chain T out|flush table T|delete table T|delete chain T out|flush ruleset|add chain T out { policy accept; }")
	fmt.Fprintf(g, "nft '%s'\n", strings.NewReplacer("T", of+" "+name, "R", g.nftRule("", addresses)).Replace(cmp.Or(later, "list tables")))
}
