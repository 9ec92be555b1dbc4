package host

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A handover is what a launcher's guests receive from the host, each with the first setting that hands it over.
type handover struct {
	// places are where the mounts' sources lie among the audited files, and sources are those as written.
	places, sources fact.Dirs[fact.Fact]
	sockets         map[string]fact.Fact
	// variables are those passed by name, and environments hand over all that are not withheld.
	variables    map[string]fact.Fact
	environments []environmentHandover
	network      fact.Fact
	workDir      string
	// unknown is a setting that could hand over anything.
	unknown fact.Fact
}

type environmentHandover struct {
	by       fact.Fact
	withheld map[string]bool
}

func newHandover(l *launcher, a *audit) *handover {
	h := &handover{sockets: map[string]fact.Fact{}, variables: map[string]fact.Fact{}}
	if l.unread != nil {
		h.unknown = l.unread
	}
	h.workDir, _ = tree.RealPath(".") // without it, paths are already shown in full
	for _, guest := range l.guests {
		for mount := range fact.Of[fact.Mount](guest) {
			h.addMount(mount, placesOf(mount.From, l.checkout, a))
		}
		h.addVariables(guest)
		for problem := range fact.Of[fact.Problem](guest) {
			if problem.Confining {
				h.unknown = problem
			}
		}
		if guest.Lacks(fact.Unprivileged) {
			h.places.Add(fact.Root, guest.Guard(fact.Unprivileged))
		}
		if h.network == nil && guest.Lacks(fact.PrivateNetwork) {
			h.network = guest.Guard(fact.PrivateNetwork)
		}
	}
	return h
}

func (h *handover) addMount(mount *fact.Mount, places []string) {
	exposure := knowledge.ClassifyMount(mount)
	if exposure.Class == knowledge.UnknownMount {
		h.unknown = mount
	}
	if what := exposure.Socket.What; what != "" && h.sockets[what] == nil {
		h.sockets[what] = mount
	}
	for _, place := range places {
		h.places.Add(fact.Path(place), mount)
		h.sources.Add(mount.From, mount)
	}
}

func (h *handover) addVariables(guest *fact.Subject) {
	whole := environmentHandover{withheld: map[string]bool{}}
	pass := func(name string, by fact.Fact) { h.variables[name] = cmp.Or(h.variables[name], by) }
	for variable := range fact.Of[fact.Variable](guest) {
		switch name := cmp.Or(variable.From, variable.Name); {
		case variable.Supply == fact.Withheld:
			whole.withheld[variable.Name] = true
		case variable.Supply != fact.Inherited:
		case name == fact.AllVariables:
			whole.by = cmp.Or[fact.Fact](whole.by, variable)
		default:
			pass(name, variable)
		}
		for _, after := range strings.Split(variable.Value, "${")[1:] {
			if name, _, isClosed := strings.Cut(after, "}"); isClosed {
				pass(name, variable)
			}
		}
	}
	if whole.by != nil {
		h.environments = append(h.environments, whole)
	}
}

// placesOf returns the absolute paths that a mount's source may stand for.
func placesOf(from fact.Path, checkout string, a *audit) []string {
	if rest, inCheckout := strings.CutPrefix(string(from), string(fact.Checkout)); inCheckout {
		return []string{path.Join(filepath.ToSlash(checkout), rest)}
	}
	var places []string
	if engine.IsAbsolute(string(from)) {
		places = append(places, string(from), path.Join(a.rootDir, string(from)))
	}
	if below, inHome := knowledge.InHome(from); inHome {
		for _, home := range a.homeDirs {
			places = append(places, path.Join(home, below))
		}
	}
	return places
}

// by returns the launcher's setting that hands a fact over, or nil. variable names the one that the fact stands on, if any.
func (h *handover) by(each fact.Fact, variable string) fact.Fact {
	if variable != "" {
		socket, _ := knowledge.SocketOfVariable(variable)
		return cmp.Or(h.sockets[socket.What], h.passing(variable))
	}
	var by fact.Fact
	switch known := each.(type) {
	case *fact.Listener:
		return h.network
	case *fact.Socket:
		if !path.IsAbs(string(known.Path)) {
			return h.network
		}
		socket, _ := knowledge.SocketAt(known.Path)
		by = cmp.Or(h.sockets[socket.What], h.mounting(string(known.Path)))
	case *fact.CredentialStore:
		by, _ = h.sources.Around(known.Path)
	}
	return cmp.Or(by, h.mounting(each.Source().At.Path))
}

// mounting takes a path as reports show it.
func (h *handover) mounting(shown string) fact.Fact {
	if !engine.IsAbsolute(shown) {
		shown = path.Join(filepath.ToSlash(h.workDir), shown)
	}
	mount, _ := h.places.Around(fact.Path(shown))
	return mount
}

func (h *handover) passing(name string) fact.Fact {
	if by := h.variables[name]; by != nil {
		return by
	}
	for _, whole := range h.environments {
		if !whole.withheld[name] {
			return whole.by
		}
	}
	return nil
}
