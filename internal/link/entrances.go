package link

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

type handleKey struct {
	door fact.Door
	name string
	// file is set for a name that means something only in the file that has it.
	file string
}

func keyOf(door fact.Door, name, file string) handleKey {
	if name != "" && !strings.Contains(name, "$") || door == fact.DevContainer {
		file = ""
	}
	return handleKey{door, name, file}
}

// joinEntrances gives what a command does in a container to the workload that defines it.
// One whose container is not in the target stays a workload of which little is known.
func (j joiner) joinEntrances(subjects []*fact.Subject) []*fact.Subject {
	answering := map[handleKey][]*fact.Subject{}
	note := func(key handleKey, subject *fact.Subject) {
		if known := answering[key]; len(known) == 0 || known[len(known)-1] != subject {
			answering[key] = append(known, subject)
		}
	}
	for _, subject := range subjects {
		for _, handle := range take[fact.Handle](subject) {
			note(keyOf(handle.Door, handle.Name, subject.File), subject)
			if handle.Lasting {
				note(keyOf(handle.Door, "", subject.File), subject)
			}
		}
	}
	return slices.DeleteFunc(subjects, func(visit *fact.Subject) bool {
		entrances, isJoined := take[fact.Entrance](visit), false
		for _, entrance := range entrances {
			for _, entered := range j.entered(answering, entrance, visit) {
				enter(entered, visit)
				isJoined = true
			}
		}
		return isJoined || len(entrances) > 0 && !saysMoreThanItsAgent(visit)
	})
}

// entered returns the containers that a command enters.
func (j joiner) entered(answering map[handleKey][]*fact.Subject, entrance *fact.Entrance, visit *fact.Subject) []*fact.Subject {
	named := whoAnswers(answering, entrance, visit.File)
	if !j.affords(visit, len(named)*compareCost) {
		return nil
	}
	if named = nearest(named, entrance.Near); !j.affords(visit, len(named)*len(visit.Facts)*factCost) {
		return nil
	}
	return named
}

// take removes a subject's facts of one type, and returns them.
func take[T any, P fact.PointerTo[T]](subject *fact.Subject) []P {
	taken := fact.All[T, P](subject)
	if len(taken) > 0 {
		subject.Facts = slices.DeleteFunc(slices.Clone(subject.Facts), func(each fact.Fact) bool {
			_, isTaken := each.(P)
			return isTaken
		})
	}
	return taken
}

func whoAnswers(answering map[handleKey][]*fact.Subject, entrance *fact.Entrance, file string) []*fact.Subject {
	named := answering[keyOf(entrance.Door, entrance.Name, file)]
	if len(named) > 0 || entrance.Door != fact.ContainerName {
		return named
	}
	if strings.HasPrefix(entrance.Name, "$") {
		// An id that the script keeps is that of the one container which it leaves running.
		lasting := answering[keyOf(entrance.Door, "", file)]
		if !slices.ContainsFunc(lasting, func(other *fact.Subject) bool { return other.At.Line != lasting[0].At.Line }) {
			return lasting
		}
	}
	// Compose calls a container PROJECT-SERVICE-1.
	if rest, isFirst := strings.CutSuffix(entrance.Name, "-1"); isFirst {
		for found := true; found && len(named) == 0; {
			_, rest, found = strings.Cut(rest, "-")
			named = answering[handleKey{door: fact.ComposeService, name: rest}]
		}
	}
	return named
}

// nearest returns the subjects whose files are fewest steps from another.
func nearest(subjects []*fact.Subject, file string) (found []*fact.Subject) {
	least := 0
	for _, subject := range subjects {
		if steps := stepsBetween(subject.File, file); found == nil || steps < least {
			least, found = steps, []*fact.Subject{subject}
		} else if steps == least {
			found = append(found, subject)
		}
	}
	return found
}

func stepsBetween(a, b string) int {
	from, to := strings.Split(a, "/"), strings.Split(b, "/")
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	return len(from) + len(to)
}

