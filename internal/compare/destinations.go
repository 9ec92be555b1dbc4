package compare

import (
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// The axes of a destination, with the fields that state them.
const (
	hostAxis = iota
	portAxis
	methodAxis
	pathAxis
	channelAxis
	lifetimeAxis
)

var destinationFields = []fact.Field{fact.FieldHost, fact.FieldPorts, fact.FieldMethods, fact.FieldPaths, fact.FieldVia, fact.FieldExpires}

var channelsByWeakness = []fact.Channel{fact.ViaBroker, fact.ViaProxy, fact.ViaDirect}

func (c *comparison) destinations() {
	if c.b.Holds(fact.EgressDenied) && c.a.Lacks(fact.EgressDenied) && c.a.Guard(fact.EgressDenied).State != fact.Defaulted {
		return // the open default is the excess, and says it all
	}
	actual, limit := c.egress(c.a), c.egress(c.b)
	if reachesAll(c.b) {
		c.unbounded()
		everything := &fact.Destination{Origin: c.b.Guard(fact.EgressDenied).Origin, Host: fact.AnyHost}
		limit.allows = append(limit.allows, c.destinationEntry(everything))
		if open := c.a.Guard(fact.EgressDenied); open != nil && !open.On {
			actual.allows = append(actual.allows, c.destinationEntry(&fact.Destination{Origin: open.Origin, Host: fact.AnyHost}))
		}
	}
	for _, found := range actual.beyond(limit) {
		grant, _ := found.fact.(*fact.Destination)
		if hidden := c.hiddenAxes(grant); len(hidden) > 0 {
			narrowed := acl{allows: []entry{found.entry}, denies: actual.denies}.beyond(limit.ignoring(hidden, found.box))
			if len(narrowed) == 0 {
				c.cannotVerify(found.limit, "the ports, methods and paths for "+code(string(grant.Host)))
				continue
			}
			found = narrowed[0]
		}
		c.exceed(grant.Fields.Or(destinationFields[found.axis], grant), found.limit, found.describe(func(point space.Point) string {
			return c.request(point, found.axis, grant)
		}))
	}
}

// reachesAll reports whether a subject reaches every host. An agent that merely has no sandbox still asks before a fetch.
func reachesAll(subject *fact.Subject) bool {
	open := subject.Guard(fact.EgressDenied)
	return open != nil && !open.On && (subject.Kind != fact.KindAgent || open.State != fact.Defaulted)
}

func (c *comparison) egress(subject *fact.Subject) acl {
	var list acl
	for _, destination := range fact.Live[fact.Destination](subject) {
		switch {
		case destination.Effect == fact.Allow && destination.State != fact.Unresolved:
			list.allows = append(list.allows, c.destinationEntry(destination))
		case destination.Effect == fact.Deny && destination.Certain():
			everyWay := fact.Destination{Origin: destination.Origin, Host: destination.Host, Except: destination.Except, Ports: destination.Ports, Methods: destination.Methods, Paths: destination.Paths}
			list.denies = append(list.denies, c.destinationEntry(&everyWay))
		}
	}
	for _, endpoint := range fact.Live[fact.Endpoint](subject) {
		host := knowledge.HostOf(endpoint.URL)
		if (endpoint.Use == fact.ForModel || endpoint.Use == fact.ForHook) && host != "" && knowledge.ReachOf(host) == knowledge.Public {
			list.allows = append(list.allows, c.destinationEntry(&fact.Destination{Origin: endpoint.Origin, Host: host, HostOnly: true}))
		}
	}
	return list
}

// hiddenAxes are those in which real configuration cannot say what a policy promises.
func (c *comparison) hiddenAxes(grant *fact.Destination) []int {
	if c.use != fact.AgainstPolicy {
		return nil
	}
	var hidden []int
	isCoarse := grant.HostOnly || c.a.Kind == fact.KindAgent
	for axis, isUnstated := range []bool{portAxis: grant.Ports == nil, methodAxis: grant.Methods == nil, pathAxis: grant.Paths == nil} {
		if isUnstated && isCoarse {
			hidden = append(hidden, axis)
		}
	}
	return hidden
}

// ignoring widens every allow to a box's own extent on some axes.
func (a acl) ignoring(axes []int, extent space.Box) acl {
	widened := acl{denies: a.denies}
	for _, allowed := range a.allows {
		box := slices.Clone(allowed.box)
		for _, axis := range axes {
			box[axis] = extent[axis]
		}
		widened.allows = append(widened.allows, entry{allowed.fact, box})
	}
	return widened
}

func (c *comparison) destinationEntry(destination *fact.Destination) entry {
	ports := space.Ranges{{From: 1, To: math.MaxUint16}}
	if destination.Ports != nil {
		ports = nil
	}
	for _, each := range destination.Ports {
		ports = append(ports, space.Range{From: int64(each.From), To: int64(each.To)})
	}
	methods := space.NewGlobs(' ', "*").WithExamples("POST", "DELETE", "PUT", "PATCH", "GET")
	if destination.Methods != nil {
		methods = space.NewGlobs(' ', destination.Methods...)
	}
	channel, lifetime := upTo(1), upTo(1)
	if isPolicy(c.a) {
		channel, lifetime = upTo(rankIn(channelsByWeakness, destination.Channel)), upTo(c.seconds(destination.Lifetime))
	}
	return entry{destination, space.Box{hostSet(destination), ports, methods, orAll('/', destination.Paths), channel, lifetime}}
}

// rankIn counts from 1, and takes a value that is not stated as the weakest.
func rankIn[T comparable](byWeakness []T, value T) int64 {
	if i := slices.Index(byWeakness, value); i >= 0 {
		return int64(i + 1)
	}
	return int64(len(byWeakness))
}

// forever leaves room for the sample just past it.
const forever = math.MaxInt64 - 1

// seconds measures a lifetime. A run lasts as long as A's time budget, or a working day.
func (c *comparison) seconds(lifetime fact.Lifetime) int64 {
	switch lifetime.Ends {
	case fact.AfterDuration:
		return max(int64(lifetime.Duration.Seconds()), 1)
	case fact.WithRun:
		return int64(knowledge.LongestRun(c.a).Seconds())
	default:
		return forever
	}
}

func hostSet(destination *fact.Destination) space.Hosts {
	var hosts space.Hosts
	for _, except := range destination.Except {
		if prefix, ok := knowledge.AddressRange(except); ok {
			hosts.Except = append(hosts.Except, prefix)
		}
	}
	prefix, isAddress := knowledge.AddressRange(destination.Host)
	switch name := string(destination.Host); {
	case destination.Host == fact.AnyHost:
		hosts.Names = space.NewGlobs('.', "*.**").WithExamples("unlisted.example")
		hosts.Addresses = []netip.Prefix{netip.PrefixFrom(netip.IPv4Unspecified(), 0), netip.PrefixFrom(netip.IPv6Unspecified(), 0)}
	case isAddress:
		hosts.Addresses = []netip.Prefix{prefix}
	case strings.HasPrefix(name, "**."):
		hosts.Names = space.NewGlobs('.', "*."+name)
	default:
		hosts.Names = space.NewGlobs('.', name)
	}
	return hosts
}

// request words a point as "POST api.example.com/v1/x".
func (c *comparison) request(point space.Point, axis int, grant *fact.Destination) string {
	host := point[hostAxis]
	if point[portAxis] != "443" && (grant.Ports != nil || axis == portAxis) {
		if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}
		host += ":" + point[portAxis]
	}
	text := code(fmt.Sprintf("%s %s/%s", point[methodAxis], host, point[pathAxis]))
	switch {
	case axis == channelAxis:
		return text + " via " + code(string(grant.Channel))
	case axis == lifetimeAxis:
		return text + " " + afterSeconds(point[axis])
	case grant.Methods == nil && grant.Paths == nil && axis <= portAxis:
		return "connecting to " + code(host)
	}
	return text
}

func afterSeconds(sample string) string {
	seconds, _ := strconv.ParseInt(sample, 10, 64)
	return "after " + (time.Duration(seconds-1) * time.Second).String() + " and the end of the run"
}
