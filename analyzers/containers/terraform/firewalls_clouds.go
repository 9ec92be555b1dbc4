package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// securityGroups let nothing out without a rule, since the provider removes the one that AWS adds. The VPC's default group lets all out.
func (m machine) securityGroups() (f fence) {
	r := m.resource
	lists := []*plan.Value{r.Get("vpc_security_group_ids"), r.Get("security_groups"), r.Get("network_interfaces", "security_groups")}
	for _, adapter := range m.named(cmp.Or(r.Get("network_interface"), r.Get("primary_network_interface")), "aws_network_interface") {
		lists = append(lists, adapter.Get("security_groups"))
	}
	return m.groupsIn(lists...)
}

func (s *stack) groupsIn(lists ...*plan.Value) (f fence) {
	var groups []*plan.Resource
	for _, list := range lists {
		for _, id := range list.Items() {
			found := s.named(id, "aws_security_group")
			if groups = append(groups, found...); len(found) == 0 {
				f.unread = list
			}
		}
	}
	add := func(isOutbound bool, get func(...string) *plan.Value) {
		ports := []string{get("from_port").Text() + "-" + get("to_port").Text()}
		f.allow(isOutbound, cmp.Or(get("protocol"), get("ip_protocol")).Text(), ports, get("cidr_blocks"), get("ipv6_cidr_blocks"), get("cidr_ipv4"), get("cidr_ipv6"))
	}
	for _, group := range groups {
		f.closedAt = group.At
		for _, rule := range group.Get("egress").Items() {
			add(true, rule.Get)
		}
		for _, rule := range group.Get("ingress").Items() {
			add(false, rule.Get)
		}
	}
	for _, rule := range s.naming(groups, "security_group_id", "aws_security_group_rule", "aws_vpc_security_group_egress_rule", "aws_vpc_security_group_ingress_rule") {
		add(strings.Contains(rule.Type+rule.Get("type").Text(), "egress"), rule.Body().Get)
	}
	return f
}

// A ranked rule allows or denies, and the lowest number decides.
type ranked struct {
	passage
	at                 fact.Position
	priority           float64
	isOutbound, denies bool
}

// fenceOf credits only a denial of everything, and keeps the rules that come before it.
func fenceOf(rules []ranked) (f fence) {
	slices.SortStableFunc(rules, func(a, b ranked) int { return cmp.Compare(a.priority, b.priority) })
	for _, rule := range rules {
		switch {
		case rule.isOutbound && f.closedAt.Path != "":
		case !rule.denies:
			f.allow(rule.isOutbound, rule.protocol, rule.ports, rule.ranges...)
		case rule.isOutbound && rule.portRanges() == nil && (rule.protocol == "all" || rule.protocol == "*") && (len(rule.ranges) == 0 || rule.isOpen()):
			f.closedAt = rule.at
		}
	}
	return f
}

func (m machine) googleFirewalls() fence {
	var rules []ranked
	for _, each := range m.Of("google_compute_firewall") {
		if !m.isTargetOf(each) || each.Get("disabled").True() || each.Maybe && each.Get("deny") != nil {
			continue
		}
		rule := ranked{at: each.At, priority: 1000, isOutbound: strings.EqualFold(each.Get("direction").Text(), "EGRESS"), denies: len(each.Get("deny").Items()) > 0}
		if priority, isSet := each.Get("priority").Number(); isSet {
			rule.priority = priority
		}
		ranges := each.Get("source_ranges")
		if rule.isOutbound {
			ranges = cmp.Or(each.Get("destination_ranges"), plan.Implied("0.0.0.0/0", each.At))
		}
		for _, traffic := range slices.Concat(each.Get("allow").Items(), each.Get("deny").Items()) {
			rule.passage = passage{ranges: []*plan.Value{ranges}, ports: traffic.Get("ports").Texts(), protocol: traffic.Get("protocol").Text()}
			if m.Afford(each.At, factSteps+len(ranges.Items())) {
				rules = append(rules, rule)
			}
		}
	}
	return fenceOf(rules)
}

