package host

import (
	"fmt"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// apart keeps the agents of one directory from being merged with those of another as layers. Managed settings still join all.
func apart(found fact.Set, index int) fact.Set {
	for _, subject := range found.Subjects {
		if index > 0 && subject.Kind == fact.KindAgent && subject.Dir != "" {
			subject.Dir = path.Join(fmt.Sprint(index), subject.Dir)
		}
	}
	return found
}

// gather moves what files hold to the host, so that a policy that binds it can declare them.
func gather(found *fact.Set, host *fact.Subject) {
	for _, subject := range found.Subjects {
		if subject.Kind != fact.KindFile {
			continue
		}
		subject.Facts = slices.DeleteFunc(subject.Facts, func(each fact.Fact) bool {
			switch each.(type) {
			case *fact.CredentialStore, *fact.Secret, *fact.Leftover, *fact.Problem:
				host.Add(each)
				return true
			}
			return false
		})
	}
}

// joinMountedSockets makes one fact of a socket and the mount that brings it in. root is where the process's "/" is shown.
func joinMountedSockets(host *fact.Subject, root string) {
	byPath := map[string]*fact.Mount{}
	for mount := range fact.Of[fact.Mount](host) {
		if knowledge.ClassifyMount(mount).Class == knowledge.SocketMount {
			byPath[root+mount.Target] = mount
		}
	}
	joined := map[fact.Fact]bool{}
	for socket := range fact.Of[fact.Socket](host) {
		if mount := byPath[socket.At.Path]; mount != nil && !socket.Denied {
			socket.Via = append(socket.Via, fact.Related{Position: mount.At, Label: "mounted from " + string(mount.From)})
			joined[mount] = true
		}
	}
	host.Facts = slices.DeleteFunc(host.Facts, func(each fact.Fact) bool { return joined[each] })
}
