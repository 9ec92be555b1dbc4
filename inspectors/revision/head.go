package revision

import (
	"io/fs"
	"regexp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

var objectID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// Head returns the commit that a checkout is on, or "". It reads through the
// confined tree and starts no git, because every scan calls it, also on a hostile target.
func Head(checkout fs.FS) string {
	read := func(name string) string {
		file, err := analyzers.ReadFile(checkout, ".git/"+name)
		if err != nil {
			return ""
		}
		return strings.TrimSpace(file.Text)
	}
	head := read("HEAD")
	if ref, isSymbolic := strings.CutPrefix(head, "ref: "); isSymbolic {
		if head = read(ref); head == "" {
			before, _, _ := strings.Cut(read("packed-refs")+"\n", " "+ref+"\n")
			head = before[strings.LastIndex(before, "\n")+1:]
		}
	}
	if !objectID.MatchString(head) {
		return ""
	}
	return head
}
