package link

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A placement is where a container has a file or folder of the target.
type placement struct {
	in     *fact.Subject
	target string
	// asSettings is that of a fact.CopiedFile.
	asSettings, isMounted bool
}

// placements holds those of each file and folder.
type placements map[string][]placement

// joinCopiedSettings finds the agents whose settings are only there to be built into an image, or
// mounted as a guest's home. A file that an agent also finds where it lies is not one of them.
func joinCopiedSettings(subjects []*fact.Subject) {
	placed := placementsIn(subjects)
	for _, agent := range subjects {
		if agent.Kind != fact.KindAgent || agent.Dir == "." || slices.ContainsFunc(agent.Files, func(name string) bool { return placed.of(agent, name).in == nil }) {
			continue
		}
		own := placed.of(agent, agent.File)
		switch agent.BuiltIn = own.in != nil; {
		case !agent.BuiltIn, slices.Contains(agent.Outside, own.in):
		case own.isMounted:
			enclose(own.in, agent)
		default:
			agent.Outside = append(agent.Outside, own.in)
		}
	}
}

func placementsIn(subjects []*fact.Subject) placements {
	// So many tell whether a folder is a home, and bound the work for each file in it.
	const most = 16
	placed := placements{}
	note := func(name string, each placement) {
		if len(placed[name]) < most {
			placed[name] = append(placed[name], each)
		}
	}
	for _, subject := range subjects {
		for copied := range fact.Of[fact.CopiedFile](subject) {
			note(copied.Name, placement{in: subject, target: copied.Target, asSettings: copied.AsSettings})
		}
		for mount := range fact.Of[fact.Mount](subject) {
			if name, inCheckout := mount.From.InCheckout(); inCheckout && subject.Role == fact.Guest && !subject.OfProcess {
				note(name, placement{in: subject, target: mount.Target, isMounted: true})
			}
		}
	}
	return placed
}

// of returns the placement that makes a file the settings of a container's user or system, if there is one.
func (p placements) of(agent *fact.Subject, file string) placement {
	isProjects := agent.Scope.FromRepository() && strings.HasPrefix(path.Base(path.Dir(agent.File)), ".")
	for name := file; name != path.Dir(name); name = path.Dir(name) {
		for _, each := range p[name] {
			target := fact.HostPath(each.target+file[len(name):], ".")
			inHome, _ := knowledge.InHome(target)
			isSettings := strings.HasPrefix(inHome, ".") || target.Within("/etc")
			// A folder that holds the container's own definition is a project, in which an agent may be started too.
			isOwnProject := isProjects && strings.HasPrefix(each.in.File, agent.Dir+"/")
			if isSettings && !isOwnProject || each.asSettings && !isProjects {
				return each
			}
		}
	}
	return placement{}
}