func (m machine) isTargetOf(firewall *plan.Resource) bool {
	r := m.resource
	adapter, networks := r.Get("network_interface"), m.named(firewall.Get("network"), "google_compute_network", "data.google_compute_network")
	isOnNetwork := firewall.Get("network").Text() == adapter.Get("network").Text() ||
		slices.ContainsFunc(slices.Concat(networks, m.naming(networks, "network", "google_compute_subnetwork")), adapter.Names)
	tags, accounts := firewall.Get("target_tags").Texts(), firewall.Get("target_service_accounts").Texts()
	return isOnNetwork && (len(tags)+len(accounts) == 0 || m.overlap(tags, r.Get("tags").Texts()) || slices.Contains(accounts, r.Get("service_account", "email").Text()))
}

func (m machine) overlap(some, others []string) bool {
	return m.Afford(m.resource.At, len(some)*len(others)) && slices.ContainsFunc(some, func(each string) bool { return slices.Contains(others, each) })
}

// azureSecurityGroups go by the group of the machine's adapter, or that of its subnet if that one closes more.
func (m machine) azureSecurityGroups() (f fence) {
	adapters := m.named(m.resource.Get("network_interface_ids"), "azurerm_network_interface")
	links := m.naming(adapters, "network_interface_id", "azurerm_network_interface_security_group_association")
	for _, adapter := range adapters {
		subnets := m.named(adapter.Get("ip_configuration"), "azurerm_subnet", "data.azurerm_subnet")
		links = append(links, m.naming(subnets, "subnet_id", "azurerm_subnet_network_security_group_association")...)
	}
	for _, link := range links {
		groups := m.named(link.Get("network_security_group_id"), "azurerm_network_security_group")
		var rules []ranked
		for _, group := range groups {
			for _, rule := range group.Get("security_rule").Items() {
				rules = append(rules, azureRule(rule))
			}
		}
		for _, rule := range m.naming(groups, "network_security_group_name", "azurerm_network_security_rule") {
			rules = append(rules, azureRule(rule.Body()))
		}
		if f.closedAt.Path == "" || slices.ContainsFunc(f.out, passage.isOpen) {
			f = fenceOf(rules)
		}
	}
	return f
}

func azureRule(block *plan.Value) ranked {
	rule := ranked{at: block.At, isOutbound: block.Get("direction").Text() == "Outbound", denies: block.Get("access").Text() == "Deny"}
	rule.priority, _ = block.Get("priority").Number()
	side := "source"
	if rule.isOutbound {
		side = "destination"
	}
	rule.passage = passage{
		ranges:   []*plan.Value{block.Get(side + "_address_prefix"), block.Get(side + "_address_prefixes")},
		ports:    slices.Concat(block.Get("destination_port_range").Texts(), block.Get("destination_port_ranges").Texts()),
		protocol: block.Get("protocol").Text(),
	}
	return rule
}

// hetznerFirewalls let all out until one has a rule for that direction.
func (m machine) hetznerFirewalls() (f fence) {
	firewalls := m.named(m.resource.Get("firewall_ids"), "hcloud_firewall")
	for _, attachment := range m.naming([]*plan.Resource{m.resource}, "server_ids", "hcloud_firewall_attachment") {
		firewalls = append(firewalls, m.named(attachment.Get("firewall_id"), "hcloud_firewall")...)
	}
	for _, firewall := range append(firewalls, m.naming([]*plan.Resource{m.resource}, "apply_to", "hcloud_firewall")...) {
		for _, rule := range firewall.Get("rule").Items() {
			isOutbound := rule.Get("direction").Text() == "out"
			if isOutbound && !firewall.Maybe && firewall.Get("rule").IsCertain() {
				f.closedAt = firewall.At
			}
			f.allow(isOutbound, rule.Get("protocol").Text(), rule.Get("port").Texts(), rule.Get("destination_ips"), rule.Get("source_ips"))
		}
	}
	return f
}

// dropletFirewalls let nothing out without a rule.
func (m machine) dropletFirewalls() (f fence) {
	for _, firewall := range m.Of("digitalocean_firewall") {
		if !m.names(firewall.Get("droplet_ids"), m.resource) && !m.overlap(firewall.Get("tags").Texts(), m.resource.Get("tags").Texts()) {
			continue
		}
		if !firewall.Maybe {
			f.closedAt = firewall.At
		}
		for _, key := range []string{"inbound_rule", "outbound_rule"} {
			for _, rule := range firewall.Get(key).Items() {
				f.allow(key == "outbound_rule", rule.Get("protocol").Text(), rule.Get("port_range").Texts(), rule.Get("destination_addresses"), rule.Get("source_addresses"))
			}
		}
	}
	return f
}
