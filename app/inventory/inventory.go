// Package inventory lists the agents of a target, and what they are given. It reads only facts.
package inventory

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// IsTakenOf reports whether the result of such an audit has an inventory.
func IsTakenOf(kind finding.TargetKind) bool {
	return kind == finding.TargetTree || kind == finding.TargetImage || kind == finding.TargetHost || kind == finding.TargetLaunch
}

// Take lists what linked subjects hold. It leaves out policies, which only promise, and the workloads in which no agent runs.
func Take(subjects []*fact.Subject) finding.Inventory {
	l := newList(subjects)
	for _, subject := range subjects {
		if subject.Kind == fact.KindPolicy {
			continue
		}
		isAgents := subject.Role != fact.Bystander || subject.Kind == fact.KindProxy && l.hasAgent
		if isAgents {
			l.addSubject(subject)
		}
		for _, each := range subject.Facts {
			if each.Source().Inert != "" {
				continue
			}
			if l.addAnywhere(each); isAgents || subject.Kind == fact.KindFile {
				l.addCode(each)
			}
			if isAgents {
				l.addAccess(each)
			}
		}
	}
	l.addInferred(subjects)
	return l.items.Joined()
}

// A mention is a text in a file.
type mention struct{ path, text string }

// A line is where a sort of component is listed, so that a plainer fact there need not be.
type line struct {
	path   string
	number int
	kind   fact.ComponentKind
}

func lineOf(at fact.Position, kind fact.ComponentKind) line { return line{at.Path, at.Line, kind} }

// A list is an inventory in the making, with what joins one fact to another.
type list struct {
	items    finding.Inventory
	hasAgent bool
	agents   map[fact.AgentName]bool
	listed   map[line]bool
	// sources are the packages and images that a server's command may name, in the order in which they were stated.
	sources map[mention]rankedSource
	// served are those that one does name, and built the images that the target builds.
	served map[mention]bool
	built  map[string]bool
}

type rankedSource struct {
	source
	rank int
}

func newList(subjects []*fact.Subject) *list {
	l := &list{
		items: finding.Inventory{}, agents: map[fact.AgentName]bool{}, listed: map[line]bool{},
		sources: map[mention]rankedSource{}, served: map[mention]bool{}, built: map[string]bool{},
	}
	var servers []*fact.MCPServer
	for _, subject := range subjects {
		l.hasAgent = l.hasAgent || subject.Role == fact.Guest && subject.Kind != fact.KindPolicy
		for _, each := range subject.Facts {
			switch known := each.(type) {
			case *fact.Component:
				l.listed[lineOf(known.At, known.Kind)], l.hasAgent = true, true
			case *fact.Package:
				l.offer(mention{known.At.Path, known.Spec}, parsePackage(known.Spec, known.Registry))
			case *fact.Image:
				l.offer(mention{known.At.Path, known.Reference}, parseImage(known.Reference))
			case *fact.ImageBuild:
				for _, reference := range known.References {
					l.built[parseImage(reference).name] = true
				}
			case *fact.MCPServer:
				servers = append(servers, known)
			}
		}
	}
	for _, server := range servers {
		named, _ := l.sourceOf(server)
		l.served[named] = true
	}
	return l
}

func (l *list) offer(at mention, from source) {
	if _, isKnown := l.sources[at]; !isKnown {
		l.sources[at] = rankedSource{from, len(l.sources)}
	}
}

// sourceOf finds the package or image that a server's command runs. A runner's own is stated before any that it adds.
func (l *list) sourceOf(server *fact.MCPServer) (named mention, from source) {
	best := rankedSource{rank: len(l.sources)}
	for word := range strings.FieldsSeq(server.Command) {
		if _, value, isAssigned := strings.Cut(word, "="); isAssigned && word[0] == '-' {
			word = value
		}
		at := mention{server.At.Path, strings.Trim(word, `'";`)}
		if found, isKnown := l.sources[at]; isKnown && found.rank < best.rank {
			named, best = at, found
		}
	}
	if l.isBuiltHere(best.name) && strings.HasPrefix(best.purl, "pkg:oci/") {
		best.purl = ""
	}
	return named, best.source
}

// isBuiltHere reports an image that the target builds under a name with no registry, which is then not Docker Hub's.
func (l *list) isBuiltHere(image string) bool { return l.built[image] && !namesRegistry(image) }

func (l *list) add(kind finding.ItemKind, from source, detail string, at fact.Position) {
	if from.name == "" {
		return
	}
	l.items = append(l.items, finding.Item{
		Kind: kind, Name: shown(from.name), Version: shown(from.version), Detail: shown(detail), PURL: from.purl,
		Places: []finding.Place{{Position: fact.Position{Path: at.Path, Line: at.Line, Layer: at.Layer}}},
	})
}

// shown makes one short line of a text. Facts are redacted already, but an inventory also repeats the addresses that no finding does.
func shown(text string) string {
	const width = 300
	return strings.Join(strings.Fields(secret.Shortened(secret.BareAddresses(text), width)), " ")
}

// quoted is for an address, in which a secret may have no name.
func quoted(text string) string { return secret.RedactLine(shown(text), nil) }

// outline is for a command, which may name the packages and images of its file.
func (l *list) outline(command string, at fact.Position) string {
	return secret.Outline(command, func(word string) bool {
		_, isSource := l.sources[mention{at.Path, word}]
		return isSource
	})
}
