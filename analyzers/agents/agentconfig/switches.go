package agentconfig

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A Switch is a setting some of whose values weaken the agent's containment.
// It sets Guard, or else Opens.
type Switch struct {
	Key Key
	// Weak lists the weakening values, between spaces: "true", "auto autopilot".
	Weak string
	// Default is the value of an absent key. Without one, an absent key states nothing.
	Default string

	// Guard is off at a weak value, and on at any other.
	Guard fact.GuardName
	// OnlyWeak leaves the guard unstated at other values, for a key that is one of several ways to turn it off.
	OnlyWeak bool

	// Opens is the loophole of a weak value.
	Opens fact.Remark

	// Fix is the remedy for a weak value. The default is to remove the key.
	Fix *fact.Fix
}

// HooksOff is a switch with which a repository turns off all hooks.
func HooksOff(key Key, weak string, fix *fact.Fix) Switch {
	return Switch{Key: key, Weak: weak, Opens: hole.UserHooksOff, Fix: fix}
}

// Switches states what each switch of a table says in the settings.
func (l Layer) Switches(root *doc.Node, table ...Switch) {
	for _, each := range table {
		value := each.Default
		if node := l.Get(root, each.Key); node.Present() {
			value = node.Text()
			if truth, ok := node.Bool(); ok && (each.isWeak("true") || each.isWeak("false")) {
				value = strconv.FormatBool(truth)
				each.Fix = each.fix().By(node.Changed(strconv.FormatBool(!truth)))
			}
		}
		l.Set(each, value, l.OriginOf(root, each.Key))
	}
}

// Set states what a switch means at a value, which may come from a flag. An empty value states nothing.
func (l Layer) Set(setting Switch, value string, origin fact.Origin) {
	weak := setting.isWeak(value)
	if weak {
		origin.Fix = setting.fix()
	}
	switch {
	case value == "":
	case setting.Guard != "" && (weak || !setting.OnlyWeak):
		l.Guard(setting.Guard, !weak, origin)
	case setting.Opens.Code != "" && weak:
		l.Loophole(string(setting.Key), origin, setting.Opens)
	}
}

func (s Switch) fix() *fact.Fix { return cmp.Or(s.Fix, remedy.Remove.With(string(s.Key))) }

func (s Switch) isWeak(value string) bool {
	return slices.ContainsFunc(strings.Fields(s.Weak), func(weak string) bool { return strings.EqualFold(weak, value) })
}

// NearMisses reports each key that is a slip for a protective key, or for one
// that encloses it. Real keys that look like such a slip belong in others.
func (l Layer) NearMisses(root *doc.Node, protective []Key, others ...Key) {
	l.nearMissesIn(root, l.allLevels(protective), l.allLevels(others))
}

func (l Layer) allLevels(keys []Key) [][]string {
	all := make([][]string, len(keys))
	for i, key := range keys {
		all[i] = l.levels(key)
	}
	return all
}

func (l Layer) nearMissesIn(mapping *doc.Node, protective, others [][]string) {
	if len(protective) == 0 {
		return
	}
	wanted := firstLevels(protective)
	known := slices.Concat(wanted, firstLevels(others))
	for _, member := range mapping.Members() {
		if meant, slipped := doc.NearMiss(member.Key, known); slipped && slices.Contains(wanted, meant) {
			fix := remedy.Rename.With(meant).By(member.Renamed(meant))
			l.Ineffective(member.Origin().WithFix(fix), flaw.MisspeltSetting.With(member.Key, meant))
		} else if member.Is(doc.Map) {
			l.nearMissesIn(member, below(protective, member.Key), below(others, member.Key))
		}
	}
}

func firstLevels(keys [][]string) []string {
	var first []string
	for _, levels := range keys {
		if !slices.Contains(first, levels[0]) {
			first = append(first, levels[0])
		}
	}
	return first
}

func below(keys [][]string, parent string) [][]string {
	var rest [][]string
	for _, levels := range keys {
		if len(levels) > 1 && levels[0] == parent {
			rest = append(rest, levels[1:])
		}
	}
	return rest
}

// Bypass is a setting that switches approvals off when true.
func Bypass(key Key) Switch {
	return Switch{Key: key, Weak: "true", Guard: fact.Approvals, OnlyWeak: true}
}
