package systemd

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// stateDirs hold the directories that a service keeps for itself.
var stateDirs = []fact.Path{"/var/lib", "/var/log", "/var/cache", "/run", "/srv", "/opt"}

// placeOf takes the working directory for the checkout, unless it is a whole home or the root.
func (s service) placeOf(written string) fact.Path {
	spell := func(text string) fact.Path { return container.Homed(fact.HostPath(strings.TrimLeft(text, "-+"), ".")) }
	place, working := spell(written), spell(s.last("WorkingDirectory").value)
	if _, isBroad := knowledge.BroadPath(working); working != "" && !isBroad && !strings.HasPrefix(string(working), "~/.") && place.Within(working) {
		return fact.Checkout + place[len(working):]
	}
	return place
}

// view returns what the unit leaves of the host's files.
func (s service) view() *container.HostView {
	view := &container.HostView{}
	home, system := s.last("ProtectHome"), s.last("ProtectSystem")
	if system.value == "strict" || s.isOn("DynamicUser") {
		view.Writable.Close(fact.Root, system.Origin)
	}
	switch {
	case s.isOn("ProtectHome"):
		view.Blocked.Close(fact.Home, home.Origin)
	case home.value == "tmpfs":
		view.Shown.Close(fact.Home, home.Origin)
	case home.value == "read-only":
		view.Writable.Close(fact.Home, home.Origin)
	}
	for _, root := range s.words("RootDirectory", "RootImage") {
		view.Shown.Close(fact.Root, root.Origin)
	}
	for _, each := range s.words("TemporaryFileSystem") {
		place, _, _ := strings.Cut(each.Text, ":")
		view.Shown.Close(s.placeOf(place), each.Origin)
	}
	for _, each := range s.words("InaccessiblePaths") {
		view.Blocked.Close(s.placeOf(each.Text), each.Origin)
	}
	for _, each := range s.words("ReadWritePaths") {
		view.Writable.Open(s.placeOf(each.Text), each.Origin)
	}
	for _, each := range s.words("ReadOnlyPaths") {
		view.Writable.Close(s.placeOf(each.Text), each.Origin)
	}
	view.Writable.DeepestLast()
	return view
}

func (s service) protectsSystem() bool {
	return s.isOn("ProtectSystem") || s.last("ProtectSystem").value == "full"
}

// isConfined reports whether anything is kept from the unit.
func (s service) isConfined(view *container.HostView) bool {
	return view.Size() > len(s.words("ReadWritePaths")) || s.protectsSystem()
}

func (s service) stateFiles(absent fact.Origin) {
	view := s.view()
	if !s.isConfined(view) {
		s.Guard(fact.Isolated, false, absent)
		return
	}
	s.Guard(fact.Isolated, true, absent)
	access, _ := view.Access("/usr/bin", absent)
	s.Guard(fact.ReadOnlyRoot, s.protectsSystem() || access != fact.Write, absent)
	if !s.hasOwnAccount() {
		s.StateView(view, absent)
	}
	for _, key := range []string{"BindPaths", "BindReadOnlyPaths"} {
		for _, each := range s.words(key) {
			spec := container.ParseVolume(strings.TrimPrefix(each.Text, "-") + ":")
			if place := s.placeOf(spec.Source); !s.isOwn(place) {
				s.Mount(container.MountSpec{Kind: container.Bind, Source: string(place), Target: spec.Target, ReadOnly: key != "BindPaths"}, each.Origin)
			}
		}
	}
	for _, each := range s.words("ReadWritePaths") {
		if place := s.placeOf(each.Text); !s.isOwn(place) && s.ctx.Afford(s.at, view.Size()) {
			s.stateWritable(view, place, each.WithFix(remedy.RemoveItFrom.With("ReadWritePaths=")))
		}
	}
}

// isOwn reports whether a path is where the service keeps its state.
func (s service) isOwn(place fact.Path) bool {
	_, isSocket := knowledge.SocketAt(place)
	_, isBroad := knowledge.BroadPath(place)
	isBelow := func(dir fact.Path) bool { return place.Within(dir) && place != dir }
	return s.hasOwnAccount() && place.Within(fact.Home) || !isSocket && !isBroad && slices.ContainsFunc(stateDirs, isBelow)
}

func (s service) stateWritable(view *container.HostView, place fact.Path, origin fact.Origin) {
	if access, _ := view.Access(place, origin); access != fact.Write {
		return
	}
	if _, isSocket := knowledge.SocketAt(place); isSocket && strings.HasSuffix(string(place), ".sock") {
		s.Subject.Add(&fact.Socket{Origin: origin, Path: place})
		return
	}
	for _, file := range knowledge.UserSettings() {
		if _, isBroad := knowledge.BroadPath(place); file.Within(place) && !isBroad {
			if access, _ := view.Access(file, origin); access == fact.Write {
				s.Subject.Add(&fact.Loophole{Origin: origin.WithFix(remedy.AddTo.With(string(file), "ReadOnlyPaths=")), Setting: string(place), Opens: hole.WritableNextStart.With(string(file))})
			}
			return
		}
	}
	s.Subject.Add(&fact.PathRule{Origin: origin, Effect: fact.Allow, Access: fact.Write, Path: place})
}
