package link

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxNamers bounds the guests that are judged for one script.
const maxNamers = 16

// A house is judged when it is first asked for.
type house func() *fact.House

// A lodging is a file or folder of the target that guests have.
type lodging struct {
	// agents are those that it shares an image or a container with.
	agents []fact.AgentName
	// isSent marks one that is there to be run in a guest, whatever agent that shows.
	isSent bool
	// namedBy are the guests that start with it, or the dev containers that are built with it, which makes the others beside the point.
	namedBy []*fact.Subject
	// image is one that takes a script by its name, and that nothing was seen to build.
	image *fact.Subject
}

// housing knows which guests an agent may be made for.
type housing struct {
	reachOf  func(*fact.Subject) fact.Reach
	lodgings map[string]*lodging
	// editors holds a dev container for each folder of them.
	editors map[string]house
	// launchers holds the files that start guests, and the folders above them.
	launchers map[string]bool
	// anywhere is the weakest of the other guests.
	anywhere house
}

// joinHouses finds the agents' commands and settings that are made for a guest, though no line was seen to use them there: those that
// are built into an image with their agent or sent to a container, and those that are run elsewhere in a target which starts guests.
// Where it is not known which guest, the weakest stands for all.
func joinHouses(subjects []*fact.Subject, sent []string, reachOf func(*fact.Subject) fact.Reach) {
	if reachOf == nil {
		return
	}
	h := housing{reachOf: reachOf, lodgings: map[string]*lodging{}, editors: map[string]house{}, launchers: map[string]bool{}}
	var guests []*fact.Subject
	for _, subject := range subjects {
		if subject.Kind == fact.KindContainer {
			h.noteScriptsOf(subject)
		}
		switch {
		case subject.Role != fact.Guest || subject.Kind != fact.KindContainer && (subject.Kind != fact.KindProxy || !subject.Launched):
		case subject.ForEditor:
			h.editors[editorFolder(subject.File)] = weakest(reachOf, subject)
		default:
			guests = append(guests, subject)
			h.noteFilesOf(subject)
		}
	}
	for _, name := range sent {
		h.lodge(name, nil).isSent = true
	}
	h.anywhere = weakest(reachOf, guests...)
	for _, agent := range subjects {
		if agent.Kind != fact.KindAgent {
			continue
		}
		if found := h.of(agent); found != nil {
			agent.House = found()
		}
	}
}

// weakest gives nil for images alone, which do not say what their containers are given.
func weakest(reachOf func(*fact.Subject) fact.Reach, guests ...*fact.Subject) house {
	return sync.OnceValue(func() (found *fact.House) {
		if !slices.ContainsFunc(guests, func(guest *fact.Subject) bool { return !guest.OfImage }) {
			return nil
		}
		for _, guest := range guests {
			if reach := reachOf(guest); found == nil || reach > found.Reach || reach == found.Reach && found.Guest.OfImage {
				found = &fact.House{Guest: guest, Reach: reach}
			}
		}
		return found
	})
}

// editorFolder returns the folder for dev containers that a path lies in, or "".
func editorFolder(name string) string {
	if above, _, isWithin := strings.Cut("/"+name+"/", "/.devcontainer/"); isWithin {
		return above + "/"
	}
	return ""
}

// sentFiles returns the files and folders of the target that commands copy into containers and machines.
func sentFiles(subjects []*fact.Subject) (names []string) {
	for _, subject := range subjects {
		for copied := range fact.Of[fact.CopiedFile](subject) {
			if copied.IsSent && copied.Name != "." {
				names = append(names, copied.Name)
			}
		}
	}
	return names
}

func (h housing) lodge(name string, agents []fact.AgentName) *lodging {
	if h.lodgings[name] == nil {
		h.lodgings[name] = &lodging{}
	}
	lodged := h.lodgings[name]
	lodged.agents = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lodged.agents, agents))))
	return lodged
}

