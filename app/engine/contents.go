package engine

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/bulkhead-lint/bulkhead/inspectors/memtree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
)

// A digest tells whether a file is the same in two revisions. It is empty where nothing can tell.
type digest string

const missing digest = "missing"

// maxDigested bounds what is read of one file.
const maxDigested = 256 << 20

// digestFiles covers each file that the reading examined or could not, by its name below the root.
func (r *Reading) digestFiles(files fs.ReadLinkFS) map[string]digest {
	names := scriptsOf(r.Subjects)
	for _, examined := range r.Examined {
		names = append(names, r.options.inRoot(examined.Path))
	}
	for _, unread := range r.unreadFiles(r.Subjects) {
		names = append(names, r.options.inRoot(unread.Path))
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), isSupplied)
	digests := map[string]digest{}
	for i, sum := range parallel.Map(names, func(name string) digest { return digestOf(files, name) }) {
		digests[names[i]] = sum
	}
	return digests
}

func digestOf(files fs.ReadLinkFS, name string) digest {
	if sum, err := digestText(files, name); err == nil {
		return sum
	}
	if id := memtree.ID(files, name); id != "" {
		return digest(id)
	}
	if target, err := files.ReadLink(name); err == nil {
		return digest("link to " + target)
	}
	info, err := files.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return missing
	}
	if err != nil || info.Mode().IsRegular() {
		return ""
	}
	if held, err := fs.ReadDir(files, name); info.IsDir() && (err != nil || len(held) > 0) {
		return ""
	}
	return digest(info.Mode().Type().String())
}

// digestText leaves out the CR of each line end, since a checkout may have one where its commit has none.
func digestText(files fs.FS, name string) (digest, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.IsDir() || info.Size() > maxDigested {
		return "", fs.ErrInvalid
	}
	sum := sha256.New()
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if bytes.HasSuffix(line, []byte("\r\n")) {
			line = append(line[:len(line)-2], '\n')
		}
		if sum.Write(line); errors.Is(err, io.EOF) {
			return digest(hex.EncodeToString(sum.Sum(nil))), nil
		} else if err != nil {
			return "", err
		}
	}
}

// An unreadFile is one whose settings the audit does not have, or its program does not.
type unreadFile struct {
	fact.Position
	isRejected, isNotUnderstood bool
	// showsAgent is false for one that nothing ties to an agent.
	showsAgent bool
}

// unreadFiles lists each once, as reports show it.
func (r *Reading) unreadFiles(subjects []*fact.Subject) []unreadFile {
	var files []unreadFile
	slots := map[string]int{}
	add := func(file unreadFile) {
		if slot, isKnown := slots[file.Path]; isKnown {
			files[slot].showsAgent = files[slot].showsAgent || file.showsAgent
		} else {
			slots[file.Path], files = len(files), append(files, file)
		}
	}
	for _, subject := range subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			file := unreadFile{Position: problem.At, showsAgent: !problem.Peripheral, isNotUnderstood: problem.Kind == fact.NotUnderstood}
			file.isRejected = problem.Kind == fact.Rejected || problem.Kind == fact.InvalidPolicy
			if problem.File.Path != "" {
				file.Position = problem.File
			}
			if file.Path != "" && (file.isRejected && !problem.Peripheral || problem.Unread() != "") {
				add(file)
			}
		}
	}
	for _, skipped := range r.Skipped {
		if skipped.IsUnread && r.Workspace.CoversShown(skipped.Path) {
			add(unreadFile{Position: fact.Position{Path: skipped.Path}})
		}
	}
	return files
}