// enter credits no protection, since the container's other commands do without it.
func enter(entered, visit *fact.Subject) {
	for _, each := range visit.Facts {
		user, isUser := each.(*fact.User)
		if problem, isProblem := each.(*fact.Problem); isProblem && problem.Reason.Code == flaw.MachineFromElsewhere.Code {
			continue
		}
		if fact.ProtectionOf(each) != fact.Enforcement && (!isUser || user.IsRoot() || entered.File == visit.File) {
			entered.Facts = append(slices.Clip(entered.Facts), each)
		}
	}
	for _, label := range append(slices.Clip(visit.FormerLabels), visit.Label) {
		if !slices.Contains(entered.FormerLabels, label) {
			entered.FormerLabels = append(entered.FormerLabels, label)
		}
	}
}

func saysMoreThanItsAgent(visit *fact.Subject) bool {
	return slices.ContainsFunc(visit.Facts, func(each fact.Fact) bool {
		switch each.(type) {
		case *fact.AgentUse, *fact.User, *fact.Variable, *fact.CopiedFile:
			return false
		}
		return true
	})
}

// joinCopies gives each workload the credentials that a script copies to a place which it mounts, or copies in.
func (j joiner) joinCopies(subjects []*fact.Subject) {
	var copies []madeCopy
	for _, subject := range subjects {
		for _, each := range take[fact.Copy](subject) {
			copies = append(copies, madeCopy{each, subject.File})
		}
	}
	for _, subject := range subjects {
		for _, mount := range fact.All[fact.Mount](subject) {
			// The checkout that a launcher mounts is mostly another than the one in which it lies.
			if len(copies) > 0 && mount.From != "" && mount.From != fact.Checkout && !isTelling(mount) && !j.handsOver(subject, mount, copies) {
				break
			}
		}
		if slices.ContainsFunc(subject.Facts, isPlainCopy) {
			subject.Facts = slices.DeleteFunc(slices.Clone(subject.Facts), isPlainCopy)
		}
	}
}

type madeCopy struct {
	*fact.Copy
	file string
}

// handsOver gives a workload the copies that one mount holds, and reports whether the budget allowed it.
func (j joiner) handsOver(subject *fact.Subject, mount *fact.Mount, copies []madeCopy) bool {
	if !j.affords(subject, len(copies)) {
		return false
	}
	isShared := !mount.From.HasUnknownPart() && !strings.Contains(string(mount.From), "XXXXXX")
	var handed []fact.Fact
	for _, each := range copies {
		if (isShared || each.file == subject.File) && (each.To.Within(mount.From) || mount.From.Within(each.To)) {
			handed = append(handed, mountOf(each.Copy, mount))
		}
	}
	if !j.affords(subject, len(handed)*factCost) {
		return false
	}
	subject.Facts = append(slices.Clip(subject.Facts), handed...)
	return true
}

// isTelling reports whether a mount hands over credentials whatever is copied to it.
func isTelling(mount *fact.Mount) bool {
	exposure := knowledge.ClassifyMount(mount)
	return exposure.Class == knowledge.CredentialMount && !exposure.ByTarget && !mount.From.Within(fact.Checkout) || exposure.Class == knowledge.BroadMount
}

// isPlainCopy is true of a file that is copied into a container and is no credential, which gives the container nothing of the host.
func isPlainCopy(each fact.Fact) bool {
	mount, isMount := each.(*fact.Mount)
	return isMount && mount.Copied && knowledge.ClassifyMount(mount).Class != knowledge.CredentialMount
}

// mountOf returns what a guest gets of a copy through a mount.
func mountOf(made *fact.Copy, mount *fact.Mount) *fact.Mount {
	handed := &fact.Mount{Origin: made.Origin, From: made.From, Target: mount.Target, Access: fact.Read, Copied: true}
	if made.To.Within(mount.From) {
		handed.Target = path.Join(mount.Target, string(made.To[len(mount.From):]))
	} else {
		// Without a slash at its end, a directory that exists takes the copy in, and one that does not becomes it.
		below := string(mount.From[len(made.To):])
		if rest, isInside := strings.CutPrefix(below, "/"+path.Base(string(made.From))); isInside {
			below = rest
		}
		handed.From += fact.Path(below)
	}
	handed.Condition = fact.Nested(made.Condition, mount.Condition)
	handed.Via = append(slices.Clip(made.Via), fact.Related{Position: mount.At, Label: "the guest gets the copy"})
	return handed
}