// noteScriptsOf takes a script that an image copies by its name to be run there, though the image may get its agent in a way that was not seen.
func (h housing) noteScriptsOf(image *fact.Subject) {
	for copied := range fact.Of[fact.CopiedFile](image) {
		if path.Ext(copied.Name) != ".sh" {
			continue
		}
		lodged := h.lodge(copied.Name, nil)
		if lodged.isSent = true; image.ForEditor {
			lodged.namedBy = append(lodged.namedBy, image)
		} else if image.OfImage {
			lodged.image = image
		}
	}
}

func (h housing) noteFilesOf(guest *fact.Subject) {
	agents := AgentsIn(guest)
	for copied := range fact.Of[fact.CopiedFile](guest) {
		h.lodge(copied.Name, agents)
	}
	for mount := range fact.Of[fact.Mount](guest) {
		// What a guest can only read is its program, not its work.
		if name, inCheckout := mount.From.InCheckout(); inCheckout && name != "." && mount.Access == fact.Read {
			h.lodge(name, agents)
		}
	}
	if guest.Launched {
		noteWithFolders(h.launchers, guest.File)
	}
	// A variable may name the script that the guest starts with.
	for variable := range fact.Of[fact.Variable](guest) {
		if path.Ext(variable.Value) == ".sh" && !guest.OfProcess && !guest.OfImage {
			lodged := h.lodge(path.Clean(variable.Value), agents)
			lodged.isSent, lodged.namedBy = true, append(lodged.namedBy, guest)
		}
	}
}

// of returns nil for an agent that may as well be on the host.
func (h housing) of(agent *fact.Subject) house {
	if agent.Scope != fact.ScopeFlag {
		return h.ofSettings(agent)
	}
	var found house
	for use := range fact.Of[fact.AgentUse](agent) {
		found = h.find(agent.File, func(name string, lodged *lodging) bool {
			isWithAgent := slices.Contains(lodged.agents, use.Agent)
			if use.InCode {
				// Code may bring its agent as a library.
				return lodged.isSent || isWithAgent || name != "."
			}
			// The whole checkout, or a folder with a launcher in it, takes the host's scripts along.
			return lodged.isSent || isWithAgent && (name == agent.File || name != "." && !h.launchers[name])
		})
		if found == nil && len(h.launchers) > 0 && use.Unplaced {
			found = h.anywhere
		}
		if found == nil {
			break
		}
	}
	return found
}

// ofSettings is for those that no agent finds where they lie.
func (h housing) ofSettings(agent *fact.Subject) house {
	if folder := editorFolder(agent.Dir); folder != "" {
		return h.editors[folder]
	}
	return h.find(agent.File, func(name string, lodged *lodging) bool {
		return agent.Dir == agent.File && name != "." && (lodged.isSent || slices.Contains(lodged.agents, agent.Agent))
	})
}

// find returns the house of a file, or of the nearest folder above it, whose lodging fits.
func (h housing) find(name string, fits func(name string, lodged *lodging) bool) house {
	for ; h.lodgings[name] == nil || !fits(name, h.lodgings[name]); name = path.Dir(name) {
		if name == path.Dir(name) {
			return nil
		}
	}
	switch lodged := h.lodgings[name]; {
	case len(lodged.namedBy) > 0 && len(lodged.namedBy) <= maxNamers:
		return weakest(h.reachOf, lodged.namedBy...)
	case lodged.image != nil:
		return func() *fact.House {
			return cmp.Or(h.anywhere(), &fact.House{Guest: lodged.image, Reach: fact.UnknownReach})
		}
	}
	return h.anywhere
}

// withoutFollowedGuesses drops what a file only offers to an agent, where another file was seen to take it and so says more of its use.
func withoutFollowedGuesses(subjects []*fact.Subject, fileOf func(fact.Position) string) []*fact.Subject {
	taken := map[fact.Position]bool{}
	for _, subject := range subjects {
		for guard := range fact.Of[fact.Safeguard](subject) {
			if isSwitchedOff(guard) && fileOf(guard.At) != subject.File {
				taken[guard.At.WholeLine()] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(subjects), func(subject *fact.Subject) bool {
		use := fact.First[fact.AgentUse](subject)
		return subject.Kind == fact.KindAgent && use != nil && use.Unplaced && use.State == fact.Implied && taken[use.At.WholeLine()]
	})
}
